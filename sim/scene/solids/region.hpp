// Parts of space, and how much room there is around a point.
#pragma once

#include "sim/core/rigid.hpp"

namespace lockstep {

// A box, optionally restricted to a ball or to the inside of a surface of revolution.
struct Region {
  Vec3d center{};
  Quaternion<double> orientation{0, 0, 0, 1};
  Vec3d halfExtents{};
  bool isBall = false;
  std::vector<ProfilePoint<double>> profile{};  // about its own z, from its centre

  static Region box(Vec3d center, Vec3d halfExtents, Quaternion<double> orientation);
  static Region ball(Vec3d center, double radius);
  static Region cylinder(Vec3d center, Vec3d axis, double radius, double halfLength);
  static Region inside(const Wall& vessel, double lowest, double highest);

  // Whether it holds all of a ball, whose centre is given in the region's own frame.
  [[nodiscard]] bool holds(Vec3d own, double radius) const;
  // The half extents of its axis-aligned bounding box.
  [[nodiscard]] Vec3d worldHalfExtents() const;
};

// The distance from a point to the surface, or at most 0 inside. It is infinite for a rope.
double clearance(Vec3d point, const Wall& wall);
double clearance(Vec3d point, const RigidBody& rigidBody, Vec3d position);

}  // namespace lockstep
