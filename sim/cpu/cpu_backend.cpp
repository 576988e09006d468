// The OpenMP back end. Its steps are done when advance() returns.
#include "sim/cpu/cpu_backend.hpp"

#include <utility>

#include "sim/contact/cpu_solvers.hpp"
#include "sim/gravity/cpu_kernels.hpp"
#include "sim/step/model.hpp"

namespace lockstep {
namespace {

template <class Real>
class CpuBackend final : public Backend, private StepParts<Real> {
 public:
  CpuBackend(const World& world, const Settings& settings)
      : model_(executor_, world, settings), display_(displayLength(world)) {
    configure(settings);
    if (model_.gravitates()) computeForces();
  }

  void configure(const Settings& settings) override {
    const CpuSolverRow* solver =
        model_.isRigid() ? &rowNamed(cpuSolvers(), settings.solver) : nullptr;
    model_.configure(settings, solver != nullptr && solver->dense);
    if (solver != nullptr) solver_ = solver->run.get<Real>();
    if (model_.gravitates()) kernel_ = rowNamed(cpuKernels(), settings.kernel).run.get<Real>();
    executor_ = HostExecutor(settings.threads);
  }

  void advance(int steps, std::int64_t frame) override {
    frame_ = frame;
    times_ = {};
    stopwatch_.lap();
    const StepStatus& status = *model_.state().status;
    for (int done = 0; done < steps && model_.state().count > 0;) {
      model_.step(*this);
      if (status.faulted()) {
        model_.recover(StepStatus(status));
      } else {
        contact_ = status.contact;
        ++done;
      }
    }
    reports_.push_back({frame, steps, times_});
  }

  void finish() override {}
  std::vector<TimeReport> takeTimeReports() override { return std::exchange(reports_, {}); }
  [[nodiscard]] ContactReport contactReport() const override { return contact_; }

  void sampleEnergy() override {
    timed(Stage::diagnostics, [&] { sample_ = measureEnergy(); });
  }

  std::optional<Energy> takeEnergySample() override { return std::exchange(sample_, {}); }

  Energy measureEnergy() override {
    const StateView<Real>& state = model_.state();
    const auto sum = [&](double Energy::*part) {
      return executor_.reduce(
          state.count, [&](int body) { return ownEnergy(state, model_.field(), body).*part; },
          Plus{});
    };
    Energy energy{sum(&Energy::kinetic), sum(&Energy::potential)};
    if (model_.gravitates()) {
      energy.potential += cpuPotentialEnergy(model_.forceProblem(), executor_.threads());
    }
    return model_.inWorldUnits(energy);
  }

  void download(World& world) override {
    // Moreau's step leaves the accelerations of its midpoint.
    if (model_.isRigid() && model_.gravitates()) computeForces();
    model_.download(world);
  }

  std::span<const Vec4f> publishToHost(const DisplayMapping& mapping) override {
    timed(Stage::publish, [&] { model_.publish(mapping, display_.data()); });
    return display_;
  }

  void publishInPlace(const DisplayMapping& /*mapping*/, SharedBuffer& /*target*/) override {
    throw std::logic_error("the CPU platform shares no buffers");
  }

 private:
  void computeForces() override { kernel_(model_.forceProblem(), executor_.threads()); }
  void solveContacts(const ContactSystem<Real>& system) override { solver_(executor_, system); }
  void endStage(Stage stage) override { times_[stage] += stopwatch_.lap(); }

  template <class Work>
  void timed(Stage stage, Work work) {
    Stopwatch stopwatch;
    work();
    reports_.push_back({frame_, 0, {}});
    reports_.back().stages[stage] = stopwatch.lap();
  }

  HostExecutor executor_;
  Model<Real, HostExecutor> model_;
  CpuKernel<Real> kernel_ = nullptr;
  CpuSolver<Real> solver_ = nullptr;

  std::int64_t frame_ = 0;
  Stopwatch stopwatch_;
  StageTimes times_;
  std::vector<TimeReport> reports_;
  ContactReport contact_;
  std::optional<Energy> sample_;
  std::vector<Vec4f> display_;
};

}  // namespace

std::unique_ptr<Backend> makeCpuBackend(const World& world, const Settings& resolved) {
  if (resolved.precision == Precision::float32)
    return std::make_unique<CpuBackend<float>>(world, resolved);
  return std::make_unique<CpuBackend<double>>(world, resolved);
}

}  // namespace lockstep
