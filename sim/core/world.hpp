// A simulation's state on the host, in double. Files, generators and back ends exchange this.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sim/core/vector.hpp"

namespace lockstep {

inline constexpr int maxBodies = 1 << 27;

enum class Component : std::uint8_t { star, bulge, dark, gas, solid, sun, planet };

struct Body {
  std::int64_t id = 0;
  double mass = 0;
  Vec3d position{};
  Vec3d velocity{};
  Vec3d acceleration{};  // from mutual gravity; a result, never an input
  Component component = Component::star;
  std::uint8_t system = 0;  // which galaxy, say
};

// What a solid sphere has beyond a point mass.
struct Sphere {
  double radius = 0;
  Vec3d spin{};  // angular velocity, in world axes
  Quaternion<double> orientation{0, 0, 0, 1};
};

// A fixed half-space. The unit normal points out of it.
template <class Real>
struct Plane {
  Vec3<Real> point;
  Vec3<Real> normal;
};

// A contact of the last step, kept to start the next solve from.
struct RememberedContact {
  int body;
  int partner;  // a later body, or the body count plus a plane's index
  Vec3d force;  // on `body`
};

struct World {
  double time = 0;
  std::vector<Body> bodies;

  // One for each body, or none when the bodies are point masses. The rest needs spheres.
  std::vector<Sphere> spheres;
  std::vector<Plane<double>> planes;
  std::vector<RememberedContact> contacts;  // ordered by body, then partner
  Vec3d field{};                            // uniform acceleration
  double friction = 0.5;
  double restitution = 0;

  [[nodiscard]] int count() const { return static_cast<int>(bodies.size()); }
  [[nodiscard]] bool isRigid() const { return !spheres.empty(); }

  // Appends a body whose id is its place in the list.
  void add(Body body) {
    body.id = count();
    bodies.push_back(body);
  }
  void add(Body body, const Sphere& sphere) {
    body.component = Component::solid;
    add(body);
    spheres.push_back(sphere);
  }
};

// A solid sphere's moment of inertia.
template <class Real>
LOCKSTEP_HD Real sphereInertia(Real mass, Real radius) {
  return Real(0.4) * mass * radius * radius;
}

double totalMass(const World& world);
Vec3d centerOfMass(const World& world);
double kineticEnergy(const World& world);

// A ball around the median position that holds `fraction` of the bodies. Stragglers do not move it.
struct Bulk {
  Vec3d center;
  double radius;
};
Bulk bulkOf(const World& world, double fraction);

// Two bodies at one point, as `round` sees positions, of which at least one has mass.
std::optional<std::pair<int, int>> findCoincidentBodies(const World& world, Vec3d (*round)(Vec3d));

}  // namespace lockstep
