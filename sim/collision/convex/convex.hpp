// Any convex shape as the general narrow phase sees it: a core of vertices, edges and faces, grown
// by a radius. The parts of compounds, rounded boxes and a mesh's triangles all take this form.
#pragma once

#include <vector>

#include "sim/collision/manifold.hpp"
#include "sim/core/geometry/compound.hpp"

namespace lockstep {

struct alignas(8) ConvexEdge {
  int from;
  int to;
};

template <class Real>
struct Convex {
  // In its own axes, before scaling. A face is its outward normal, with its offset in w.
  const Vec4<Real>* vertices;
  const Vec4<Real>* faces;
  const ConvexEdge* edges;
  int vertexCount;
  int faceCount;
  int edgeCount;

  Mat3<Real> axes;
  Vec3<Real> scale;  // the same along all axes, unless the faces are normal to them
  Vec3<Real> origin;
  Real radius;
  Vec3<Real> middle;  // a point inside
  Real reach;         // from there to its furthest point

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> fromOwnAxes(Vec3<Real> v) const {
    return addScaled(addScaled(v.x * axes.x, v.y, axes.y), v.z, axes.z);
  }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> ownCorner(int index) const {
    return componentProduct(scale, Vec4<Real>(vertices[index]).xyz());
  }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> corner(int index) const {
    return origin + fromOwnAxes(ownCorner(index));
  }

  // Calls visit(index, height) with each vertex's dot product with a direction.
  template <class Visit>
  LOCKSTEP_HD void forEachHeight(Vec3<Real> direction, Visit visit) const {
    const Vec3<Real> own = componentProduct(scale, axes * direction);
    const Real base = dot(origin, direction);
    for (int i = 0; i < vertexCount; ++i) visit(i, base + dot(own, Vec4<Real>(vertices[i]).xyz()));
  }

  // The support function: the vertex that lies furthest in a direction.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> support(Vec3<Real> direction) const {
    int best = 0;
    Real highest = -INFINITY;
    forEachHeight(direction, [&](int index, Real height) {
      best = height > highest ? index : best;
      highest = std::fmax(highest, height);
    });
    return corner(best);
  }

  // How far a point lies outside a face's plane. The point is in its own axes, from its origin.
  [[nodiscard]] LOCKSTEP_HD Real heightOver(Vec4<Real> face, Vec3<Real> own) const {
    const Vec3<Real> normal = face.xyz();
    return dot(normal, own) - face.w * dot(componentProduct(normal, normal), scale);
  }
};

// The parts of all compounds, in one executor's memory.
template <class Real>
struct CompoundTables {
  struct Part {
    Vec3<Real> middle;
    Real reach;
    Real radius;
    int firstVertex, vertexCount, firstFace, faceCount, firstEdge, edgeCount;
  };
  struct Row {
    Vec3<Real> halfExtents;  // of a box around it, about its centre of mass
    int firstPart;
    int endPart;
  };

  const Row* rows;
  const Part* parts;  // those of the rounded boxes come first, in the order of ShapeKind
  const Vec4<Real>* vertices;
  const Vec4<Real>* faces;
  const ConvexEdge* edges;

  [[nodiscard]] LOCKSTEP_HD RoundedBox<Real> boxAround(const Shape<Real>& shape) const {
    if (!shape.isCompound()) return shape;
    return {shape.outer * rows[shape.compound].halfExtents, 0};
  }

  [[nodiscard]] LOCKSTEP_HD int firstPartOf(const Shape<Real>& shape) const {
    return shape.isCompound() ? rows[shape.compound].firstPart : static_cast<int>(shape.kind());
  }
  [[nodiscard]] LOCKSTEP_HD int endPartOf(const Shape<Real>& shape) const {
    return shape.isCompound() ? rows[shape.compound].endPart : firstPartOf(shape) + 1;
  }

  // The centre of a sphere around a part, from the body's centre, with its radius in w.
  [[nodiscard]] LOCKSTEP_HD Vec4<Real> ballAround(const Shape<Real>& shape, int part,
                                                  Quaternion<Real> orientation) const {
    if (!shape.isCompound()) return {0, 0, 0, shape.outerRadius()};
    return extend(rotated(shape.outer * parts[part].middle, orientation),
                  shape.outer * parts[part].reach);
  }

  [[nodiscard]] LOCKSTEP_HD Real radiusOf(const Shape<Real>& shape, int part) const {
    return shape.isCompound() ? shape.outer * parts[part].radius : shape.radius;
  }

  [[nodiscard]] LOCKSTEP_HD Convex<Real> convexOf(const Shape<Real>& shape, int index,
                                                  Vec3<Real> center,
                                                  Quaternion<Real> orientation) const {
    const Part& part = parts[index];
    const Vec4<Real> ball = ballAround(shape, index, orientation);
    const auto axis = [&](int k) { return rotated(unitVector<Real>(k), orientation); };
    return {
        vertices + part.firstVertex,
        faces + part.firstFace,
        edges + part.firstEdge,
        part.vertexCount,
        part.faceCount,
        part.edgeCount,
        {axis(0), axis(1), axis(2)},
        shape.isCompound() ? Vec3<Real>{shape.outer, shape.outer, shape.outer} : shape.halfExtents,
        center,
        radiusOf(shape, index),
        center + ball.xyz(),
        ball.w};
  }
};

// The same arrays on the host.
template <class Real>
struct CompoundArrays {
  using Tables = CompoundTables<Real>;

  std::vector<typename Tables::Row> rows;
  std::vector<typename Tables::Part> parts;
  std::vector<Vec4<Real>> vertices;
  std::vector<Vec4<Real>> faces;
  std::vector<ConvexEdge> edges;

  explicit CompoundArrays(const Compounds& compounds);

  // keep(vector) returns where the executor has its values.
  template <class Keep>
  [[nodiscard]] Tables tables(Keep keep) const {
    return {keep(rows), keep(parts), keep(vertices), keep(faces), keep(edges)};
  }

 private:
  void add(const ConvexPart& part);
};

}  // namespace lockstep
