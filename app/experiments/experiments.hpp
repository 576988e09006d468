#pragma once

#include <map>

#include "app/experiments/comparison.hpp"
#include "app/experiments/solver_comparison.hpp"

namespace lockstep {

// The measurements that a window makes beside its simulation, which stands still meanwhile.
class Experiments {
 public:
  // Each of these starts a comparison, or throws InputError and leaves the last one as it is.
  void compare(Platforms& platforms, Engine& simulation, const std::string& option);
  // On the problem of the simulation's next step.
  void compareSolvers(Engine& simulation, bool warm);
  // On an FCLIB file, from zero and in double, as `lockstep solve` does. Returns the file's
  // warnings.
  std::vector<std::string> compareSolvers(Engine& simulation, const std::string& file,
                                          const SolverLimits& limits);

  [[nodiscard]] bool running() const;
  // Measures one more value. Returns a summary if that was the last.
  std::optional<std::string> advance();
  void stop();
  void forgetComparisons();

  [[nodiscard]] ComparisonReport comparison() const;
  [[nodiscard]] SolverComparisonReport solverComparison() const;

  // Once for each platform and number of threads.
  void measureRoofline(Engine& simulation);
  [[nodiscard]] std::optional<RooflineLimits> rooflineLimits(const Plan& plan) const;

 private:
  std::optional<Comparison> comparison_;
  std::optional<SolverComparison> solvers_;
  bool justBegun_ = false;  // so the window shows its empty table first
  std::map<std::pair<const Platform*, int>, std::optional<RooflineLimits>> rooflineLimits_;
};

}  // namespace lockstep
