// Box against box, by the separating axis test (SAT). Two boxes are disjoint exactly when their
// projections are disjoint on one of fifteen axes: the face normals, and the cross products of the
// edges. The axis of least overlap is the contact normal. The contact points are the corners of the
// incident face, clipped to the reference face, or the one point where two edges cross. All lie
// midway between the two surfaces.
#pragma once

#include "sim/collision/geometry.hpp"

namespace lockstep::narrow {

// Boxes that overlap on two face axes by less than this fraction of the smaller inner radius only
// graze along an edge, and get no contact. It would be a ghost collision: either face's normal
// would stop a box that slides over the seam of a tiled floor.
inline constexpr double grazingOverlap = 2e-2;

// If an edge-edge normal has at least this cosine with a face normal, the contact is treated as a
// face contact, because a single point would let the boxes rock.
inline constexpr double nearlyFlatCosine = 0.95;

template <class Real>
struct SeparatingAxis {
  Vec3<Real> normal;  // from b towards a
  Real gap;
  int axisOfA;  // the box axis that the normal was made from, or −1
  int axisOfB;
};

template <class Real>
LOCKSTEP_HD SeparatingAxis<Real> separationAlong(Vec3<Real> axis, const OrientedBox<Real>& a,
                                                 const OrientedBox<Real>& b, int axisOfA,
                                                 int axisOfB) {
  const Real apart = dot(a.center - b.center, axis);
  return {sideOf(apart) * axis, std::abs(apart) - a.reach(axis) - b.reach(axis), axisOfA, axisOfB};
}

// Convex, with its corners in order. Each of four cuts adds at most one corner to a rectangle.
template <class Real>
struct Polygon {
  static constexpr int capacity = 8;
  int count;
  Vec3<Real> corners[capacity];

  LOCKSTEP_HD void append(Vec3<Real> corner) {
    if (count < capacity) corners[count++] = corner;
  }
  LOCKSTEP_HD void remove(int index) {
    --count;
    for (int i = index; i < count; ++i) corners[i] = corners[i + 1];
  }
};

template <class Real>
LOCKSTEP_HD Polygon<Real> faceTowards(const OrientedBox<Real>& box, Vec3<Real> direction) {
  const int k = box.axisNearest(direction);
  const Vec3<Real> middle = box.center + box.toFace(k, dot(box.axes[k], direction) > 0);
  const Vec3<Real> u = box.toFace((k + 1) % 3, true);
  const Vec3<Real> v = box.toFace((k + 2) % 3, true);
  return {4, {middle + u + v, middle - u + v, middle - u - v, middle + u - v}};
}

// One Sutherland-Hodgman step: keeps the part where dot(point, outward) <= limit. Corners within
// `slack` of the plane count as on it, so that an edge in the plane is not cut at a point that
// depends on rounding.
template <class Real>
LOCKSTEP_HD void clip(Polygon<Real>& polygon, Vec3<Real> outward, Real limit, Real slack) {
  const Polygon<Real> whole = polygon;
  polygon.count = 0;
  for (int i = 0; i < whole.count; ++i) {
    const Vec3<Real> from = whole.corners[i];
    const Vec3<Real> to = whole.corners[i + 1 < whole.count ? i + 1 : 0];
    const Real fromBeyond = dot(from, outward) - limit;
    const Real toBeyond = dot(to, outward) - limit;
    if (fromBeyond <= slack) polygon.append(from);
    if (std::fmin(fromBeyond, toBeyond) < -slack && std::fmax(fromBeyond, toBeyond) > slack) {
      polygon.append(addScaled(from, fromBeyond / (fromBeyond - toBeyond), to - from));
    }
  }
}

// Removes corners within `tolerance` of the edge that would replace them, the flattest first.
template <class Real>
LOCKSTEP_HD void simplify(Polygon<Real>& polygon, Real tolerance) {
  while (polygon.count > 2) {
    int flattest = -1;
    Real least = tolerance * tolerance;
    for (int i = 0; i < polygon.count; ++i) {
      const Vec3<Real> before = polygon.corners[i > 0 ? i - 1 : polygon.count - 1];
      const Vec3<Real> edge = polygon.corners[i + 1 < polygon.count ? i + 1 : 0] - before;
      const Vec3<Real> toCorner = polygon.corners[i] - before;
      const Real along = dot(toCorner, edge);
      const Real share = along > 0 ? along / std::fmax(along, dot(edge, edge)) : 0;
      const Vec3<Real> bulge = addScaled(toCorner, -share, edge);
      if (dot(bulge, bulge) < least) {
        least = dot(bulge, bulge);
        flattest = i;
      }
    }
    if (flattest < 0) return;
    polygon.remove(flattest);
  }
}

// Clips the incident face, on `guest`, to the reference face, on `host`. `sign` is 1 if the guest
// is box a, and −1 if it is b.
template <class Real>
LOCKSTEP_HD void addClippedFace(const OrientedBox<Real>& host, const OrientedBox<Real>& guest,
                                Vec3<Real> normal, Real sign, const ManifoldBuilder<Real>& out) {
  const Vec3<Real> toGuest = sign * normal;
  const int face = host.axisNearest(toGuest);
  Polygon<Real> polygon = faceTowards(guest, -toGuest);
  for (int border = 0; border < 4; ++border) {
    const int k = (face + 1 + border / 2) % 3;
    const Vec3<Real> outward = border % 2 == 0 ? host.axes[k] : -host.axes[k];
    clip(polygon, outward, dot(host.center, outward) + host.half[k], out.tie());
  }

  const Real cosine = dot(host.axes[face], toGuest);
  const Vec3<Real> up = sideOf(cosine) * host.axes[face];
  const Real level = dot(host.center, up) + host.half[face];
  const auto gapAt = [&](Vec3<Real> point) { return (dot(point, up) - level) * std::abs(cosine); };
  for (int i = polygon.count - 1; i >= 0; --i) {
    if (gapAt(polygon.corners[i]) > out.reach()) polygon.remove(i);
  }
  simplify(polygon, out.merged());
  for (int i = 0; i < polygon.count; ++i) {
    const Real gap = gapAt(polygon.corners[i]);
    out.add({addScaled(polygon.corners[i], -gap / 2, toGuest), normal, gap});
  }
}

template <class Real>
LOCKSTEP_HD void addCrossedEdges(const OrientedBox<Real>& a, const OrientedBox<Real>& b,
                                 const SeparatingAxis<Real>& axis,
                                 const ManifoldBuilder<Real>& out) {
  const PointPair<Real> nearest = nearestPoints(a.edge(a.edgeTowards(axis.axisOfA, -axis.normal)),
                                                b.edge(b.edgeTowards(axis.axisOfB, axis.normal)));
  out.add({Real(0.5) * (nearest.onA + nearest.onB), axis.normal, axis.gap});
}

// Ties go to the faces of `second`, which should be the larger box.
template <class Real>
LOCKSTEP_HD_LARGE void boxAgainstBox(const PosedShape<Real>& first, const PosedShape<Real>& second,
                                     const ManifoldBuilder<Real>& out) {
  const OrientedBox<Real> a = boxOf(first, first.center);
  const OrientedBox<Real> b = boxOf(second, first.center);

  SeparatingAxis<Real> face{{}, Real(-INFINITY), -1, -1};
  for (int ofA = 0; ofA < 2; ++ofA) {
    int grazed = 0;
    for (int k = 2; k >= 0; --k) {
      const SeparatingAxis<Real> axis =
          separationAlong((ofA ? a : b).axes[k], a, b, ofA ? k : -1, ofA ? -1 : k);
      if (axis.gap > -Real(grazingOverlap) * out.size) ++grazed;
      if (axis.gap > out.reach() || grazed == 2) return;
      if (axis.gap > face.gap + out.tie()) face = axis;
    }
  }

  SeparatingAxis<Real> edges{{}, Real(-INFINITY), -1, -1};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const Vec3<Real> across = cross(a.axes[i], b.axes[j]);
      if (length(across) < Real(parallelSine)) continue;
      const SeparatingAxis<Real> axis = separationAlong(normalized(across), a, b, i, j);
      if (axis.gap > out.reach()) return;
      if (axis.gap > edges.gap) edges = axis;
    }
  }

  const bool edgesWin = edges.gap > face.gap + out.tie();
  const Vec3<Real> normal = edgesWin ? edges.normal : face.normal;
  const Real cosineOfA = std::abs(dot(a.axes[a.axisNearest(normal)], normal));
  const Real cosineOfB = std::abs(dot(b.axes[b.axisNearest(normal)], normal));
  if (std::fmax(cosineOfA, cosineOfB) > Real(nearlyFlatCosine)) {
    const bool aHosts = edgesWin ? cosineOfA > cosineOfB : face.axisOfA >= 0;
    addClippedFace(aHosts ? a : b, aHosts ? b : a, normal, Real(aHosts ? -1 : 1), out);
  }
  if (out.manifold.count == 0 && edges.gap > face.gap) addCrossedEdges(a, b, edges, out);
}

}  // namespace lockstep::narrow
