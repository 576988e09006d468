// Exact motion on a two-body orbit, in the universal anomaly s, with dt = r ds. It serves every
// conic, and has no singularity at the pericentre. `attraction` is G (m₁ + m₂) throughout.
#pragma once

#include <numbers>

#include "sim/device/vector.hpp"

namespace lockstep {

// A body's place and motion, relative to the one that it orbits.
struct RelativeState {
  Vec3d position{};
  Vec3d velocity{};
};

// Stumpff's functions c_k(z) = Σ (−z)ⁿ / (2n + k)!.
struct Stumpff {
  double c0, c1, c2, c3;
};

// The series is summed for a small z, and the formulas for a double angle lead back.
LOCKSTEP_HD Stumpff stumpff(double z) {
  constexpr int mostQuarterings = 600;
  int quarterings = 0;
  for (; std::abs(z) > 0.1 && quarterings < mostQuarterings; ++quarterings) z /= 4;
  const double z2 = z * z;
  double c2 = (1.0 / 2 - z * (1.0 / 24)) +
              z2 * ((1.0 / 720 - z * (1.0 / 40320)) +
                    z2 * ((1.0 / 3628800 - z * (1.0 / 479001600)) + z2 * (1.0 / 87178291200)));
  double c3 = (1.0 / 6 - z * (1.0 / 120)) + z2 * ((1.0 / 5040 - z * (1.0 / 362880)) +
                                                  z2 * (1.0 / 39916800 - z * (1.0 / 6227020800)));
  for (; quarterings > 0; --quarterings) {
    const double c1 = 1 - z * c3;
    c3 = (c2 + (1 - z * c2) * c3) / 4;
    c2 = c1 * c1 / 2;
    z *= 4;
  }
  return {1 - z * c2, 1 - z * c3, c2, c3};
}

class KeplerOrbit {
 public:
  LOCKSTEP_HD KeplerOrbit(const RelativeState& state, double attraction)
      : state_(state),
        attraction_(attraction),
        distance_(length(state.position)),
        inverseDistance_(1 / distance_),
        receding_(dot(state.position, state.velocity)),
        binding_(2 * attraction * inverseDistance_ - dot(state.velocity, state.velocity)),
        zeta_(attraction - binding_ * distance_) {}

  [[nodiscard]] LOCKSTEP_HD double distance() const { return distance_; }
  // −2 times the energy for a unit of reduced mass, which is `attraction` over the semi-major axis.
  [[nodiscard]] LOCKSTEP_HD double binding() const { return binding_; }
  [[nodiscard]] LOCKSTEP_HD double eccentricity() const {
    return std::sqrt(std::fmax(zeta_ * zeta_ + binding_ * receding_ * receding_, 0.0)) /
           attraction_;
  }
  [[nodiscard]] LOCKSTEP_HD double pericentre() const {
    const Vec3d momentum = cross(state_.position, state_.velocity);
    return dot(momentum, momentum) / (attraction_ * (1 + eccentricity()));
  }
  // These two are infinite unless it is bound.
  [[nodiscard]] LOCKSTEP_HD double apocentre() const {
    return binding_ > 0 ? attraction_ * (1 + eccentricity()) / binding_ : HUGE_VAL;
  }
  [[nodiscard]] LOCKSTEP_HD double period() const {
    return binding_ > 0 ? 2 * std::numbers::pi * attraction_ / (binding_ * std::sqrt(binding_))
                        : HUGE_VAL;
  }

  [[nodiscard]] LOCKSTEP_HD RelativeState after(double time) const {
    const double guess = time * inverseDistance_;
    const double first = receding_ * inverseDistance_ * guess;
    const double second = zeta_ * inverseDistance_ * guess * guess;
    // The series for s in powers of the time, and for a short step one or two refinements.
    if (std::abs(first) + std::abs(second) + std::abs(binding_) * guess * guess < 1) {
      double s = guess * (1 + 0.5 * first * (first - 1) - (1.0 / 6) * second);
      for (int i = 0; i < 4; ++i) {
        const Trial trial = tryAnomaly(s, time);
        if (trial.isClose) return stateAt(trial.g1, trial.g2);
        s += trial.change;
      }
    }
    return afterLongTime(time);
  }

  // It must be bound. The eccentric anomaly grows by 90°.
  [[nodiscard]] LOCKSTEP_HD RelativeState afterQuarterTurn() const {
    return stateAt(1 / std::sqrt(binding_), 1 / binding_);
  }

 private:
  // One step of Halley's method on Kepler's equation, time = r₀ s + r₀·v₀ G₂ + ζ G₃, where
  // G_k = sᵏ c_k(β s²) and β is the binding. If it is close, g1 and g2 are those of the root.
  struct Trial {
    double excess;
    double change;
    bool isClose;
    double g1;
    double g2;
  };

  [[nodiscard]] LOCKSTEP_HD Trial tryAnomaly(double s, double time) const {
    const Stumpff c = stumpff(binding_ * s * s);
    const double g1 = s * c.c1;
    const double g2 = s * s * c.c2;
    const double excess = (distance_ * s - time) + (receding_ * g2 + zeta_ * s * s * s * c.c3);
    const double slope = distance_ + receding_ * g1 + zeta_ * g2;
    const double bend = receding_ * c.c0 + zeta_ * g1;
    const double change = -excess * slope / (slope * slope - 0.5 * excess * bend);
    const double half = 0.5 * change;
    constexpr double close = 1e-6;
    return {excess, change, std::abs(excess) <= close * slope * std::abs(s),
            g1 + change * (c.c0 - half * binding_ * g1), g2 + change * (g1 + half * c.c0)};
  }

  // The time rises with s, so bisection takes over where Halley's method would leave the bracket.
  [[nodiscard]] LOCKSTEP_HD_LARGE RelativeState afterLongTime(double time) const {
    const double whole = period();
    if (std::abs(time) > whole / 2) time -= whole * std::rint(time / whole);
    const double sign = time < 0 ? -1 : 1;
    const double span = std::abs(time);
    double s = std::fmin(span * inverseDistance_, std::cbrt(6 * span / attraction_));
    if (binding_ < 0) {
      const double speed = std::sqrt(-binding_);
      s = std::fmin(s, std::log(2 - 2 * span * speed * binding_ / attraction_) / speed);
    }
    double low = 0;
    double high = HUGE_VAL;
    Trial trial{};
    for (int i = 0; i < 200; ++i) {
      trial = tryAnomaly(sign * s, time);
      if (trial.isClose) return stateAt(trial.g1, trial.g2);
      (sign * trial.excess < 0 ? low : high) = s;
      const double next = s + sign * trial.change;
      const double most = std::fmin(high, 2 * s);
      s = next > low && next < most ? next : high < HUGE_VAL ? (low + high) / 2 : most;
    }
    // It ends at a collision, or its numbers are not finite.
    return stateAt(NAN, NAN);
  }

  // Gauss's f and g functions, as changes, so that a short step rounds once and without bias.
  [[nodiscard]] LOCKSTEP_HD RelativeState stateAt(double g1, double g2) const {
    const auto [position, velocity] = state_;
    const double pull = -attraction_ / (distance_ + receding_ * g1 + zeta_ * g2);
    return {position + addScaled((-attraction_ * inverseDistance_ * g2) * position,
                                 distance_ * g1 + receding_ * g2, velocity),
            velocity + addScaled((pull * inverseDistance_ * g1) * position, pull * g2, velocity)};
  }

  RelativeState state_;
  double attraction_;
  double distance_;
  double inverseDistance_;
  double receding_;
  double binding_;
  double zeta_;
};

// The time in which a pair's separation can change by its own size, by passing or by falling.
LOCKSTEP_HD double timeScaleOf(double distance, Vec3d velocity, double attraction) {
  return distance / std::sqrt(dot(velocity, velocity) + attraction / distance);
}

LOCKSTEP_HD double timeScaleOf(const RelativeState& pair, double attraction) {
  return timeScaleOf(length(pair.position), pair.velocity, attraction);
}

// The square of the least distance within `time`, if the velocity stays as it is.
LOCKSTEP_HD double closestApproach2(const RelativeState& pair, double time) {
  const Vec3d way = time * pair.velocity;
  const double closing = -dot(pair.position, way);
  const Vec3d closest = closing > 0
                            ? addScaled(pair.position, lesser(closing / dot(way, way), 1.0), way)
                            : pair.position;
  return dot(closest, closest);
}

LOCKSTEP_HD RelativeState operator-(const RelativeState& a, const RelativeState& b) {
  return {a.position - b.position, a.velocity - b.velocity};
}

}  // namespace lockstep
