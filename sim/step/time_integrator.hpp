// How one inner step is taken. The Stepper does the rest: it divides steps, and recovers from
// faults.
#pragma once

#include "sim/core/download.hpp"
#include "sim/core/merger.hpp"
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

  // For an integrator that waits for its steps.
  void raise(Fault fault) const {
    StepStatus status = executor.download(state.status, 1).front();
    status.raise(fault);
    executor.upload(state.status, std::vector{status});
  }
};

template <class Real>
class TimeIntegrator {
 public:
  virtual ~TimeIntegrator() = default;

  // A failure is left in the status. Under shared kicks or with solids it only enqueues: nothing
  // waits, allocates or reads back.
  virtual void step(StepParts<Real>& parts) = 0;
  // Takes at least one step and at most that many, and returns their number.
  virtual int stepMany(StepParts<Real>& parts, int /*most*/) {
    step(parts);
    return 1;
  }
  // Puts back the state from before a failed step, once the status has been put back.
  virtual void takeBack() = 0;
  // Adds what it carries from one step to the next.
  virtual void addTo(Download& /*download*/) const {}
  [[nodiscard]] virtual std::optional<BlockReport> blockReport() const { return std::nullopt; }
  // In the back end's units.
  virtual Mergers takeMergers() { return {}; }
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
    context_.forces.apply(
        parts,
        {1, step.secondKick, context_.inner.lengthFor(context_.settings.dt) / context_.units.time});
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

 protected:
  [[nodiscard]] const StepContext<Real, Executor>& context() const { return context_; }

 private:
  StepContext<Real, Executor> context_;
};

}  // namespace lockstep
