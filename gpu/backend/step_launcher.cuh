// Queues a Stepper's steps with the chosen kernel, solver and strategy.
#pragma once

#include <optional>

#include "gpu/contact/solver_table.hpp"
#include "gpu/gravity/roundtrip.cuh"
#include "gpu/gravity/single_kernel.cuh"
#include "gpu/stars/block_loop.cuh"
#include "gpu/sync/nvtx_range.cuh"
#include "gpu/sync/strategy.cuh"
#include "gpu/sync/timers.cuh"
#include "sim/step/stepper.hpp"

namespace lockstep::gpu {

template <class Real>
class StepLauncher final : private StepParts<Real>, private FrameWork {
 public:
  StepLauncher(DeviceExecutor& executor, Stepper<Real, DeviceExecutor>& stepper)
      : executor_(executor), stepper_(stepper), lanes_{executor.stream(), {}} {}

  // Nothing may be running. What can fail for want of memory comes before what is kept.
  void configure(const Settings& settings) {
    Gravity gravity = stepper_.gravitates() ? makeGravity(settings) : Gravity{};
    stepper_.configure(settings, cudaSolvers());

    gravity_ = std::move(gravity);

    lanes_.sides.resize(settings.streams - 1);
    for (Stream& side : lanes_.sides) {
      if (!side) side = makeStream();
    }
    followStepper();
  }

  // Drops whatever holds the stepper's buffers or the length of its inner steps, which may have
  // changed.
  void followStepper() {
    const ParticleStep<Real> step = stepper_.particleStep(stepper_.settings());
    if (gravity_.roundtrip) gravity_.roundtrip->setStep(step);
    if (gravity_.wholeSteps) gravity_.wholeSteps->setStep(step);
    strategy_ = strategyRow(stepper_.settings()).make(lanes_);
  }

  // Frees the kernel's memory. It has to be configured again before the next step.
  void release() {
    strategy_.reset();
    gravity_ = {};
  }

  [[nodiscard]] bool runsAhead() const { return strategy_->runsAhead(); }

  [[nodiscard]] std::optional<KernelFacts> kernelFacts() const {
    if (!gravity_.kernel || sumsOwnForces(stepper_.settings().integrator)) return std::nullopt;
    const bool fused = strategyRow(stepper_.settings()).fusesSteps;
    if (gravity_.wholeSteps) return gravity_.wholeSteps->facts(fused);
    return gravity_.kernel->facts(fused);
  }

  [[nodiscard]] std::string kernelSymbol() const {
    if (!gravity_.kernel) return {};
    const bool fused = strategyRow(stepper_.settings()).fusesSteps;
    return gravity_.wholeSteps ? gravity_.wholeSteps->symbol(fused)
                               : gravity_.kernel->symbol(fused);
  }

  // Null under the other kernels.
  [[nodiscard]] TreeKernel<Real>* tree() const {
    return dynamic_cast<TreeKernel<Real>*>(gravity_.kernel.get());
  }

  // One launch could outlast a display watchdog.
  [[nodiscard]] std::int64_t launchesNeeded() const {
    const double each = executor_.device().interactionsPerLaunch(stepper_.settings().precision);
    return static_cast<std::int64_t>(gravity_.kernel->interactions() / each) + 1;
  }

  void enqueueFrame(int steps, int slot, FrameTimer& timer) {
    const NvtxRange range("steps");
    timer_ = &timer;
    timer.addHostSpan(timeOnHost(Lane::hostStepping, Stage::launch, "queue the frame",
                                 [&] { strategy_->enqueueFrame(*this, steps, slot); }));
  }

  ContactProblem nextProblem() {
    followStepper();
    ContactProblem problem = stepper_.nextProblem(*this);
    followStepper();
    return problem;
  }

  void computeForces() override {
    const int streams = static_cast<int>(lanes_.sides.size()) + 1;
    ForceKernel<Real>& kernel = *gravity_.kernel;
    const std::int64_t blocks = kernel.blocks();
    const auto slices = std::min(blocks, roundUp<std::int64_t>(launchesNeeded(), streams));
    const int streamsUsed = static_cast<int>(std::min<std::int64_t>(slices, streams));

    if (kernel.prepare()) mark(0, Stage::forces, "prepare");
    if (streamsUsed > 1 && hostWaitsIn(&Strategy::fork)) mark(0, Stage::wait);
    for (std::int64_t slice = 0; slice < slices; ++slice) {
      const auto first = static_cast<int>(blocks * slice / slices);
      const auto end = static_cast<int>(blocks * (slice + 1) / slices);
      const auto lane = static_cast<int>(slice % streams);
      if (slice > 0 && slice < streams) mark(lane, Stage::wait);
      kernel.launchBlocks(first, end - first, stream(lane));
      if (slice + streams >= slices) mark(lane, Stage::forces, gravity_.name);
    }
    if (streamsUsed > 1) {
      hostWaitsIn(&Strategy::join);
      mark(0, Stage::forces);
    }
    if (kernel.collect()) mark(0, Stage::forces, "collect");
  }

 private:
  struct Gravity {
    std::string_view name;
    std::unique_ptr<ForceKernel<Real>> kernel;
    std::unique_ptr<Roundtrip<Real>> roundtrip;
    std::optional<SingleKernelSteps<Real>> wholeSteps;
    Arena<DeviceExecutor> arena;
    BodyArrays<Real> spare{};
  };

  static const StrategyRow& strategyRow(const Settings& settings) {
    return rowNamed(syncStrategies(), settings.sync);
  }

  Gravity makeGravity(const Settings& settings) const {
    const KernelRow row = cudaKernelFor(settings);
    const ForceSetup<Real> setup{stepper_.forceProblem(),
                                 stepper_.state().status,
                                 settings.blockSize,
                                 executor_.device().multiprocessors,
                                 lanes_.main,
                                 &executor_,
                                 settings.theta};
    const ParticleStep<Real> step = stepper_.particleStep(settings);
    if constexpr (std::is_same_v<Real, float>) {
      if (settings.userKernel)
        return {row.variant.name, makeUserKernel(*settings.userKernel, setup)};
    }
    Gravity gravity{row.variant.name, row.make.get<Real>()(setup)};
    BodyArrays<Real>& spare = gravity.spare;
    if (row.mover == Mover::forceKernelBetweenBuffers || strategyRow(settings).fusesSteps)
      gravity.arena.allocate(step.state.count, spare.position, spare.velocity, spare.acceleration);
    if (row.mover == Mover::host) {
      gravity.roundtrip = std::make_unique<Roundtrip<Real>>(step, settings.threads);
    } else if (row.mover != Mover::ownKernels) {
      const bool inPlace = row.mover == Mover::forceKernelInPlace;
      gravity.wholeSteps.emplace(setup, step, inPlace ? step.state.now : spare);
    }
    return gravity;
  }

  void enqueueSteps(int steps) override {
    beginTrace();
    for (int step = 0; step < steps; ++step) {
      tracing_ = tracing_ && step < tracedSteps;
      if (gravity_.wholeSteps) {
        this->inStage(Stage::fused, [&] { gravity_.wholeSteps->launchStep(step); });
      } else {
        step += stepper_.step(*this, steps - step) - 1;
      }
    }
    tracing_ = false;
    if (gravity_.wholeSteps) gravity_.wholeSteps->endFrame(steps);
  }

  void enqueueFusedSteps(int steps) override {
    beginTrace();
    this->inStage(Stage::fused, [&] {
      if (gravity_.wholeSteps) return gravity_.wholeSteps->launchFusedSteps(steps);
      gravity_.kernel->launchFusedSteps(stepper_.particleStep(stepper_.settings()), gravity_.spare,
                                        steps);
    });
    tracing_ = false;
    if (gravity_.wholeSteps) gravity_.wholeSteps->endFrame(steps);
  }

  bool driftElsewhere() override {
    if (gravity_.roundtrip)
      gravity_.roundtrip->enqueue(lanes_.main, static_cast<StepParts<Real>&>(*this));
    return gravity_.roundtrip != nullptr;
  }

  void beginTrace() {
    timer_->forgetMarks();
    tracing_ = stepper_.settings().instruments;
    mark(0, Stage::wait);
  }

  void beginStage(Stage stage) override {
    stage_ = stage;
    stageRange_.emplace(rowOf(stage).name);
  }

  void endStage() override {
    // computeForces marks its own parts.
    const Integrator integrator = stepper_.settings().integrator;
    const std::string_view fused = sumsOwnForces(integrator) ? nameOf(integrator) : gravity_.name;
    if (stage_ != Stage::forces)
      mark(0, stage_, stage_ == Stage::fused ? fused : rowOf(stage_).name);
    if (hostWaitsIn(&Strategy::afterStage)) mark(0, Stage::wait);
    stageRange_.reset();
  }

  bool hostWaitsIn(bool (Strategy::*point)()) {
    bool waited = false;
    const Span span = timeOnHost(Lane::hostStepping, Stage::wait, "wait for the GPU",
                                 [&] { waited = (*strategy_.*point)(); });
    if (waited && tracing_) timer_->addHostSpan(span);
    return waited;
  }

  void mark(int lane, Stage stage, std::string_view name = {}) {
    if (tracing_) timer_->mark(stream(lane), lane, stage, name);
  }

  [[nodiscard]] cudaStream_t stream(int lane) const {
    return lane == 0 ? lanes_.main : lanes_.sides[lane - 1].get();
  }

  DeviceExecutor& executor_;
  Stepper<Real, DeviceExecutor>& stepper_;
  StreamSet lanes_;
  Gravity gravity_;

  std::unique_ptr<Strategy> strategy_;

  FrameTimer* timer_ = nullptr;  // of the frame that is being queued
  bool tracing_ = false;
  Stage stage_{};
  std::optional<NvtxRange> stageRange_;
};

}  // namespace lockstep::gpu
