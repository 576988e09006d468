// The OpenMP back end. Its steps are done when advance() returns.
#include "sim/cpu/cpu_backend.hpp"

#include <utility>

#include "sim/constraints/cpu_solvers.hpp"
#include "sim/core/cancellation.hpp"
#include "sim/cpu/adaptive_integrator.hpp"
#include "sim/cpu/relativity.hpp"
#include "sim/cpu/user_forces.hpp"
#include "sim/cpu/whole_steps.hpp"
#include "sim/gravity/cpu_kernels.hpp"
#include "sim/gravity/force_probe.hpp"
#include "sim/step/density_center.hpp"
#include "sim/step/diagnostics.hpp"
#include "sim/step/stepper.hpp"
#include "sim/tree/cpu_tree.hpp"

namespace lockstep {
namespace {

template <class Real>
class CpuBackend final : public Backend, private StepParts<Real> {
 public:
  CpuBackend(const World& world, const Settings& settings) : stepper_(executor_, world, settings) {
    if constexpr (std::is_same_v<Real, double>) {
      if (settings.integrator == Integrator::adaptive) useAdaptive(world);
    }
    configure(settings);
    refresh();
  }

  void configure(const Settings& settings) override {
    std::optional<UserForces> user;
    if (stepper_.gravitates() && settings.userKernel)
      user.emplace(settings.userKernel, stepper_.state().count,
                   HostExecutor(settings.threads).threads());
    if (stepper_.gravitates() && settings.kernel == treeKernel && !tree_)
      tree_.emplace(executor_, stepper_.forceProblem());
    if (stepper_.gravitates() && !outdated_ && changesAccuracy(stepper_.settings(), settings))
      renewForces(settings, user);
    stepper_.configure(settings, cpuSolvers());
    if (stepper_.gravitates()) kernel_ = &cpuKernelFor(settings);
    user_ = std::move(user);
    if (settings.kernel != treeKernel) tree_.reset();
    executor_ = HostExecutor(settings.threads);
    sample_.reset();
  }

  [[nodiscard]] const SceneData& scene() const override { return stepper_.scene(); }
  [[nodiscard]] bool canEditInPlace(const WorldEdit& edit) const override {
    return stepper_.canEditInPlace(edit);
  }

  void edit(const WorldEdit& edit, SceneData& edited, const Settings& resolved) override {
    stepper_.edit(edit, edited);
    outdated_ = outdated_ || edit.changesGravity() || !resolved.forces.empty();
    sample_.reset();
    if (!edit.changesScene()) return;
    massSample_.reset();
    tree_.reset();
    configure(resolved);
  }

  void refresh() override {
    if (!outdated_) return;
    if (stepper_.gravitates()) computeForces();
    stepper_.addOtherForces();
    outdated_ = false;
  }

  void repeatForces() override {
    outdated_ = true;
    refresh();
  }

  void advance(int steps, std::int64_t frame) override {
    refresh();
    report_ = {.frame = frame, .steps = steps};
    unpublishedFrame_ = frame;
    const StepStatus& status = *stepper_.state().status;
    const InnerSteps& inner = stepper_.innerSteps();
    const std::int64_t end = inner.stepsWithin(status.stepsBegun) + steps;
    std::int64_t tried = 0;
    for (; stepper_.state().count > 0 && status.stepsBegun < inner.takenAfter(end); ++tried) {
      tracing_ = stepper_.settings().instruments && tried < tracedSteps;
      if (status.stepsBegun == inner.takenAfter(inner.stepsWithin(status.stepsBegun))) {
        step(static_cast<int>(end - inner.stepsWithin(status.stepsBegun)));
      } else {
        stepFromMidway();
      }
      if (status.faulted()) {
        stepper_.recover(StepStatus(status));
      } else {
        contact_ = status.contact;
        stepper_.review(status);
      }
    }
    if (tried > tracedSteps && !report_.spans.empty()) {
      report_.spans.push_back({{Lane::hostStepping},
                               Stage::fused,
                               laterStepsName,
                               report_.spans.back().endMs,
                               hostClockMs()});
    }
    reports_.push_back(report_);
  }

  void finish() override {}
  std::vector<TimeReport> takeTimeReports() override { return std::exchange(reports_, {}); }
  [[nodiscard]] ContactReport contactReport() const override { return contact_; }

  [[nodiscard]] std::optional<KernelFacts> kernelFacts() const override {
    if (kernel_ == nullptr || tree_ || sumsOwnForces(stepper_.settings().integrator))
      return std::nullopt;
    const int count = stepper_.state().count;
    const double share = 1.0 * stepper_.forceProblem().sourceCount() / count;
    return KernelFacts{share * kernel_->flopsPerInteraction * count * count,
                       share * kernel_->realsMoved(count) * sizeof(Real), std::nullopt};
  }

  [[nodiscard]] std::string kernelSymbol() const override { return {}; }

  void sampleDiagnostics() override {
    timed(report_.frame, Lane::hostStepping, Stage::diagnostics,
          [&] { sample_ = measureDiagnostics(); });
  }

  std::optional<Diagnostics> takeDiagnostics() override { return std::exchange(sample_, {}); }

  Diagnostics measureDiagnostics() override {
    updateAccelerations();
    const bool fromTree = usesTreePotentials(stepper_.settings(), stepper_.forceProblem());
    if (fromTree) tree_->computePotentials(stepper_.settings().theta);
    const DiagnosticSums sums = sumDiagnostics(fromTree);
    Diagnostics diagnostics =
        diagnosticsFrom(sums, massProfile(sums), stepper_.state().status->ledger);
    if (stepper_.gravitates()) {
      if (!fromTree) {
        diagnostics.energy.potential +=
            cpuPotentialEnergy(stepper_.forceProblem(), executor_.threads());
      }
      diagnostics.forceError = probeForces();
    }
    return stepper_.inWorldUnits(diagnostics);
  }

  Download prepareDownload(Download::When when) override {
    const CancellationScope toTheEnd;
    updateAccelerations();
    return stepper_.prepareDownload(when);
  }

  std::size_t downloadBytes() override {
    return stepper_.prepareDownload(Download::When::now).bytes();
  }

  std::vector<double> mutualPotentials() override {
    const CancellationScope toTheEnd;
    refresh();
    if (tree_) {
      tree_->computePotentials(stepper_.settings().theta);
    } else {
      cpuPotentials(stepper_.forceProblem(), executor_.threads());
    }
    return stepper_.downloadPotentials();
  }

  Mergers takeMergers() override { return stepper_.takeMergers(); }
  std::optional<BlockReport> blockReport() override { return stepper_.blockReport(); }

  void downloadBody(int index, Body& body) override { stepper_.download(index, body); }

  std::optional<DeviceVectors> copyOnDevice(BodyVector /*vector*/, Vec3d /*offset*/) override {
    return std::nullopt;
  }

  std::vector<CellMark> treeCells(const DisplayMapping& mapping, CellChoice choice) override {
    return tree_ && !outdated_ ? tree_->cells(stepper_.inOwnUnits(mapping), choice)
                               : std::vector<CellMark>();
  }

  std::vector<ContactMark> contactMarks(const DisplayMapping& mapping) override {
    return stepper_.contactMarks(mapping);
  }

  std::vector<GaugeState> gaugeStates() override { return stepper_.gaugeStates(); }

  std::vector<PlacedSolid> solidsNear(const std::optional<Zone>& zone) override {
    return stepper_.solidsNear(zone);
  }

  double motionTime() override { return stepper_.motionTime(); }

  ContactProblem nextProblem() override {
    const CancellationScope toTheEnd;
    return stepper_.nextProblem(*this);
  }

  std::span<const Vec4f> publishToHost(const DisplayMapping& mapping) override {
    display_.resize(displayLength(scene().count(), scene().isRigid()));
    timed(std::exchange(unpublishedFrame_, noFrame), Lane::hostDrawing, Stage::publish,
          [&] { stepper_.publish(mapping, display_.data()); });
    return display_;
  }

  void publishInPlace(const DisplayMapping& /*mapping*/, SharedBuffer& /*target*/) override {
    throw std::logic_error("the CPU platform shares no buffers");
  }

 private:
  void useAdaptive(const World& world) requires std::is_same_v<Real, double> {
    const StepContext<double, HostExecutor> context = stepper_.context();
    stepper_.useIntegrator(
        std::make_unique<AdaptiveIntegrator>(context, stepper_.forceProblem(), world));
    if (!context.settings.relativity || !stepper_.gravitates()) return;
    context.forces.addFirst(
        std::make_unique<Relativity>(executor_, stepper_.forceProblem(),
                                     context.settings.speedOfLight / context.units.velocity()));
  }

  void updateAccelerations() {
    if (stepper_.forcesLag()) outdated_ = true;
    refresh();
  }

  // A step that is cancelled is taken back as any failed step is.
  void step(int most = 1) {
    try {
      if (kernel_ == nullptr || !kernel_->takesWholeSteps) {
        stepper_.step(*this, most);
        return;
      }
      this->inStage(Stage::fused, [&] {
        takeWholeStep(stepper_.forceProblem(), stepper_.particleStep(stepper_.settings()),
                      kernel_->variant.name == racyKernel, executor_.threads());
      });
    } catch (const Cancelled&) {
      stepper_.state().status->raise(Fault::stopped);
    }
  }

  // Only one inner step can be taken back, so a divided step that has begun gets time to end.
  void stepFromMidway() {
    const Cancellation cancellation;
    const CancellationScope patient([&cancellation] { return cancellation.overdue(); });
    step();
  }

  void computeForces() override { computeForcesBy(*kernel_, user_, stepper_.settings().theta); }

  void computeForcesBy(const CpuKernelRow& kernel, std::optional<UserForces>& user, double theta) {
    if (user) return user->compute(stepper_.forceProblem());
    if (kernel.variant.name == treeKernel) return tree_->computeForces(theta);
    kernel.run.get<Real>()(stepper_.forceProblem(), executor_.threads());
  }

  // Before the settings are taken up, so that cancelling it changes nothing.
  void renewForces(const Settings& next, std::optional<UserForces>& user) {
    Vec4<Real>* const accelerations = stepper_.forceProblem().acceleration;
    const std::vector<Vec4<Real>> before =
        executor_.download(accelerations, stepper_.state().count);
    try {
      computeForcesBy(cpuKernelFor(next), user, next.theta);
      stepper_.addOtherForces();
    } catch (...) {
      executor_.upload(accelerations, before);
      if (stepper_.settings().kernel != treeKernel) tree_.reset();
      throw;
    }
  }

  void beginStage(Stage stage) override {
    span_ = {{Lane::hostStepping}, stage, rowOf(stage).name, hostClockMs(), 0};
  }

  void endStage() override {
    span_.endMs = hostClockMs();
    report_.stages[span_.stage] += span_.ms();
    if (tracing_) report_.spans.push_back(span_);
  }

  template <class Work>
  void timed(std::int64_t frame, Lane::Kind lane, Stage stage, Work work) {
    reports_.push_back(reportOf(frame, timeOnHost(lane, stage, rowOf(stage).name, work)));
  }

  [[nodiscard]] DiagnosticSums sumDiagnostics(bool treePotentials) const {
    constexpr int chunk = 64;
    const StateView<Real>& state = stepper_.state();
    std::vector<DiagnosticSums> parts(divideRoundingUp(state.count, chunk));
    executor_.forEach(parts.size(), [&](std::size_t part) {
      const int first = static_cast<int>(part) * chunk;
      parts[part] = sumOverBodies(state, scene().field, treePotentials, first,
                                  std::min(first + chunk, state.count), 1);
    });
    DiagnosticSums sums{};
    for (const DiagnosticSums& part : parts) sums += part;
    return sums;
  }

  [[nodiscard]] std::vector<std::uint64_t> massProfile(const DiagnosticSums& sums) {
    if (!massSample_) massSample_ = sampleByMass(scene().masses);
    std::vector<std::uint64_t> shells(shellCount);
    const StateView<Real>& state = stepper_.state();
    std::vector<Vec3d> places;
    places.reserve(massSample_->bodies.size());
    for (const int body : massSample_->bodies)
      places.push_back(state.now.position[body].xyz().template as<double>());
    const Vec3d center = densityCenter(places, massSample_->shares);
    for (int body = 0; body < state.count; ++body)
      addToShell(shells.data(), sums, center, state.now.position[body]);
    return shells;
  }

  ForceError probeForces() {
    const ForceProblem<Real>& problem = stepper_.forceProblem();
    const int count = probeCount(problem.count);
    std::vector<Probe> probes(count);
#pragma omp parallel for num_threads(executor_.threads())
    for (int probe = 0; probe < count; ++probe) {
      const int body = probedBody(probe, problem.count);
      probes[probe] = {problem.acceleration[body].xyz().template as<double>(),
                       exactAcceleration(problem, body, 0, 1)};
    }
    return relativeError(probes);
  }

  HostExecutor executor_;
  Stepper<Real, HostExecutor> stepper_;
  const CpuKernelRow* kernel_ = nullptr;
  std::optional<UserForces> user_;
  std::optional<tree::CpuTree<Real>> tree_;
  std::optional<MassSample> massSample_;  // once it is needed
  bool outdated_ = true;                  // the accelerations

  TimeReport report_;  // of the latest frame
  Span span_{};        // of the running stage
  bool tracing_ = false;
  std::int64_t unpublishedFrame_ = noFrame;
  std::vector<TimeReport> reports_;
  ContactReport contact_;
  std::optional<Diagnostics> sample_;
  std::vector<Vec4f> display_;  // empty until something is drawn
};

}  // namespace

std::unique_ptr<Backend> makeCpuBackend(const World& world, const Settings& resolved) {
  if (resolved.precision == Precision::float32)
    return std::make_unique<CpuBackend<float>>(world, resolved);
  return std::make_unique<CpuBackend<double>>(world, resolved);
}

}  // namespace lockstep
