#pragma once

#include "sim/integrate/gauss_radau.hpp"
#include "sim/step/time_integrator.hpp"

namespace lockstep {

// GaussRadau as a Stepper's integrator. It saves and restores the bodies as leapfrog does.
class AdaptiveIntegrator final : public KickDriftIntegrator<double, HostExecutor> {
 public:
  AdaptiveIntegrator(const StepContext<double, HostExecutor>& parts,
                     const ForceProblem<double>& gravity, const AdaptiveMemory& memory)
      : KickDriftIntegrator(parts), radau_(parts.state, gravity, parts.units, memory) {}

  // Its stages are too many and too short to time apart.
  void step(StepParts<double>& parts) override {
    const auto& run = context();
    const auto computeForces = [&] {
      try {
        if (run.forces.gravitates()) parts.computeForces();
      } catch (const Cancelled&) {
        run.state.status->raise(Fault::stopped);
      }
    };
    parts.inStage(Stage::fused, [&] {
      radau_.step(run.settings.dt / run.units.time, run.executor, computeForces, run.settings);
    });
  }

  void download(World& world) const override { world.adaptive = radau_.memory(); }

 private:
  GaussRadau radau_;
};

}  // namespace lockstep
