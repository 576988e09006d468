// `block`: leapfrog in which each body has a step of its own, dt / 2ⁿ, as in Gadget. All bodies
// drift together, by the shortest step in use. Only those whose steps end get new forces and kicks,
// and the tree skips the groups that have none of them.
#pragma once

#include "sim/core/cancellation.hpp"
#include "sim/device/force_problem.hpp"
#include "sim/step/block_report.hpp"
#include "sim/step/time_integrator.hpp"

namespace lockstep {

template <class Real>
struct BlockKicks {
  // Times count the shortest step that there can be.
  static constexpr int deepestLevel = 20;
  static constexpr int end = 1 << deepestLevel;

  // What the kicks at one time have found.
  struct Tally {
    std::uint64_t levels;  // a bit for each that a body has taken
    std::uint64_t bodies;
  };

  StateView<Real> state;
  ForceProblem<Real> gravity;
  std::uint8_t* level;
  Tally* tally;
  double dt;
  Real eta;

  // Ends a body's step at `time`, and begins its next.
  LOCKSTEP_HD void kick(int body, int time) const {
    const Vec3<Real> acceleration = state.now.acceleration[body].xyz();
    const auto wanted = static_cast<float>(
        std::fmin(std::sqrt(2 * eta * std::sqrt(gravity.softening2Of(body)) / length(acceleration)),
                  static_cast<Real>(std::abs(dt))));
    double share = time > 0 ? std::ldexp(0.5, -level[body]) : 0;
    if (time < end) {
      int next = lesser(levelOfStep(wanted, dt), deepestLevel + 1);
      if (next > deepestLevel) return state.status->raise(Fault::collision, body);
      while (time % (end >> next) != 0) ++next;
      level[body] = static_cast<std::uint8_t>(next);
      setFlags(tally->levels, std::uint64_t{1} << next);
      share += std::ldexp(0.5, -next);
    }
    const Vec3<Real> velocity =
        addScaled(state.now.velocity[body].xyz(), static_cast<Real>(share * dt), acceleration);
    state.now.velocity[body] = extend<Real>(velocity, wanted);
    state.status->requireFinite(body, state.now.position[body].xyz(), velocity);
  }

  LOCKSTEP_HD void drift(int body, int from, int to) const {
    Vec4<Real>& position = state.now.position[body];
    position = extend(addScaled(position.xyz(), static_cast<Real>(dt * (to - from) / end),
                                state.now.velocity[body].xyz()),
                      position.w);
    gravity.idle[body] = to % (end >> level[body]) != 0 ? 1 : 0;
    if (body == 0) tally->levels = 0;
  }
};

template <class Real, class Executor>
class BlockLeapfrog final : public KickDriftIntegrator<Real, Executor> {
 public:
  using Kicks = BlockKicks<Real>;

  BlockLeapfrog(const StepContext<Real, Executor>& context, const ForceProblem<Real>& gravity)
      : KickDriftIntegrator<Real, Executor>(context), kicks_{context.state, gravity} {
    arena_.allocate(context.state.count, kicks_.level);
    arena_.allocate(1, kicks_.tally);
  }

  // The host reads the deepest level after each kick, since that sets the next drift.
  void step(StepParts<Real>& parts) override {
    const auto& run = this->context();
    kicks_.dt = run.settings.dt / run.units.time;
    kicks_.eta = static_cast<Real>(run.settings.eta);
    run.executor.upload(kicks_.tally, std::vector<typename Kicks::Tally>(1));
    parts.inStage(Stage::integrate, [&] { begin(); });
    BlockReport report;
    for (int time = 0; time < Kicks::end; ++report.blocks) {
      if (run.executor.download(run.state.status, 1).front().faulted()) return;
      if (Cancellation().wanted()) return run.raise(Fault::stopped);
      // An idle body's step ends no sooner than the shortest of those that have just begun.
      const std::uint64_t levels = run.executor.download(kicks_.tally, 1).front().levels;
      const int next = time + (Kicks::end >> (63 - countLeadingZeros(levels)));
      parts.inStage(Stage::integrate, [&] { drift(time, next); });
      run.forces.apply(parts, {.shareOfStep = 1.0 * next / Kicks::end, .stepLength = kicks_.dt});
      parts.inStage(Stage::integrate, [&] { kick(next); });
      time = next;
    }
    report_ = report;
  }

  void takeBack() override {
    KickDriftIntegrator<Real, Executor>::takeBack();
    this->context().executor.upload(kicks_.gravity.idle,
                                    std::vector<std::uint8_t>(kicks_.state.count));
  }

  [[nodiscard]] std::optional<BlockReport> blockReport() const override {
    const auto& run = this->context();
    BlockReport report = report_;
    if (report.blocks > 0) {
      report.bodySteps =
          static_cast<std::int64_t>(run.executor.download(kicks_.tally, 1).front().bodies);
    }
    return withLevels(report, run.executor, run.state, run.settings.dt / run.units.time);
  }

  // These three are public, since nvcc wants that of a function that holds a device lambda.
  void begin() const {
    const Kicks kicks = kicks_;
    Executor& executor = this->context().executor;
    executor.forEach(kicks.state.count, [=] LOCKSTEP_TASK(int body) {
      static_cast<void>(kicks.state.beginStep(body));
    });
    executor.forEach(kicks.state.count, [=] LOCKSTEP_TASK(int body) {
      if (kicks.state.status->halted == 0) kicks.kick(body, 0);
    });
  }

  void drift(int from, int to) const {
    const Kicks kicks = kicks_;
    this->context().executor.forEach(kicks.state.count,
                                     [=] LOCKSTEP_TASK(int body) { kicks.drift(body, from, to); });
  }

  // The steps are counted in a sample of the bodies, since the threads share one counter.
  void kick(int time) const {
    const Kicks kicks = kicks_;
    const int stride = kicks.state.count / 4096 + 1;
    this->context().executor.forEach(kicks.state.count, [=] LOCKSTEP_TASK(int body) {
      if (kicks.gravity.idle[body] != 0) return;
      kicks.kick(body, time);
      if (body % stride == 0) addAtomically(kicks.tally->bodies, stride);
    });
  }

 private:
  Arena<Executor> arena_;
  Kicks kicks_;
  BlockReport report_;
};

}  // namespace lockstep
