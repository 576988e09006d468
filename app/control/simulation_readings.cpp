// What can be read from a run: its state and its measurements.
#include <fmt/core.h>

#include "app/control/simulation.hpp"
#include "sim/contact/contact_problem.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

const World& Simulation::currentWorld() {
  finish();
  backend_->download(scene_.world);
  scene_.world.time = time();
  return scene_.world;
}

ContactProblem Simulation::nextProblem() {
  if (!world().isRigid()) throw InputError("this scene has no solid bodies, and so no contacts");
  finish();
  return backend_->nextProblem();
}

ContactReport Simulation::contactReport() const {
  if (step_ == stepAtLoad_) return earlierContact_;
  ContactReport report = backend_->contactReport();
  report.unconvergedSteps += earlierContact_.unconvergedSteps;
  return report;
}

Sample Simulation::measure() {
  finish();
  return sampler_.measure(*backend_, {totalSteps(), time()});
}

Snapshot Simulation::snapshot(World spare) {
  spare = currentWorld();
  RunMark mark = scene_.pedigree.mark;
  mark.step = totalSteps();
  if (mark.series == 0) mark = {.lastRow = mark.lastRow};
  return {std::move(spare),
          plan_.settings,
          options().units,
          optionsToSave(),
          {totalSteps(), clockTime_, step_ - clockStep_, sampler_.baseline()},
          step_ > 0 ? afterSteps(scene_.unmodelled) : scene_.unmodelled,
          mark,
          needsMark(scene_)};
}

Assignments Simulation::optionsToSave() const {
  Assignments saved;
  for (const Option& option : optionTable()) {
    if (option.effect == Effect::live && !suitsOneMachine(option.name))
      saved.push_back({std::string(option.name), option.get(options())});
  }
  for (const ScheduledChange& change : options().schedule.all().subspan(changesMade_))
    saved.push_back(
        {"at", fmt::format("{}:{}={}", change.step - step_, change.name, change.value)});
  return saved;
}

Workload Simulation::workload() const {
  Workload workload = workload_;
  if (backend_) workload.contacts = backend_->contactReport().contacts;
  return workload;
}

void Simulation::settle() {
  finish();
  if (std::exchange(stepAtSettling_, step_) != step_ && plan_.settings.instruments) measure();
}

void Simulation::collectTimeReports() {
  for (TimeReport& report : backend_->takeTimeReports()) {
    sampler_.charge(report);
    reports_.push_back(std::move(report));
  }
}

std::vector<TimeReport> Simulation::takeTimeReports() {
  collectTimeReports();
  return std::exchange(reports_, {});
}

}  // namespace lockstep
