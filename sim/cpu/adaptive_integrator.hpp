#pragma once

#include "sim/integrate/gauss_radau.hpp"
#include "sim/step/time_integrator.hpp"

namespace lockstep {

// GaussRadau as a Stepper's integrator. It saves and restores the bodies as leapfrog does.
class AdaptiveIntegrator final : public KickDriftIntegrator<double, HostExecutor> {
 public:
  AdaptiveIntegrator(const StepContext<double, HostExecutor>& parts,
                     const ForceProblem<double>& gravity, const World& world)
      : KickDriftIntegrator(parts),
        radau_(parts.state, gravity, parts.units, world, parts.settings) {}

  // Its stages are too many and too short to time apart.
  void step(StepParts<double>& parts) override {
    const auto& run = context();
    const double dt = run.settings.dt / run.units.time;
    const auto computeForces = [&](double shareOfStep) {
      try {
        if (run.forces.gravitates()) parts.computeForces();
        run.forces.addOthers({.shareOfStep = shareOfStep, .stepLength = dt});
      } catch (const Cancelled&) {
        run.state.status->raise(Fault::stopped);
      }
    };
    parts.inStage(Stage::fused,
                  [&] { radau_.step(dt, run.executor, computeForces, run.settings); });
  }

  void addTo(Download& download) const override { radau_.addTo(download); }
  Mergers takeMergers() override { return radau_.takeMergers(); }

 private:
  GaussRadau radau_;
};

}  // namespace lockstep
