// Builds the block matrix G and the vector c from an FCLIB problem's scalar matrices. The friction
// is left empty.
#pragma once

#include <vector>

#include "engine/io/fclib/matrix.hpp"
#include "sim/constraints/block_problem.hpp"

namespace lockstep {

// G = W and c = q.
BlockProblem assembleLocalProblem(const std::vector<MatrixEntry>& w, std::vector<Vec3d> q);

// M v = H P + f and ξ = Hᵀ v + w.
struct GlobalProblem {
  std::vector<MatrixEntry> mass;      // M, not necessarily symmetric
  std::vector<MatrixEntry> jacobian;  // H, with three columns for each contact
  std::vector<double> momentum;       // f
  std::vector<Vec3d> offset;          // w
};

// G = Hᵀ M⁻¹ H and c = Hᵀ M⁻¹ f + w. Throws InputError if M is singular or G would not fit.
BlockProblem reduceGlobalProblem(GlobalProblem global);

}  // namespace lockstep
