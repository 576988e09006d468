// Smooth gravitational fields that act on the bodies and do not feel them, such as a galaxy's.
#pragma once

#include "sim/device/rotation.hpp"

namespace lockstep {

enum class PotentialKind : std::uint8_t {
  nfw,
  hernquist,
  plummer,
  miyamotoNagai,
  logarithmic,
  cutOffBulge  // the density r^−1.8 exp(−(r / scale)²) of Bovy's Milky Way
};

// The lower incomplete gamma function, over the complete one, which is `whole`.
LOCKSTEP_HD double gammaShare(double s, double whole, double x) {
  if (x > 40) return 1;
  const double factor = std::exp(s * std::log(x) - x) / whole;
  // Its series, and the continued fraction of the rest, are kept as one fraction each.
  double above = 1;
  double below = 1;
  if (x < 3) {
    for (int n = 28; n > 0; --n) {
      below *= s + n;
      above = below + x * above;
    }
    return factor * above / (s * below);
  }
  for (int n = static_cast<int>(100 / x) + 5; n > 0; --n) {
    const double next = (x + 2 * n - 1 - s) * above - n * (n - s) * below;
    below = above;
    above = next;
  }
  return 1 - factor * below / above;
}

struct ExternalPotential {
  PotentialKind kind = PotentialKind::plummer;
  // G times its mass, which for NFW is 4π ρ₀ scale³. For a logarithmic one, its circular speed².
  double strength = 0;
  double scale = 0;
  // Miyamoto and Nagai's b. For a logarithmic one, the length that its logarithm is measured in.
  double height = 0;
  Vec3d axisRatios{1, 1, 1};  // of a logarithmic one

  // At time 0. It then turns about the origin, and is carried along by its velocity.
  Vec3d position{};
  Quaternion<double> orientation{0, 0, 0, 1};
  Vec3d velocity{};
  Vec3d angularVelocity{};

  [[nodiscard]] bool moves() const { return !(velocity == Vec3d{} && angularVelocity == Vec3d{}); }

  // In other units, given the factors that convert lengths and times.
  [[nodiscard]] ExternalPotential scaled(double length, double time) const {
    const double speed = length / time;
    return {kind,
            strength * speed * speed * (kind == PotentialKind::logarithmic ? 1 : length),
            length * scale,
            length * height,
            axisRatios,
            length * position,
            orientation,
            speed * velocity,
            (1 / time) * angularVelocity};
  }

  // A point in its own axes, and those axes.
  struct Place {
    Vec3d point;
    Quaternion<double> axes;
  };
  [[nodiscard]] LOCKSTEP_HD Place placeOf(Vec3d point, double time) const {
    const Quaternion<double> turn = rotationBy(time * angularVelocity);
    const Quaternion<double> axes = composed(orientation, turn);
    return {rotated(point - rotated(position, turn) - time * velocity, inverse(axes)), axes};
  }

  // The rest takes points in its own axes.
  [[nodiscard]] LOCKSTEP_HD double potentialAt(Vec3d x) const {
    const double r = length(x);
    switch (kind) {
      case PotentialKind::nfw:
        return r > 0 ? -strength * std::log1p(r / scale) / r : -strength / scale;
      case PotentialKind::hernquist:
        return -strength / (r + scale);
      case PotentialKind::plummer:
        return -strength / std::hypot(r, scale);
      case PotentialKind::miyamotoNagai:
        return -strength / length(Vec3d{x.x, x.y, scale + std::hypot(x.z, height)});
      case PotentialKind::logarithmic:
        return strength / 2 * std::log(softenedRadius2(x) / (height * height));
      default:
        const double u2 = r * r / (scale * scale);
        const double outer = gammaOfTenth / gammaOfSixTenths / scale;
        return -strength * ((r > 0 ? gammaShare(0.6, gammaOfSixTenths, u2) / r : 0) +
                            outer * (1 - gammaShare(0.1, gammaOfTenth, u2)));
    }
  }

  [[nodiscard]] LOCKSTEP_HD Vec3d accelerationAt(Vec3d x) const {
    const double r2 = dot(x, x);
    if (r2 == 0) return {};
    if (kind == PotentialKind::miyamotoNagai) {
      const double thick = std::sqrt(x.z * x.z + height * height);
      const double d2 = x.x * x.x + x.y * x.y + (scale + thick) * (scale + thick);
      return (-strength / (d2 * std::sqrt(d2))) * Vec3d{x.x, x.y, x.z * (scale + thick) / thick};
    }
    if (kind == PotentialKind::logarithmic)
      return (-strength / softenedRadius2(x)) * squeezed(squeezed(x));
    const double r = std::sqrt(r2);
    return (-strength * shareWithin(r) / (r2 * r)) * x;
  }

  // The distance over which its force changes by its own size.
  [[nodiscard]] LOCKSTEP_HD double lengthScaleAt(Vec3d x) const {
    if (kind == PotentialKind::miyamotoNagai) return std::hypot(x.z, height);
    if (kind == PotentialKind::logarithmic)
      return std::sqrt(softenedRadius2(x)) * lesser(1.0, lesser(axisRatios.y, axisRatios.z));
    // An orbit through a cusp has to be able to pass it.
    return std::hypot(length(x), (kind == PotentialKind::plummer ? 1 : 1e-6) * scale);
  }

 private:
  static constexpr double gammaOfTenth = 9.513507698668732;
  static constexpr double gammaOfSixTenths = 1.489192248812817;

  [[nodiscard]] LOCKSTEP_HD Vec3d squeezed(Vec3d x) const {
    return {x.x, x.y / axisRatios.y, x.z / axisRatios.z};
  }
  [[nodiscard]] LOCKSTEP_HD double softenedRadius2(Vec3d x) const {
    return scale * scale + dot(squeezed(x), squeezed(x));
  }

  // Of a spherical one's mass.
  [[nodiscard]] LOCKSTEP_HD double shareWithin(double r) const {
    if (kind == PotentialKind::hernquist) return r * r / ((r + scale) * (r + scale));
    if (kind == PotentialKind::plummer) {
      const double ratio2 = r * r / (r * r + scale * scale);
      return ratio2 * std::sqrt(ratio2);
    }
    const double u = r / scale;
    if (kind == PotentialKind::cutOffBulge) return gammaShare(0.6, gammaOfSixTenths, u * u);
    // Near the centre, the two terms of NFW's formula cancel.
    return u < 1e-3 ? u * u * (0.5 - u * (2.0 / 3 - u * (0.75 - 0.8 * u)))
                    : std::log1p(u) - u / (1 + u);
  }
};

// The sum of some potentials. Its time is World::motionTime.
struct ExternalField {
  const ExternalPotential* parts = nullptr;
  int count = 0;

  [[nodiscard]] LOCKSTEP_HD_LARGE double potentialAt(Vec3d point, double time) const {
    double sum = 0;
    for (int i = 0; i < count; ++i)
      sum += parts[i].potentialAt(parts[i].placeOf(point, time).point);
    return sum;
  }

  [[nodiscard]] LOCKSTEP_HD_LARGE Vec3d accelerationAt(Vec3d point, double time) const {
    Vec3d sum{};
    for (int i = 0; i < count; ++i) {
      const auto [own, axes] = parts[i].placeOf(point, time);
      sum += rotated(parts[i].accelerationAt(own), axes);
    }
    return sum;
  }

  // One over the shortest time in which a body passes or falls through a part's length scale.
  [[nodiscard]] LOCKSTEP_HD_LARGE double rateAt(Vec3d point, Vec3d velocity, double time) const {
    const double falling = length(accelerationAt(point, time));
    double rate2 = 0;
    for (int i = 0; i < count; ++i) {
      const ExternalPotential& part = parts[i];
      const Vec3d passing =
          velocity - part.velocity - cross(part.angularVelocity, point - time * part.velocity);
      const double size = part.lengthScaleAt(part.placeOf(point, time).point);
      rate2 = greater(rate2, (dot(passing, passing) / size + falling) / size);
    }
    return std::sqrt(rate2);
  }
};

}  // namespace lockstep
