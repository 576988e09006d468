// Queues a model's steps with the chosen kernel, solver and strategy.
#pragma once

#include "gpu/contact/solver_table.hpp"
#include "gpu/gravity/force_kernel.cuh"
#include "gpu/gravity/roundtrip.cuh"
#include "gpu/sync/strategy.cuh"
#include "gpu/sync/timers.cuh"
#include "sim/step/model.hpp"

namespace lockstep::gpu {

template <class Real>
class StepLauncher final : private StepParts<Real>, private FrameWork {
 public:
  StepLauncher(DeviceExecutor& executor, Model<Real, DeviceExecutor>& model)
      : executor_(executor), model_(model), lanes_{executor.stream(), {}} {}

  // Nothing may be running. What can fail for want of memory comes before what is kept.
  void configure(const Settings& settings) {
    const KernelRow* kernelRow =
        model_.gravitates() ? &rowNamed(cudaKernels(), settings.kernel) : nullptr;
    const SolverRow* solverRow =
        model_.isRigid() ? &rowNamed(cudaSolvers(), settings.solver) : nullptr;
    std::unique_ptr<ForceKernel<Real>> kernel;
    if (kernelRow != kernelRow_) {
      kernel = kernelRow->make.get<Real>()({model_.forceProblem(), model_.state().status,
                                            executor_.device().multiprocessors, lanes_.main});
    }
    std::unique_ptr<Roundtrip<Real>> roundtrip;
    if (kernelRow != nullptr && kernelRow->driftsOnHost) {
      roundtrip =
          std::make_unique<Roundtrip<Real>>(model_.particleStep(settings), settings.threads);
    }
    model_.configure(settings, solverRow != nullptr && solverRow->dense);

    if (kernel) kernel_ = std::move(kernel);
    kernelRow_ = kernelRow;
    if (solverRow != nullptr) solver_ = solverRow->run.get<Real>();
    roundtrip_ = std::move(roundtrip);
    lanes_.sides.resize(settings.streams - 1);
    for (Stream& side : lanes_.sides) {
      if (!side) side = makeStream();
    }
    renewStrategy();
  }

  // Drops whatever the strategy captured, as it must once the model's buffers have moved.
  void renewStrategy() {
    strategy_ = rowNamed(syncStrategies(), model_.settings().sync).make(lanes_);
  }

  [[nodiscard]] bool runsAhead() const { return strategy_->runsAhead(); }

  void enqueueFrame(int steps, int slot, FrameTimer& timer) {
    timer_ = &timer;
    strategy_->enqueueFrame(*this, steps, slot);
    timer_ = nullptr;
  }

  void computeForces() override {
    // More slices than streams, where one launch could outlast a display watchdog.
    const double interactions = std::pow(model_.state().count, 2);
    const double launches =
        interactions / executor_.device().interactionsPerLaunch(model_.settings().precision);
    const int streams = static_cast<int>(lanes_.sides.size()) + 1;
    const std::int64_t blocks = kernel_->blocks();
    const auto slices =
        std::min(blocks, roundUp<std::int64_t>(static_cast<std::int64_t>(launches) + 1, streams));
    const bool usesSides = slices > 1 && streams > 1;

    kernel_->prepare();
    if (usesSides && strategy_->fork()) mark(Stage::wait);
    for (std::int64_t slice = 0; slice < slices; ++slice) {
      const auto first = static_cast<int>(blocks * slice / slices);
      const auto end = static_cast<int>(blocks * (slice + 1) / slices);
      const auto lane = slice % streams;
      kernel_->launchBlocks(first, end - first,
                            lane == 0 ? lanes_.main : lanes_.sides[lane - 1].get());
    }
    if (usesSides) strategy_->join();
    kernel_->collect();
  }

 private:
  void enqueueSteps(int steps) override {
    timer_->beginStages(lanes_.main);
    for (int step = 0; step < steps; ++step) {
      model_.step(*this);
      timer_ = nullptr;
    }
  }

  void enqueueFusedSteps(int steps) override {
    timer_->beginStages(lanes_.main);
    kernel_->launchFusedSteps(model_.particleStep(model_.settings()), steps);
    mark(Stage::fused);
  }

  void solveContacts(const ContactSystem<Real>& system) override { solver_(executor_, system); }

  bool driftElsewhere() override {
    if (roundtrip_) roundtrip_->enqueue(lanes_.main, [&](Stage stage) { endStage(stage); });
    return roundtrip_ != nullptr;
  }

  void endStage(Stage stage) override {
    mark(stage);
    if (strategy_->afterStage()) mark(Stage::wait);
  }

  void mark(Stage stage) {
    if (timer_ != nullptr) timer_->mark(stage, lanes_.main);
  }

  DeviceExecutor& executor_;
  Model<Real, DeviceExecutor>& model_;
  Lanes lanes_;
  const KernelRow* kernelRow_ = nullptr;
  std::unique_ptr<ForceKernel<Real>> kernel_;
  std::unique_ptr<Roundtrip<Real>> roundtrip_;
  CudaSolver<Real> solver_ = nullptr;
  std::unique_ptr<Strategy> strategy_;
  FrameTimer* timer_ = nullptr;  // set while a frame's first step is being queued
};

}  // namespace lockstep::gpu
