// The description of what to simulate. These are plain values: copy them, and share them among
// threads, as you would any others.
//
// Units: every number is in the simulation's units, which the option `units` names. Without it they
// are N-body units, in which G is 1. Angles are in radians, and vectors are in the world's axes.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace lockstep {

using Vector3 = std::array<double, 3>;

// A quaternion, which is normalised when it is used.
struct Rotation {
  double w = 1;
  double x = 0;
  double y = 0;
  double z = 0;
};

// It feels gravity, exerts it unless its mass is 0, and touches no solid.
struct PointMass {
  double mass = 0;
  Vector3 position{};
  Vector3 velocity{};
  std::optional<double> softening{};  // Plummer-equivalent; without it, the simulation's
  std::string name{};
  double radius = 0;  // for the option `collisions`
};

struct SphereShape {
  double radius = 0;
};
// Along its own z axis.
struct CapsuleShape {
  double radius = 0;
  double halfLength = 0;  // of its straight part
};
struct BoxShape {
  Vector3 halfExtents{};
};

// Two surfaces meet with the smaller of each of their values.
struct SurfaceProperties {
  double friction = 0.5;   // Coulomb's coefficient
  double restitution = 0;  // from 0 to 1
  // Lengths. Without them, those of the scene's default material.
  std::optional<double> rollingFriction{};
  std::optional<double> spinningFriction{};
};

// A rigid body of even density.
struct Solid {
  std::variant<SphereShape, CapsuleShape, BoxShape> shape;
  double mass = 0;
  Vector3 position{};  // of its centre
  Vector3 velocity{};
  Rotation orientation{};
  Vector3 angularVelocity{};
  std::optional<SurfaceProperties> surface{};  // without it, the scene's default material
  std::string name{};
};

// A fixed half-space, out of which the normal points.
struct PlaneWall {
  Vector3 point{};
  Vector3 normal{0, 0, 1};
  std::optional<SurfaceProperties> surface{};
};

// The bodies get the ids 0, 1, 2 and so on: first the solids of `tables`, then `solids`, then the
// point masses of `tables`, and then `pointMasses`.
struct Scene {
  std::vector<PointMass> pointMasses{};
  std::vector<Solid> solids{};
  std::vector<PlaneWall> planes{};
  std::optional<Vector3> gravity{};  // a uniform acceleration, in place of that in `tables`

  // The text of a scene file, for all else that one can hold: see docs/scenes.md.
  std::string tables{};
  std::filesystem::path folder{};  // of the files that it names
};

}  // namespace lockstep
