// Assembles the solver's problem from the bodies and contact points, and warm-starts P from the
// last step's forces. The unknowns are the changes of velocity, which single precision holds well
// however fast the bodies are. So u_free = M⁻¹ h dt, for the smooth forces h, and the velocities at
// the step's start are part of the bias b.
#pragma once

#include "sim/step/rigid/impacts.hpp"

namespace lockstep {

// Integrates the torque-free Euler equations, I ω′ = (I ω) × ω, over one step in the body frame. It
// uses the implicit midpoint rule, because explicit Euler would add energy to a tumbling body.
LOCKSTEP_HD Vec3d integrateGyroscopic(Vec3d angularVelocity, Vec3d inertia, double dt) {
  const Vec3d inverse{1 / inertia.x, 1 / inertia.y, 1 / inertia.z};
  const auto energy = [&](Vec3d w) { return dot(w, componentProduct(inertia, w)); };
  const double before = energy(angularVelocity);
  if (before == 0) return angularVelocity;
  Vec3d end = angularVelocity;
  for (int i = 0; i < 4; ++i) {
    const Vec3d middle = 0.5 * (angularVelocity + end);
    const Vec3d torque = cross(componentProduct(inertia, middle), middle);
    end = addScaled(angularVelocity, dt, componentProduct(inverse, torque));
  }
  // The midpoint rule conserves energy only once converged, so rescale after these few iterations.
  return std::sqrt(before / energy(end)) * end;
}

// A body's u_free and M⁻¹, with its orientation at `time` from the step's start, which is when its
// velocity changes.
template <class Real>
LOCKSTEP_HD void assembleBody(const RigidSystem<Real>& system, int slot, double time) {
  const int body = system.grid.bodyOfSlot[slot];
  BodyVelocity<Real>& free = system.delassus.freeVelocity[slot];
  if (system.traits[body].fixed != 0) {
    free = {};
    return;
  }
  const Shape<Real> shape = system.state.shape[body];
  const Real mass = system.state.now.position[body].w;
  const Vec3<Real> inertia = shape.inertia();
  BodyVelocity<Real> velocity{(system.dt * system.accelerationOf(body)).template as<Real>(),
                              1 / mass,
                              {},
                              1 / (mass * inertia.x)};
  if (shape.isPoint()) {
    velocity.inverseMass = mass > 0 ? 1 / mass : 0;
    velocity.inverseInertia = 0;
  }
  if (!system.onlySpheres && shape.kind() != ShapeKind::sphere) {
    const RigidBodyState& start = system.atStart()[body];
    const Quaternion<double> then = turned(start.orientation, start.angularVelocity, time);
    const Vec3d angularVelocity = rotated(start.angularVelocity, inverse(start.orientation));
    const Vec3d change =
        integrateGyroscopic(angularVelocity, shape.template as<double>().inertia(), system.dt) -
        angularVelocity;
    velocity.angular = rotated(change, then).template as<Real>();
    velocity.inverseInertia = BodyVelocity<Real>::needsTensor;

    const Quaternion<Real> q = then.template as<Real>();
    const Vec3<Real> own = (1 / mass) * Vec3<Real>{1 / inertia.x, 1 / inertia.y, 1 / inertia.z};
    const auto row = [&](int axis) {
      return rotated(componentProduct(own, rotated(unitVector<Real>(axis), inverse(q))), q);
    };
    system.delassus.inverseInertia[slot] = {row(0), row(1), row(2)};
  }
  free = velocity;
}

// A Contact's first side must be movable, so the sides are swapped if the earlier body is
// kinematic.
template <class Real>
LOCKSTEP_HD Contact<Real> contactOf(Ends ends, const ContactPoint<Real>& contactPoint,
                                    Vec3<Real> laterLeverArm, Real friction) {
  using Side = typename Contact<Real>::Side;
  const Side earlier{contactPoint.leverArm, ends.earlier < 0 ? noBody : ends.earlier};
  const Side later{laterLeverArm, ends.later < 0 ? noBody : ends.later};
  if (ends.earlier < 0) return {-contactPoint.normal, friction, {later, earlier}};
  return {contactPoint.normal, friction, {earlier, later}};
}

// A body's incidence list is ordered by colour, so counting the lower bits of its colour mask gives
// each contact's index without a sort.
template <class Real>
LOCKSTEP_HD void listIncidences(const RigidSystem<Real>& system, int k,
                                const Contact<Real>& contact, std::uint32_t color) {
  contact.forEachSide([&](int side) {
    const int slot = contact.sides[side].body;
    const std::int64_t* const start = system.delassus.incidenceStart + slot;
    const std::int64_t place =
        color < colorCount
            ? start[0] + countBits(system.colorsTaken[slot] & ((std::uint64_t{1} << color) - 1))
            : start[1] - system.uncolored[slot]--;
    system.delassus.incidences[place] = {static_cast<unsigned>(side), k};
  });
}

template <class Real>
LOCKSTEP_HD void assembleContact(const RigidSystem<Real>& system, int k) {
  const int index = system.contactPointOf(k);
  const ContactPoint<Real> contactPoint = system.list().contactPoints[index];
  const Ends ends = system.ends[index];
  const Contact<Real> contact = contactOf(
      ends, contactPoint, system.encounters[index].laterLeverArm, surfaceOf(system, ends).friction);
  const ContactMotion<Real> approach(system, contact, index);
  system.delassus.contacts[k] = contact;
  system.delassus.bias[k] = approach.bias(false);
  if (approach.timeOfImpact() < Real(INFINITY)) setFlags(system.notes->hasImpacts, 1);

  // The warm start is force × duration. The duration is capped, because an impact's force from a
  // far shorter step would become a huge impulse in this one.
  const double span = system.handover->memory.forceSpan;
  const auto duration = static_cast<Real>(span > 0 ? std::fmin(system.dt, 16 * span) : system.dt);
  system.problem.percussion[k] =
      prox(contact.frame() * ((ends.earlier < 0 ? -duration : duration) * contactPoint.force),
           contact.friction);
  if (const std::uint32_t color = system.colorOf[index]; color < colorCount)
    listIncidences(system, k, contact, color);
}

template <class Real, class Executor>
void assembleProblem(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.state.count;
  const Colors colors = system.problem.colors;
  executor.forEach(bodies + 1, [=] LOCKSTEP_TASK(int i) {
    if (i == bodies) {
      system.delassus.incidenceStart[bodies] = 0;
      return;
    }
    assembleBody(system, i, system.dt / 2);
    system.delassus.incidenceStart[i] = countBits(system.colorsTaken[i]) + system.uncolored[i];
  });
  executor.exclusiveScan(system.delassus.incidenceStart, bodies + 1);

  executor.forEach(system.problem.capacity, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count()) assembleContact(system, k);
  });
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    for (int i = colors.start[colors.groups() - 1]; i < system.count(); ++i) {
      const int k = colors.order != nullptr ? colors.order[i] : i;
      listIncidences(system, k, system.delassus.contacts[k], beyondColors);
    }
  });

  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (!system.halted() && system.notes->hasImpacts != 0)
      system.impacts[slot] = firstImpactOf(system, slot);
  });
  executor.forEach(system.onlySpheres ? 0 : bodies, [=] LOCKSTEP_TASK(int slot) {
    const double share = impactOf(system, slot).turnsAt / system.timeStep();
    if (!system.halted() && share != 0.5) assembleBody(system, slot, share * system.dt);
  });
  executor.forEach(system.problem.capacity, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count() && system.notes->hasImpacts != 0)
      system.delassus.bias[k] = ContactMotion<Real>(system, k).bias(true);
  });
}

}  // namespace lockstep
