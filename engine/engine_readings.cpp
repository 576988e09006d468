// What can be read from a run: its state and its measurements.
#include "engine/engine.hpp"
#include "sim/constraints/contact_problem.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

const World& Engine::currentWorld() {
  finish();
  pendingEdits_.applyTo(scene_.world);
  backend_->download(scene_.world);
  scene_.world.time = time();
  return scene_.world;
}

ContactProblem Engine::nextProblem() {
  if (!workload_.rigid) throw InputError("this scene has no solid bodies, and so no contacts");
  finish();
  return backend_->nextProblem();
}

ContactReport Engine::contactReport() const {
  if (step() == stepAtLoad_) return earlierContact_;
  ContactReport report = backend_->contactReport();
  report.unconvergedSteps += earlierContact_.unconvergedSteps;
  return report;
}

Sample Engine::measure() {
  finish();
  return sampler_.measure(*backend_, {totalSteps(), time()});
}

Snapshot Engine::snapshot(World spare) {
  if (!sampler_.hasBaseline()) measure();
  spare = currentWorld();
  RunMark mark = scene_.provenance.mark;
  mark.step = totalSteps();
  if (mark.series == 0) mark = {.lastRow = mark.lastRow};
  RunProgress progress = clock_.progress();
  progress.baseline = sampler_.baseline();
  progress.nextId = nextId_.value_or(scene_.progress ? scene_.progress->nextId : 0);
  return {std::move(spare),
          plan_.settings,
          options().units,
          optionsToSave(),
          progress,
          step() > 0 ? afterSteps(scene_.unmodelled) : scene_.unmodelled,
          mark,
          needsMark(scene_)};
}

Layer Engine::optionsToSave() const {
  Layer saved = layerOf(options()).only([](const Assignment& each) {
    return each.option->effect == Effect::live && !each.option->is(trait::ofMachine);
  });
  saved.setSchedule(agenda_.changesToCome(options().schedule, clock_));
  return saved;
}

Workload Engine::workload() const {
  Workload workload = workload_;
  if (backend_) workload.contacts = backend_->contactReport().contacts;
  return workload;
}

void Engine::settle() {
  finish();
  if (std::exchange(stepAtSettling_, step()) != step() && plan_.settings.instruments) measure();
}

void Engine::collectTimeReports() {
  for (TimeReport& report : backend_->takeTimeReports()) {
    sampler_.charge(report);
    reports_.push_back(std::move(report));
  }
}

std::vector<TimeReport> Engine::takeTimeReports() {
  collectTimeReports();
  return std::exchange(reports_, {});
}

}  // namespace lockstep
