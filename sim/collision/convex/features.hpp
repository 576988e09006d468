// The contact points of two convex shapes, given a plane that separates them. They touch where a
// vertex of one lies over a face of the other, or where two edges cross. Each such pair of features
// near the plane gives a point with its own exact normal. Where two faces meet, these are the
// corners of their common area, so nothing has to be clipped.
#pragma once

#include "sim/collision/box_box.hpp"
#include "sim/collision/convex/point_set.hpp"

namespace lockstep::narrow {

// A pair of features counts if its normal has at least this cosine with the plane's.
inline constexpr double featureCosine = 0.9;

// The point of `host`'s core that lies under a point, on a face that looks along `outward` or on
// the side of a segment. Returns false if there is none within `reach`.
template <class Real>
LOCKSTEP_HD bool liesOver(const Convex<Real>& host, Vec3<Real> point, Vec3<Real> outward,
                          Real reach, Real tie, FeaturePoint<Real>& under) {
  if (host.faceCount == 0) {
    const Vec3<Real> start = host.corner(0);
    const Vec3<Real> axis = host.corner(host.vertexCount - 1) - start;
    const Real along = dot(point - start, axis);
    if (!(along > 0 && along < dot(axis, axis))) return false;
    const Vec3<Real> offset = addScaled(point - start, -along / dot(axis, axis), axis);
    under = {{point, normalized(offset), length(offset)}, {axis}};
    return under.gap <= reach && dot(under.normal, outward) > Real(featureCosine);
  }
  const Vec3<Real> own = host.axes * (point - host.origin);
  const Vec3<Real> up = host.axes * outward;
  int best = -1;
  Real height = -INFINITY;
  Real outside = -INFINITY;
  // With no way out of these loops, a GPU has several loads in flight.
  for (int i = 0; i < host.faceCount; ++i) {
    const Vec4<Real> face = host.faces[i];
    const Real over = host.heightOver(face, own);
    const Real facing = dot(face.xyz(), up) > Real(featureCosine) ? over : Real(-INFINITY);
    outside = greater(outside, over);
    best = facing > height ? i : best;
    height = greater(height, facing);
  }
  if (outside > reach || best < 0) return false;
  Vec3<Real> normal = Vec4<Real>(host.faces[best]).xyz();
  const Vec3<Real> foot = addScaled(own, -height, normal);
  outside = 0;
  for (int i = 0; i < host.faceCount; ++i)
    outside = greater(outside, host.heightOver(host.faces[i], foot));
  if (outside > tie) return false;
  normal = host.fromOwnAxes(normal);
  const Vec3<Real> tangent = perpendicularTo(normal);
  under = {{point, normal, height}, {tangent, cross(normal, tangent)}};
  return true;
}

// The edges that another may cross with a normal near `outward`: those that are nearly level, and
// have an end no higher than `ceiling`. They come in batches, so that a GPU's threads first sift
// together and then test together.
template <class Real>
struct LowEdges {
  static constexpr int batch = 16;
  static constexpr int sifted = 64;

  int next = 0;
  std::uint64_t pending = 0;  // a bit for each of the `sifted` edges before `next`
  int count = 0;
  Vec3<Real> starts[batch];
  Vec3<Real> steps[batch];

  LOCKSTEP_HD bool refill(const Convex<Real>& shape, Vec3<Real> outward, Real ceiling) {
    constexpr Real steepest = 1 - featureCosine * featureCosine;
    const Vec3<Real> up = shape.axes * outward;
    ceiling -= dot(shape.origin, outward);
    for (; pending == 0 && next < shape.edgeCount; next += sifted) {
      for (int i = 0; i < lesser(sifted, shape.edgeCount - next); ++i) {
        const ConvexEdge edge = shape.edges[next + i];
        const Vec3<Real> from = shape.ownCorner(edge.from);
        const Vec3<Real> step = shape.ownCorner(edge.to) - from;
        const Real rise = dot(step, up);
        const bool isLow = dot(from, up) + lesser(rise, Real(0)) <= ceiling;
        const bool isLevel = rise * rise < steepest * dot(step, step);
        pending |= std::uint64_t{isLow && isLevel} << i;
      }
    }
    for (count = 0; pending != 0 && count < batch; pending &= pending - 1, ++count) {
      const ConvexEdge edge = shape.edges[next - sifted + countBits(~pending & (pending - 1))];
      starts[count] = shape.corner(edge.from);
      steps[count] = shape.corner(edge.to) - starts[count];
    }
    return count > 0;
  }
};

template <class Real, class Emit>
LOCKSTEP_HD void forEachCrossing(const LowEdges<Real>& a, const LowEdges<Real>& b,
                                 Vec3<Real> normal, Emit emit) {
  constexpr Real leastSine = 0.02;
  int i = 0;
  int j = -1;
  Vec3<Real> across{};
  Real square = 0;
  Real alongA = 0;
  const auto crosses = [&] {
    across = cross(a.steps[i], b.steps[j]);
    square = dot(across, across);
    const Real up = dot(across, normal);
    const Vec3<Real> side = cross(across, b.starts[j] - a.starts[i]);
    alongA = dot(side, b.steps[j]);
    const Real alongB = dot(side, a.steps[i]);
    return alongA > 0 && alongA < square && alongB > 0 && alongB < square &&
           up * up > Real(featureCosine * featureCosine) * square &&
           square >=
               leastSine * leastSine * dot(a.steps[i], a.steps[i]) * dot(b.steps[j], b.steps[j]);
  };
  for (;;) {
    // A loop of its own, so that a GPU's threads emit together.
    do {
      if (++j == b.count) {
        j = 0;
        ++i;
      }
    } while (i < a.count && !crosses());
    if (i == a.count) return;
    const Vec3<Real> own = (sideOf(dot(across, normal)) / std::sqrt(square)) * across;
    emit(FeaturePoint<Real>{{addScaled(a.starts[i], alongA / square, a.steps[i]), own,
                             dot(a.starts[i] - b.starts[j], own)},
                            {a.steps[i], b.steps[j]},
                            1});
  }
}

// Calls emit(point) for the pairs of features within `reach` of touching. `deepest` gives the
// plane.
template <class Real, class Emit>
LOCKSTEP_HD void forEachFeaturePair(const Convex<Real>& a, const Convex<Real>& b,
                                    const ManifoldPoint<Real>& deepest, Real size, Real reach,
                                    Emit emit) {
  const Real radii = a.radius + b.radius;
  const Real tie = Real(closedGap / 4) * size;
  const auto emitGrown = [&](FeaturePoint<Real> point) {
    point.leverArm = addScaled(point.leverArm, -a.radius, point.normal);
    point.gap -= radii;
    emit(point);
  };
  // Edges further off than this cannot come to touch before the next search finds them nearer.
  const Real edgeReach = radii + std::fmin(reach, deepest.gap + size / 4);
  const Real bottomOfA = dot(deepest.leverArm, deepest.normal) + a.radius;
  const Real topOfB = bottomOfA - deepest.gap - radii;
  for (int ofB = 0; ofB < 2; ++ofB) {
    const Convex<Real>& guest = ofB != 0 ? b : a;
    const Convex<Real>& host = ofB != 0 ? a : b;
    const Vec3<Real> outward = ofB != 0 ? -deepest.normal : deepest.normal;
    const Real level = ofB != 0 ? -bottomOfA : topOfB;
    // Beyond 64 vertices several share a bit, which only costs a few more tests.
    std::uint64_t inReach = 0;
    guest.forEachHeight(outward, [&](int index, Real height) {
      inReach |= height - level <= radii + reach ? std::uint64_t{1} << (index % 64) : 0;
    });
    for (; inReach != 0; inReach &= inReach - 1) {
      for (int i = countBits(~inReach & (inReach - 1)); i < guest.vertexCount; i += 64) {
        FeaturePoint<Real> point;
        if (!liesOver(host, guest.corner(i), outward, radii + reach, tie, point)) continue;
        if (ofB != 0) {
          point.leverArm = addScaled(point.leverArm, -point.gap, point.normal);
          point.normal = -point.normal;
          point.directionsOfA = 2;
        }
        emitGrown(point);
      }
    }
  }
  LowEdges<Real> ofA;
  LowEdges<Real> ofB;
  while (ofA.refill(a, deepest.normal, topOfB + edgeReach)) {
    for (ofB.next = 0; ofB.refill(b, -deepest.normal, edgeReach - bottomOfA);)
      forEachCrossing(ofA, ofB, deepest.normal, emitGrown);
  }
}

// As for boxes: whether a lies flat on a plane of b's, and only grazes the edge of that face.
template <class Real>
LOCKSTEP_HD bool onlyGrazes(const Convex<Real>& a, const Convex<Real>& b,
                            const ManifoldPoint<Real>& deepest, Real size) {
  constexpr int most = 4;
  const Real slight = Real(grazingOverlap) * size;
  if (a.faceCount == 0 || deepest.gap < -slight) return false;
  const Vec3<Real> own =
      b.axes * (addScaled(deepest.leverArm, -deepest.gap, deepest.normal) - b.origin);
  Vec4<Real> around[most];
  int count = 0;
  for (int i = 0; i < b.faceCount && count < most; ++i) {
    if (b.heightOver(b.faces[i], own) > -slight) around[count++] = b.faces[i];
  }
  const auto isGrazed = [&](Vec4<Real> face) {
    const Vec3<Real> lowest = a.support(-b.fromOwnAxes(face.xyz()));
    return b.heightOver(face, b.axes * (lowest - b.origin)) > -slight;
  };
  const auto isMatched = [&](Vec4<Real> face) {
    const Vec3<Real> normal = a.axes * b.fromOwnAxes(face.xyz());
    for (int i = 0; i < a.faceCount; ++i) {
      if (dot(a.faces[i].xyz(), normal) < Real(-0.9995)) return true;
    }
    return false;
  };
  for (int i = 1; i < count; ++i) {
    for (int j = 0; j < i; ++j) {
      if (dot(around[i].xyz(), around[j].xyz()) < Real(0.5) && isGrazed(around[i]) &&
          isGrazed(around[j]) && (isMatched(around[i]) || isMatched(around[j])))
        return true;
    }
  }
  return false;
}

// Takes their deepestPoint, which must be within reach.
template <class Real>
LOCKSTEP_HD_LARGE void convexAgainstConvex(const Convex<Real>& a, const Convex<Real>& b,
                                           const FeaturePoint<Real>& deepest, PointSet<Real>& out) {
  if (a.vertexCount > 1 && b.vertexCount > 1) {
    if (onlyGrazes(a, b, deepest, out.size)) return;
    forEachFeaturePair(a, b, deepest, out.size, out.reach(),
                       [&](const FeaturePoint<Real>& point) { out.add(point); });
  }
  // An edge or a vertex may be nearest to a vertex.
  Real least = INFINITY;
  for (int i = 0; i < out.count; ++i) least = std::fmin(least, out.points[i].gap);
  if (deepest.gap < least - out.tie()) out.add(deepest);
  if (out.count > 8) out.keepOutlines();
}

// Against the half-space below the origin.
template <class Real>
LOCKSTEP_HD_LARGE void convexAgainstPlane(const Convex<Real>& a, Vec3<Real> normal,
                                          PointSet<Real>& out) {
  a.forEachHeight(normal, [&](int index, Real height) {
    if (height - a.radius > out.reach()) return;
    out.add(
        {{addScaled(a.corner(index) - a.origin, -a.radius, normal), normal, height - a.radius}});
  });
  if (out.count > 4) out.keepOutlines();
}

}  // namespace lockstep::narrow
