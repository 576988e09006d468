#include "engine/clock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// As a share of a step: an end time this close to a whole step counts as that step.
constexpr double endTimeSlack = 1e-7;

}  // namespace

void Clock::resume(const RunProgress& progress, double dt) {
  earlierSteps_ = progress.steps;
  const double counted = progress.clockTime + static_cast<double>(progress.stepsOnClock) * dt;
  if (std::abs(counted - startTime_) > endTimeSlack * std::abs(dt)) return;
  timeAtReset_ = progress.clockTime;
  stepAtReset_ = -progress.stepsOnClock;
}

double Clock::time(const Options& options) const {
  const double dt = options.settings.dt;
  const double counted =
      step_ == 0 ? startTime_ : timeAtReset_ + static_cast<double>(step_ - stepAtReset_) * dt;
  const std::optional<double>& until = options.until;
  return until && std::abs(*until - counted) < endTimeSlack * std::abs(dt) ? *until : counted;
}

void Clock::reset(double time) {
  timeAtReset_ = time;
  stepAtReset_ = step_;
  if (step_ == 0) startTime_ = time;
}

void Clock::convert(double factor, double time) {
  startTime_ *= factor;
  reset(time);
}

bool Clock::hasPassedEnd(double time, const Options& options) {
  return options.until && !((*options.until - time) / options.settings.dt > -endTimeSlack);
}

void Clock::requireReachableEnd(double time, const Options& options) {
  if (!options.until || !hasPassedEnd(time, options)) return;
  throw InputError(
      fmt::format("until {} cannot be reached from time {} with dt {}; it is a time and not a "
                  "duration, and a dt of the other sign runs towards it",
                  *options.until, time, options.settings.dt));
}

std::int64_t Clock::wholeStepsLeft(const Options& options) const {
  if (options.steps) return *options.steps - step_;
  if (!options.until) return INT64_MAX;
  const double fromReset = (*options.until - timeAtReset_) / options.settings.dt + endTimeSlack;
  return static_cast<std::int64_t>(std::min(fromReset, 0x1p62)) - (step_ - stepAtReset_);
}

bool Clock::atEnd(const Options& options) const {
  return options.steps ? step_ >= *options.steps : options.until == time(options);
}

}  // namespace lockstep
