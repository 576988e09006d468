// Builds the solvers' problem from an FCLIB problem's scalar matrices. Equality constraints come as
// further unknowns, after the contacts'.
#pragma once

#include <vector>

#include "engine/io/fclib/layout.hpp"
#include "engine/io/fclib/matrix.hpp"
#include "sim/constraints/block_problem.hpp"

namespace lockstep {

struct FclibLaws {
  FclibLayout layout;
  std::vector<double> friction;         // μ
  std::vector<double> rollingFriction;  // μ_r, if the layout has rolling
};

// G = W and c = q.
BlockProblem assembleLocalProblem(const FclibLaws& laws, std::vector<MatrixEntry> w,
                                  std::span<const double> q);

// M v = H P + f and ξ = Hᵀ v + w.
struct GlobalProblem {
  std::vector<MatrixEntry> mass;      // M, not necessarily symmetric
  std::vector<MatrixEntry> jacobian;  // H, with a column for each unknown
  std::vector<double> momentum;       // f
  std::vector<double> offset;         // w
};

// G = Hᵀ M⁻¹ H and c = Hᵀ M⁻¹ f + w. Throws InputError if M is singular or G would not fit.
BlockProblem reduceGlobalProblem(const FclibLaws& laws, GlobalProblem global);

}  // namespace lockstep
