#pragma once

#include "sim/core/host_executor.hpp"
#include "sim/device/force_problem.hpp"
#include "sim/step/forces.hpp"

namespace lockstep {

// The first post-Newtonian terms of every pair: the equations of Einstein, Infeld and Hoffmann, as
// JPL's ephemerides use them. It must follow mutual gravity, whose accelerations it reads.
class Relativity final : public Force<double> {
 public:
  Relativity(const HostExecutor& executor, const ForceProblem<double>& gravity, double speedOfLight)
      : executor_(executor), gravity_(gravity), inverseLight2_(1 / (speedOfLight * speedOfLight)) {}

  void addTo(const StateView<double>& state, ForceMoment moment) override;

 private:
  const HostExecutor& executor_;
  ForceProblem<double> gravity_;
  double inverseLight2_;
  std::vector<Vec4<double>> newtonian_;  // each body's acceleration, and the depth of its potential
};

}  // namespace lockstep
