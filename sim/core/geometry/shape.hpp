#pragma once

#include <numbers>

#include "sim/device/rotation.hpp"

namespace lockstep {

// A gap under this fraction of the smaller inner radius counts as closed, so that rounding does not
// make resting contacts flicker.
inline constexpr double closedGap = 1e-3;

enum class ShapeKind : std::uint8_t { sphere, capsule, box, compound };

// All points within `radius` of a box. A sphere's box is a point, a capsule's is a line along its
// own z, and a box has no radius.
template <class Real>
struct alignas(16) RoundedBox {
  Vec3<Real> halfExtents;
  Real radius;

  [[nodiscard]] LOCKSTEP_HD ShapeKind kind() const {
    if (halfExtents.x > 0) return ShapeKind::box;
    return halfExtents.z > 0 ? ShapeKind::capsule : ShapeKind::sphere;
  }

  // Of the largest ball inside it, and of the smallest around it.
  [[nodiscard]] LOCKSTEP_HD Real innerRadius() const {
    return radius + std::fmin(halfExtents.x, std::fmin(halfExtents.y, halfExtents.z));
  }
  [[nodiscard]] LOCKSTEP_HD Real outerRadius() const { return radius + length(halfExtents); }

  [[nodiscard]] LOCKSTEP_HD Real volume() const {
    const Vec3<Real>& h = halfExtents;
    return 8 * h.x * h.y * h.z +
           std::numbers::pi_v<Real> * radius * radius * (2 * h.z + 4 * radius / 3);
  }

  // The principal moments, for a unit mass spread evenly.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> inertia() const {
    const Vec3<Real> h2 = componentProduct(halfExtents, halfExtents);
    if (radius == 0) return {(h2.y + h2.z) / 3, (h2.x + h2.z) / 3, (h2.x + h2.y) / 3};
    const Real r2 = radius * radius;
    const Real cylinder = halfExtents.z / (halfExtents.z + 2 * radius / 3);  // share of the mass
    const Real caps = 1 - cylinder;
    const Real across = cylinder * (r2 / 4 + h2.z / 3) +
                        caps * (Real(0.4) * r2 + h2.z + Real(0.75) * radius * halfExtents.z);
    return {across, across, cylinder * r2 / 2 + caps * Real(0.4) * r2};
  }
};

// A body's shape: a rounded box, or a scaled copy of one of the scene's compounds, of which a
// convex hull is the simplest. For a compound, the box is the one with the same principal moments.
template <class Real>
struct Shape : RoundedBox<Real> {
  // These are 0 unless it is a compound. See compound.hpp for the radii.
  Real inner;
  Real outer;
  Real fullness;  // its volume over outer³
  int compound;

  static LOCKSTEP_HD Shape sphere(Real radius) { return {{{0, 0, 0}, radius}}; }
  static LOCKSTEP_HD Shape capsule(Real radius, Real halfLength) {
    return {{{0, 0, halfLength}, radius}};
  }
  static LOCKSTEP_HD Shape box(Vec3<Real> halfExtents) { return {{halfExtents, 0}}; }

  template <class To>
  [[nodiscard]] LOCKSTEP_HD Shape<To> as() const {
    return {{this->halfExtents.template as<To>(), static_cast<To>(this->radius)},
            static_cast<To>(inner),
            static_cast<To>(outer),
            static_cast<To>(fullness),
            compound};
  }

  [[nodiscard]] LOCKSTEP_HD Shape scaled(Real factor) const {
    return {{factor * this->halfExtents, factor * this->radius},
            factor * inner,
            factor * outer,
            fullness,
            compound};
  }

  [[nodiscard]] LOCKSTEP_HD bool isCompound() const { return outer > 0; }
  [[nodiscard]] LOCKSTEP_HD ShapeKind kind() const {
    return isCompound() ? ShapeKind::compound : RoundedBox<Real>::kind();
  }

  // A point mass among solids is a sphere of no size, and touches nothing.
  [[nodiscard]] LOCKSTEP_HD bool isPoint() const {
    return this->radius == 0 && this->halfExtents.x == 0;
  }

  [[nodiscard]] LOCKSTEP_HD Real innerRadius() const {
    return isCompound() ? inner : RoundedBox<Real>::innerRadius();
  }
  [[nodiscard]] LOCKSTEP_HD Real outerRadius() const { return this->radius + coreRadius(); }
  // How far a rotation of one radian can move the surface, other than along itself.
  [[nodiscard]] LOCKSTEP_HD Real coreRadius() const {
    return isCompound() ? outer : length(this->halfExtents);
  }

  [[nodiscard]] LOCKSTEP_HD Real volume() const {
    return isCompound() ? fullness * outer * outer * outer : RoundedBox<Real>::volume();
  }
};

// I ω for a unit mass, in world axes. `principal` is the orientation of the principal axes.
LOCKSTEP_HD Vec3d spinMomentum(const Shape<double>& shape, Quaternion<double> principal,
                               Vec3d angularVelocity) {
  return rotated(componentProduct(shape.inertia(), rotated(angularVelocity, inverse(principal))),
                 principal);
}

}  // namespace lockstep
