// The simulated time, and how far it is to the end of the run.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/control/simulation.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// As a share of a step: an end time this close to a whole step counts as that step.
constexpr double endTimeSlack = 1e-7;

}  // namespace

void Simulation::resumeClock(const RunProgress& progress) {
  // Under another dt the clock does not give the file's time, and starts again.
  const double dt = options().settings.dt;
  const double counted = progress.clockTime + static_cast<double>(progress.stepsOnClock) * dt;
  if (std::abs(counted - startTime_) > endTimeSlack * std::abs(dt)) return;
  clockTime_ = progress.clockTime;
  clockStep_ = -progress.stepsOnClock;
}

double Simulation::time() const {
  const double dt = options().settings.dt;
  const double counted =
      step_ == 0 ? startTime_ : clockTime_ + static_cast<double>(step_ - clockStep_) * dt;
  const std::optional<double>& until = options().until;
  return until && std::abs(*until - counted) < endTimeSlack * std::abs(dt) ? *until : counted;
}

void Simulation::restartClock(double time) {
  clockTime_ = time;
  clockStep_ = step_;
}

void Simulation::requireReachableEnd(const Options& options) const {
  if (!options.until || (*options.until - time()) / options.settings.dt > -endTimeSlack) return;
  throw InputError(fmt::format("until {} cannot be reached from time {} with dt {}", *options.until,
                               time(), options.settings.dt));
}

std::int64_t Simulation::wholeStepsLeft() const {
  if (options().steps) return *options().steps - step_;
  if (!options().until) return INT64_MAX;
  const double fromClock = (*options().until - clockTime_) / options().settings.dt + endTimeSlack;
  return static_cast<std::int64_t>(std::min(fromClock, 0x1p62)) - (step_ - clockStep_);
}

void Simulation::dropEnd() {
  scene_.options.steps.reset();
  scene_.options.until.reset();
}

bool Simulation::atEnd() const {
  return options().steps ? step_ >= *options().steps : options().until == time();
}

}  // namespace lockstep
