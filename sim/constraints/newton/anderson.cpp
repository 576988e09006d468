// Among the recent samples, take the affine combination whose step f = g(x) − x would be shortest
// if g were linear:
//
//   minimise ‖Σ a_k f_k‖ with Σ a_k = 1      x ← Σ a_k g(x_k)
//
// The differences between samples are kept orthogonal, so a new sample improves the mixture by one
// projection.
#include "sim/constraints/newton/anderson.hpp"

namespace lockstep::newton {

void Anderson::Sample::add(double factor, const Sample& other) {
  addMultiple(image, factor, other.image);
  addMultiple(step, factor, other.step);
}

void Anderson::advance(Vector& x, const Vector& image) {
  latest_.step = image;
  addMultiple(latest_.step, -1, x);
  const double square = weightedDot(latest_.step, weights_, latest_.step);

  // g is only piecewise smooth. If mixing has doubled the step, go back to the last plain iterate.
  if (mixed_ && !(square <= 4 * latestSquare_)) {
    x = latest_.image;
    mixed_ = false;
    mixture_.image.clear();
    return;
  }

  latest_.image = image;
  latestSquare_ = square;
  mixed_ = !mixture_.image.empty() && mixInLatest();
  if (mixed_) {
    extrapolate(x);
  } else {
    x = image;
  }
  if (!mixed_ || directionCount_ == depth) {
    mixture_ = latest_;
    directionCount_ = 0;
  }
}

// Returns false if the latest sample adds nothing new.
bool Anderson::mixInLatest() {
  Sample& direction = directions_[directionCount_];
  const auto removeFrom = [&](Sample& sample, int k) {
    const double overlap = weightedDot(sample.step, weights_, directions_[k].step);
    sample.add(-overlap / directionSquares_[k], directions_[k]);
  };
  direction = latest_;
  direction.add(-1, mixture_);
  for (int k = 0; k < directionCount_; ++k) removeFrom(direction, k);

  const double square = weightedDot(direction.step, weights_, direction.step);
  if (!(square > 1e-10 * latestSquare_)) return false;  // it would magnify rounding
  directionSquares_[directionCount_] = square;
  removeFrom(mixture_, directionCount_++);
  return true;
}

// While load shifts among redundant contacts the steps hardly shrink, and the least-squares point
// may lie behind the iterate. Going there would undo the progress, so such a jump is reversed.
void Anderson::extrapolate(Vector& x) const {
  x = mixture_.image;
  addMultiple(x, -1, latest_.image);
  const double sign = weightedDot(x, weights_, latest_.step) < 0 ? -1 : 1;
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = latest_.image[i] + sign * x[i];
}

}  // namespace lockstep::newton
