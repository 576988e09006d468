// What a World of rigid bodies holds beyond point masses.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/geometry/shape.hpp"
#include "sim/core/geometry/triangle_mesh.hpp"
#include "sim/core/machinery/motion.hpp"

namespace lockstep {

inline constexpr int noOutlet = -1;

struct RigidBody {
  Shape<double> shape{};
  Vec3d angularVelocity{};  // in world axes
  Quaternion<double> orientation{0, 0, 0, 1};
  int material = 0;
  Vec3d lastAcceleration{};  // from mutual gravity at the last midpoint, for the step tolerance
  // The angular acceleration by the last step's percussions, in principal axes: see gyroscopic.hpp.
  Vec3d lastSpinUp{};
  int outlet = noOutlet;  // the one that it has entered, and that is about to take it
};

// A body that forces do not move. It stays at its home pose, or follows its motion from there.
struct KinematicBody {
  int body;
  Vec3d homePosition;
  Quaternion<double> homeOrientation;
  Motion motion{};
};

enum class WallKind : std::uint8_t { plane, vessel, anchor, mesh };

// As users know it: an anchor is the end of a rope.
inline const char* nameOf(WallKind kind) {
  return std::array{"plane", "vessel", "rope", "mesh"}.at(static_cast<std::size_t>(kind));
}

// A vertex of a vessel's profile.
template <class Real>
struct ProfilePoint {
  Real radius;  // from the axis
  Real height;  // along the axis
};

// A boundary that bodies cannot move. `point` and `axis` are given before any motion.
// - A plane is a half-space, out of which the axis points.
// - A vessel is a shell of revolution, solid within half its thickness of the revolved profile.
// - An anchor touches nothing. It holds the end of a rope, which is a joint, and takes its load.
// - A mesh is a surface of triangles with no thickness, about the point.
struct Wall {
  Vec3d point{};
  Vec3d axis{0, 0, 1};  // of unit length
  WallKind kind = WallKind::plane;
  int material = 0;
  Motion motion{};
  std::string name{};       // given by the user, or empty
  double until = HUGE_VAL;  // when it is taken away, on the clock of the motions

  std::vector<ProfilePoint<double>> profile{};
  double thickness = 0;

  std::shared_ptr<const TriangleMesh> mesh{};
  Quaternion<double> orientation{0, 0, 0, 1};
  double scale = 1;
};

template <class Real>
struct Surface {
  Real friction;
  Real restitution;
  // Lengths: the torque against rolling, or against spinning about the normal, is at most this
  // times the normal force.
  Real rolling;
  Real spinning;

  [[nodiscard]] LOCKSTEP_HD bool resistsTurning() const { return rolling > 0 || spinning > 0; }

  // How two materials meet, unless a pair says otherwise.
  [[nodiscard]] LOCKSTEP_HD Surface against(const Surface& other) const {
    return {std::fmin(friction, other.friction), std::fmin(restitution, other.restitution),
            std::fmin(rolling, other.rolling), std::fmin(spinning, other.spinning)};
  }

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that orderings are compared with.
  friend auto operator<=>(const Surface&, const Surface&) = default;
};

struct Material {
  Surface<double> surface{0.5, 0};
  std::optional<Vec3d> color{};  // sRGB, from 0 to 1
};

// Overrides the surface between two materials.
struct MaterialPair {
  int first;
  int second;
  Surface<double> surface;
};

enum class ContactState : std::uint8_t { open, sticking, sliding };

// A contact of the last step. It is both an output and the warm start for the next solve.
struct CachedContact {
  int body;
  int partner;     // a later body, or the body count plus a wall's index
  Vec3d force;     // on `body`
  Vec3d leverArm;  // from the centre of `body` to the contact point
  Vec3d normal;    // towards `body`
  double gap;
  ContactState state;
  std::uint8_t color;  // graph colour: of a body's contacts, only those of one patch share it
  Vec3d torque{};      // on `body`, from rolling and spinning friction
};

// What a rigid-body step carries over from the previous one, besides the contacts.
struct ContactMemory {
  double margin = 0;     // see sim/step/rigid/motion_limits.hpp, for quietMargin too
  double forceSpan = 0;  // the length of the step that the cached forces are from, or 0 if unknown
  double quietMargin = 0;
};

// A contact for drawing. The point is in display coordinates.
struct ContactMark {
  Vec3<float> point;
  float normalForce;
  std::int32_t body;
  std::int32_t partner;  // or −1 for a wall
  std::int32_t state;    // a ContactState
  float size;            // the smaller inner radius, in display coordinates
};

}  // namespace lockstep
