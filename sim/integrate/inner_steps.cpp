#include "sim/integrate/inner_steps.hpp"

#include <algorithm>

namespace lockstep {
namespace {

constexpr std::int64_t stepsPerReview = 16;
// Inner steps are lengthened only if their excess stays below this, or they would soon be rolled
// back.
constexpr double comfortableExcess = 0.75;
// A step that was far too long overestimates how many halvings it needs.
constexpr int mostHalvingsAtOnce = 6;

}  // namespace

std::int64_t InnerSteps::stepsWithin(std::int64_t taken) const {
  return stepAtMark_ + ((innerAtMark_ + taken - takenAtMark_) >> halvings_);
}

std::int64_t InnerSteps::takenAfter(std::int64_t step) const {
  return takenAtMark_ + ((step - stepAtMark_) << halvings_) - innerAtMark_;
}

std::int64_t InnerSteps::nextStop(std::int64_t step) const {
  return halvings_ > 0 ? std::min(takenAfter(step), reviewAt_) : takenAfter(step);
}

bool InnerSteps::shorten(std::int64_t taken, double excess) {
  if (halvings_ == Subdivision::mostHalvings) return false;
  const double wanted = std::clamp<double>(std::ceil(std::log2(excess)), 1, mostHalvingsAtOnce);
  moveMark(taken);
  setHalvings(std::min(halvings_ + static_cast<int>(wanted), Subdivision::mostHalvings));
  return true;
}

void InnerSteps::review(std::int64_t taken, double excess) {
  moveMark(taken);
  int fewer = 0;
  while (fewer < halvings_ && innerAtMark_ % (std::int64_t{2} << fewer) == 0 &&
         std::ldexp(excess, fewer + 1) <= comfortableExcess)
    ++fewer;
  setHalvings(halvings_ - fewer);
}

void InnerSteps::followDt(std::int64_t taken, double newOverOld) {
  int halvings = halvings_;
  while (halvings > 0 && std::ldexp(std::abs(newOverOld), halvings_ - halvings + 1) <= 1)
    --halvings;
  if (halvings == halvings_) return;
  moveMark(taken);
  setHalvings(halvings);
}

InnerSteps::Progress InnerSteps::abandonStep(std::int64_t taken) {
  moveMark(taken);
  const Progress progress{stepAtMark_, lengthFor(static_cast<double>(innerAtMark_))};
  if (innerAtMark_ > 0 || halvings_ == Subdivision::mostHalvings) {
    innerAtMark_ = 0;
    setHalvings(0);
  }
  return progress;
}

void InnerSteps::moveMark(std::int64_t taken) {
  innerAtMark_ += taken - takenAtMark_;
  takenAtMark_ = taken;
  stepAtMark_ += innerAtMark_ >> halvings_;
  innerAtMark_ %= std::int64_t{1} << halvings_;
}

// The next review is aligned to a point where several inner steps can be merged into one.
void InnerSteps::setHalvings(int halvings) {
  innerAtMark_ = halvings > halvings_ ? innerAtMark_ << (halvings - halvings_)
                                      : innerAtMark_ >> (halvings_ - halvings);
  halvings_ = halvings;
  reviewAt_ = takenAtMark_ + stepsPerReview -
              innerAtMark_ % std::min(stepsPerReview, std::int64_t{1} << halvings);
}

}  // namespace lockstep
