// Taking steps, with stops for the scheduled changes, the visitors and the end of the run.
#include <algorithm>

#include "engine/engine.hpp"
#include "sim/core/cancellation.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

void Engine::advance(int steps) {
  const std::int64_t frame = nextFrame_++;
  for (const std::int64_t end = step() + steps; step() < end && !atEnd();) {
    if (step() == 0) agenda_.makeVisits(*this, clock_, true);
    makeScheduledChanges();
    if (const auto refused = refusal()) throw InputError(input() + ": " + refused->message);
    if (grip_) pullHeldBody();
    // After an edit. This may be cancelled, and so comes before the steps are counted.
    backend_->refresh();
    if (plan_.settings.instruments && !sampler_.hasBaseline() && !grip_) measure();
    const std::int64_t count =
        std::min({end - step(), clock_.wholeStepsLeft(options()),
                  agenda_.stepsToNextStop(options().schedule, clock_), stepsToNextService()});
    if (landing_) {
      stepTo(*landing_, frame);
    } else if (count > 0) {
      clock_.advance(count);
      takeSteps(static_cast<int>(count), frame);
      advanceTwin(plan_.settings.dt);
      serveScene(static_cast<double>(count) * plan_.settings.dt);
    } else if (!atEnd()) {
      stepTo(*options().until, frame);
      shortStepEnd_ = time();
    }
    advanceRival();
    agenda_.makeVisits(*this, clock_, false);
  }
  if (steps > 0 && atEnd()) makeScheduledEdits();
  if (steps == 0 || !plan_.settings.instruments) return;
  collectTimeReports();
  try {
    measureBothSides();
    sampler_.afterFrame(*backend_, {totalSteps(), time()}, plan_.settings);
  } catch (const Cancelled&) {
    // The frame is whole without its sample.
    sampler_.startOver(totalSteps());
  }
}

std::int64_t Engine::gaugeInterval() const {
  return scene_.world.gauges.empty() ? 0 : gaugeLog_.intervalFor(options().measuresEvery);
}

std::int64_t Engine::stepsToNextService() const {
  // Under `adaptive`, an absorbed body would change the order of the next step's sums.
  const bool mergesSingly = plan_.settings.collisions == Collisions::merge &&
                            plan_.settings.integrator == Integrator::adaptive;
  std::int64_t steps = mergesSingly || grip_ ? 1 : INT64_MAX;
  for (const std::int64_t interval : {exchangeInterval(), gaugeInterval(), escapeInterval()}) {
    if (interval > 0) steps = std::min(steps, interval - totalSteps() % interval);
  }
  return steps;
}

// After steps that took this long. It comes before the visits, so that a checkpoint includes it.
void Engine::serveScene(double span) {
  const auto isDue = [&](std::int64_t interval) {
    return interval > 0 && totalSteps() % interval == 0;
  };
  passEmptyTime(span);
  if (isDue(gaugeInterval())) logGauges();
  if (isDue(exchangeInterval())) exchangeGrains();
  removeAbsorbed();
  if (isDue(escapeInterval())) removeEscapers();
}

void Engine::logGauges() {
  if (!scene_.world.gauges.empty()) gaugeLog_.add(readGauges());
}

void Engine::takeSteps(int count, std::int64_t frame) {
  try {
    backend_->advance(count, frame);
    if (plan_.settings.collisions == Collisions::merge) backend_->finish();
  } catch (const StepFault& fault) {
    try {
      failAt(fault);
    } catch (...) {
      // The good steps before it may have had mergers.
      removeAbsorbed();
      throw;
    }
  }
}

void Engine::makeScheduledChanges() {
  while (const Assignment* const next = agenda_.dueChange(options().schedule, clock_)) {
    finish();  // first, so that a failed step does not use the change up
    const Assignment due = *next;
    // The schedule is part of the set-up, so its changes start no branch.
    const std::int64_t branch = scene_.provenance.mark.branch;
    try {
      if (due.option->effect == Effect::event) {
        makeHappen(due);
      } else if (due.option->effect == Effect::view) {
        viewChanges_.push_back(due);
      } else {
        change(due);
      }
    } catch (const Cancelled&) {
      throw;
    } catch (...) {
      // It would only fail again.
      agenda_.changeWasMade();
      throw;
    }
    agenda_.changeWasMade();
    scene_.provenance.mark.branch = branch;
  }
}

bool Engine::makeScheduledEdits() {
  if (!agenda_.hasDueEvent(options().schedule, clock_)) return false;
  makeScheduledChanges();
  return true;
}

// One shorter step.
void Engine::stepTo(double end, std::int64_t frame) {
  finish();
  Settings shorter = plan_.settings;
  shorter.dt = end - time();
  backend_->configure(shorter);
  try {
    takeSteps(1, frame);
    finish();
  } catch (...) {
    backend_->configure(plan_.settings);
    throw;
  }
  backend_->configure(plan_.settings);
  clock_.advance(1);
  clock_.reset(end);
  landing_.reset();
  advanceTwin(shorter.dt);
  serveScene(shorter.dt);
}

void Engine::advanceTwin(double dt) {
  if (!twin_) return difference_.reset();
  finish();
  const CancellationScope toTheEnd;
  twin_->catchUp(step(), dt);
  difference_ = twin_->differenceFrom(currentWorld());
}

}  // namespace lockstep
