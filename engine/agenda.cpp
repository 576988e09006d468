#include "engine/agenda.hpp"

#include <algorithm>

#include "engine/readout.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep {

void Agenda::every(std::int64_t interval, Ends ends, Visit visit) {
  visitors_.push_back({interval, ends, std::move(visit)});
}

std::int64_t Agenda::stepsToNextStop(const Schedule& schedule, const Clock& clock) const {
  std::int64_t steps = INT64_MAX;
  if (changesMade_ < schedule.size()) steps = schedule[changesMade_].step - clock.step();
  for (const Visitor& visitor : visitors_)
    steps = std::min(steps, visitor.interval - clock.totalSteps() % visitor.interval);
  return steps;
}

const Assignment* Agenda::dueChange(const Schedule& schedule, const Clock& clock) const {
  const bool due = changesMade_ < schedule.size() && schedule[changesMade_].step <= clock.step();
  return due ? &schedule[changesMade_].change : nullptr;
}

bool Agenda::hasDueEvent(const Schedule& schedule, const Clock& clock) const {
  for (std::size_t i = changesMade_; i < schedule.size() && schedule[i].step <= clock.step(); ++i) {
    if (schedule[i].change.option->effect == Effect::event) return true;
  }
  return false;
}

std::vector<ScheduledChange> Agenda::changesToCome(const Schedule& schedule,
                                                   const Clock& clock) const {
  std::vector<ScheduledChange> changes(schedule.begin() + changesMade_, schedule.end());
  for (ScheduledChange& change : changes) change.step -= clock.step();
  return changes;
}

bool Agenda::dropVisitorsPast(std::int64_t step) {
  return std::erase_if(visitors_, [&](const Visitor& each) { return each.lastStep > step; }) > 0;
}

void Agenda::forgetVisits() {
  for (Visitor& visitor : visitors_) visitor.lastStep = -1;
}

void Agenda::makeVisits(Readout& simulation, const Clock& clock, bool atAnEnd) {
  for (Visitor& visitor : visitors_) {
    const bool due =
        clock.totalSteps() % visitor.interval == 0 || (atAnEnd && visitor.ends == Ends::always);
    if (!due || visitor.lastStep >= clock.step()) continue;
    simulation.finish();  // first, so that a failed step does not use the visit up
    visitor.lastStep = clock.step();
    const CancellationScope toTheEnd;
    visitor.visit(simulation);
  }
}

}  // namespace lockstep
