#pragma once

#include <cstdint>
#include <numbers>
#include <random>

#include "sim/device/rotation.hpp"

namespace lockstep {

// The offset between the seeds of a scene's parts. It is large, so that one seed's second part is
// not the next seed's first.
inline constexpr std::uint64_t seedStride = 0x9e3779b97f4a7c15;

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  double uniform(double low = 0, double high = 1) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  double normal() { return normal_(engine_); }
  double angle() { return uniform(0, 2 * std::numbers::pi); }
  Vec3d normalVector() { return {normal(), normal(), normal()}; }
  Vec3d direction() { return normalized(normalVector()); }

  Vec3d pointIn(Vec3d halfExtents) {
    return componentProduct(halfExtents, Vec3d{uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)});
  }
  Quaternion<double> orientation() {
    const Vec3d axis = normalVector();
    return normalized(extend(axis, normal()));
  }

  // A random radius in a Plummer sphere of unit scale, within the inner fraction `share` of its
  // mass.
  double plummerRadius(double share) {
    return 1 / std::sqrt(std::pow(uniform(1e-9, share), -2.0 / 3) - 1);
  }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

}  // namespace lockstep
