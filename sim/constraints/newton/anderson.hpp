// Anderson's acceleration of a fixed-point iteration x ← g(x).
#pragma once

#include <array>

#include "sim/constraints/newton/block_algebra.hpp"

namespace lockstep::newton {

class Anderson {
 public:
  // Steps are measured in the norm that `weights` gives.
  explicit Anderson(const Vector& weights) : weights_(weights) {}

  // Given `image` = g(x), moves x to where g should be evaluated next.
  void advance(Vector& x, const Vector& image);

 private:
  // A value of g with its step f = g(x) − x, or a linear combination of such pairs.
  struct Sample {
    Vector image;
    Vector step;

    void add(double factor, const Sample& other);
  };

  bool mixInLatest();
  void extrapolate(Vector& x) const;

  static constexpr int depth = 5;

  const Vector& weights_;
  Sample latest_;
  Sample mixture_;
  std::array<Sample, depth> directions_;  // differences of samples, with orthogonal steps
  std::array<double, depth> directionSquares_{};
  int directionCount_ = 0;
  double latestSquare_ = 0;
  bool mixed_ = false;  // whether the last x came from a mixture
};

}  // namespace lockstep::newton
