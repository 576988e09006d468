#include "app/experiments/sweep.hpp"

#include <fmt/core.h>

#include "app/experiments/step_trial.hpp"
#include "sim/core/cancellation.hpp"
#include "sim/core/host_executor.hpp"
#include "sim/scene/particles/generators.hpp"

namespace lockstep {
namespace {

std::vector<int> valuesToSweep(std::string_view option) {
  const int first = option == "bodies" ? 256 : option == "block-size" ? 8 : 1;
  const int last = option == "bodies"       ? 1 << 20
                   : option == "block-size" ? 1024
                                            : HostExecutor().threads();
  std::vector<int> values;
  for (int value = first; value < last; value += value < 4 ? 1 : value) values.push_back(value);
  values.push_back(last);
  return values;
}

}  // namespace

bool canSweep(std::string_view option, const Plan& plan, const Workload& workload) {
  const bool onCpu = plan.platform->name() == "cpu";
  if (workload.bodies == 0) return false;
  if (option == "threads") return onCpu;
  return !workload.rigid && plan.settings.kernel != notUsed && (option == "bodies" || !onCpu);
}

Sweep::Sweep(Platforms& platforms, Readout& simulation, const std::string& option)
    : platforms_(platforms),
      options_(simulation.options()),
      workload_(simulation.workload()),
      values_(valuesToSweep(option)),
      report_{.option = option, .running = true} {
  const Plan& plan = simulation.plan();
  const Settings& inUse = plan.settings;
  report_.ofGravity = !workload_.rigid && inUse.kernel != notUsed;
  if (!canSweep(option, plan, workload_)) {
    throw InputError(fmt::format("there is no sweep over {} for this scene on the {} back end",
                                 option, plan.platform->name()));
  }
  options_.backend = plan.platform->name();
  if (option == "bodies") {
    const PhysicsSettings ofCube{.dt = 1e-4, .softening = 0.01};
    static_cast<PhysicsSettings&>(options_.settings) = ofCube;
    options_.settings.precision = inUse.precision;
  } else {
    start_ = simulation.currentWorld();
  }
  if (!report_.ofGravity) {
    report_.curves.push_back({workload_.rigid ? inUse.solver : "no forces"});
    return;
  }
  for (const Variant& kernel : plan.platform->variants(Axis::kernel)) {
    if (kernel.name != racyKernel) report_.curves.push_back({std::string(kernel.name)});
  }
}

SweepReport::Sample Sweep::measure(const std::string& kernel, int value) {
  Options options = options_;
  if (report_.ofGravity) options.settings.kernel = kernel;
  if (report_.option == "bodies") {
    start_ = makeCube(value, 1);
    workload_ = workloadOf(start_);
  } else {
    (report_.option == "threads" ? options.settings.threads : options.settings.blockSize) = value;
  }
  const Plan plan = makePlan(platforms_, options, workload_);
  const CoreWait wait;
  StepTrial trial(*plan.platform, plan.settings, start_);
  SweepReport::Sample sample{value, start_.count()};
  if (report_.ofGravity) {
    const World& stepped = trial.afterOneStep();
    const double error = ExactForces(stepped, plan.settings, 64).overallErrorOf(stepped);
    sample.forceError = error;
    // A sample this small may happen on the tree's worst bodies.
    sample.wrong = !(error <= 10 * forceToleranceFor(plan.settings));
  }
  sample.timing = trial.time(plan.settings.substeps, {.budgetMs = 40});
  sample.timing.waiting = wait.share();
  return sample;
}

void Sweep::measureNext() {
  // The next point would take four times as long, and the curve is flat by then.
  constexpr double longStepMs = 25;
  SweepReport::Curve& curve = report_.curves.at(curve_);
  bool ends = next_ + 1 == values_.size();
  try {
    curve.samples.push_back(measure(curve.name, values_[next_]));
    ends =
        ends || (report_.option == "bodies" && curve.samples.back().timing.medianMs > longStepMs);
  } catch (const std::runtime_error&) {
    // The kernel cannot run with this value, and its curve has a gap.
    Cancellation().throwIfWanted();
    ends = ends || report_.option == "bodies";
  }
  next_ = ends ? 0 : next_ + 1;
  if (ends) report_.running = ++curve_ < report_.curves.size();
}

}  // namespace lockstep
