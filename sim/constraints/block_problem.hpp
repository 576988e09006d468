// A contact problem given by its Delassus matrix G and no bodies, as FCLIB stores one: find P with
// ξ = G P + c that obeys the laws in prox.hpp and law.hpp. G need not be symmetric.
#pragma once

#include <map>
#include <vector>

#include "sim/constraints/law.hpp"
#include "sim/core/reports.hpp"

namespace lockstep {

struct BlockProblem {
  // G in block CSR format, with 3 × 3 blocks. Within a row the columns ascend, and the diagonal
  // block is always present.
  std::vector<int> rowStart{0};
  std::vector<int> columns;
  std::vector<Mat3<double>> blocks;

  // For each block. One that has a bearer shares a block of G with it, if only of zeros.
  std::vector<Vec3d> constant;
  std::vector<double> friction;
  std::vector<Bounds<double>> bounds{};  // empty if all are contacts

  [[nodiscard]] int count() const { return static_cast<int>(constant.size()); }
  [[nodiscard]] Law<double> law(int k, const std::vector<Vec3d>& percussions) const {
    return {friction[k], bounds.empty() ? Bounds<double>{} : bounds[k].under(percussions.data())};
  }

  // ‖c‖, together with the loads that the bounds impose.
  [[nodiscard]] double drive() const {
    double square = 0;
    for (const Vec3d c : constant) square += dot(c, c);
    for (const Bounds<double>& each : bounds)
      square += std::pow(clampNormal(0.0, Law<double>{0, each}), 2);
    return std::sqrt(square);
  }
};

// From a Delassus operator: see problem.hpp.
template <class Operator>
BlockProblem blocksOf(const Operator& delassus, int count) {
  BlockProblem result;
  for (int k = 0; k < count; ++k) {
    std::map<int, Mat3<double>> row;
    delassus.forEachBlock(k, [&](int column, const auto& part) {
      const Mat3<double> block = part.template as<double>();
      const auto [place, isNew] = row.try_emplace(column, block);
      Mat3<double>& sum = place->second;
      if (!isNew) sum = {sum.x + block.x, sum.y + block.y, sum.z + block.z};
    });
    for (const auto& [column, block] : row) {
      result.columns.push_back(column);
      result.blocks.push_back(block);
    }
    result.rowStart.push_back(static_cast<int>(result.columns.size()));
    result.constant.push_back(delassus.constant(k).template as<double>());
    result.friction.push_back(delassus.friction(k));
    if constexpr (Operator::hasBounds) {
      if (delassus.hasBearers()) result.bounds.push_back(delassus.bounds(k).template as<double>());
    }
  }
  return result;
}

struct Solution {
  std::vector<Vec3d> percussions;
  SolverOutcome outcome;
  std::vector<ResidualSample> history;  // from iteration 0 to the last
};

}  // namespace lockstep
