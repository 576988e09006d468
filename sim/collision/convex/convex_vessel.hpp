// A compound's part against one segment of a vessel, by the features that vessel_bodies.hpp tests.
#pragma once

#include "sim/collision/convex/features.hpp"
#include "sim/collision/vessel_bodies.hpp"

namespace lockstep::narrow {

// The rim is taken as chords that stray from it by less than a closed gap. `a` has its middle at
// the origin.
template <class Real, class Add>
LOCKSTEP_HD void addRimOnPolyhedron(const Convex<Real>& a, const Rim<Real>& rim, Real size,
                                    Real reach, Add add) {
  constexpr int mostChords = 32;  // to either side
  const Vec3<Real> outward = rim.outwardTo({});
  const Real fromAxis = -dot(rim.center, outward);
  const Real range = a.reach + rim.halfThickness + reach;
  const Real cosine = (dot(rim.center, rim.center) + rim.radius * rim.radius - range * range) /
                      (2 * fromAxis * rim.radius);
  const Real halfArc =
      cosine > -1 ? std::acos(std::fmin(cosine, Real(1))) : std::numbers::pi_v<Real>;
  const Real finest = std::sqrt(Real(8 * closedGap) * size / rim.radius);
  const int chords = static_cast<int>(std::fmin(halfArc / finest + 1, Real(mostChords)));
  const Real arc = halfArc / static_cast<Real>(chords);
  const auto pointAt = [&](int index) {
    const Real angle = arc * static_cast<Real>(index);
    return rim.center + rim.radius * addScaled(std::cos(angle) * outward, std::sin(angle),
                                               cross(rim.axis, outward));
  };
  for (int i = -chords; i < (rim.radius > 0 ? chords : 1 - chords); ++i) {
    const Vec4<Real> ends[2]{extend(pointAt(i)), extend(pointAt(i + 1))};
    const Vec3<Real> step = ends[1].xyz() - ends[0].xyz();
    const Convex<Real> chord{.vertices = ends,
                             .vertexCount = 2,
                             .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                             .scale = {1, 1, 1},
                             .radius = rim.halfThickness,
                             .middle = addScaled(ends[0].xyz(), Real(0.5), step),
                             .reach = length(step) / 2};
    const FeaturePoint<Real> point = deepestPoint(a, chord, size, reach);
    // Otherwise a neighbouring chord is nearer.
    const bool isLeast = std::abs(dot(point.normal, step)) <= arc * length(step);
    if (point.gap <= reach && isLeast && rim.exposes(chord.middle, point.normal)) add(point);
  }
}

template <class Real>
LOCKSTEP_HD_LARGE void convexAgainstVessel(Convex<Real> a, const Vessel<Real>& vessel, int segment,
                                           PointSet<Real>& out) {
  if (!isNearSegment(a.middle, a.reach + vessel.thickness / 2 + out.reach(), vessel, segment))
    return;
  const Band<Real> band = bandOf(vessel, segment, a.middle);
  const Vec3<Real> middle = a.middle - a.origin;
  a.origin = -middle;
  a.middle = {};
  const auto add = [&](const ManifoldPoint<Real>& point) {
    out.add({{point.leverArm + middle, point.normal, point.gap}});
  };
  Manifold<Real> found;
  found.count = 0;
  const ManifoldBuilder<Real> builder{found, out.size, out.margin};
  const auto handOn = [&] {
    for (; found.count > 0; --found.count) add(found.points[found.count - 1]);
  };
  const auto lineOf = [&](ConvexEdge edge) {
    const Vec3<Real> half = Real(0.5) * (a.corner(edge.to) - a.corner(edge.from));
    return Line<Real>{a.corner(edge.from) + half, normalized(half), length(half)};
  };

  if (a.vertexCount == 1) {
    addBallOnBand({}, a.radius, band, builder);
    return handOn();
  }
  for (int i = 0; i < a.vertexCount; ++i) {
    addTipOnBand(a.corner(i), a.radius, band, builder);
    handOn();
  }
  for (int i = 0; i < a.edgeCount; ++i) {
    addLineAcrossBand(lineOf(a.edges[i]), a.radius, band, builder);
    handOn();
  }
  const PosedShape<Real> bounds{.shape = {{}, a.reach}};
  for (int atEnd = 0; atEnd < 2; ++atEnd) {
    if (!reachesOwnRim(bounds, band, atEnd, out.reach())) continue;
    if (a.faceCount > 0) {
      addRimOnPolyhedron(a, rimOf(band, atEnd), out.size, out.reach(), add);
    } else {
      addRimOnCapsule(lineOf(a.edges[0]), a.radius, rimOf(band, atEnd), builder);
      handOn();
    }
  }
  if (out.count > 4) out.keepOutlines();
}

}  // namespace lockstep::narrow
