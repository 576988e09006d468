// The narrow phase: the contact points of a body with another body or a wall. Only points within
// `margin` of touching are returned, and they depend on the current poses alone. Each pair of shape
// kinds is implemented once, with the rounder or smaller shape first, and the result is flipped for
// the other order.
#pragma once

#include "sim/collision/box_box.hpp"
#include "sim/collision/round_box.hpp"
#include "sim/collision/round_shapes.hpp"
#include "sim/collision/vessel_bodies.hpp"
#include "sim/collision/vessel_surface.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_HD_LARGE Manifold<Real> collide(const PosedShape<Real>& a, const PosedShape<Real>& b,
                                         Real margin = 0) {
  Manifold<Real> manifold;
  manifold.count = 0;
  const bool swapped = a.shape.kind() == b.shape.kind()
                           ? a.shape.outerRadius() > b.shape.outerRadius()
                           : a.shape.kind() > b.shape.kind();
  const PosedShape<Real>& first = swapped ? b : a;
  const PosedShape<Real>& second = swapped ? a : b;
  const narrow::ManifoldBuilder<Real> out{
      manifold, std::fmin(a.shape.innerRadius(), b.shape.innerRadius()), margin};
  if (second.shape.kind() == ShapeKind::sphere) {
    out.add(pointBetweenSpheres(a.center, a.shape.radius, b.center, b.shape.radius));
    return manifold;
  }

  if (second.shape.kind() == ShapeKind::capsule) {
    narrow::roundAgainstCapsule(first, second, out);
  } else if (first.shape.kind() == ShapeKind::box) {
    narrow::boxAgainstBox(first, second, out);
  } else {
    narrow::roundAgainstBox(first, second, out);
  }
  for (int i = 0; swapped && i < manifold.count; ++i) {
    manifold.points[i].leverArm += b.center - a.center;
    manifold.points[i].normal = -manifold.points[i].normal;
  }
  return manifold;
}

// A quick lower bound on the gap between two shapes. Each is a box grown by its radius.
template <class Real>
LOCKSTEP_HD Real leastGap(const PosedShape<Real>& a, const PosedShape<Real>& b) {
  const narrow::OrientedBox<Real> first = narrow::boxOf(a, a.center);
  const narrow::OrientedBox<Real> second = narrow::boxOf(b, a.center);
  const auto seenFrom = [](const narrow::OrientedBox<Real>& own,
                           const narrow::OrientedBox<Real>& other) {
    // The other's bounding box in these axes is at least as near as the other itself.
    Real squared = 0;
    for (int k = 0; k < 3; ++k) {
      const Real apart = std::abs(dot(other.center - own.center, own.axes[k])) - own.half[k] -
                         other.reach(own.axes[k]);
      if (apart > 0) squared = multiplyAdd(apart, apart, squared);
    }
    return squared;
  };
  return std::sqrt(std::fmax(seenFrom(first, second), seenFrom(second, first))) - a.shape.radius -
         b.shape.radius;
}

// Against the half-space that `normal` points out of. The points are on the body's surface.
template <class Real>
LOCKSTEP_HD_LARGE Manifold<Real> collideWithPlane(const PosedShape<Real>& a, Vec3<Real> point,
                                                  Vec3<Real> normal, Real margin = 0) {
  Manifold<Real> manifold;
  manifold.count = 0;
  const narrow::ManifoldBuilder<Real> out{manifold, a.shape.innerRadius(), margin};
  const Real height = dot(a.center - point, normal);
  if (height - a.shape.outerRadius() > out.reach()) return manifold;

  const Real radius = a.shape.radius;
  const auto addBall = [&](Vec3<Real> center) {
    out.add({addScaled(center, -radius, normal), normal, height + dot(center, normal) - radius});
  };
  if (a.shape.kind() == ShapeKind::sphere) {
    addBall({});
  } else if (a.shape.kind() == ShapeKind::capsule) {
    const narrow::Line<Real> core = narrow::coreOf(a, a.center);
    addBall(core.at(-core.halfLength));
    addBall(core.at(core.halfLength));
  } else {
    const narrow::OrientedBox<Real> box = narrow::boxOf(a, a.center);
    for (int i = 0; i < box.cornerCount; ++i) addBall(box.corner(i));
  }
  return manifold;
}

// Against the part of a vessel between corners `segment` and `segment + 1`. The points are on the
// body's surface. Inlined, because nearly every call ends at the first test.
template <class Real>
LOCKSTEP_HD Manifold<Real> collideWithVessel(const PosedShape<Real>& a, const Vessel<Real>& vessel,
                                             int segment, Real margin = 0) {
  Manifold<Real> manifold;
  manifold.count = 0;
  const narrow::ManifoldBuilder<Real> out{manifold, a.shape.innerRadius(), margin};
  const Real reach = a.shape.outerRadius() + vessel.thickness / 2 + out.reach();
  if (!narrow::isNearSegment(a.center, reach, vessel, segment)) return manifold;

  const narrow::Band<Real> band = narrow::bandOf(vessel, segment, a.center);
  if (a.shape.kind() == ShapeKind::sphere) {
    narrow::addBallOnBand({}, a.shape.radius, band, out);
  } else if (a.shape.kind() == ShapeKind::capsule) {
    narrow::capsuleAgainstBand(a, band, out);
  } else {
    narrow::boxAgainstBand(a, band, out);
  }
  return manifold;
}

}  // namespace lockstep
