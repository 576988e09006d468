#pragma once

#include "sim/step/forces.hpp"

namespace lockstep {

// The pull of the scene's potentials. It also winds their clock on.
template <class Real, class Executor>
class PotentialForce final : public Force<Real> {
 public:
  explicit PotentialForce(Executor& executor) : executor_(executor) {}

  void addTo(const StateView<Real>& view, ForceMoment moment) override {
    const StateView<Real> state = view;
    executor_.forEach(state.count, [=] LOCKSTEP_TASK(int body) {
      StepStatus& status = *state.status;
      if (status.halted != 0) return;
      const double time = moment.stepLength == 0
                              ? status.fieldTime()
                              : status.fieldTimeAtStart() + moment.shareOfStep * moment.stepLength;
      if (body == 0 && moment.stepLength != 0) status.passFieldTime(moment.stepLength);
      const Vec3d position = state.now.position[body].xyz().template as<double>();
      state.now.acceleration[body] =
          extend(state.now.acceleration[body].xyz() +
                 state.external.accelerationAt(position, time).template as<Real>());
    });
  }

 private:
  Executor& executor_;
};

}  // namespace lockstep
