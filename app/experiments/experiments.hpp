#pragma once

#include <map>

#include "app/experiments/comparison.hpp"
#include "app/experiments/kernel_profile.hpp"
#include "app/experiments/solver_comparison.hpp"
#include "app/experiments/sweep.hpp"

namespace lockstep {

// The measurements that the window can run on request. The simulation waits while one is running.
class Experiments {
 public:
  // The next four functions start a comparison. If they throw InputError, the last one is kept.
  void compare(Platforms& platforms, Readout& simulation, const std::string& option);
  void sweep(Platforms& platforms, Readout& simulation, const std::string& option);
  // Compares on the contact problem of the simulation's next step.
  void compareSolvers(Readout& simulation, bool warm);
  // Compares on an FCLIB file, from zero and in double precision, as `lockstep solve` does. Returns
  // the file's warnings.
  std::vector<std::string> compareSolvers(Readout& simulation, const std::string& file,
                                          const SolverLimits& limits);

  [[nodiscard]] bool running() const;
  // Measures one more value. Returns a summary if that was the last.
  std::optional<std::string> advance();
  void stop();
  void forgetComparisons();

  [[nodiscard]] ComparisonReport comparison() const;
  [[nodiscard]] SweepReport sweepReport() const;
  [[nodiscard]] SolverComparisonReport solverComparison() const;

  // Measures only once for each platform and number of threads.
  void measureRoofline(Readout& simulation);
  [[nodiscard]] std::optional<RooflineLimits> rooflineLimits(const Plan& plan) const;

  // Returns what limits the running kernel.
  std::string readCounters(Readout& simulation);
  [[nodiscard]] const std::optional<KernelProfile>& profile() const { return profile_; }

 private:
  std::optional<Comparison> comparison_;  // this and the sweep replace each other
  std::optional<Sweep> sweep_;
  std::optional<KernelProfile> profile_;
  std::optional<SolverComparison> solvers_;
  bool justBegun_ = false;  // skips one advance(), so that the window first shows the empty table
  std::map<std::pair<const Platform*, int>, std::optional<RooflineLimits>> rooflineLimits_;
};

}  // namespace lockstep
