#pragma once

#include <numbers>

#include "sim/device/rotation.hpp"

namespace lockstep {

enum class ShapeKind : std::uint8_t { sphere, capsule, box };

// All points within `radius` of a box. A sphere's box is a point, a capsule's is a line along its
// own z, and a box has no radius.
template <class Real>
struct alignas(16) Shape {
  Vec3<Real> halfExtents;
  Real radius;

  static LOCKSTEP_HD Shape sphere(Real radius) { return {{0, 0, 0}, radius}; }
  static LOCKSTEP_HD Shape capsule(Real radius, Real halfLength) {
    return {{0, 0, halfLength}, radius};
  }
  static LOCKSTEP_HD Shape box(Vec3<Real> halfExtents) { return {halfExtents, 0}; }

  template <class To>
  [[nodiscard]] LOCKSTEP_HD Shape<To> as() const {
    return {halfExtents.template as<To>(), static_cast<To>(radius)};
  }

  [[nodiscard]] LOCKSTEP_HD ShapeKind kind() const {
    if (halfExtents.x > 0) return ShapeKind::box;
    return halfExtents.z > 0 ? ShapeKind::capsule : ShapeKind::sphere;
  }

  // A point mass among solids is a sphere of no size, and touches nothing.
  [[nodiscard]] LOCKSTEP_HD bool isPoint() const { return radius == 0 && halfExtents.x == 0; }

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

  // The moments about its own axes, for a unit mass spread evenly.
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

// I ω for a unit mass, in world axes.
LOCKSTEP_HD Vec3d spinMomentum(const Shape<double>& shape, Quaternion<double> orientation,
                               Vec3d angularVelocity) {
  return rotated(componentProduct(shape.inertia(), rotated(angularVelocity, inverse(orientation))),
                 orientation);
}

// ω · I ω likewise.
LOCKSTEP_HD double twiceRotationalEnergy(const Shape<double>& shape, Quaternion<double> orientation,
                                         Vec3d angularVelocity) {
  return dot(angularVelocity, spinMomentum(shape, orientation, angularVelocity));
}

}  // namespace lockstep
