// The CUDA back end: a Stepper on the GPU, behind the interface that every back end has.
#pragma once

#include <algorithm>
#include <iterator>
#include <utility>

#include "gpu/backend/cuda_backend.hpp"
#include "gpu/backend/diagnostics_meter.cuh"
#include "gpu/backend/frame_queue.cuh"

namespace lockstep::gpu {

template <class Real>
class CudaBackend final : public Backend {
 public:
  CudaBackend(const Device& device, const World& world, const Settings& settings)
      : executor_(device),
        stepper_(executor_, world, settings),
        launcher_(executor_, stepper_),
        queue_(executor_, stepper_, launcher_, clock_, [this] { discardSample(); }) {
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
    queue_.forgetFrameTime();
    if (stale) refresh();
  }

  [[nodiscard]] const SceneData& scene() const override { return stepper_.scene(); }
  [[nodiscard]] bool canEditInPlace(const WorldEdit& edit) const override {
    return stepper_.canEditInPlace(edit);
  }

  void edit(const WorldEdit& edit, SceneData& edited, const Settings& resolved) override {
    finish();
    discardSample();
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
    if (stepper_.state().count > 0) queue_.add(steps, frame);
  }

  void finish() override {
    executor_.makeCurrent();
    queue_.finish();
    executor_.wait();
  }

  std::vector<TimeReport> takeTimeReports() override {
    executor_.makeCurrent();
    std::vector<TimeReport> reports = queue_.takeReports();
    std::ranges::move(std::exchange(hostReports_, {}), std::back_inserter(reports));
    spans_.collectFinished(clock_, reports);
    return reports;
  }

  [[nodiscard]] ContactReport contactReport() const override { return queue_.contactReport(); }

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
    discardSample();
    sampleDiagnostics();
    meter_->wait();
    return takeDiagnostics().value();
  }

  Download prepareDownload(Download::When when) override {
    finish();
    updateAccelerations();
    return stepper_.prepareDownload(when);
  }

  std::size_t downloadBytes() override {
    finish();
    return stepper_.prepareDownload(Download::When::now).bytes();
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

  void discardSample() {
    if (meter_) meter_->discard();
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
    hostReports_.push_back({.frame = unpublishedFrame_, .spans = {span}});
  }

  DeviceExecutor executor_;
  Stepper<Real, DeviceExecutor> stepper_;
  StepLauncher<Real> launcher_;
  std::unique_ptr<DiagnosticsMeter<Real>> meter_;  // after an edit, none until the next sample
  bool outdated_ = true;                           // the accelerations
  BlockCache spareBlocks_;
  std::optional<Settings> pending_;  // for the launcher, after an edit

  DeviceClock clock_;
  FrameQueue<Real> queue_;
  std::int64_t lastFrame_ = 0;
  std::int64_t unpublishedFrame_ = noFrame;
  SpanTimer spans_;
  std::vector<TimeReport> hostReports_;

  DeviceBuffer<Vec4f> deviceDisplay_;
  Pinned<Vec4f> hostDisplay_;
};

template <class Real>
std::unique_ptr<Backend> makeCudaBackend(const Device& device, const World& world,
                                         const Settings& resolved) {
  return std::make_unique<CudaBackend<Real>>(device, world, resolved);
}

}  // namespace lockstep::gpu
