#include "sim/core/world.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <tuple>

#include "sim/core/errors.hpp"
#include "sim/core/parallel.hpp"

namespace lockstep {
namespace {

std::size_t bytesIn(const auto&... lists) { return (std::span(lists).size_bytes() + ...); }

template <class Measure>
double quantile(const World& world, double fraction, Measure measure) {
  // A million bodies tell it as well as a hundred million do.
  const int stride = world.count() / (1 << 21) + 1;
  std::vector<double> values = tabulate((world.count() - 1) / stride + 1, [&](int i) {
    return measure(world.bodies[static_cast<std::size_t>(i) * stride]);
  });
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

std::size_t bytesOf(const World& world) {
  return bytesOfSurroundings(world) + bytesIn(world.bodies, world.rigidBodies, world.contacts);
}

std::size_t bytesOfSurroundings(const World& world) {
  return sizeof(World) + (world.frame ? bytesIn(world.frame->remainders) : 0) +
         bytesIn(world.potentials, world.kinematicBodies, world.compounds, world.walls,
                 world.joints, world.inlets, world.outlets, world.gauges, world.materials,
                 world.materialPairs);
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
    const Quaternion<double> axes =
        principalAxesOf(rigidBody.shape, world.compounds, rigidBody.orientation);
    twice +=
        world.bodies[i].mass * dot(rigidBody.angularVelocity,
                                   spinMomentum(rigidBody.shape, axes, rigidBody.angularVelocity));
  }
  return twice / 2;
}

Surface<double> surfaceBetween(const World& world, int first, int second) {
  for (const MaterialPair& pair : world.materialPairs) {
    if (std::minmax(pair.first, pair.second) == std::minmax(first, second)) return pair.surface;
  }
  return world.material(first).surface.against(world.material(second).surface);
}

Joint ropeOf(const World& world, int anchor, int body, double length) {
  const Wall& wall = world.walls[anchor];
  const Surface<double> surface =
      surfaceBetween(world, world.rigidBodies[body].material, wall.material);
  return {{.kind = JointKind::distance,
           .body = body,
           .lowest = 0,
           .highest = length,
           .restitution = surface.restitution,
           .wall = anchor,
           .until = wall.until},
          {},
          wall.name};
}

std::pair<JointFrame, JointFrame> framesOf(const Joint& joint, const World& world) {
  const auto onBody = [&](const JointFrame& frame, int body) {
    return frame.on(world.bodies[body].position, world.rigidBodies[body].orientation);
  };
  const JointFrame moving = onBody(joint.onBody, joint.body);
  JointFrame still = joint.base != theWorld ? onBody(joint.onBase, joint.base) : joint.onBase;
  if (joint.wall >= 0) {
    const Wall& anchor = world.walls[joint.wall];
    still.anchor = anchor.motion.at(world.motionTime).place(anchor.point);
  }
  still.anchor += world.periodic.periodsIn(moving.anchor - still.anchor - joint.state.offset);
  return {moving, still};
}

double largestJointError(const World& world) {
  double largest = 0;
  for (const Joint& joint : world.joints) {
    if (joint.until <= world.motionTime) continue;
    const auto sizeOf = [&](int body) {
      return body != theWorld ? world.rigidBodies[body].shape.innerRadius() : HUGE_VAL;
    };
    const double size = std::min(sizeOf(joint.body), sizeOf(joint.base));
    const auto [moving, still] = framesOf(joint, world);
    largest = std::max(
        largest, joint.errorOf(joint.misfitOf(moving, still, joint.state.coordinate), size) / size);
  }
  return largest;
}

void moveHome(Wall& wall, const Displacement& by) {
  wall.point = by.place(wall.point);
  wall.axis = rotated(wall.axis, by.rotation);
  wall.orientation = composed(wall.orientation, by.rotation);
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
  const auto restart = [&](Motion& motion, auto move) {
    if (!motion.onCue || (now >= motion.start && now < motion.start + motion.duration)) return;
    const Displacement reached = motion.at(now);
    move(reached);
    motion.pivot = reached.pivot;
    motion.start = now;
    ++started;
  };
  for (Wall& wall : world.walls)
    restart(wall.motion, [&](const Displacement& by) { moveHome(wall, by); });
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
