// Taking steps, with stops for the scheduled changes, the visitors and the end of the run.
#include <fmt/core.h>

#include <algorithm>

#include "app/control/simulation.hpp"
#include "sim/core/cancellation.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

template <class Work>
void Simulation::rewindOnFailure(Work work) {
  try {
    work();
  } catch (const StepError& error) {
    step_ = stepAtLoad_ + error.goodSteps;
    if (error.timeBeyond != 0) {
      restartClock(time() + error.timeBeyond);
      if (step_ == 0) startTime_ = clockTime_;
    }
    sampler_.startOver(totalSteps());
    Cancellation().throwIfWanted();
    throw std::runtime_error(fmt::format("step {} failed: {}. The state after step {} is kept",
                                         step_ + 1, error.what(), step_));
  }
}

void Simulation::advance(int steps, std::int64_t frame) {
  for (const std::int64_t end = step_ + steps; step_ < end && !atEnd();) {
    if (step_ == 0) makeVisits(true);
    makeScheduledChanges();
    if (const auto refused = refusal()) throw InputError(input() + ": " + refused->message);
    const std::int64_t count = std::min(end - step_, stepsToNextStop());
    if (count > 0) {
      step_ += count;
      rewindOnFailure([&] { backend_->advance(static_cast<int>(count), frame); });
      advanceTwin(plan_.settings.dt);
    } else if (!atEnd()) {
      stepToEndTime(frame);
    }
    makeVisits(false);
  }
  if (steps == 0 || !plan_.settings.instruments) return;
  collectTimeReports();
  try {
    sampler_.afterFrame(*backend_, {totalSteps(), time()}, plan_.settings);
  } catch (const Cancelled&) {
    // The frame is whole without its sample.
    sampler_.startOver(totalSteps());
  }
}

std::int64_t Simulation::stepsToNextStop() const {
  std::int64_t steps = wholeStepsLeft();
  if (changesMade_ < options().schedule.size())
    steps = std::min(steps, options().schedule[changesMade_].step - step_);
  for (const Visitor& visitor : visitors_)
    steps = std::min(steps, visitor.interval - totalSteps() % visitor.interval);
  return steps;
}

void Simulation::makeScheduledChanges() {
  while (changesMade_ < options().schedule.size() &&
         options().schedule[changesMade_].step <= step_) {
    finish();  // first, so that a failed step does not use the change up
    const ScheduledChange due = options().schedule[changesMade_++];
    // The schedule is part of the set-up, so its changes start no branch.
    const std::int64_t branch = scene_.pedigree.mark.branch;
    try {
      if (due.name == eventName) {
        turn();
      } else if (optionNamed(due.name).effect == Effect::look) {
        lookChanges_.push_back({due.name, due.value});
      } else {
        change({due.name, due.value});
      }
    } catch (const Cancelled&) {
      --changesMade_;
      throw;
    }
    scene_.pedigree.mark.branch = branch;
  }
}

// One shorter step.
void Simulation::stepToEndTime(std::int64_t frame) {
  finish();
  Settings shorter = plan_.settings;
  shorter.dt = *options().until - time();
  backend_->configure(shorter);
  try {
    rewindOnFailure([&] {
      backend_->advance(1, frame);
      backend_->finish();
    });
  } catch (...) {
    backend_->configure(plan_.settings);
    throw;
  }
  backend_->configure(plan_.settings);
  ++step_;
  restartClock(*options().until);
  advanceTwin(shorter.dt);
}

void Simulation::advanceTwin(double dt) {
  if (!twin_) return difference_.reset();
  finish();
  const CancellationScope toTheEnd;
  twin_->catchUp(step_, dt);
  difference_ = twin_->differenceFrom(currentWorld());
}

void Simulation::finish() {
  rewindOnFailure([&] { backend_->finish(); });
}

void Simulation::every(std::int64_t interval, Ends ends, std::function<void(Simulation&)> visit) {
  visitors_.push_back({interval, ends, std::move(visit)});
}

void Simulation::makeVisits(bool atAnEnd) {
  for (Visitor& visitor : visitors_) {
    const bool due =
        totalSteps() % visitor.interval == 0 || (atAnEnd && visitor.ends == Ends::always);
    if (!due || visitor.lastStep == step_) continue;
    finish();  // first, so that a failed step does not use the visit up
    visitor.lastStep = step_;
    const CancellationScope toTheEnd;
    visitor.visit(*this);
  }
}

}  // namespace lockstep
