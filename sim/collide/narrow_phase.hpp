// Where a body touches another body or a wall. Only points within `margin` of closed are returned,
// and they depend on the present places alone. Each pair of kinds is written once, with the rounder
// or smaller shape first; the other order is the same points, seen from the other body.
#pragma once

#include "sim/collide/box_box.hpp"
#include "sim/collide/round_box.hpp"
#include "sim/collide/round_shapes.hpp"
#include "sim/collide/vessel_bodies.hpp"
#include "sim/collide/vessel_surface.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_HD_LARGE Manifold<Real> collide(const Placed<Real>& a, const Placed<Real>& b,
                                         Real margin = 0) {
  Manifold<Real> manifold;
  manifold.count = 0;
  const bool swapped = a.shape.kind() == b.shape.kind()
                           ? a.shape.outerRadius() > b.shape.outerRadius()
                           : a.shape.kind() > b.shape.kind();
  const Placed<Real>& first = swapped ? b : a;
  const Placed<Real>& second = swapped ? a : b;
  const narrow::Gatherer<Real> out{manifold,
                                   std::fmin(a.shape.innerRadius(), b.shape.innerRadius()), margin};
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
    manifold.points[i].lever += b.center - a.center;
    manifold.points[i].normal = -manifold.points[i].normal;
  }
  return manifold;
}

// Against the half-space that `normal` points out of. The points are on the body's surface.
template <class Real>
LOCKSTEP_HD_LARGE Manifold<Real> collideWithPlane(const Placed<Real>& a, Vec3<Real> point,
                                                  Vec3<Real> normal, Real margin = 0) {
  Manifold<Real> manifold;
  manifold.count = 0;
  const narrow::Gatherer<Real> out{manifold, a.shape.innerRadius(), margin};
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
LOCKSTEP_HD Manifold<Real> collideWithVessel(const Placed<Real>& a, const Vessel<Real>& vessel,
                                             int segment, Real margin = 0) {
  Manifold<Real> manifold;
  manifold.count = 0;
  const narrow::Gatherer<Real> out{manifold, a.shape.innerRadius(), margin};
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
