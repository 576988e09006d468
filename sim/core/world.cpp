#include "sim/core/world.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

template <class Measure>
double quantile(const World& world, double fraction, Measure measure) {
  // A million bodies tell it as well as a hundred million do.
  const int stride = world.count() / (1 << 21) + 1;
  std::vector<double> values;
  for (int i = 0; i < world.count(); i += stride) values.push_back(measure(world.bodies[i]));
  const auto rank = std::min(values.size() - 1, static_cast<std::size_t>(fraction * values.size()));
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

}  // namespace

int typeOf(const Body& body) {
  if (body.type >= 0) return body.type;
  switch (body.component) {
    case Component::gas:
      return 0;
    case Component::dark:
      return 1;
    case Component::bulge:
      return 3;
    case Component::star:
      return 4;
    default:
      return 5;
  }
}

double totalMass(const World& world) {
  double sum = 0;
  for (const Body& body : world.bodies) sum += body.mass;
  return sum;
}

Vec3d centerOfMass(const World& world) {
  const double mass = totalMass(world);
  Vec3d center{};
  if (mass == 0) return center;
  for (const Body& body : world.bodies) center += (body.mass / mass) * body.position;
  return center;
}

double kineticEnergy(const World& world) {
  double twice = 0;
  for (const Body& body : world.bodies) twice += body.mass * dot(body.velocity, body.velocity);
  for (std::size_t i = 0; i < world.rigidBodies.size(); ++i) {
    const RigidBody& rigidBody = world.rigidBodies[i];
    twice += world.bodies[i].mass * twiceRotationalEnergy(rigidBody.shape, rigidBody.orientation,
                                                          rigidBody.angularVelocity);
  }
  return twice / 2;
}

bool hasCuedMotion(const World& world) {
  const auto waits = [](const auto& each) { return each.motion.onCue; };
  return std::ranges::any_of(world.walls, waits) ||
         std::ranges::any_of(world.kinematicBodies, waits);
}

void requireCuedMotion(const World& world) {
  if (!hasCuedMotion(world))
    throw InputError("nothing in this scene turns: none of its motions has on_cue = true");
}

int cueMotions(World& world) {
  const double now = world.motionTime;
  int started = 0;
  const auto restart = [&](Motion& motion, auto moveHome) {
    if (!motion.onCue || (now >= motion.start && now < motion.start + motion.duration)) return;
    const Displacement reached = motion.at(now);
    moveHome(reached);
    motion.pivot = reached.pivot;
    motion.start = now;
    ++started;
  };
  for (Wall& wall : world.walls) {
    restart(wall.motion, [&](const Displacement& by) {
      wall.point = by.place(wall.point);
      wall.axis = rotated(wall.axis, by.rotation);
    });
  }
  for (KinematicBody& fixed : world.kinematicBodies) {
    restart(fixed.motion, [&](const Displacement& by) {
      fixed.homePosition = by.place(fixed.homePosition);
      fixed.homeOrientation = composed(fixed.homeOrientation, by.rotation);
    });
  }
  return started;
}

Bulk bulkOf(const World& world, double fraction, Vec3d Body::*quantity) {
  if (world.bodies.empty()) return {};
  const auto median = [&](double Vec3d::*axis) {
    return quantile(world, 0.5, [=](const Body& body) { return body.*quantity.*axis; });
  };
  const Vec3d center{median(&Vec3d::x), median(&Vec3d::y), median(&Vec3d::z)};
  return {center, quantile(world, fraction,
                           [&](const Body& body) { return length(body.*quantity - center); })};
}

std::optional<std::pair<int, int>> findCoincidentBodies(const World& world, Vec3d (*round)(Vec3d)) {
  std::vector<std::pair<std::array<double, 3>, int>> places;
  places.reserve(world.bodies.size());
  for (int i = 0; i < world.count(); ++i) {
    const Vec3d position = round(world.bodies[i].position);
    places.push_back({{position.x, position.y, position.z}, i});
  }
  std::sort(places.begin(), places.end());
  const auto found = std::adjacent_find(places.begin(), places.end(), [&](auto& a, auto& b) {
    return a.first == b.first && world.bodies[a.second].mass + world.bodies[b.second].mass > 0;
  });
  if (found == places.end()) return std::nullopt;
  return std::pair{found->second, std::next(found)->second};
}

}  // namespace lockstep
