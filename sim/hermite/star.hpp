// The records of the `hermite` integrator. star_system.hpp explains the method.
#pragma once

#include "sim/device/kepler_drift.hpp"
#include "sim/device/pair_law.hpp"

namespace lockstep::hermite {

// Within a step of dt, times are whole numbers of ticks, and each star's step is a power of two.
using Ticks = std::int64_t;
inline constexpr int deepestLevel = 50;
inline constexpr Ticks ticksPerStep = Ticks{1} << deepestLevel;

inline constexpr int noStar = -1;

// An acceleration and its rate of change.
struct Pull {
  Vec3d acceleration{};
  Vec3d jerk{};

  [[nodiscard]] LOCKSTEP_HD Pull plus(double factor, const Pull& other) const {
    return {addScaled(acceleration, factor, other.acceleration),
            addScaled(jerk, factor, other.jerk)};
  }
};

// The pull towards a mass at `offset`, where `attraction` is G times that mass.
LOCKSTEP_HD Pull pullOf(const RelativeState& offset, double attraction) {
  const auto [d, v] = offset;
  const double inverse2 = 1 / dot(d, d);
  const double strength = attraction * inverse2 * std::sqrt(inverse2);
  return {strength * d, strength * addScaled(v, -3 * dot(d, v) * inverse2, d)};
}

// How a regularised pair takes its next step: see pair_motion.hpp.
enum class PairMode : std::uint8_t { resolved, passage, averaged };

// In a pair, the star with the lower index leads. Its state and pull are those of the centre of
// mass. The other's are relative to the leader, and its pull leaves out their own attraction.
struct alignas(16) Star {
  RelativeState state;
  Pull pull;
  Ticks time = 0;
  Ticks step = 0;
  double attraction = 0;  // G m
  int partner = noStar;
  float softening2 = 0;
  float wantedStep = 0;  // by the criterion alone; 0 until it is known
  int suitor = noStar;   // a neighbour that it would form a pair with, at `time`
  PairMode mode = PairMode::resolved;
};

// A star at the time of a block, as the force loop reads it. A position is the sum of two floats,
// which keeps the digits of the distance between close neighbours.
struct alignas(16) Source {
  Vec3<float> high;
  float attraction;
  Vec3<float> low;
  int group;  // its own index, or its leader's. A group exerts no force on itself
  Vec3<float> velocity;
  float softening2;

  [[nodiscard]] LOCKSTEP_HD RelativeState state() const {
    return {high.as<double>() + low.as<double>(), velocity.as<double>()};
  }
};

// What the force loop finds for a target.
struct Surroundings {
  Pull pull;
  int nearest = noStar;
  Source neighbour{};  // of that index
};

// The loop for one target, in single precision. The CPU has the same on SIMD vectors.
struct PullSum {
  Vec3<float> acceleration{};
  Vec3<float> jerk{};

  // Returns the square of the distance, which is infinite within a group.
  LOCKSTEP_HD float add(const Source& target, const Source& source) {
    const Vec3<float> d = (source.high - target.high) + (source.low - target.low);
    const Vec3<float> v = source.velocity - target.velocity;
    const float r2 = source.group == target.group
                         ? INFINITY
                         : softenedDistance2(d, std::fmax(source.softening2, target.softening2));
    const float inverse = inverseRoot(r2);
    const float inverse2 = inverse * inverse;
    const float strength = source.attraction * inverse * inverse2;
    acceleration = addScaled(acceleration, strength, d);
    jerk = addScaled(jerk, strength, addScaled(v, -3 * inverse2 * dot(d, v), d));
    return r2;
  }
};

}  // namespace lockstep::hermite
