// The CUDA back end: keeps up to two frames in flight, and looks at each one's status as it ends.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "gpu/backend/cuda_backend.hpp"
#include "gpu/backend/diagnostics_meter.cuh"
#include "gpu/backend/step_launcher.cuh"

namespace lockstep::gpu {

// Drawing waits on the GPU for the frame that it shows. Past this, the wait would stall the window,
// so the host waits here instead, on the thread that advances.
inline constexpr double longestFrameToRunAheadMs = 50;

template <class Real>
class CudaBackend final : public Backend {
 public:
  CudaBackend(const Device& device, const World& world, const Settings& settings)
      : executor_(device), stepper_(executor_, world, settings), launcher_(executor_, stepper_) {
    configure(settings);
    refresh();
    executor_.wait();
  }

  // Queued work still points into this object.
  ~CudaBackend() override {
    cudaSetDevice(executor_.device().index);
    cudaDeviceSynchronize();
  }

  void configure(const Settings& settings) override {
    finish();
    const bool stale = changesAccuracy(stepper_.settings(), settings);
    prepareMeter(settings);
    launcher_.configure(settings);
    pending_.reset();
    outdated_ = outdated_ || stale;
    lastFrameMs_ = HUGE_VAL;
    if (stale) refresh();
  }

  [[nodiscard]] const SceneData& scene() const override { return stepper_.scene(); }
  [[nodiscard]] bool canEditInPlace(const WorldEdit& edit) const override {
    return stepper_.canEditInPlace(edit);
  }

  void edit(const WorldEdit& edit, SceneData& edited, const Settings& resolved) override {
    finish();
    if (meter_) meter_->discard();
    outdated_ = outdated_ || edit.changesGravity() || !resolved.forces.empty();
    if (!edit.changesScene()) return stepper_.edit(edit, edited);
    // The meter and the launcher hold the old count and the old tables.
    meter_.reset();
    const BlockCache::Use reuse(spareBlocks_);
    stepper_.edit(edit, edited);
    launcher_.release();
    pending_ = resolved;
  }

  void refresh() override {
    if (!outdated_) return;
    executor_.makeCurrent();
    if (pending_) {
      const BlockCache::Use reuse(spareBlocks_, BlockCache::Use::sameEdit);
      launcher_.configure(*pending_);
    }
    pending_.reset();
    if (stepper_.gravitates()) launcher_.computeForces();
    stepper_.addOtherForces();
    outdated_ = false;
  }

  void repeatForces() override {
    outdated_ = true;
    refresh();
    finish();
  }

  void advance(int steps, std::int64_t frame) override {
    executor_.makeCurrent();
    refresh();
    lastFrame_ = unpublishedFrame_ = frame;
    if (stepper_.state().count == 0) return;
    const std::int64_t earlier =
        frames_.empty() ? stepper_.innerSteps().stepsWithin(queued_) : frames_.back().endStep;
    frames_.push_back({earlier + steps, {.frame = frame, .steps = steps}});
    workUntil(launcher_.runsAhead() && lastFrameMs_ < longestFrameToRunAheadMs ? 1 : 0);
  }

  void finish() override {
    executor_.makeCurrent();
    workUntil(0);
    executor_.wait();
  }

  std::vector<TimeReport> takeTimeReports() override {
    executor_.makeCurrent();
    spans_.collectFinished(clock_, reports_);
    return std::exchange(reports_, {});
  }

  [[nodiscard]] ContactReport contactReport() const override { return contact_; }

  [[nodiscard]] std::optional<KernelFacts> kernelFacts() const override {
    executor_.makeCurrent();
    return launcher_.kernelFacts();
  }

  [[nodiscard]] std::string kernelSymbol() const override {
    executor_.makeCurrent();
    return launcher_.kernelSymbol();
  }

  void sampleDiagnostics() override {
    executor_.makeCurrent();
    if (meter_ && meter_->busy()) return;
    updateAccelerations();
    if (!meter_) prepareMeter(stepper_.settings());
    const bool fromTree = usesTreePotentials(stepper_.settings(), stepper_.forceProblem());
    if (fromTree) {
      spans_.time(
          {Lane::stream}, Stage::diagnostics, "tree potentials", lastFrame_, executor_.stream(),
          [&] {
            launcher_.tree()->computePotentials(static_cast<int>(launcher_.launchesNeeded()));
          });
    }
    meter_->start(executor_.stream(), fromTree, spans_, lastFrame_);
  }

  std::optional<Diagnostics> takeDiagnostics() override {
    const std::optional<Diagnostics> sample = meter_ ? meter_->takeIfDone() : std::nullopt;
    return sample ? std::optional(stepper_.inWorldUnits(*sample)) : std::nullopt;
  }

  Diagnostics measureDiagnostics() override {
    finish();
    if (meter_) meter_->discard();
    sampleDiagnostics();
    meter_->wait();
    return takeDiagnostics().value();
  }

  Download prepareDownload(Download::When when) override {
    finish();
    updateAccelerations();
    return stepper_.prepareDownload(when);
  }

  std::vector<double> mutualPotentials() override {
    finish();
    refresh();
    if (TreeKernel<Real>* const tree = launcher_.tree()) {
      tree->computePotentials(static_cast<int>(launcher_.launchesNeeded()));
    } else {
      findPotentials(stepper_.forceProblem(),
                     executor_.device().interactionsPerLaunch(stepper_.settings().precision),
                     executor_.stream());
    }
    return stepper_.downloadPotentials();
  }

  Mergers takeMergers() override {
    executor_.makeCurrent();
    return stepper_.takeMergers();
  }

  std::optional<BlockReport> blockReport() override {
    finish();
    return stepper_.blockReport();
  }

  void downloadBody(int index, Body& body) override {
    finish();
    stepper_.download(index, body);
  }

  std::optional<DeviceVectors> copyOnDevice(BodyVector vector, Vec3d offset) override {
    finish();
    if (vector == BodyVector::acceleration) updateAccelerations();
    const auto buffer = std::make_shared<DeviceBuffer<double>>(3 * scene().ids.size());
    stepper_.copyTo(buffer->data(), vector, offset);
    executor_.wait();
    return DeviceVectors{{buffer, buffer->data()}, executor_.device().index};
  }

  std::vector<CellMark> treeCells(const DisplayMapping& mapping, CellChoice choice) override {
    if (launcher_.tree() == nullptr) return {};
    executor_.makeCurrent();
    return launcher_.tree()->cells(stepper_.inOwnUnits(mapping), choice);
  }

  std::vector<ContactMark> contactMarks(const DisplayMapping& mapping) override {
    finish();
    return stepper_.contactMarks(mapping);
  }

  std::vector<GaugeState> gaugeStates() override {
    finish();
    return stepper_.gaugeStates();
  }

  std::vector<PlacedSolid> solidsNear(const std::optional<Zone>& zone) override {
    finish();
    return stepper_.solidsNear(zone);
  }

  double motionTime() override {
    finish();
    return stepper_.motionTime();
  }

  ContactProblem nextProblem() override {
    finish();
    refresh();
    return launcher_.nextProblem();
  }

  std::span<const Vec4f> publishToHost(const DisplayMapping& mapping) override {
    executor_.makeCurrent();
    const std::size_t length = displayLength(scene().count(), scene().isRigid());
    if (deviceDisplay_.size() < length) {
      const std::size_t room = displayLength(capacityFor(scene().count()), scene().isRigid());
      hostDisplay_ = makePinned<Vec4f>(room);
      deviceDisplay_ = DeviceBuffer<Vec4f>(room);
    }
    publishing("write positions", [&] { stepper_.publish(mapping, deviceDisplay_.data()); });
    publishing("copy to the host", [&] {
      copyAsync(hostDisplay_.get(), deviceDisplay_.data(), length, executor_.stream());
    });
    noteHostSpan(
        timeOnHost(Lane::hostDrawing, Stage::wait, "wait for the copy", [&] { executor_.wait(); }));
    unpublishedFrame_ = noFrame;
    return {hostDisplay_.get(), length};
  }

  void publishInPlace(const DisplayMapping& mapping, SharedBuffer& target) override {
    executor_.makeCurrent();
    Vec4f* display = nullptr;
    publishing("map", [&] { display = target.map(executor_.stream()); });
    publishing("write positions", [&] { stepper_.publish(mapping, display); });
    publishing("unmap", [&] { target.unmap(executor_.stream()); });
    unpublishedFrame_ = noFrame;
  }

 private:
  struct Frame {
    std::int64_t endStep;
    TimeReport report;
    bool queued = false;  // to its end
  };

  // Inner steps that are queued together: a frame's, or those up to the next review.
  struct Batch {
    int steps;
    int slot;
    bool endsFrame;
  };

  struct Slot {
    FrameTimer timer;
    Pinned<StepStatus> status = makePinned<StepStatus>(1);
  };

  void prepareMeter(const Settings& settings) {
    if (!meter_) {
      meter_ = std::make_unique<DiagnosticsMeter<Real>>(
          executor_.device(), stepper_.state(), stepper_.forceProblem(), scene().field,
          settings.precision, sampleByMass(scene().masses));
    }
    try {
      meter_->useReduction(settings.reduce);
      if (!usesTreePotentials(settings, stepper_.forceProblem())) meter_->makeRoomForCopies();
    } catch (...) {
      meter_.reset();
      throw;
    }
  }

  void updateAccelerations() {
    if (stepper_.forcesLag()) outdated_ = true;
    refresh();
  }

  // Times both the call and what it has the main stream do.
  template <class Work>
  void publishing(const char* name, Work work) {
    const NvtxRange range(name);
    if (!stepper_.settings().instruments) return work();
    noteHostSpan(timeOnHost(Lane::hostDrawing, Stage::publish, name, [&] {
      spans_.time({Lane::stream}, Stage::publish, name, unpublishedFrame_, executor_.stream(),
                  work);
    }));
  }

  void noteHostSpan(const Span& span) {
    reports_.push_back({.frame = unpublishedFrame_, .spans = {span}});
  }

  // Returns once every frame is queued, and no more than this many batches are in flight.
  void workUntil(std::size_t mostInFlight) {
    for (;;) {
      const auto next = std::ranges::find(frames_, false, &Frame::queued);
      // A review may change the length of the steps behind it.
      const std::size_t room = stepper_.innerSteps().halvings() > 0 ? 1 : frameSlots;
      if (next != frames_.end() && inFlight_.size() < room) {
        enqueueBatchOf(*next);
      } else if (next != frames_.end() || inFlight_.size() > mostInFlight) {
        retireOldest();
      } else {
        return;
      }
    }
  }

  void enqueueBatchOf(Frame& frame) {
    const InnerSteps& inner = stepper_.innerSteps();
    const std::int64_t stop = inner.nextStop(frame.endStep);
    frame.queued = stop == inner.takenAfter(frame.endStep);
    const Batch batch{static_cast<int>(stop - std::exchange(queued_, stop)),
                      inFlight_.empty() ? 0 : (inFlight_.back().slot + 1) % frameSlots,
                      frame.queued};
    Slot& slot = slots_.at(batch.slot);
    slot.timer.start(executor_.stream());
    launcher_.enqueueFrame(batch.steps, batch.slot, slot.timer);
    copyAsync(slot.status.get(), stepper_.state().status, 1, executor_.stream());
    slot.timer.stop(executor_.stream());
    inFlight_.push_back(batch);
  }

  void retireOldest() {
    const Batch batch = inFlight_.front();
    Slot& slot = slots_.at(batch.slot);
    slot.timer.waitUntilStopped();
    TimeReport& report = frames_.front().report;
    report += slot.timer.read(clock_, report.frame, batch.steps);
    const StepStatus status = *slot.status;
    if (status.faulted()) return recover(status);

    inFlight_.pop_front();
    contact_ = status.contact;
    if (batch.endsFrame) {
      lastFrameMs_ = report.stages.total();
      reports_.push_back(std::move(report));
      frames_.pop_front();
    }
    const int halvings = stepper_.innerSteps().halvings();
    mending([&] { stepper_.review(status); });
    if (stepper_.innerSteps().halvings() != halvings) launcher_.followStepper();
  }

  // The steps behind the fault did nothing. If the stepper can mend it, they are queued again.
  void recover(const StepStatus& status) {
    executor_.wait();
    if (meter_) meter_->discard();
    inFlight_.clear();
    queued_ = status.stepsBegun - 1;
    for (Frame& frame : frames_) frame.queued = false;
    mending([&] { stepper_.recover(status); });
    launcher_.followStepper();
  }

  // A failure drops the frames, and may have moved buffers or changed the inner steps.
  template <class Work>
  void mending(Work work) {
    try {
      work();
    } catch (...) {
      frames_.clear();
      launcher_.followStepper();
      throw;
    }
  }

  DeviceExecutor executor_;
  Stepper<Real, DeviceExecutor> stepper_;
  StepLauncher<Real> launcher_;
  std::unique_ptr<DiagnosticsMeter<Real>> meter_;  // after an edit, none until the next sample
  bool outdated_ = true;                           // the accelerations
  BlockCache spareBlocks_;
  std::optional<Settings> pending_;  // for the launcher, after an edit

  std::array<Slot, frameSlots> slots_;
  std::deque<Frame> frames_;  // that have not ended
  std::deque<Batch> inFlight_;
  std::int64_t queued_ = 0;  // inner steps, since the start
  std::int64_t lastFrame_ = 0;
  std::int64_t unpublishedFrame_ = noFrame;
  double lastFrameMs_ = HUGE_VAL;

  DeviceClock clock_;
  SpanTimer spans_;
  std::vector<TimeReport> reports_;
  ContactReport contact_;

  DeviceBuffer<Vec4f> deviceDisplay_;
  Pinned<Vec4f> hostDisplay_;
};

template <class Real>
std::unique_ptr<Backend> makeCudaBackend(const Device& device, const World& world,
                                         const Settings& resolved) {
  return std::make_unique<CudaBackend<Real>>(device, world, resolved);
}

}  // namespace lockstep::gpu
