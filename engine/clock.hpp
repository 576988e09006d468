#pragma once

#include "engine/io/input_file.hpp"

namespace lockstep {

// Counts a run's steps and its simulated time, and knows how far it is to the end. The time is
// computed from the steps since dt last changed, so that rounding errors do not add up. `options`
// are always the run's present ones, which give dt and the end.
class Clock {
 public:
  Clock(double startTime, std::int64_t earlierSteps)
      : earlierSteps_(earlierSteps), startTime_(startTime), timeAtReset_(startTime) {}

  // Goes on counting as a saved run did, unless that had another dt.
  void resume(const RunProgress& progress, double dt);
  // All of it but the baseline.
  [[nodiscard]] RunProgress progress() const {
    return {totalSteps(), timeAtReset_, step_ - stepAtReset_};
  }

  // The first counts from this start, as --steps and --at do, and the second through all restarts.
  [[nodiscard]] std::int64_t step() const { return step_; }
  [[nodiscard]] std::int64_t totalSteps() const { return earlierSteps_ + step_; }
  [[nodiscard]] double time(const Options& options) const;
  [[nodiscard]] double startTime() const { return startTime_; }

  // Negative after a failure, which takes queued steps back.
  void advance(std::int64_t steps) { step_ += steps; }
  // The present step is at this time, and the next ones count from it.
  void reset(double time);
  // For a run that goes on in other units. `time` is in the new ones.
  void convert(double factor, double time);

  [[nodiscard]] std::int64_t wholeStepsLeft(const Options& options) const;
  [[nodiscard]] bool atEnd(const Options& options) const;
  // Whether steps with these options would lead away from their `until`.
  static bool hasPassedEnd(double time, const Options& options);
  // Throws InputError if so.
  static void requireReachableEnd(double time, const Options& options);

 private:
  std::int64_t step_ = 0;
  std::int64_t earlierSteps_;
  double startTime_;
  std::int64_t stepAtReset_ = 0;
  double timeAtReset_;
};

}  // namespace lockstep
