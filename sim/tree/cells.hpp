// A cell's centre of mass, multipole moments and bounds. A leaf computes them from its bodies
// (P2M), and any other cell from its two children (M2M).
#pragma once

#include "sim/tree/tree.hpp"

namespace lockstep::tree {

template <class Real>
struct WholeCell {
  Cell<Real> cell;
  Moments<Real> moments;
  Bounds<Real> bounds;

  static LOCKSTEP_HD WholeCell load(const Tree<Real>& tree, int index) {
    return {tree.cells[index], tree.moments[index], tree.bounds[index]};
  }

  LOCKSTEP_HD void store(const Tree<Real>& tree, int index) const {
    tree.cells[index] = cell;
    tree.moments[index] = moments;
    tree.bounds[index] = bounds;
  }
};

template <class Real>
LOCKSTEP_HD Bounds<Real> boundsOf(const Tree<Real>& tree, int first, int end) {
  const auto of = [&](int place) {
    const Vec4<Real> point = extend(tree.bodies[place].xyz(), tree.softening2At(place));
    return Bounds<Real>{point, point};
  };
  Bounds<Real> bounds = of(first);
  for (int place = first + 1; place < end; ++place) bounds.include(of(place));
  return bounds;
}

template <class Real>
LOCKSTEP_HD Real radiusOf(const Tree<Real>& tree, int first, int end, Vec3<Real> center) {
  Real radius2 = 0;
  for (int place = first; place < end; ++place) {
    const Vec3<Real> d = tree.bodies[place].xyz() - center;
    radius2 = greater(radius2, dot(d, d));
  }
  return std::sqrt(radius2);
}

template <class Real>
LOCKSTEP_HD WholeCell<Real> leafOf(const Tree<Real>& tree, int first, int end) {
  // Summed relative to one of the bodies, so that a small cell far from the origin keeps its
  // precision.
  const Vec3<Real> origin = tree.bodies[first].xyz();
  Vec3<Real> weighted{};
  Real mass = 0;
  for (int place = first; place < end; ++place) {
    const Vec4<Real> body = tree.bodies[place];
    weighted = addScaled(weighted, body.w, body.xyz() - origin);
    mass += body.w;
  }
  const Real inverseMass = inverseOrZero(mass);
  const Vec3<Real> center = addScaled(origin, inverseMass, weighted);
  const Real radius = radiusOf(tree, first, end, center);

  const Real inverseRadius = inverseOrZero(radius);
  Moments<Real> moments{};
  for (int place = first; place < end; ++place) {
    const Vec4<Real> body = tree.bodies[place];
    addBody(moments, inverseMass * body.w, inverseRadius * (body.xyz() - center));
  }
  return {
      {extend(center, mass), radius, 0, first, end - first}, moments, boundsOf(tree, first, end)};
}

template <class Real>
LOCKSTEP_HD WholeCell<Real> parentOf(const Tree<Real>& tree, int children) {
  const WholeCell<Real> a = WholeCell<Real>::load(tree, children);
  const WholeCell<Real> b = WholeCell<Real>::load(tree, children + 1);
  WholeCell<Real> parent = a.cell.center.w != 0 ? a : b;
  parent.cell.children = children;
  parent.cell.first = a.cell.first;
  parent.cell.count = a.cell.count + b.cell.count;
  // Massless bodies should not make a cell look larger.
  if (a.cell.center.w == 0 || b.cell.center.w == 0) return parent;

  const Real mass = a.cell.center.w + b.cell.center.w;
  const Vec3<Real> center = addScaled(a.cell.center.xyz(), b.cell.center.w / mass,
                                      b.cell.center.xyz() - a.cell.center.xyz());
  const Vec3<Real> toA = a.cell.center.xyz() - center;
  const Vec3<Real> toB = b.cell.center.xyz() - center;
  parent.bounds.include(b.bounds);
  const Vec3<Real> below = center - parent.bounds.low.xyz();
  const Vec3<Real> above = parent.bounds.high.xyz() - center;
  const Vec3<Real> toCorner{greater(below.x, above.x), greater(below.y, above.y),
                            greater(below.z, above.z)};
  const Real radius =
      lesser(length(toCorner), greater(length(toA) + a.cell.radius, length(toB) + b.cell.radius));
  parent.cell.center = extend(center, mass);
  parent.cell.radius = radius;

  const Real inverse = inverseOrZero(radius);
  parent.moments = {};
  addChild(parent.moments, a.cell.center.w / mass, inverse * toA, inverse * a.cell.radius,
           a.moments);
  addChild(parent.moments, b.cell.center.w / mass, inverse * toB, inverse * b.cell.radius,
           b.moments);
  return parent;
}

}  // namespace lockstep::tree
