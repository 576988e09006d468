// Spheres and capsules against a box. A sphere touches the box's closest point. A capsule is tested
// as three spheres on its axis: the one closest to the box, and those at the ends of the interval
// that lies over a face. If the axis itself penetrates the box there is no closest point, and the
// normal is the axis of least overlap, as in the separating axis test.
#pragma once

#include "sim/collision/round_shapes.hpp"

namespace lockstep::narrow {

// The point is on the ball, and the normal is out of the box.
template <class Real>
LOCKSTEP_HD ManifoldPoint<Real> ballAgainstBox(Vec3<Real> center, Real radius,
                                               const OrientedBox<Real>& box, Real tie) {
  const Vec3<Real> excess = box.excess(center);
  Real distance = length(excess);
  Vec3<Real> normal{};
  if (distance > tie) {
    normal = (1 / distance) * excess;
  } else {
    for (int k = 2; k >= 0; --k) {
      const Real along = dot(center - box.center, box.axes[k]);
      const Real height = std::abs(along) - box.half[k];
      if (k == 2 || height > distance + tie) {
        distance = height;
        normal = sideOf(along) * box.axes[k];
      }
    }
  }
  return {addScaled(center, -radius, normal), normal, distance - radius};
}

template <class Real>
struct Stretch {
  Real from, to;  // an interval of the line's parameter
};

// The point of a segment that is closest to a box. The derivative of the squared distance is
// increasing and piecewise linear, with kinks where the line crosses the plane of a face. So
// bracket its zero between those crossings, and interpolate.
template <class Real>
LOCKSTEP_HD Vec3<Real> nearestToBox(const Line<Real>& line, const OrientedBox<Real>& box) {
  const auto slopeAt = [&](Real along) { return dot(box.excess(line.at(along)), line.direction); };
  Stretch<Real> bracket{-line.halfLength, line.halfLength};
  for (int face = 0; face < 6; ++face) {
    const int k = face / 2;
    const Real rate = dot(line.direction, box.axes[k]);
    if (rate == 0) continue;
    const Real plane = face % 2 == 0 ? -box.half[k] : box.half[k];
    const Real crossing = (plane - dot(line.center - box.center, box.axes[k])) / rate;
    if (crossing > bracket.from && crossing < bracket.to) {
      (slopeAt(crossing) < 0 ? bracket.from : bracket.to) = crossing;
    }
  }
  const Real first = slopeAt(bracket.from);
  const Real last = slopeAt(bracket.to);
  if (first >= 0) return line.at(bracket.from);
  if (last <= 0) return line.at(bracket.to);
  return line.at(multiplyAdd(first / (first - last), bracket.to - bracket.from, bracket.from));
}

// Clips a segment to the part that lies over the faces normal to axis `face`. Borders that are
// nearly parallel to it (within `drift` over its half length) are skipped, because the crossing
// point would depend on rounding.
template <class Real>
LOCKSTEP_HD Stretch<Real> stretchOverFace(const Line<Real>& line, const OrientedBox<Real>& box,
                                          int face, Real drift) {
  Stretch<Real> stretch{-line.halfLength, line.halfLength};
  for (int k = 0; k < 3; ++k) {
    const Real rate = dot(line.direction, box.axes[k]);
    if (k == face || std::abs(rate) * line.halfLength < drift) continue;
    const Real middle = dot(box.center - line.center, box.axes[k]) / rate;
    const Real halfWidth = box.half[k] / std::abs(rate);
    const Stretch<Real> cut{std::fmax(stretch.from, middle - halfWidth),
                            std::fmin(stretch.to, middle + halfWidth)};
    if (cut.from <= cut.to) stretch = cut;
  }
  return stretch;
}

template <class Real>
LOCKSTEP_HD void addPiercingCapsule(const Line<Real>& core, Real radius,
                                    const OrientedBox<Real>& box,
                                    const ManifoldBuilder<Real>& out) {
  Vec3<Real> normal{};
  Real separation = 0;
  for (int i = 0; i < 6; ++i) {
    const Vec3<Real> candidate = i < 3 ? box.axes[2 - i] : cross(core.direction, box.axes[i - 3]);
    if (length(candidate) < Real(parallelSine)) continue;
    const Vec3<Real> axis = normalized(candidate);
    const Real apart = dot(core.center - box.center, axis);
    const Real gap =
        std::abs(apart) - box.reach(axis) - core.halfLength * std::abs(dot(core.direction, axis));
    if (i == 0 || gap > separation + out.tie()) {
      separation = gap;
      normal = sideOf(apart) * axis;
    }
  }
  const int face = box.axisNearest(normal);
  const Stretch<Real> stretch = stretchOverFace(core, box, face, out.merged());
  const Real rise = (stretch.to - stretch.from) * dot(core.direction, box.axes[face]) *
                    dot(normal, box.axes[face]);
  const Real gap = separation - radius;
  out.add({addScaled(core.at(stretch.from), -radius, normal), normal, rise < 0 ? gap - rise : gap});
  out.add({addScaled(core.at(stretch.to), -radius, normal), normal, rise > 0 ? gap + rise : gap});
}

template <class Real>
LOCKSTEP_HD_LARGE void roundAgainstBox(const PosedShape<Real>& a, const PosedShape<Real>& b,
                                       const ManifoldBuilder<Real>& out) {
  const OrientedBox<Real> box = boxOf(b, a.center);
  const Real radius = a.shape.radius;
  if (a.shape.kind() == ShapeKind::sphere) {
    return out.add(ballAgainstBox({}, radius, box, out.tie()));
  }

  const Line<Real> core = coreOf(a, a.center);
  const ManifoldPoint<Real> deepest =
      ballAgainstBox(nearestToBox(core, box), radius, box, out.tie());
  if (deepest.gap > out.reach()) return;
  if (deepest.gap + radius < out.closed()) return addPiercingCapsule(core, radius, box, out);

  const Stretch<Real> stretch =
      stretchOverFace(core, box, box.axisNearest(deepest.normal), out.merged());
  const ManifoldPoint<Real> ends[2] = {
      ballAgainstBox(core.at(stretch.from), radius, box, out.tie()),
      ballAgainstBox(core.at(stretch.to), radius, box, out.tie())};
  addStretch(deepest, ends, out);
}

}  // namespace lockstep::narrow
