#include "engine/readout.hpp"

#include <fmt/core.h>

#include "sim/constraints/contact_problem.hpp"
#include "sim/core/cancellation.hpp"
#include "sim/core/parallel.hpp"
#include "sim/planets/planet_map.hpp"
#include "sim/scene/median.hpp"

namespace lockstep {

Readout::Readout(RunSpec scene)
    : scene_(std::move(scene)),
      workload_(workloadOf(scene_.world)),
      clock_(scene_.world.time, scene_.provenance.mark.step) {}

void Readout::finish() {
  try {
    backend_->finish();
  } catch (const StepFault& fault) {
    failAt(fault);
  }
}

void Readout::failAt(const StepFault& fault) {
  clock_.advance(stepAtLoad_ + fault.goodSteps - step());
  if (fault.timeBeyond != 0) clock_.reset(time() + fault.timeBeyond);
  stoppedWithinStep_ = stoppedWithinStep_ || fault.timeBeyond != 0;
  sampler_.startOver(totalSteps());
  if (fault.thrownByForce) std::rethrow_exception(fault.thrownByForce);
  Cancellation().throwIfWanted();
  throw StepError(fmt::format("step {} failed: {}. The state after step {} is kept", step() + 1,
                              fault.what(), step()));
}

const World& Readout::currentWorld() {
  finish();
  pendingEdits_.applyTo(scene_.world);
  backend_->download(scene_.world);
  scene_.world.time = time();
  return scene_.world;
}

ContactProblem Readout::nextProblem() {
  if (!workload_.rigid) throw InputError("this scene has no solid bodies, and so no contacts");
  finish();
  return backend_->nextProblem();
}

ContactReport Readout::contactReport() const {
  if (step() == stepAtLoad_) return earlierContact_;
  ContactReport report = backend_->contactReport();
  report.unconvergedSteps += earlierContact_.unconvergedSteps;
  return report;
}

Sample Readout::measure() {
  finish();
  return sampler_.measure(*backend_, {totalSteps(), time()});
}

GaugeLog::Sample Readout::readGauges() {
  finish();
  if (workload_.rigid) return {totalSteps(), time(), backend_->gaugeStates()};
  std::vector<GaugeState> states(scene_.world.gauges.size());
  std::ranges::transform(scene_.world.gauges, states.begin(), &Gauge::state);
  return {totalSteps(), time(), std::move(states)};
}

Measures Readout::measures(std::size_t mostRows) {
  if (scene_.world.gauges.empty()) return {};
  return gaugeLog_.measures(scene_.world, readGauges(), mostRows);
}

// `wisdom-holman` converts its state at the end of each frame, which costs dozens of steps.
int Readout::unseenFrameSteps() const {
  const int substeps = options().settings.substeps;
  if (plan_.settings.integrator != Integrator::wisdomHolman) return substeps;
  return std::max(substeps,
                  planets::stepsInBatch(std::max(workload_.bodies - workload_.massless, 1),
                                        workload_.massless));
}

std::vector<double> Readout::potentials() {
  finish();
  std::vector<double> potentials;
  if (plan_.settings.kernel != notUsed && workload_.bodies > 0)
    potentials = backend_->mutualPotentials();
  if (!workload_.hasPotentials) return potentials;
  const World& now = currentWorld();
  potentials.resize(now.bodies.size());
  forEachIndex(now.count(), [&](int body) {
    potentials[body] += now.externalField().potentialAt(now.bodies[body].position, now.motionTime);
  });
  return potentials;
}

ClusterCensus Readout::clusterCensus() {
  if (plan_.settings.kernel == notUsed)
    throw InputError("without mutual gravity there is no cluster");
  const World& now = currentWorld();
  if (now.bodies.empty()) return {};
  return clusterCensusOf(now, backend_->mutualPotentials(), plan_.settings);
}

Snapshot Readout::snapshot(World spare) {
  if (!sampler_.hasBaseline()) measure();
  spare = currentWorld();
  return snapshotOf(std::move(spare));
}

std::function<Snapshot()> Readout::laterSnapshot() {
  if (!sampler_.hasBaseline()) measure();
  KeptWorld kept = keepWorld();
  return [kept = std::move(kept), rest = snapshotOf({})] {
    Snapshot snapshot = rest;
    snapshot.world = kept.world();
    return snapshot;
  };
}

WorldKeeper& Readout::keeper() {
  finish();
  pendingEdits_.applyTo(scene_.world);
  // Until the first step, the world has digits that the back end does not.
  if (step() == stepAtLoad_) keeper_.forget();
  return keeper_;
}

KeptWorld Readout::keepWorld() { return keeper().keep(scene_.world, time(), *backend_); }

Snapshot Readout::snapshotOf(World world) {
  RunMark mark = scene_.provenance.mark;
  mark.step = totalSteps();
  if (mark.series == 0) mark = {.lastRow = mark.lastRow};
  return {std::move(world),
          plan_.settings,
          options().units,
          optionsToSave(),
          progress(),
          step() > 0 ? afterSteps(scene_.unmodelled) : scene_.unmodelled,
          mark,
          needsMark(scene_),
          potentials()};
}

RunProgress Readout::progress() const {
  RunProgress progress = clock_.progress();
  progress.baseline = sampler_.baseline();
  progress.nextId = nextId_.value_or(scene_.progress ? scene_.progress->nextId : 0);
  return progress;
}

Layer Readout::optionsToSave() const {
  Layer saved = layerOf(options()).only([](const Assignment& each) {
    return each.option->effect == Effect::live && !each.option->is(trait::ofMachine);
  });
  // A comparison is from one state, which the file does not have.
  saved.remove("versus");
  std::vector<ScheduledChange> changes = agenda_.changesToCome(options().schedule, clock_);
  if (grip_) changes.insert(changes.begin(), {0, grip_->event()});
  saved.setSchedule(std::move(changes));
  return saved;
}

Workload Readout::workload() const {
  Workload workload = workload_;
  if (backend_) workload.contacts = backend_->contactReport().contacts;
  return workload;
}

void Readout::settle() {
  finish();
  if (std::exchange(stepAtSettling_, step()) != step() && plan_.settings.instruments) measure();
}

void Readout::collectTimeReports() {
  for (TimeReport& report : backend_->takeTimeReports()) {
    constexpr std::size_t framesKept = 256;
    sampler_.charge(report);
    if (report.steps > 0) stepMs_.push_back(report.stages.total() / report.steps);
    if (stepMs_.size() > framesKept) stepMs_.pop_front();
    reports_.push_back(std::move(report));
  }
}

double Readout::msPerStep() {
  collectTimeReports();
  return stepMs_.empty() ? 0 : medianOf({stepMs_.begin(), stepMs_.end()});
}

std::vector<TimeReport> Readout::takeTimeReports() {
  collectTimeReports();
  return std::exchange(reports_, {});
}

}  // namespace lockstep
