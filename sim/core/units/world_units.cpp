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

void convertSurface(Surface<double>& surface, double length) {
  surface.rolling *= length;
  surface.spinning *= length;
}

void convertJoint(Joint& joint, const UnitConversion& conversion) {
  const double length = conversion.length;
  const double time = conversion.of(dimension::time);
  const double force = conversion.of(dimension::force);
  const bool turns = joint.kind == JointKind::hinge;
  const double travel = turns ? 1 : length;
  const double effort = turns ? force * length : force;
  joint.onBody.anchor = length * joint.onBody.anchor;
  joint.onBase.anchor = length * joint.onBase.anchor;
  joint.lowest *= travel;
  joint.highest *= travel;
  joint.motor = {joint.motor.speed * travel / time, effort * joint.motor.least,
                 effort * joint.motor.most};
  joint.until *= time;
  const JointState was = joint.state;
  joint.state = {
      force * was.force,       force * length * was.torque, effort * was.drive, effort * was.stop,
      travel * was.coordinate, length * was.offset,         was.stalledSteps,   travel * was.lead};
}

// The factor for each of a gauge's terms.
GaugeTotals factorsFor(const Gauge& gauge, const UnitConversion& conversion, bool turns) {
  const double mass = conversion.mass;
  const double length = conversion.length;
  const double time = conversion.of(dimension::time);
  const double impulse = mass * conversion.velocity;
  const double action = impulse * length;
  if (gauge.kind == GaugeKind::flow) return {{mass, 1}, time};
  if (gauge.kind == GaugeKind::heap)
    return {{mass * time, mass * length * time, mass * length * time}, time};
  if (gauge.kind == GaugeKind::bulk) {
    const double moment = impulse * time;
    return {{length * length * length * time, time, time, mass * time, moment, moment, moment,
             action, action, action, action, action, action},
            time};
  }
  return {{impulse, impulse, impulse, action, action, action, turns ? time : length * time}, time};
}

void convertGauge(Gauge& gauge, const UnitConversion& conversion) {
  const GaugeTotals factors = factorsFor(gauge, conversion, gauge.jointKind == JointKind::hinge);
  for (GaugeTotals* totals : {&gauge.state.totals, &gauge.state.beforeStart}) {
    for (int i = 0; i < GaugeTotals::count; ++i) totals->terms[i] *= factors.terms[i];
    totals->time *= factors.time;
  }
  gauge.zone = gauge.zone.scaled(conversion.length);
  gauge.start *= factors.time;
}

void convertPortals(World& world, const UnitConversion& conversion) {
  const double time = conversion.of(dimension::time);
  const auto convertCommon = [&](auto& portal) {
    portal.zone = portal.zone.scaled(conversion.length);
    portal.start *= time;
    portal.until *= time;
  };
  for (Outlet& outlet : world.outlets) convertCommon(outlet);
  for (Inlet& inlet : world.inlets) {
    convertCommon(inlet);
    inlet.grains.smallestRadius *= conversion.length;
    inlet.grains.largestRadius *= conversion.length;
    inlet.grains.density *= conversion.of(dimension::density);
    inlet.velocity = conversion.velocity * inlet.velocity;
    inlet.rate /= time;
  }
}

void convertRigidBodies(World& world, const UnitConversion& conversion) {
  const double length = conversion.length;
  const double time = conversion.of(dimension::time);
  for (RigidBody& rigidBody : world.rigidBodies) {
    rigidBody.shape = rigidBody.shape.scaled(length);
    rigidBody.lastAcceleration =
        conversion.of(dimension::acceleration) * rigidBody.lastAcceleration;
    rigidBody.lastSpinUp = (1 / (time * time)) * rigidBody.lastSpinUp;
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
    wall.scale *= length;
    wall.until *= time;
  }
  for (Material& material : world.materials) convertSurface(material.surface, length);
  for (MaterialPair& pair : world.materialPairs) convertSurface(pair.surface, length);
  for (Joint& joint : world.joints) convertJoint(joint, conversion);
  for (Gauge& gauge : world.gauges) convertGauge(gauge, conversion);
  convertPortals(world, conversion);
  world.periodic = {length * world.periodic.low, length * world.periodic.period};
  const double force = conversion.of(dimension::force);
  for (CachedContact& contact : world.contacts) {
    contact.force = force * contact.force;
    contact.leverArm = length * contact.leverArm;
    contact.gap *= length;
    contact.torque = force * length * contact.torque;
  }
  world.field = conversion.of(dimension::acceleration) * world.field;
  world.motionTime *= time;
  world.contactMemory = {length * world.contactMemory.margin, time * world.contactMemory.forceSpan,
                         length * world.contactMemory.quietMargin};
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
    body.radius *= conversion.length;
    body.step = 0;
    if (!std::isfinite(body.mass) || !isFinite(body.position) || !isFinite(body.velocity) ||
        !std::isfinite(body.softening))
      throw InputError(
          fmt::format("the numbers of body {} overflow in those units", formatId(body.id)));
  }
  world.time *= conversion.of(dimension::time);
  if (!std::isfinite(world.time)) throw InputError("the time overflows in those units");
  // The rounding remainders, the computing length and the rest frame apply only to the old numbers.
  world.adaptive = {};
  world.mapping = {};
  world.computingLength = 0;
  world.frame.reset();
  for (ExternalPotential& each : world.potentials)
    each = each.scaled(conversion.length, conversion.of(dimension::time));
  convertRigidBodies(world, conversion);
}

}  // namespace lockstep
