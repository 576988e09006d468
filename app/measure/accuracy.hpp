// How far a result is from the truth, or from another result.
#pragma once

#include <span>
#include <vector>

#include "sim/core/settings.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// The relative L2 error of about 256 bodies' accelerations, against a sum in double that shares no
// code with the kernels.
double sampledForceError(const World& world, const Settings& settings);

// The largest relative error that counts as right.
inline double toleranceFor(Precision precision) {
  return precision == Precision::float32 ? 1e-5 : 1e-12;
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
  int bodies = 0;      // whose position or velocity differs in any bit
  double largest = 0;  // distance
  // For each body. It is above zero for all that differ, even if only in velocity.
  std::vector<double> distances;
};

Difference differenceBetween(const World& a, const World& b);

}  // namespace lockstep
