// The Delassus operator G as a block-sparse matrix, for a problem that comes without bodies.
// problem.hpp lists the operator's interface.
#pragma once

#include "sim/constraints/colors.hpp"
#include "sim/constraints/step_sizes.hpp"

namespace lockstep {

template <class Real>
struct SparseDelassus {
  static constexpr bool relaxingKeepsSlips = false;
  static constexpr bool holdsTensors = false;
  static constexpr bool hasBounds = true;

  // As in BlockProblem.
  int* rowStart;
  int* columns;
  Mat3<Real>* blocks;
  Vec3<Real>* constants;
  Real* frictions;
  Bounds<Real>* blockBounds;  // null if all are contacts

  Vec3<Real>* slips;

  template <class Task>
  void specialized(Task task) const {
    task(*this);
  }

  [[nodiscard]] LOCKSTEP_HD Real friction(int k) const { return frictions[k]; }
  [[nodiscard]] LOCKSTEP_HD bool hasBearers() const { return blockBounds != nullptr; }
  [[nodiscard]] LOCKSTEP_HD Bounds<Real> bounds(int k) const {
    return blockBounds != nullptr ? blockBounds[k] : Bounds<Real>{};
  }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> constant(int k) const { return constants[k]; }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> slip(int k) const { return slips[k]; }

  template <class Team>
  LOCKSTEP_TASK void findCrowding(Team& /*team*/, Real* /*crowding*/) const {}

  // The bound is Gershgorin's: the sum of magnitudes along each row of G.
  [[nodiscard]] LOCKSTEP_HD DelassusDiagonal<Real> stiffness(
      int k, StepRule /*rule*/, const Real* /*crowding*/ = nullptr) const {
    const auto size = [](Vec3<Real> v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); };
    DelassusDiagonal<Real> sum{};
    forEachBlock(k, [&](int column, const Mat3<Real>& block) {
      if (column == k) {
        sum.diagonal = {block.x.x, block.y.y, block.z.z};
        sum.normalColumn = {block.x.x, block.y.x, block.z.x};
      }
      sum.bound += {size(block.x), size(block.y), size(block.z)};
    });
    return sum;
  }

  template <class Team>
  LOCKSTEP_TASK void follow(Team& team, int count, const Vec3<Real>* percussion) const {
    team.forEach(count, [&](int k) {
      Vec3<Real> sum = constants[k];
      forEachBlock(k,
                   [&](int column, const Mat3<Real>& block) { sum += block * percussion[column]; });
      slips[k] = sum;
    });
  }

  template <class Team>
  LOCKSTEP_TASK void followByColor(Team& team, const Colors& colors,
                                   const Vec3<Real>* percussion) const {
    follow(team, colors.contacts(), percussion);
  }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team, const Colors& colors, Vec3<Real>* percussion,
                           const StepSizes<Real>* steps) const {
    colors.forEachBetweenTiles<1>(team, [&](const Patch<1>& patch) {
      const int k = patch.contacts[0];
      relax(k, percussion, steps[k]);
    });
  }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team, const Colors& colors, Vec3<Real>* percussion,
                           const StepSizes<Real>* steps, const Vec3<Real>* lead) const {
    team.forEach(colors.contacts(), [&](int k) { percussion[k] += lead[k]; });
    sweep(team, colors, percussion, steps);
  }

  LOCKSTEP_HD void relax(int k, Vec3<Real>* percussion, StepSizes<Real> steps) const {
    Vec3<Real> sum = constants[k];
    Vec3<Real> normalColumn{};
    forEachBlock(k, [&](int column, const Mat3<Real>& block) {
      sum += block * percussion[column];
      if (column == k) normalColumn = {block.x.x, block.y.x, block.z.x};
    });
    percussion[k] = gaussSeidelUpdate(percussion[k], sum, normalColumn, steps,
                                      Law<Real>{frictions[k], bounds(k).under(percussion)});
  }

  // Islands are made of contacts.
  [[nodiscard]] LOCKSTEP_HD int nodes(int count) const { return count; }
  [[nodiscard]] LOCKSTEP_HD int nodeOf(int k) const { return k; }

  template <class Visit>
  LOCKSTEP_HD void forEachLink(int k, Visit visit) const {
    for (int i = rowStart[k]; i < rowStart[k + 1]; ++i) visit(columns[i]);
  }

  template <class Visit>
  LOCKSTEP_HD void forEachBlock(int k, Visit visit) const {
    for (int i = rowStart[k]; i < rowStart[k + 1]; ++i) visit(columns[i], blocks[i]);
  }
};

}  // namespace lockstep
