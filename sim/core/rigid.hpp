// What a World of rigid bodies holds beyond point masses.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/core/motion.hpp"
#include "sim/core/shape.hpp"

namespace lockstep {

struct RigidBody {
  Shape<double> shape{};
  Vec3d angularVelocity{};  // in world axes
  Quaternion<double> orientation{0, 0, 0, 1};
  int material = 0;
  Vec3d lastAcceleration{};  // of mutual gravity at the last midpoint, under a step tolerance
};

// A body that nothing pushes around. It stays at home, or follows its motion from there.
struct KinematicBody {
  int body;
  Vec3d homePosition;
  Quaternion<double> homeOrientation;
  Motion motion{};
};

enum class WallKind : std::uint8_t { plane, vessel, rope };

// A corner of a vessel's outline.
template <class Real>
struct ProfilePoint {
  Real radius;  // from the axis
  Real height;  // along it
};

// What bodies can push against without moving it. `point` and `axis` are before any motion.
//   plane   a half-space, out of which the axis points
//   vessel  a shell of revolution, solid within half its thickness of the turned profile
//   rope    keeps one body's centre within `length` of the point
struct Wall {
  Vec3d point{};
  Vec3d axis{0, 0, 1};  // of unit length
  WallKind kind = WallKind::plane;
  int material = 0;
  Motion motion{};
  std::string name{};  // the user's, or empty

  std::vector<ProfilePoint<double>> profile{};
  double thickness = 0;

  int body = -1;
  double length = 0;
};

template <class Real>
struct Surface {
  Real friction;
  Real restitution;
};

struct Material {
  Surface<double> surface{0.5, 0};
  std::optional<Vec3d> color{};  // sRGB, from 0 to 1
};

// Two materials meet with the smaller of each of their values, unless they have a pair.
struct MaterialPair {
  int first;
  int second;
  Surface<double> surface;
};

enum class ContactState : std::uint8_t { open, sticking, sliding };

// A contact of the last step: a result, and what the next solve starts from.
struct CachedContact {
  int body;
  int partner;     // a later body, or the body count plus a wall's index
  Vec3d force;     // on `body`
  Vec3d leverArm;  // from the centre of `body` to the point
  Vec3d normal;    // towards `body`
  double gap;
  ContactState state;
  std::uint8_t color;  // no two contacts of one body share it
};

// What else a step of solids takes from the one before.
struct ContactMemory {
  double margin = 0;     // see sim/step/rigid/motion_limits.hpp
  double forceSpan = 0;  // the length of the steps that the forces are from, or 0 if unknown
};

// A contact, for drawing. The point is mapped as published positions are.
struct ContactMark {
  Vec3<float> point;
  float normalForce;
  std::int32_t body;
  std::int32_t partner;  // or −1 for a wall
  std::int32_t state;    // a ContactState
  float size;            // the smaller inner radius, mapped likewise
};

}  // namespace lockstep
