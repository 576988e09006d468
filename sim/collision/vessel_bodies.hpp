// Capsules and boxes against one segment of a vessel. The vessel is not convex, so no single
// closest-point search finds the contacts. Each pair of features is tested instead: ends and
// corners on the surface, a side or an edge across the outside of a tube or cone, and a rim against
// a side, edge or face.
#pragma once

#include "sim/collision/round_box.hpp"
#include "sim/collision/vessel_surface.hpp"

namespace lockstep::narrow {

// The sine of the angle by which a normal may lie outside the normal cone of a rim or an edge.
// Without this tolerance, the slightest tilt would remove the contact at the rim from a body that
// lies flat on a surface.
inline constexpr double normalLeeway = 0.1;

// Adds the point where a line passes closest to the outside of the band, if that is between the
// line's ends.
template <class Real>
LOCKSTEP_HD_LARGE void addLineAcrossBand(const Line<Real>& line, Real radius,
                                         const Band<Real>& band, const ManifoldBuilder<Real>& out) {
  if (band.tangent.height == 0) return;
  const Vec3<Real> sideways = band.perpendicularToAxis(line.direction);
  const Real speed2 = dot(sideways, sideways);
  // At that point, the line moves away from the axis at the same rate as the surface under it.
  const Real rate = dot(line.direction, band.axis) * band.tangent.radius / band.tangent.height;
  if (speed2 - rate * rate < Real(1e-6)) return;
  const Real pastAxis = -dot(band.radialAt(line.center), sideways) / speed2;
  const Real miss = length(band.radialAt(line.at(pastAxis)));
  const Real along = pastAxis + rate * miss / std::sqrt(speed2 * (speed2 - rate * rate));
  if (std::abs(along) >= line.halfLength) return;

  const Real outside = sideOf(band.tangent.height);
  const ProfilePoint<Real> flat = band.flattened(line.at(along));
  const bool isOutside =
      outside * band.above(flat) > 0 || outside * band.above(band.flattened({})) > 0;
  if (isOutside && band.along(flat) >= 0 && band.along(flat) <= band.span) {
    addTipOnBand(line.at(along), radius, band, out);
  }
}

// The circle that a corner of the profile sweeps. It is a point at the tip of a cone.
template <class Real>
struct Rim {
  Vec3<Real> center;
  Vec3<Real> axis;
  Real radius;
  Real halfThickness;
  ProfilePoint<Real> toNeighbours[2];  // zero at a free end

  // Whether `normal` lies in the rim's normal cone at `point`. If not, one of the adjacent surfaces
  // touches first.
  [[nodiscard]] LOCKSTEP_HD bool exposes(Vec3<Real> point, Vec3<Real> normal) const {
    const bool isTip = radius == 0;
    const ProfilePoint<Real> flat{
        isTip ? length(cross(normal, axis)) : dot(normal, point - center) / radius,
        dot(normal, axis)};
    for (const ProfilePoint<Real>& step : toNeighbours) {
      const Real span = std::sqrt(flatDot(step, step));
      // The centre of a flat cap does not count as a tip.
      if (span > 0 && flatDot(flat, step) >= (isTip ? 0 : Real(normalLeeway) * span)) return false;
    }
    return true;
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> outwardTo(Vec3<Real> point) const {
    const Vec3<Real> radial = cross(axis, cross(point - center, axis));
    return length(radial) > Real(parallelSine) * radius ? normalized(radial)
                                                        : perpendicularTo(axis);
  }
};

template <class Real>
LOCKSTEP_HD Rim<Real> rimOf(const Band<Real>& band, bool atEnd) {
  const ProfilePoint<Real> corner = atEnd ? band.end : band.start;
  return {addScaled(-band.centerRadial, corner.height - band.centerHeight, band.axis),
          band.axis,
          corner.radius,
          band.halfThickness,
          {stepBetween(corner, atEnd ? band.start : band.before),
           stepBetween(corner, atEnd ? band.after : band.end)}};
}

// The closest points of a segment and a circle. The distance has at most two local minima, one
// towards each `side` (±1). Beyond them its derivative is convex or concave, so Newton's method
// converges to each without overshooting. Returns false if there is none within the segment.
template <class Real>
LOCKSTEP_HD_LARGE bool passesRim(const Line<Real>& line, const Rim<Real>& rim, Real side,
                                 Real tolerance, PointPair<Real>& nearest) {
  const Real foot = dot(rim.center - line.center, line.direction);
  const Real sine = length(cross(line.direction, rim.axis));
  Real along = foot + side * rim.radius * sine;
  for (int i = 0; i < 24; ++i) {
    const Vec3<Real> outward = rim.outwardTo(line.at(along));
    const Real fromAxis = std::fmax(dot(line.at(along) - rim.center, outward), tolerance);
    const Real around = dot(cross(rim.axis, outward), line.direction);
    const Real slope = along - foot - rim.radius * dot(outward, line.direction);
    const Real curvature = 1 - rim.radius * around * around / fromAxis;
    if (std::abs(slope) < tolerance) {
      // One more step is free, and takes the error far below the tolerance.
      if (curvature > Real(0.01)) along -= slope / curvature;
      nearest = {line.at(along), addScaled(rim.center, rim.radius, rim.outwardTo(line.at(along)))};
      return std::abs(along) < line.halfLength;
    }
    if (curvature <= 0) return false;
    along -= slope / curvature;
  }
  return false;
}

template <class Real>
LOCKSTEP_HD void addRimOnCapsule(const Line<Real>& core, Real radius, const Rim<Real>& rim,
                                 const ManifoldBuilder<Real>& out) {
  for (int side = -1; side <= 1; side += 2) {
    PointPair<Real> nearest{};
    if (!passesRim(core, rim, Real(side), out.tie(), nearest)) continue;
    const Vec3<Real> offset = nearest.onA - nearest.onB;
    const Real distance = length(offset);
    const Vec3<Real> normal =
        distance > out.tie()
            ? (1 / distance) * offset
            : perpendicularToBoth(cross(rim.axis, rim.outwardTo(nearest.onB)), core.direction);
    if (rim.exposes(nearest.onB, normal)) {
      out.add(
          {addScaled(nearest.onA, -radius, normal), normal, distance - radius - rim.halfThickness});
    }
  }
}

// A rim against the box `a`, whose centre is the origin.
template <class Real>
struct RimOnBox {
  const Rim<Real>& rim;
  const OrientedBox<Real>& box;
  const ManifoldBuilder<Real>& out;
  ManifoldPoint<Real> buried{};  // the deepest of the rim's points that were tested

  LOCKSTEP_HD void add() {
    const Real depth = depthAlongAxes();
    if (-depth - rim.halfThickness > out.reach()) return;
    addOnFaces();
    for (int i = 0; i < box.edgeCount && rim.radius > 0; ++i) {
      for (int side = -1; side <= 1; side += 2) addOnEdge(i, Real(side), depth);
    }
    // A rim deep inside the box may pass none of the feature tests, but must still be pushed out.
    if (out.manifold.count == 0 && buried.gap < -rim.halfThickness) out.add(buried);
  }

  // How far the box must move along one of its own axes to be clear of the whole circle.
  [[nodiscard]] LOCKSTEP_HD Real depthAlongAxes() const {
    Real least = INFINITY;
    for (int k = 0; k < 3; ++k) {
      const Real reach = box.half[k] + rim.radius * length(cross(rim.axis, box.axes[k]));
      least = std::fmin(least, reach - std::abs(dot(rim.center, box.axes[k])));
    }
    return least;
  }

  LOCKSTEP_HD ManifoldPoint<Real> tryPoint(Vec3<Real> onRim) {
    const ManifoldPoint<Real> ball = ballAgainstBox(onRim, rim.halfThickness, box, out.tie());
    const ManifoldPoint<Real> point{addScaled(ball.leverArm, -ball.gap, ball.normal), -ball.normal,
                                    ball.gap};
    if (point.gap < buried.gap) buried = point;
    return point;
  }

  // Tests the rim's support points along the box's axes. One is the deepest in the face that it
  // touches, and the four around it support a box that lies on the rim like a lid.
  LOCKSTEP_HD void addOnFaces() {
    const bool isTip = rim.radius == 0;
    for (int face = 0; face < (isTip ? 1 : 6); ++face) {
      const Vec3<Real> inward = face % 2 == 0 ? box.axes[face / 2] : -box.axes[face / 2];
      const Vec3<Real> radial = rim.radius * cross(rim.axis, cross(inward, rim.axis));
      if (!isTip && length(radial) < out.tie()) continue;  // parallel to this face
      const Vec3<Real> onRim =
          isTip ? rim.center : addScaled(rim.center, rim.radius, normalized(radial));
      const ManifoldPoint<Real> point = tryPoint(onRim);
      const Vec3<Real> normal = point.normal;
      const bool onFace = std::abs(dot(box.axes[box.axisNearest(normal)], normal)) > Real(0.9999);
      const bool isDeepest = dot(normal, inward) > Real(0.5);
      const bool isLid = length(cross(normal, rim.axis)) < Real(normalLeeway);
      if ((isTip || (onFace && (isDeepest || isLid))) && rim.exposes(onRim, normal)) out.add(point);
    }
  }

  LOCKSTEP_HD void addOnEdge(int index, Real side, Real depth) {
    const Line<Real> edge = box.edge(index);
    PointPair<Real> nearest{};
    if (!passesRim(edge, rim, side, out.tie(), nearest)) return;
    tryPoint(nearest.onB);
    const Vec3<Real> offset = nearest.onA - nearest.onB;
    // The offset vanishes at contact, so take the normal from the two tangents where they cross.
    const Vec3<Real> across = cross(edge.direction, cross(rim.axis, rim.outwardTo(nearest.onB)));
    const bool crosses = length(across) > Real(normalLeeway);
    if (!crosses && dot(offset, edge.center) >= 0) return;  // a face contact instead
    const Vec3<Real> way = crosses ? across : offset;
    const Vec3<Real> normal = -sideOf(dot(way, edge.center)) * normalized(way);
    for (int k = 0; k < 3; ++k) {
      const Real lean = sideOf(dot(edge.center, box.axes[k])) * dot(normal, box.axes[k]);
      if (k != index / 4 && lean > Real(normalLeeway)) return;  // a face would touch first
    }
    // A rim inside the box is pushed out along the direction of least penetration, which may
    // instead be through a face or past this edge's end.
    const Real distance = dot(offset, normal);
    const Real toEnd = edge.halfLength - std::abs(dot(nearest.onA, edge.direction));
    const bool isShortest =
        -distance < std::fmin(std::fmin(toEnd, out.size / 2), depth + out.merged());
    if (isShortest && rim.exposes(nearest.onB, normal)) {
      out.add({nearest.onA, normal, distance - rim.halfThickness});
    }
  }
};

// A shared rim belongs to the segment that ends there.
template <class Real>
LOCKSTEP_HD bool reachesOwnRim(const PosedShape<Real>& body, const Band<Real>& band, bool atEnd,
                               Real gap) {
  const ProfilePoint<Real> step = stepBetween(band.flattened({}), atEnd ? band.end : band.start);
  const Real reach = body.shape.outerRadius() + band.halfThickness + gap;
  return (atEnd || band.startIsFree) && flatDot(step, step) <= reach * reach;
}

template <class Real>
LOCKSTEP_HD_LARGE void capsuleAgainstBand(const PosedShape<Real>& a, const Band<Real>& band,
                                          const ManifoldBuilder<Real>& out) {
  const Line<Real> core = coreOf(a, a.center);
  addTipOnBand(core.at(-core.halfLength), a.shape.radius, band, out);
  addTipOnBand(core.at(core.halfLength), a.shape.radius, band, out);
  addLineAcrossBand(core, a.shape.radius, band, out);
  for (int atEnd = 0; atEnd < 2; ++atEnd) {
    if (reachesOwnRim(a, band, atEnd, out.reach())) {
      addRimOnCapsule(core, a.shape.radius, rimOf(band, atEnd), out);
    }
  }
}

template <class Real>
LOCKSTEP_HD_LARGE void boxAgainstBand(const PosedShape<Real>& a, const Band<Real>& band,
                                      const ManifoldBuilder<Real>& out) {
  const OrientedBox<Real> box = boxOf(a, a.center);
  for (int i = 0; i < box.cornerCount; ++i) addTipOnBand(box.corner(i), Real(0), band, out);
  for (int i = 0; i < box.edgeCount; ++i) addLineAcrossBand(box.edge(i), Real(0), band, out);
  for (int atEnd = 0; atEnd < 2; ++atEnd) {
    if (!reachesOwnRim(a, band, atEnd, out.reach())) continue;
    const Rim<Real> rim = rimOf(band, atEnd);
    RimOnBox<Real>{rim, box, out}.add();
  }
}

}  // namespace lockstep::narrow
