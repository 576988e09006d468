// A contact problem given by its Delassus matrix G and no bodies, as FCLIB stores one: find P with
// ξ = G P + c that obeys the law in prox.hpp. G need not be symmetric.
#pragma once

#include <vector>

#include "sim/core/reports.hpp"
#include "sim/device/vector.hpp"

namespace lockstep {

struct BlockProblem {
  // G in block CSR format, with 3 × 3 blocks. Within a row the columns ascend, and the diagonal
  // block is always present.
  std::vector<int> rowStart{0};
  std::vector<int> columns;
  std::vector<Mat3<double>> blocks;

  // For each contact.
  std::vector<Vec3d> constant;
  std::vector<double> friction;

  [[nodiscard]] int count() const { return static_cast<int>(constant.size()); }
};

struct Solution {
  std::vector<Vec3d> percussions;
  SolverOutcome outcome;
  std::vector<ResidualSample> history;  // from iteration 0 to the last
};

}  // namespace lockstep
