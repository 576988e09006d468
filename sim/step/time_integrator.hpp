// How one inner step is taken. The Stepper does the rest: it divides steps, and recovers from
// faults.
#pragma once

#include "sim/integrate/inner_steps.hpp"
#include "sim/integrate/kick_drift.hpp"
#include "sim/step/forces.hpp"

namespace lockstep {

// What an integrator works on. The Stepper owns all of it.
template <class Real, class Executor>
struct StepContext {
  Executor& executor;
  const Settings& settings;
  const Units& units;
  const InnerSteps& inner;
  const StateView<Real>& state;
  ForceList<Real, Executor>& forces;

  [[nodiscard]] ParticleStep<Real> particleStep(const Settings& under) const {
    return {state, under.integrator, static_cast<Real>(inner.lengthFor(under.dt) / units.time),
            under.stepTolerance / units.velocity(), inner.halvings() > 0};
  }
};

template <class Real>
class TimeIntegrator {
 public:
  virtual ~TimeIntegrator() = default;

  // It only enqueues: nothing waits, allocates or reads back. A failure is left in the status.
  virtual void step(StepParts<Real>& parts) = 0;
  // Puts back the state from before a failed step, once the status has been put back.
  virtual void takeBack() = 0;
  // Adds what it carries from one step to the next.
  virtual void download(World& world) const = 0;
};

// Leapfrog and semi-implicit Euler: see kick_drift.hpp.
template <class Real, class Executor>
class KickDriftIntegrator : public TimeIntegrator<Real> {
 public:
  explicit KickDriftIntegrator(const StepContext<Real, Executor>& context) : context_(context) {}

  void step(StepParts<Real>& parts) override {
    const ParticleStep<Real> step = context_.particleStep(context_.settings);
    if (!parts.driftElsewhere()) {
      parts.beginStage(Stage::integrate);
      context_.executor.forEach(step.state.count,
                                [=] LOCKSTEP_TASK(int body) { step.beforeForces(body); });
      parts.endStage();
    }
    context_.forces.apply(parts, {1, step.secondKick});
    parts.beginStage(Stage::integrate);
    context_.executor.forEach(step.state.count,
                              [=] LOCKSTEP_TASK(int body) { step.afterForces(body); });
    parts.endStage();
  }

  void takeBack() override {
    const StateView<Real> state = context_.state;
    context_.executor.forEach(
        state.count, [=] LOCKSTEP_TASK(int body) { state.now.copyBody(body, state.lastGood); });
  }

  void download(World& world) const override { world.adaptive = {}; }

 protected:
  [[nodiscard]] const StepContext<Real, Executor>& context() const { return context_; }

 private:
  StepContext<Real, Executor> context_;
};

}  // namespace lockstep
