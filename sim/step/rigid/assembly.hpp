// Assembles the solver's problem from the bodies and contact points, and warm-starts P from the
// last step's forces. The unknowns are the changes of velocity, which single precision holds well
// however fast the bodies are. So u_free = M⁻¹ h dt, for the smooth forces h, and the velocities at
// the step's start are part of the bias b.
#pragma once

#include "sim/step/rigid/couples.hpp"
#include "sim/step/rigid/joint_assembly.hpp"

namespace lockstep {

// A body's u_free and M⁻¹, with its orientation at the time when its velocity changes.
template <class Real>
LOCKSTEP_HD void assembleBody(const RigidSystem<Real>& system, int slot) {
  const int body = system.grid.bodyOfSlot[slot];
  BodyVelocity<Real>& free = system.delassus.freeVelocity[slot];
  InertiaTensor<Real>* const tensors = system.delassus.inverseInertia;
  if (system.traits[body].fixed != 0) {
    free = {};
    if (tensors != nullptr) tensors[slot] = {};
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
    const TumblingBody<Real> tumbling(system, slot, body);
    velocity.angular = tumbling.expectedChange().template as<Real>();

    const Quaternion<Real> q = tumbling.principalAxes().template as<Real>();
    const Vec3<Real> own = (1 / mass) * Vec3<Real>{1 / inertia.x, 1 / inertia.y, 1 / inertia.z};
    const auto row = [&](int axis) {
      return rotated(componentProduct(own, rotated(unitVector<Real>(axis), inverse(q))), q);
    };
    const Mat3<Real> m{row(0), row(1), row(2)};
    tensors[slot] = {{m.x.x, m.y.y, m.z.z}, {m.y.z, m.z.x, m.x.y}};
  } else if (tensors != nullptr) {
    tensors[slot] = InertiaTensor<Real>::isotropic(velocity.inverseInertia);
  }
  free = velocity;
}

template <class Real>
LOCKSTEP_HD void assembleContact(const RigidSystem<Real>& system, int k) {
  const int index = system.contactPointOf(k);
  if (system.isJointPoint(index)) {
    system.joints.contactOfPoint[index - (system.count() - system.joints.points)] = k;
    return;
  }
  const Ends ends = system.ends[index];
  const Vec3<Real> force = system.list().contactPoints[index].force;
  const Contact<Real> contact = contactAt(system, index, surfaceOf(system, ends).friction);
  system.delassus.bias[system.blockOf(k)] =
      ContactMotion<Real>(system, contact, index).bias(system.notes->hasImpacts != 0);
  system.delassus.contacts[k] = contact;

  const auto duration = static_cast<Real>(system.warmStartSpan());
  system.problem.percussion[system.blockOf(k)] =
      prox(contact.frame() * ((ends.earlier < 0 ? -duration : duration) * force), contact.friction);
}

// Sorts the contacts' sides by body.
template <class Real, class Executor>
void listIncidences(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.state.count;
  const int sides = 2 * system.capacity;
  executor.forEach(sides, [=] LOCKSTEP_TASK(int i) {
    const int body =
        i / 2 < system.count() ? system.delassus.contacts[i / 2].sides[i % 2].body : noBody;
    system.sortKeys[i] = body != noBody ? body : bodies;
  });
  executor.sort(system.sortKeys, system.sortedKeys, system.delassus.incidences, sides,
                static_cast<int>(std::bit_width(static_cast<unsigned>(bodies))));
  executor.forEach(bodies + 1, [=] LOCKSTEP_TASK(int slot) {
    system.delassus.incidenceStart[slot] =
        lowerBound(system.sortedKeys, 0, sides, static_cast<std::uint32_t>(slot));
  });
}

template <class Real, class Executor>
void assembleProblem(Executor& executor, RigidSystem<Real> system) {
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int slot) {
    if (!system.halted() && system.notes->hasImpacts != 0)
      system.impacts[slot] = firstImpactOf(system, slot);
    assembleBody(system, slot);
  });
  executor.forEach(system.capacity, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count()) assembleContact(system, k);
  });
  executor.forEach(system.coupled * system.capacity, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count()) assembleCouple(system, k);
  });
  executor.forEach(system.joints.count, [=] LOCKSTEP_TASK(int joint) {
    if (!system.halted()) JointAssembly<Real>(system, joint).assemble();
  });
  if (system.problem.colors.order != nullptr || system.mayGainEnergy())
    listIncidences(executor, system);
}

}  // namespace lockstep
