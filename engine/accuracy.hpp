// Measures a result's error, against a reference computation or against another result.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sim/core/settings.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Reference accelerations for about `samples` of a world's bodies. They are direct sums in double
// precision, by code that no kernel shares.
class ExactForces {
 public:
  ExactForces(const World& world, const Settings& settings, int samples);

  // Each sampled body's relative error, in ascending order. `world` must have the same positions.
  [[nodiscard]] std::vector<double> errorsOf(const World& world) const;
  // The relative error of all samples, in the L2 norm.
  [[nodiscard]] double overallErrorOf(const World& world) const;

 private:
  int stride_;
  std::vector<Vec3d> exact_;
};

inline double sampledForceError(const World& world, const Settings& settings) {
  return ExactForces(world, settings, 256).overallErrorOf(world);
}

// The largest relative error that counts as correct.
inline double toleranceFor(Precision precision) {
  return precision == Precision::float32 ? 1e-5 : 1e-12;
}

// The result of a kernel with a data race depends on scheduling, so no trial can prove it correct.
inline bool canBeChecked(const Settings& resolved) { return resolved.kernel != racyKernel; }

// The tree may err by 1.5e-3 at its default θ. Its error scales as a power of θ between 3 and 4.
inline double forceToleranceFor(const Settings& resolved) {
  const double ratio = resolved.kernel == treeKernel ? resolved.theta / Settings().theta : 0;
  return std::max(1.5e-3 * std::pow(ratio, ratio < 1 ? 3 : 4), toleranceFor(resolved.precision));
}

// ‖values − exact‖ / ‖exact‖, which is NaN if a value is.
template <class T>
double relativeError(const std::vector<T>& values, std::span<const double> exact) {
  double error2 = 0;
  double exact2 = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    error2 += (values.at(i) - exact[i]) * (values.at(i) - exact[i]);
    exact2 += exact[i] * exact[i];
  }
  return std::sqrt(exact2 > 0 ? error2 / exact2 : error2);
}

struct Difference {
  int bodies = 0;      // the number whose position or velocity differs in any bit
  double largest = 0;  // the largest distance between a body's two positions
  // One per body. It is above zero for every body that differs, even if only in velocity.
  std::vector<double> distances;
};

Difference differenceBetween(const World& a, const World& b);

}  // namespace lockstep
