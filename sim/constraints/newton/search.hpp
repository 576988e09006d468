// What the sweeps and Newton's method share: the problem and its scales, the count of iterations,
// and the best iterate so far.
#pragma once

#include "sim/constraints/newton/block_algebra.hpp"
#include "sim/core/settings.hpp"
#include "sim/core/timing.hpp"

namespace lockstep::newton {

class Search {
 public:
  Search(const BlockProblem& assembled, Vector start, const SolverLimits& asked);

  const BlockProblem& problem;
  const SolverLimits& limits;
  // D = (G_NN, G_TT, G_TT) of each contact, always positive. Step sizes and norms are relative to
  // it, so that the iterates do not depend on the units of mass and velocity.
  const Vector scales;

  void countIteration() { ++best_.outcome.iterations; }

  // Records the residual of an iterate, and keeps the iterate if it is the best. If it has
  // diverged, as it does when the problem has no solution, replaces it with the best and returns
  // false.
  bool check(Vector& percussions);

  [[nodiscard]] int iterations() const { return best_.outcome.iterations; }
  [[nodiscard]] const Vector& best() const { return best_.percussions; }
  [[nodiscard]] double bestResidual() const { return best_.outcome.residual; }
  [[nodiscard]] bool finished() const;
  [[nodiscard]] Solution solution() &&;

 private:
  [[nodiscard]] double residualOf(const Vector& percussions) const;
  [[nodiscard]] double largestVelocityTerm(const Vector& percussions) const;
  void record(double residual);

  double startMs_ = hostClockMs();  // only for the history
  double constantNorm_ = 0;
  double runawayVelocity_ = 0;
  double divergedResidual_ = HUGE_VAL;
  Solution best_;
};

}  // namespace lockstep::newton
