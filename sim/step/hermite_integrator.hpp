// `hermite` as a Stepper's integrator: see sim/hermite/star_system.hpp. The host waits for each
// fraction of a second of a step, so that a long one can be cancelled and never trips a watchdog.
#pragma once

#include <numeric>

#include "sim/core/cancellation.hpp"
#include "sim/core/softening.hpp"
#include "sim/hermite/block_loop.hpp"
#include "sim/step/block_report.hpp"
#include "sim/step/time_integrator.hpp"

namespace lockstep {

template <class Executor>
class HermiteIntegrator final : public KickDriftIntegrator<double, Executor> {
 public:
  HermiteIntegrator(const StepContext<double, Executor>& context, const World& world,
                    double gravitationalConstant)
      : KickDriftIntegrator<double, Executor>(context),
        gravitationalConstant_(gravitationalConstant) {
    std::vector<int> order(world.bodies.size());
    std::iota(order.begin(), order.end(), 0);
    const auto massless = std::stable_partition(order.begin(), order.end(), [&](int body) {
      return gravitationalConstant * world.bodies[body].mass != 0;
    });
    std::vector<float> softenings2;
    softenings2.reserve(order.size());
    for (const int body : order) {
      const double length =
          softeningOf(world.bodies[body], context.settings) / context.units.length;
      softenings2.push_back(static_cast<float>(length * length));
    }
    softenings2_ = arena_.keep(context.executor, softenings2);
    system_.count = world.count();
    system_.sourceCount = static_cast<int>(massless - order.begin());
    system_.bodyOfStar = arena_.keep(context.executor, order);
    system_.status = context.state.status;
    system_.field = context.state.external;
    arena_.allocate(order.size(), system_.stars);
    arena_.allocate(1, pairs_);
    using hermite::makeBlockLoop;
    loop_ = makeBlockLoop(context.executor, system_.count, system_.sourceCount);
  }

  void step(StepParts<double>& parts) override {
    parts.inStage(Stage::fused, [&] {
      const auto& run = this->context();
      loadStars();
      const StepStatus status = run.executor.download(run.state.status, 1).front();
      if (status.halted != 0) return;
      system_.tick = dt() / hermite::ticksPerStep;
      system_.eta = run.settings.eta;
      system_.fieldTime = status.fieldTimeAtStart();
      ProgressReport progress(run.settings.tellProgress, "a long step");
      hermite::Schedule schedule;
      while (loop_->run(system_, schedule)) {
        if (schedule.phase == hermite::Schedule::Phase::done) {
          report_ = {.blocks = schedule.blocks, .bodySteps = schedule.starSteps};
          return storeStars();
        }
        if (Cancellation().wanted()) return run.raise(Fault::stopped);
        progress.reach(static_cast<double>(schedule.time) / hermite::ticksPerStep);
      }
    });
  }

  [[nodiscard]] std::optional<BlockReport> blockReport() const override {
    const auto& run = this->context();
    BlockReport report = report_;
    if (report.blocks > 0)
      report.pairs = static_cast<int>(run.executor.download(pairs_, 1).front());
    return withLevels(report, run.executor, run.state, dt());
  }

  // These two are public, since nvcc wants that of a function that holds a device lambda.
  void loadStars() {
    const StateView<double> state = this->context().state;
    const hermite::StarSystem system = system_;
    const float* const softenings2 = softenings2_;
    const double constant = gravitationalConstant_;
    std::uint64_t* const pairs = pairs_;
    this->context().executor.forEach(system.count, [=] LOCKSTEP_TASK(int index) {
      const int body = system.bodyOfStar[index];
      if (!state.beginStep(body)) return;
      if (index == 0) *pairs = 0;
      const Vec4<double> position = state.now.position[body];
      const Vec4<double> velocity = state.now.velocity[body];
      system.stars[index] = {.state = {position.xyz(), velocity.xyz()},
                             .attraction = constant * position.w,
                             .softening2 = softenings2[index],
                             .wantedStep = static_cast<float>(velocity.w)};
    });
  }

  void storeStars() {
    const StateView<double> state = this->context().state;
    const hermite::StarSystem system = system_;
    const double span = dt();
    std::uint64_t* const pairs = pairs_;
    this->context().executor.forEach(system.count, [=] LOCKSTEP_TASK(int index) {
      const int body = system.bodyOfStar[index];
      const hermite::Star star = system.unpaired(index);
      state.now.position[body] = extend(star.state.position, state.now.position[body].w);
      state.now.velocity[body] = extend<double>(star.state.velocity, star.wantedStep);
      state.now.acceleration[body] = extend(star.pull.acceleration);
      if (system.stars[index].partner > index) addAtomically(*pairs, 1);
      if (index == 0) state.status->passFieldTime(span);
    });
  }

 private:
  [[nodiscard]] double dt() const {
    return this->context().settings.dt / this->context().units.time;
  }

  double gravitationalConstant_;
  Arena<Executor> arena_;
  hermite::StarSystem system_{};
  const float* softenings2_ = nullptr;
  std::uint64_t* pairs_ = nullptr;
  std::unique_ptr<hermite::BlockLoop> loop_;
  BlockReport report_;
};

}  // namespace lockstep
