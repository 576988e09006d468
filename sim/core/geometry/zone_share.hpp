// The share of a body that lies in a zone. It is exact where one flat side cuts the body, and so
// takes most of the noise out of sums over grains.
#pragma once

#include "sim/core/geometry/zone.hpp"

namespace lockstep {

// A round boundary bends away from its tangent plane. Moving that plane in by this much makes up
// for it in a sum over a bed. `variance` is that of the body's heights across the boundary.
LOCKSTEP_HD double sagOf(const Zone& zone, int axis, double variance) {
  if (axis != 0) return 0;
  if (zone.kind == ZoneKind::ball) return variance / zone.halfExtents.x;
  return zone.kind == ZoneKind::cylinder ? variance / (2 * zone.halfExtents.x) : 0;
}

// below(axis, height) is the share of the body that lies less than `height` past its centre, across
// one of the zone's three boundaries.
template <class Below>
LOCKSTEP_HD double shareWithin(const Zone& zone, Vec3d center, Below below) {
  const Vec3d depths = zone.depthsOf(center);
  // A zone thinner than the body cuts it on both sides.
  const auto between = [&](int axis, double depth, double half) {
    return depth < HUGE_VAL ? std::fmax(below(axis, depth) + below(axis, 2 * half - depth) - 1, 0.0)
                            : 1;
  };
  return between(0, depths.x, zone.halfExtents.x) * between(1, depths.y, zone.halfExtents.y) *
         between(2, depths.z, zone.halfExtents.z);
}

LOCKSTEP_HD double shareOfBall(const Zone& zone, Vec3d center, double radius) {
  return shareWithin(zone, center, [&](int axis, double height) {
    height -= sagOf(zone, axis, radius * radius / 5);
    const double x = std::fmin(std::fmax(height / radius, -1.0), 1.0);
    return 0.5 + x * (0.75 - 0.25 * x * x);
  });
}

// The heights in a box are a sum of three uniform distributions, with these half widths.
LOCKSTEP_HD double shareOfBoxBelow(double height, Vec3d widths) {
  const Vec3d own{std::abs(widths.x), std::abs(widths.y), std::abs(widths.z)};
  const double reach = own.x + own.y + own.z;
  if (std::abs(height) >= reach) return height > 0 ? 1 : 0;
  // The formula divides by each width.
  const double least = 1e-4 * reach;
  const Vec3d w{std::fmax(own.x, least), std::fmax(own.y, least), std::fmax(own.z, least)};
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const auto sign = [&](int bit) { return (corner & bit) != 0 ? -1.0 : 1.0; };
    const double over = std::fmax(height + dot(w, Vec3d{sign(1), sign(2), sign(4)}), 0.0);
    sum += sign(1) * sign(2) * sign(4) * over * over * over;
  }
  return sum / (48 * w.x * w.y * w.z);
}

template <class Real>
LOCKSTEP_HD_LARGE double shareOfBox(const Zone& zone, Vec3d center, Quaternion<Real> orientation,
                                    Vec3<Real> halfExtents) {
  Vec3d outward = zone.toOwnAxes(center);
  if (zone.kind == ZoneKind::cylinder) outward.z = 0;
  const bool isRound = zone.kind != ZoneKind::box && !(outward == Vec3d{});
  return shareWithin(zone, center, [&](int axis, double height) {
    const Vec3d normal = axis == 0 && isRound ? normalized(outward) : unitVector<double>(axis);
    const Vec3d own =
        rotated(rotated(normal, zone.orientation), inverse(orientation.template as<double>()));
    const Vec3d widths = componentProduct(own, halfExtents.template as<double>());
    return shareOfBoxBelow(height - sagOf(zone, axis, dot(widths, widths) / 3), widths);
  });
}

}  // namespace lockstep
