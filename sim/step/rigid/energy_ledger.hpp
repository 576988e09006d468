// Adds a successful step's work, dissipation and external impulses to the ledger. The order of
// summation depends only on the numbers of bodies and contacts, so the result is deterministic.
#pragma once

#include <algorithm>

#include "sim/step/rigid/couples.hpp"

namespace lockstep {

inline int entryRowsFor(int bodies) { return std::min(bodies, 3 << 14); }

// Where a body is when its velocity changes.
template <class Real>
LOCKSTEP_HD Vec3d turningPointOf(const RigidSystem<Real>& system, int slot) {
  const MidpointState<Real>& mover = system.movers[slot];
  return addScaled(mover.position, double{impactOf(system, slot).turnsAt - system.timeStep() / 2},
                   mover.velocity);
}

template <class Real>
LOCKSTEP_HD void enterWallContact(const RigidSystem<Real>& system, int k, Ledger& entry) {
  const int index = system.contactPointOf(k);
  if (system.isJointPoint(index)) return;
  const Contact<Real> contact = system.delassus.contacts[k];
  const Ends ends = system.ends[index];
  const int other = Ends::slotOf(ends.earlier < 0 ? ends.earlier : ends.later);
  const Vec3d point =
      turningPointOf(system, contact.sides[0].body) + contact.leverArm(0).template as<double>();
  const Vec3d impulse =
      contact.toWorld(system.problem.percussion[system.blockOf(k)]).template as<double>();
  entry.addImpulse(impulse, cross(point, impulse));
  if (other < system.state.count) {
    const MidpointState<Real>& fixed = system.movers[other];
    entry.work += dot(impulse, fixed.velocity + cross(fixed.angularVelocity.template as<double>(),
                                                      contact.leverArm(1).template as<double>()));
    return;
  }
  const WallState<Real>& wall = system.walls[other - system.state.count];
  entry.work += dot(impulse, wall.displacement.velocityAt(point));
}

// Whatever drives a kinematic body supplies all the energy and momentum that it gains, apart from
// what comes from the other bodies' gravity.
template <class Real>
LOCKSTEP_HD void enterKinematicBody(const RigidSystem<Real>& system, int body, Ledger& entry) {
  const RigidBodyState start = system.atStart()[body];
  const RigidBodyState end = system.atEnd()[body];
  const Shape<double> shape = system.state.shape[body].template as<double>();
  const double mass = system.state.now.position[body].w;
  const Vec3d kick = system.dt * (system.accelerationOf(body) - system.field);
  const auto spinOf = [&](const RigidBodyState& s) {
    return spinMomentum(shape, system.state.principalAxesOf(body, s.orientation),
                        s.angularVelocity);
  };
  const auto turning = [&](const RigidBodyState& s) {
    return cross(s.position, s.velocity) + spinOf(s);
  };
  const auto twiceKinetic = [&](const RigidBodyState& s) {
    return dot(s.velocity, s.velocity) + dot(s.angularVelocity, spinOf(s));
  };
  entry.work += mass * ((twiceKinetic(end) - twiceKinetic(start)) / 2 -
                        dot(system.accelerationOf(body), end.position - start.position));
  entry.addImpulse(
      mass * (end.velocity - start.velocity - kick),
      mass * (turning(end) - turning(start) - cross(0.5 * (start.position + end.position), kick)));
}

template <class Real>
LOCKSTEP_HD Ledger entryOf(const RigidSystem<Real>& system, int row, int rows) {
  Ledger entry;
  // In batches, so that a GPU thread has several independent loads in flight.
  constexpr int batch = 8;
  const int count = system.count();
  for (int first = row; first < count; first += batch * rows) {
    std::uint64_t atWalls = 0;
    for (int i = 0; i < batch; ++i) {
      const bool exists = first + i * rows < count;
      const int k = exists ? first + i * rows : first;
      const Real work = system.aftermaths[k].work;
      const bool atWall = system.delassus.contacts[k].sides[1].body == noBody;
      entry.dissipation -= exists ? work : 0;
      atWalls |= (exists && atWall ? std::uint64_t{1} : 0) << i;
    }
    for (; atWalls != 0; atWalls &= atWalls - 1)
      enterWallContact(system, first + countBits(~atWalls & (atWalls - 1)) * rows, entry);
  }
  for (int slot = row; slot < system.state.count && !(system.field == Vec3d{}); slot += rows) {
    const Real inverseMass = system.delassus.freeVelocity[slot].inverseMass;
    if (inverseMass == 0) continue;
    const Vec3d impulse = (system.dt / inverseMass) * system.field;
    const bool inFlight = impactOf(system, slot).inFlight;
    entry.addImpulse(
        impulse,
        cross(inFlight ? system.movers[slot].position : turningPointOf(system, slot), impulse));
  }
  for (int i = row; i < system.fixedCount; i += rows)
    enterKinematicBody(system, system.kinematicBodies[i].body, entry);
  return entry;
}

// The terms that only joints, couples and periodic sides bring.
template <class Real>
LOCKSTEP_HD Ledger furtherEntryOf(const RigidSystem<Real>& system, int row, int rows) {
  Ledger entry;
  const PeriodicBox& box = system.periodic;
  for (int joint = row; joint < system.joints.count; joint += rows)
    entry += system.joints.entries[joint];
  for (int k = row; k < system.count() && (system.resistsTurning || box.repeats()); k += rows) {
    const Contact<Real>& contact = system.delassus.contacts[k];
    const bool atWall = contact.sides[1].body == noBody;
    if (!(atWall ? system.resistsTurning : box.repeats())) continue;
    const int index = system.contactPointOf(k);
    if (system.isJointPoint(index)) continue;
    if (atWall) {
      const Ends ends = system.ends[index];
      const Vec3<Real> moment = momentOf(system, k);
      entry.addImpulse({}, moment.template as<double>());
      entry.work +=
          dot(moment, angularVelocityAt(system, ends.earlier < 0 ? ends.earlier : ends.later));
      continue;
    }
    // Across a side, the two forces of a contact are a period apart.
    const Vec3d periods = box.periodsIn(system.movers[contact.sides[0].body].position -
                                        system.movers[contact.sides[1].body].position);
    if (periods == Vec3d{}) continue;
    const Vec3<Real> impulse = contact.toWorld(system.problem.percussion[system.blockOf(k)]);
    entry.addImpulse({}, cross(periods, impulse.template as<double>()));
  }
  for (int body = row; body < system.state.count && box.repeats(); body += rows) {
    const RigidBodyState& end = system.atEnd()[body];
    const Vec3d jump = box.periodsIn(end.position - system.atStart()[body].position);
    if (jump == Vec3d{} || system.isFixed(body)) continue;
    const double mass = system.state.now.position[body].w;
    entry.work -= mass * dot(system.field, jump);
    entry.addImpulse({}, mass * cross(jump, end.velocity));
  }
  return entry;
}

template <class Real, class Executor>
void enterInLedger(Executor& executor, RigidSystem<Real> system) {
  const int firstRows = entryRowsFor(system.state.count);
  executor.forEach(firstRows, [=] LOCKSTEP_TASK(int row) {
    if (!system.status().faulted()) system.entries[row] = entryOf(system, row, firstRows);
  });
  const bool hasFurther =
      system.joints.count > 0 || system.resistsTurning || system.periodic.repeats();
  executor.forEach(hasFurther ? firstRows : 0, [=] LOCKSTEP_TASK(int row) {
    if (!system.status().faulted()) system.entries[row] += furtherEntryOf(system, row, firstRows);
  });
  for (int rows = firstRows, fewer = 0; fewer != 1; rows = fewer) {
    fewer = divideRoundingUp(rows, 16);
    executor.forEach(fewer, [=] LOCKSTEP_TASK(int row) {
      if (system.status().faulted()) return;
      Ledger sum;
      for (int part = row; part < rows; part += fewer) sum += system.entries[part];
      system.entries[row] = sum;
      if (fewer == 1) system.status().ledger += sum;
    });
  }
}

}  // namespace lockstep
