// A step of dt is divided into 2^n equal inner steps, with n as small as the physics allows. If any
// stage finds the inner step too long, it is rolled back and retaken, halved as often as needed.
// While n is above 0, the host reviews it every few inner steps, and doubles the length again if it
// can. Everything is counted in inner steps and never in frames, so the result is bit-identical
// however a run is split into frames or restarts.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/core/world.hpp"

namespace lockstep {

// `taken` is always the number of successful inner steps since the back end was loaded. `excess` is
// the ratio of the inner step's length to the longest that the strictest stage allows.
class InnerSteps {
 public:
  explicit InnerSteps(const Subdivision& start)
      : halvings_(start.halvings), reviewAt_(std::max(start.untilReview, 1)) {}

  [[nodiscard]] int halvings() const { return halvings_; }
  [[nodiscard]] double lengthFor(double dt) const { return std::ldexp(dt, -halvings_); }

  [[nodiscard]] std::int64_t stepsWithin(std::int64_t taken) const;
  // Like stepsWithin, but fractional, and measured at `share` of the way through the last inner
  // step.
  [[nodiscard]] double stepsAt(std::int64_t taken, double share = 1) const {
    return static_cast<double>(stepAtMark_) +
           lengthFor(static_cast<double>(innerAtMark_ + taken - takenAtMark_) + share - 1);
  }
  // The value of `taken` after `step` steps of dt, if the subdivision does not change before then.
  [[nodiscard]] std::int64_t takenAfter(std::int64_t step) const;
  // Like takenAfter, but no later than the next review, which needs the host.
  [[nodiscard]] std::int64_t nextStop(std::int64_t step) const;
  [[nodiscard]] bool isDueForReview(std::int64_t taken) const {
    return halvings_ > 0 && taken == reviewAt_;
  }
  [[nodiscard]] int untilReview(std::int64_t taken) const {
    return halvings_ > 0 ? static_cast<int>(reviewAt_ - taken) : 0;
  }

  // Returns false, and changes nothing, if the inner steps cannot be made shorter.
  [[nodiscard]] bool shorten(std::int64_t taken, double excess);
  void review(std::int64_t taken, double excess);
  // Call between two steps when dt changes. A shorter dt needs fewer inner steps.
  void followDt(std::int64_t taken, double newOverOld);

  struct Progress {
    std::int64_t steps;
    double shareOfNext;
  };
  // Call after a failure. The next step starts from the point that this one reached.
  Progress abandonStep(std::int64_t taken);

 private:
  void moveMark(std::int64_t taken);
  void setHalvings(int halvings);

  int halvings_;
  std::int64_t reviewAt_;
  // The mark is a reference moment, expressed both as `taken` and in steps of dt.
  std::int64_t takenAtMark_ = 0;
  std::int64_t stepAtMark_ = 0;
  std::int64_t innerAtMark_ = 0;  // inner steps into the next step of dt
};

}  // namespace lockstep
