// The two ends of Moreau's midpoint step, around collision detection and the solver:
//
//   q_M = q_S + (dt/2) u_S      contacts at q_M      solve for u_E      q_E = q_M + (dt/2) u_E
//
// A body that is struck changes its velocity at the time of the impact instead: see impacts.hpp.
#pragma once

#include "sim/step/rigid/gauges.hpp"
#include "sim/step/rigid/gyroscopic.hpp"
#include "sim/step/rigid/prescribed.hpp"

namespace lockstep {

// The orientation is left as at the step's start, since a sphere does not need it.
template <class Real>
LOCKSTEP_HD RigidBodyState midpointOf(const RigidSystem<Real>& system, int body) {
  if (system.traits[body].fixed != 0) return system.atEnd()[body];
  RigidBodyState state = system.atStart()[body];
  state.position = addScaled(state.position, system.dt / 2, state.velocity);
  return state;
}

template <class Real>
LOCKSTEP_HD void mirror(const BodyArrays<Real>& now, int body, const RigidBodyState& state) {
  now.position[body] = extend(state.position.template as<Real>(), now.position[body].w);
  now.velocity[body] = extend(state.velocity.template as<Real>());
  now.angularVelocity[body] = extend(state.angularVelocity.template as<Real>());
  now.orientation[body] = state.orientation.template as<Real>();
}

// The median of a few bodies' velocities, along each axis.
template <class Real>
LOCKSTEP_HD Vec3d typicalVelocity(const RigidSystem<Real>& system) {
  constexpr int samples = 7;
  Vec3d velocities[samples];
  for (int i = 0; i < samples; ++i)
    velocities[i] =
        system.atStart()[(2 * i + 1) * std::int64_t{system.state.count} / (2 * samples)].velocity;
  const auto median = [&](auto component) {
    double found = HUGE_VAL;
    for (const Vec3d& candidate : velocities) {
      int notAbove = 0;
      for (const Vec3d& other : velocities)
        notAbove += component(other) <= component(candidate) ? 1 : 0;
      if (notAbove > samples / 2) found = std::fmin(found, component(candidate));
    }
    return found;
  };
  return {median([](Vec3d v) { return v.x; }), median([](Vec3d v) { return v.y; }),
          median([](Vec3d v) { return v.z; })};
}

template <class Real, class Executor>
void driftToMidpoint(Executor& executor, RigidSystem<Real> system) {
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    if (!system.status().begin()) return;
    *system.notes = {.drift = typicalVelocity(system)};
    *system.tickets = {};
  });
  executor.forEach(system.fixedCount + system.wallCount, [=] LOCKSTEP_TASK(int i) {
    if (system.halted()) return;
    if (i < system.fixedCount) return placeKinematicBody(system, i);
    placeWall(system, i - system.fixedCount);
  });
  boundWalls(executor, system);
  executor.forEach(system.gravitates ? system.state.count : 0, [=] LOCKSTEP_TASK(int body) {
    Vec4<Real>& position = system.state.now.position[body];
    if (!system.halted())
      position = extend(midpointOf(system, body).position.template as<Real>(), position.w);
  });
}

// A free body at the step's end, before position correction.
template <class Real>
LOCKSTEP_HD RigidBodyState advanced(const RigidSystem<Real>& system, int slot, int body) {
  const Twist<Real> change = system.delassus.velocity[slot].twist();
  const Twist<Real> free = system.delassus.freeVelocity[slot].twist();
  const Impact<Real> impact = impactOf(system, slot);
  // Scaled as a fraction of the step, so that the midpoint is exactly dt / 2 in double even when
  // Real is float.
  const double before = system.dt * (impact.turnsAt / system.timeStep());
  const double after = system.dt - before;

  RigidBodyState state = system.atStart()[body];
  state.position = addScaled(state.position, before, state.velocity);
  state.orientation = turned(state.orientation, state.angularVelocity, before);
  state.velocity += change.linear.template as<double>();
  state.angularVelocity += change.angular.template as<double>();
  state.position = addScaled(state.position, after, state.velocity);
  state.orientation = turned(state.orientation, state.angularVelocity, after);
  if (impact.inFlight)
    state.position =
        addScaled(state.position, before - system.dt / 2, free.linear.template as<double>());
  return state;
}

template <class Real>
LOCKSTEP_HD void finishBody(const RigidSystem<Real>& system, int slot, int body) {
  const Twist<Real> change = system.delassus.velocity[slot].twist();
  const Twist<Real> free = system.delassus.freeVelocity[slot].twist();
  const Shape<Real> shape = system.state.shape[body];
  const Real corners = shape.coreRadius();
  RigidBodyState state = advanced(system, slot, body);
  // The gyroscopic torque does no work only at the midpoint of the whole change of ω, which is
  // known only now. Without this a top or an unbalanced rotor would run down. An impact takes no
  // time, so the torque does not act during one.
  Vec3d spinUp{};
  if (corners > 0 && !impactOf(system, slot).isStruck() &&
      !(change.angular == free.angular && system.ofLastStep(system.spinUps)[body] == Vec3d{})) {
    const TumblingBody<Real> tumbling(system, slot, body);
    const Vec3d expected = free.angular.template as<double>();
    const Vec3d forced = tumbling.inPrincipalAxes(change.angular.template as<double>() - expected);
    state.angularVelocity += tumbling.changeUnder(forced) - expected;
    spinUp = (1 / system.dt) * forced;
  }
  if (!system.onlySpheres) system.ofThisStep(system.spinUps)[body] = spinUp;

  Real moved = 0;
  if (system.notes->removesOverlap) {
    const Twist<Real> move = system.moves[slot].twist();
    const Real whole = length(move.linear) + length(move.angular) * corners;
    moved = std::fmin(whole, Real(mostSwerve) * shape.innerRadius());
    const double share = whole > 0 ? moved / whole : 0;
    state.position = addScaled(state.position, share, move.linear.template as<double>());
    const Quaternion<double> turn = rotationBy(share * move.angular.template as<double>());
    state.orientation = composed(state.orientation, turn);
    // Rotate the angular velocity with the body, so that its kinetic energy does not change.
    state.angularVelocity = rotated(state.angularVelocity, turn);
  }
  state.orientation = normalized(state.orientation);
  if (const PeriodicBox& box = system.periodic; box.repeats()) {
    // The nearest image is the right one only for a body that covers little of a period.
    if (!(box.periodsIn(4 * system.dt * state.velocity) == Vec3d{})) system.status().limitStep(2);
    state.position = box.wrapped(state.position);
  }

  system.atEnd()[body] = state;
  mirror(system.state.now, body, state);
  if (!system.status().requireFinite(body, state.position.template as<Real>(),
                                     state.velocity.template as<Real>(),
                                     state.angularVelocity.template as<Real>()))
    return;
  checkAcceleration(system, body);
  const Real newTurn = corners > 0 ? length(change.angular - free.angular) * system.timeStep() : 0;
  system.status().limitStep(newTurn / Real(mostNewTurn));
  // The deviation from the predicted path. The minimum makes it zero both in free fall and at rest.
  const Real push = std::fmin(length(change.linear), length(change.linear - free.linear));
  checkSwerve(system, slot, shape.innerRadius(), (push * system.timeStep() + newTurn * corners) / 2,
              moved);
}

template <class Real>
LOCKSTEP_HD void handOn(const RigidSystem<Real>& system) {
  Handover& handover = *system.handover;
  StepStatus& status = system.status();
  if (!status.faulted()) {
    const double unconverged =
        handover.unconvergedSteps + (status.contact.solver.converged ? 0 : system.shareOfStep);
    status.contact.unconvergedSteps = static_cast<std::int64_t>(std::ceil(unconverged));
    renewMargins(system);
    handover.memory.forceSpan = system.forceSpan();
    handover = {handover.motionTime + system.dt, handover.memory, system.count(), unconverged};
  } else if (status.faultKind() == Fault::marginTooNarrow ||
             status.faultKind() == Fault::stepTooLong) {
    renewMargins(system);
  }
}

// Marks a body whose path has entered an outlet, for the host to remove. A fast one may have
// crossed it within the step.
template <class Real>
LOCKSTEP_HD void checkOutlets(const RigidSystem<Real>& system, int body) {
  constexpr double mostSamples = 1024;
  RigidBodyState& end = system.atEnd()[body];
  const double size = system.state.shape[body].innerRadius();
  if (end.outlet != noOutlet || size == 0 || system.isFixed(body)) return;
  const Vec3d path = system.periodic.shortest(end.position - system.atStart()[body].position);
  const double samples = std::fmin(std::ceil(2 * length(path) / size) + 1, mostSamples);
  const double time = system.handover->motionTime + system.dt / 2;
  for (int index = 0; index < system.outletCount; ++index) {
    const Outlet& outlet = system.outlets[index];
    if (time < outlet.start || time >= outlet.until) continue;
    for (int i = 0; i < samples; ++i) {
      const double depth = outlet.zone.depthOf(addScaled(end.position, -i / samples, path));
      if (depth < -length(path)) break;
      if (depth < 0) continue;
      end.outlet = index;
      return;
    }
  }
}

template <class Real, class Executor>
void driftToEnd(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.state.count;
  executor.forEach(bodies + system.fixedCount, [=] LOCKSTEP_TASK(int i) {
    if (system.halted()) return;
    if (i < bodies) {
      if (system.traits[i].fixed == 0) finishBody(system, system.grid.slotOfBody[i], i);
      return;
    }
    const KinematicBody& fixed = system.kinematicBodies[i - bodies];
    placeAt(system, fixed, system.handover->motionTime + system.dt);
    mirror(system.state.now, fixed.body, system.atEnd()[fixed.body]);
  });
  executor.forEach(system.outletCount > 0 ? bodies : 0, [=] LOCKSTEP_TASK(int body) {
    if (!system.halted()) checkOutlets(system, body);
  });
}

// Commits the step. Everything before this is undone by a rollback.
template <class Real, class Executor>
void closeStep(Executor& executor, RigidSystem<Real> system) {
  enterInLedger(executor, system);
  readGauges(executor, system);
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    if (!system.halted()) handOn(system);
  });
}

// Restores the run-precision copy of the state, after the status has been rolled back.
template <class Real, class Executor>
void mirrorAll(Executor& executor, RigidSystem<Real> system) {
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int body) {
    mirror(system.state.now, body, system.atEnd()[body]);
  });
}

}  // namespace lockstep
