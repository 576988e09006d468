// A step of dt is covered by 2^n equal inner steps, with n as small as the physics allows.
//
// Any stage may say that the inner step is too long. It is then taken back and taken again, halved
// as often as that takes. While n is above 0 the host reviews it every few inner steps, and doubles
// them again where that fits. All of this counts inner steps and never frames, so a run has the
// same bits however it is cut into frames or restarts.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/core/world.hpp"

namespace lockstep {

// `taken` is always the number of good inner steps since the back end was loaded. `excess` is how
// many times longer the inner step was than the strictest stage allows.
class InnerSteps {
 public:
  explicit InnerSteps(const Subdivision& start)
      : halvings_(start.halvings), reviewAt_(std::max(start.untilReview, 1)) {}

  [[nodiscard]] int halvings() const { return halvings_; }
  [[nodiscard]] double lengthFor(double dt) const { return std::ldexp(dt, -halvings_); }

  [[nodiscard]] std::int64_t stepsWithin(std::int64_t taken) const;
  // The same with its fraction, at a share of the last inner step that was taken.
  [[nodiscard]] double stepsAt(std::int64_t taken, double share = 1) const {
    return static_cast<double>(stepAtMark_) +
           lengthFor(static_cast<double>(innerAtMark_ + taken - takenAtMark_) + share - 1);
  }
  // What `taken` is at the end of a step of dt, if nothing changes until then.
  [[nodiscard]] std::int64_t takenAfter(std::int64_t step) const;
  // How far towards that the steps may run without the host.
  [[nodiscard]] std::int64_t nextStop(std::int64_t step) const;
  [[nodiscard]] bool isDueForReview(std::int64_t taken) const {
    return halvings_ > 0 && taken == reviewAt_;
  }
  [[nodiscard]] int untilReview(std::int64_t taken) const {
    return halvings_ > 0 ? static_cast<int>(reviewAt_ - taken) : 0;
  }

  // False, with nothing changed, if they cannot be made shorter.
  [[nodiscard]] bool shorten(std::int64_t taken, double excess);
  void review(std::int64_t taken, double excess);
  // Between two steps. A shorter dt needs fewer inner steps.
  void followDt(std::int64_t taken, double newOverOld);

  struct Progress {
    std::int64_t steps;
    double shareOfNext;
  };
  // After a failure. The next step starts from where this one got to.
  Progress abandonStep(std::int64_t taken);

 private:
  void moveMark(std::int64_t taken);
  void setHalvings(int halvings);

  int halvings_;
  std::int64_t reviewAt_;
  // One moment, by both counts.
  std::int64_t takenAtMark_ = 0;
  std::int64_t stepAtMark_ = 0;
  std::int64_t innerAtMark_ = 0;  // within the next step
};

}  // namespace lockstep
