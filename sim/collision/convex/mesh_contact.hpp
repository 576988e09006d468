// A convex shape against a mesh. Each triangle on its own would stop a body at its edge, even where
// the next triangle continues the surface. But a contact's plane keeps the whole shape off
// everything that lies on or behind it. So a triangle counts only if no deeper contact shields it.
// That needs no adjacency, and so works across cracks, T-junctions, slivers and repeated faces.
//
// It is all in double, since a triangle may be far larger than the body.
#pragma once

#include "sim/collision/convex/features.hpp"

namespace lockstep {

// A mesh as one body sees it at one time. Points are in the mesh's axes, from the body's centre.
struct MeshAround {
  MeshView mesh;
  double scale;
  Vec3d center;                    // of the body, in the mesh's own units
  Quaternion<double> orientation;  // of the mesh

  template <class Visit>
  LOCKSTEP_HD void forEachNear(Vec3d point, double reach, Visit visit) const {
    mesh.forEachNear(
        addScaled(center, 1 / scale, point), reach / scale, [&](Vec3d a, Vec3d b, Vec3d c) {
          const Vec3d corners[3]{addScaled(point, scale, a), addScaled(point, scale, b),
                                 addScaled(point, scale, c)};
          visit(corners);
        });
  }

  template <class Real>
  LOCKSTEP_HD void addInWorldAxes(const FeaturePoint<double>& point, PointSet<Real>& out) const {
    const auto turn = [&](Vec3d v) { return rotated(v, orientation).template as<Real>(); };
    out.add({{turn(point.leverArm), turn(point.normal), static_cast<Real>(point.gap)},
             {turn(point.along[0]), turn(point.along[1])},
             point.directionsOfA});
  }
};

namespace narrow {

using Corners = Vec3d[3];

LOCKSTEP_HD Vec3d footOf(const ManifoldPoint<double>& point) {
  return addScaled(point.leverArm, -point.gap, point.normal);
}

// The deepest point of each triangle that nothing shields.
class Supports {
 public:
  struct Support {
    FeaturePoint<double> point;
    Corners extent;  // of the part of the triangle that lies in the contact's plane
    bool onFace;
  };

  LOCKSTEP_HD explicit Supports(double size) : tolerance_(closedGap * size) {}

  [[nodiscard]] LOCKSTEP_HD int count() const { return count_; }
  [[nodiscard]] LOCKSTEP_HD const Support& operator[](int i) const { return supports_[i]; }

  [[nodiscard]] LOCKSTEP_HD bool isShielded(const Support& next) const {
    for (int i = 0; i < count_; ++i) {
      const Support& held = supports_[i];
      const bool prevails =
          held.onFace != next.onFace ? held.onFace : held.point.gap <= next.point.gap;
      if (shields(held, next) && (prevails || !shields(next, held))) return true;
    }
    return false;
  }

  LOCKSTEP_HD void add(const Support& next) {
    int kept = 0;
    int shallowest = 0;
    for (int i = 0; i < count_; ++i) {
      if (shields(next, supports_[i])) continue;
      supports_[kept] = supports_[i];
      if (supports_[kept].point.gap > supports_[shallowest].point.gap) shallowest = kept;
      ++kept;
    }
    count_ = kept;
    if (count_ < capacity) {
      supports_[count_++] = next;
    } else if (next.point.gap < supports_[shallowest].point.gap) {
      supports_[shallowest] = next;
    }
  }

 private:
  static constexpr int capacity = 8;

  [[nodiscard]] LOCKSTEP_HD bool shields(const Support& front, const Support& other) const {
    const Vec3d foot = footOf(front.point);
    for (const Vec3d& corner : other.extent) {
      if (dot(corner - foot, front.point.normal) > tolerance_) return false;
    }
    return other.point.gap >= front.point.gap - tolerance_;
  }

  double tolerance_;
  int count_ = 0;
  Support supports_[capacity];
};

LOCKSTEP_HD Vec3d nearestOf(const Corners& corners, Vec3d point, Vec3d& weights) {
  weights = nearestOnTriangle(corners[0] - point, corners[1] - point, corners[2] - point);
  return weights.x * corners[0] + weights.y * corners[1] + weights.z * corners[2];
}

// A sphere touches where its distance to the surface has a local minimum.
template <class Real>
LOCKSTEP_HD_LARGE void ballAgainstMesh(Vec3d center, double radius, const MeshAround& around,
                                       PointSet<Real>& out) {
  const double reach = radius + out.reach();
  const auto leadsNearer = [&](Vec3d foot, double distance) {
    bool found = false;
    around.forEachNear(foot, out.closed(), [&](const Corners& corners) {
      Vec3d weights;
      found =
          found || (length(nearestOf(corners, center, weights) - center) < (1 - 1e-9) * distance &&
                    length(nearestOf(corners, foot, weights) - foot) < out.closed());
    });
    return found;
  };

  Supports supports(out.size);
  around.forEachNear(center, reach, [&](const Corners& corners) {
    Vec3d weights;
    const Vec3d foot = nearestOf(corners, center, weights);
    const double distance = length(center - foot);
    if (distance > reach) return;
    const Vec3d first = corners[1] - corners[0];
    const Vec3d second = corners[2] - corners[0];
    // A centre in the surface defines no side, and either will do.
    const Vec3d normal =
        normalized(distance > 1e-9 * radius ? center - foot : cross(first, second));
    Supports::Support next{{{addScaled(center, -radius, normal), normal, distance - radius}},
                           {foot, foot, foot},
                           weights.x > 0 && weights.y > 0 && weights.z > 0};
    if (next.onFace) {
      for (int i = 0; i < 3; ++i) next.extent[i] = corners[i];
      next.point.along[0] = first;
      next.point.along[1] = cross(normal, first);
    } else if (weights.x < 1 && weights.y < 1 && weights.z < 1) {
      next.point.along[0] = weights.z == 0 ? first : weights.y == 0 ? second : second - first;
    }
    if (!supports.isShielded(next) && (next.onFace || !leadsNearer(foot, distance)))
      supports.add(next);
  });
  for (int i = 0; i < supports.count(); ++i) around.addInWorldAxes(supports[i].point, out);
}

// A triangle as a polyhedron of no thickness.
class ConvexTriangle {
 public:
  LOCKSTEP_HD explicit ConvexTriangle(const Corners& corners) {
    const Vec3d normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
    const Vec3d middle = (1.0 / 3) * (corners[0] + corners[1] + corners[2]);
    double reach = 0;
    for (int i = 0; i < 3; ++i) {
      const Vec3d side = normalized(cross(corners[(i + 1) % 3] - corners[i], normal));
      vertices_[i] = extend(corners[i]);
      edges_[i] = {i, (i + 1) % 3};
      faces_[2 + i] = extend(side, dot(side, corners[i]));
      reach = std::fmax(reach, length(corners[i] - middle));
    }
    faces_[0] = extend(normal, dot(normal, middle));
    faces_[1] = extend(-normal, -dot(normal, middle));
    convex_ = {vertices_, faces_, edges_, 3,      5,    3, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
               {1, 1, 1}, {},     0,      middle, reach};
  }
  // Its Convex points into it.
  ConvexTriangle(const ConvexTriangle&) = delete;
  ConvexTriangle& operator=(const ConvexTriangle&) = delete;

  [[nodiscard]] LOCKSTEP_HD const Convex<double>& convex() const { return convex_; }
  [[nodiscard]] LOCKSTEP_HD Vec3d normal() const { return faces_[0].xyz(); }

 private:
  Vec4<double> vertices_[3];
  Vec4<double> faces_[5];
  ConvexEdge edges_[3];
  Convex<double> convex_;
};

LOCKSTEP_HD Supports supportsOf(const Convex<double>& a, const MeshAround& around, double size,
                                double reach) {
  Supports supports(size);
  around.forEachNear(a.middle, a.reach + reach, [&](const Corners& corners) {
    Vec3d weights;
    if (length(nearestOf(corners, a.middle, weights) - a.middle) > a.reach + reach) return;
    const ConvexTriangle triangle(corners);
    const Vec3d up = sideOf(dot(a.middle - corners[0], triangle.normal())) * triangle.normal();
    Supports::Support next{deepestPoint(a, triangle.convex(), size, reach, up)};
    if (next.point.gap > reach) return;
    // A corner that has sunk in beside an inner edge could leave either triangle sooner aslant.
    if (next.point.gap + a.radius < 0 && dot(next.point.normal, up) > featureCosine) {
      const Vec3d lowest = a.support(-up);
      const double height = dot(lowest - corners[0], up);
      const Vec3d above = addScaled(lowest, -height, up);
      if (length(nearestOf(corners, above, weights) - above) < -2 * (next.point.gap + a.radius)) {
        const Vec3d tangent = perpendicularTo(up);
        next.point = {{addScaled(lowest, -a.radius, up), up, height - a.radius},
                      {tangent, cross(up, tangent)}};
      }
    }
    next.onFace = dot(next.point.normal, up) > 1 - 1e-12;
    const Vec3d foot = nearestOf(corners, footOf(next.point), weights);
    for (int i = 0; i < 3; ++i) {
      const Vec3d step = corners[i] - foot;
      const bool inPlane = dot(step, next.point.normal) > -closedGap * (size + length(step));
      next.extent[i] = inPlane ? corners[i] : foot;
    }
    if (!supports.isShielded(next)) supports.add(next);
  });
  return supports;
}

// A support's plane is spanned by any number of triangles. Their points on it take its normal, so
// the edges between them leave no trace.
template <class Real>
LOCKSTEP_HD_LARGE void convexAgainstMesh(const Convex<double>& a, const MeshAround& around,
                                         PointSet<Real>& out) {
  const double size = out.size;
  const double reach = out.reach();
  const Supports supports = supportsOf(a, around, size, reach);
  for (int i = 0; i < supports.count(); ++i) {
    const FeaturePoint<double>& deepest = supports[i].point;
    const Vec3d foot = footOf(deepest);
    const auto heightOf = [&](Vec3d point) { return dot(point - foot, deepest.normal); };
    double least = HUGE_VAL;
    const auto take = [&](FeaturePoint<double> point) {
      const double height = heightOf(footOf(point));
      if (height > out.closed()) return;
      if (height > -out.closed() && supports[i].onFace) {
        const Vec3d tangent = perpendicularTo(deepest.normal);
        const Vec3d core = addScaled(point.leverArm, a.radius, point.normal);
        const Vec3d surface = addScaled(core, -a.radius, deepest.normal);
        point = {{surface, deepest.normal, heightOf(surface)},
                 {tangent, cross(deepest.normal, tangent)}};
      }
      least = std::fmin(least, point.gap);
      around.addInWorldAxes(point, out);
    };
    around.forEachNear(a.middle, a.reach + reach, [&](const Corners& corners) {
      const double lowest =
          std::fmin(std::fmin(heightOf(corners[0]), heightOf(corners[1])), heightOf(corners[2]));
      if (lowest > out.closed()) return;
      const ConvexTriangle triangle(corners);
      forEachFeaturePair<double>(a, triangle.convex(), deepest, size, reach, take);
    });
    if (deepest.gap < least - out.tie()) around.addInWorldAxes(deepest, out);
  }
  if (out.count > 2) out.keepOutlines();
}

}  // namespace narrow
}  // namespace lockstep
