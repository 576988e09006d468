// Spheres and points against one segment of a vessel. The closest point of a surface of revolution
// is in the half-plane through the axis and the sphere's centre, so the problem is two-dimensional:
// a point against a segment of the profile. A segment reports a contact only where the distance to
// the whole profile has a local minimum, which gives one contact at a convex corner and two in a
// concave one.
#pragma once

#include "sim/collision/geometry.hpp"
#include "sim/core/rigid.hpp"

namespace lockstep {

// A shell of revolution: all points within half the thickness of the profile, rotated about the
// axis. The profile is closed if its last corner equals its first.
template <class Real>
struct Vessel {
  Vec3<Real> point;
  Vec3<Real> axis;  // of unit length
  const ProfilePoint<Real>* profile;
  int corners;
  Real thickness;
};

namespace narrow {

template <class Real>
LOCKSTEP_HD ProfilePoint<Real> stepBetween(ProfilePoint<Real> from, ProfilePoint<Real> to) {
  return {to.radius - from.radius, to.height - from.height};
}

template <class Real>
LOCKSTEP_HD Real flatDot(ProfilePoint<Real> a, ProfilePoint<Real> b) {
  return multiplyAdd(a.radius, b.radius, a.height * b.height);
}

template <class Real>
LOCKSTEP_HD bool isNearSegment(Vec3<Real> center, Real reach, const Vessel<Real>& vessel,
                               int segment) {
  const Vec3<Real> offset = center - vessel.point;
  const ProfilePoint<Real> flat{length(cross(offset, vessel.axis)), dot(offset, vessel.axis)};
  const ProfilePoint<Real> step = stepBetween(vessel.profile[segment], vessel.profile[segment + 1]);
  const ProfilePoint<Real> toCenter = stepBetween(vessel.profile[segment], flat);
  const Real along = flatDot(toCenter, step);
  const Real share = along > 0 ? along / std::fmax(along, flatDot(step, step)) : 0;
  const ProfilePoint<Real> miss = stepBetween({share * step.radius, share * step.height}, toCenter);
  return flatDot(miss, miss) <= reach * reach;
}

// The surface that one segment of the profile sweeps: a disc, a tube or part of a cone. Its methods
// take points relative to a body's centre.
template <class Real>
struct Band {
  Vec3<Real> axis;
  Vec3<Real> centerRadial;  // from the axis to the body's centre
  Real centerHeight;
  Real halfThickness;
  ProfilePoint<Real> start, end;
  ProfilePoint<Real> before, after;  // the neighbouring corners; at a free end, the end itself
  bool startIsFree;
  Real span;                   // from start to end
  ProfilePoint<Real> tangent;  // of unit length

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> perpendicularToAxis(Vec3<Real> v) const {
    return addScaled(v, -dot(v, axis), axis);
  }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> radialAt(Vec3<Real> leverArm) const {
    return centerRadial + perpendicularToAxis(leverArm);
  }
  [[nodiscard]] LOCKSTEP_HD Real heightAt(Vec3<Real> leverArm) const {
    return centerHeight + dot(leverArm, axis);
  }
  [[nodiscard]] LOCKSTEP_HD ProfilePoint<Real> flattened(Vec3<Real> leverArm) const {
    return {length(radialAt(leverArm)), heightAt(leverArm)};
  }
  // The radial unit vector. Within `near` of the axis, where it is undefined, a fixed one is used.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> outwardAt(Vec3<Real> leverArm, Real near) const {
    const Vec3<Real> radial = perpendicularToAxis(radialAt(leverArm));  // twice, against rounding
    return length(radial) > near ? normalized(radial) : perpendicularTo(axis);
  }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> raised(ProfilePoint<Real> v, Vec3<Real> outward) const {
    return addScaled(v.radius * outward, v.height, axis);
  }

  [[nodiscard]] LOCKSTEP_HD ProfilePoint<Real> normal() const {
    return {tangent.height, -tangent.radius};
  }
  [[nodiscard]] LOCKSTEP_HD Real along(ProfilePoint<Real> point) const {
    return flatDot(stepBetween(start, point), tangent);
  }
  [[nodiscard]] LOCKSTEP_HD Real above(ProfilePoint<Real> point) const {
    return flatDot(stepBetween(start, point), normal());
  }

  // Whether this segment, and not a neighbour, reports the contact with `point`. Neighbours test
  // their shared corner with the same expression, so that rounding leaves no crack between them.
  [[nodiscard]] LOCKSTEP_HD bool answersFor(ProfilePoint<Real> point, Real tie) const {
    const bool pastStart = flatDot(stepBetween(start, point), stepBetween(start, end)) > 0;
    const bool pastEnd = flatDot(stepBetween(end, point), stepBetween(end, after)) > 0;
    return (pastStart || startIsFree) && !(pastEnd && along(point) > span - tie);
  }
};

template <class Real>
LOCKSTEP_HD Band<Real> bandOf(const Vessel<Real>& vessel, int segment, Vec3<Real> center) {
  const ProfilePoint<Real>* profile = vessel.profile;
  const int last = vessel.corners - 1;
  const bool loops =
      profile[0].radius == profile[last].radius && profile[0].height == profile[last].height;
  const int before = segment > 0 ? segment - 1 : (loops ? last - 1 : 0);
  const int after = segment + 1 < last ? segment + 2 : (loops ? 1 : last);
  const ProfilePoint<Real> step = stepBetween(profile[segment], profile[segment + 1]);
  const Real span = std::sqrt(flatDot(step, step));
  const Vec3<Real> offset = center - vessel.point;
  const Real height = dot(offset, vessel.axis);
  return {vessel.axis,
          addScaled(offset, -height, vessel.axis),
          height,
          vessel.thickness / 2,
          profile[segment],
          profile[segment + 1],
          profile[before],
          profile[after],
          before == segment,
          span,
          span > 0 ? ProfilePoint<Real>{step.radius / span, step.height / span}
                   : ProfilePoint<Real>{1, 0}};
}

// The contact of a sphere with the segment, taken in the half-plane towards `outward`.
template <class Real>
struct SegmentContact {
  ManifoldPoint<Real> point;
  Real ringRadius;  // of the segment's nearest point
};

template <class Real>
LOCKSTEP_HD SegmentContact<Real> ballAgainstSegment(Vec3<Real> center, Real radius,
                                                    const Band<Real>& band, Vec3<Real> outward,
                                                    Real tie) {
  const Vec3<Real> radial = band.radialAt(center);
  const Vec3<Real> around = cross(band.axis, outward);
  const ProfilePoint<Real> flat{dot(radial, outward), band.heightAt(center)};
  const Real along = band.along(flat);
  const Real foot = std::fmin(std::fmax(along, Real(0)), band.span);
  const Vec3<Real> across = band.raised(band.normal(), outward);
  const Vec3<Real> offset = band.above(flat) * across +
                            (along - foot) * band.raised(band.tangent, outward) +
                            dot(radial, around) * around;
  const Real distance = length(offset);
  const Vec3<Real> normal =
      distance > tie ? (1 / distance) * offset : sideOf(band.above(flat)) * across;
  return {{addScaled(center, -radius, normal), normal, distance - radius - band.halfThickness},
          multiplyAdd(foot, band.tangent.radius, band.start.radius)};
}

// For a sphere, and for the ends and corners of other shapes.
template <class Real>
LOCKSTEP_HD_LARGE void addBallOnBand(Vec3<Real> center, Real radius, const Band<Real>& band,
                                     const ManifoldBuilder<Real>& out) {
  const ProfilePoint<Real> flat = band.flattened(center);
  if (!band.answersFor(flat, out.tie())) return;
  const SegmentContact<Real> nearest = ballAgainstSegment(
      center, radius, band, band.outwardAt(center, Real(1e-6) * out.size), out.tie());
  // A normal that faces away from the body's centre would hook it onto the far side of the shell.
  if (nearest.point.gap > out.reach() || dot(nearest.point.leverArm, nearest.point.normal) > 0)
    return;

  // A sphere seated in a ring gets three points, because with one it would rattle.
  if (radius > 0 && nearest.ringRadius > flat.radius + out.merged() && flat.radius < radius) {
    const Vec3<Real> first = band.outwardAt(center, out.tie());
    const Vec3<Real> sideways = (std::numbers::sqrt3_v<Real> / 2) * cross(band.axis, first);
    const Vec3<Real> thirds[3] = {first, addScaled(sideways, Real(-0.5), first),
                                  addScaled(-sideways, Real(-0.5), first)};
    ManifoldPoint<Real> ring[3];
    bool seated = true;
    for (int i = 0; i < 3 && seated; ++i) {
      const SegmentContact<Real> contactPoint =
          ballAgainstSegment(center, radius, band, thirds[i], out.tie());
      ring[i] = contactPoint.point;
      seated = contactPoint.point.gap <= out.reach() && contactPoint.ringRadius > 0;
    }
    if (seated) {
      for (const ManifoldPoint<Real>& point : ring) out.add(point);
      return;
    }
  }
  out.add(nearest.point);
}

// Whether the segment from the body's centre, which is on `side`, to `tip` crosses the band. The
// crossing is found by bisection.
template <class Real>
LOCKSTEP_HD bool piercesBand(Vec3<Real> tip, Real side, const Band<Real>& band, Real size) {
  Real inside = 0;
  Real beyond = 1;
  for (int i = 0; i < 12; ++i) {
    const Real middle = (inside + beyond) / 2;
    (side * band.above(band.flattened(middle * tip)) > 0 ? inside : beyond) = middle;
  }
  const Real crossing = band.along(band.flattened(beyond * tip));
  // A tip in a concave corner can be behind both walls, though it went through only one.
  const Real center = band.along(band.flattened({}));
  const Real bend = Real(mergedDistance) * size;
  const bool startIsConcave = side * band.above(band.before) > bend && center > 0;
  const bool endIsConcave = side * band.above(band.after) > bend && center < band.span;
  return crossing >= (startIsConcave ? -size / 2 : 0) &&
         crossing <= band.span + (endIsConcave ? size / 2 : 0);
}

// A capsule's end or a box's corner. If it has passed through the shell, it is pushed back to the
// side that the body's centre is on, and not out through the nearer surface.
template <class Real>
LOCKSTEP_HD_LARGE void addTipOnBand(Vec3<Real> tip, Real radius, const Band<Real>& band,
                                    const ManifoldBuilder<Real>& out) {
  const Real side = sideOf(band.above(band.flattened({})));
  const Real height = side * band.above(band.flattened(tip));
  const Real gap = height - radius - band.halfThickness;
  if (gap > out.reach()) return;
  if (height < out.closed() && band.span > 0 && piercesBand(tip, side, band, out.size)) {
    const Vec3<Real> normal = side * band.raised(band.normal(), band.outwardAt(tip, out.tie()));
    out.add({addScaled(tip, -radius, normal), normal, gap});
  } else {
    addBallOnBand(tip, radius, band, out);
  }
}

}  // namespace narrow
}  // namespace lockstep
