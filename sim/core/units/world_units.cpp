#include "sim/core/units/world_units.hpp"

#include <fmt/core.h>

#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

void convertMotion(Motion& motion, const UnitConversion& conversion) {
  const double time = conversion.of(dimension::time);
  motion.velocity = conversion.velocity * motion.velocity;
  motion.angularVelocity = (1 / time) * motion.angularVelocity;
  motion.pivot = conversion.length * motion.pivot;
  motion.start *= time;
  motion.duration *= time;
  motion.frequency /= time;
}

void convertRigidBodies(World& world, const UnitConversion& conversion) {
  const double length = conversion.length;
  const double time = conversion.of(dimension::time);
  for (RigidBody& rigidBody : world.rigidBodies) {
    rigidBody.shape.halfExtents = length * rigidBody.shape.halfExtents;
    rigidBody.shape.radius *= length;
    rigidBody.lastAcceleration =
        conversion.of(dimension::acceleration) * rigidBody.lastAcceleration;
    rigidBody.angularVelocity = (1 / time) * rigidBody.angularVelocity;
  }
  for (KinematicBody& fixed : world.kinematicBodies) {
    fixed.homePosition = length * fixed.homePosition;
    convertMotion(fixed.motion, conversion);
  }
  for (Wall& wall : world.walls) {
    wall.point = length * wall.point;
    convertMotion(wall.motion, conversion);
    for (ProfilePoint<double>& point : wall.profile)
      point = {length * point.radius, length * point.height};
    wall.thickness *= length;
    wall.length *= length;
  }
  const double force = conversion.of(dimension::force);
  for (CachedContact& contact : world.contacts) {
    contact.force = force * contact.force;
    contact.leverArm = length * contact.leverArm;
    contact.gap *= length;
  }
  world.field = conversion.of(dimension::acceleration) * world.field;
  world.motionTime *= time;
  world.contactMemory = {length * world.contactMemory.margin, time * world.contactMemory.forceSpan};
  world.ledger = world.ledger.scaled(conversion.mass, length, conversion.velocity);
}

}  // namespace

void convertUnits(World& world, const UnitConversion& conversion) {
  if (conversion.changesNothing()) return;
  const double acceleration = conversion.of(dimension::acceleration);
  for (Body& body : world.bodies) {
    body.mass *= conversion.mass;
    body.position = conversion.length * body.position;
    body.velocity = conversion.velocity * body.velocity;
    body.acceleration = acceleration * body.acceleration;
    if (body.softening > 0) body.softening *= conversion.length;
    if (!std::isfinite(body.mass) || !isFinite(body.position) || !isFinite(body.velocity) ||
        !std::isfinite(body.softening))
      throw InputError(
          fmt::format("the numbers of body {} overflow in those units", formatId(body.id)));
  }
  world.time *= conversion.of(dimension::time);
  if (!std::isfinite(world.time)) throw InputError("the time overflows in those units");
  // The rounding remainders, the computing length and the rest frame apply only to the old numbers.
  world.adaptive = {};
  world.computingLength = 0;
  world.frame.reset();
  convertRigidBodies(world, conversion);
}

}  // namespace lockstep
