// Turns bodies and touches into the problem that a solver reads, with P started from the forces of
// the last step. Its unknowns are the changes of velocity, which single precision holds well
// however fast the bodies are: u_free = M⁻¹ h dt, and the velocities at the start are part of b.
#pragma once

#include "sim/rigid/impacts.hpp"

namespace lockstep {

// Euler's equations over one step, in the body's own axes, by the implicit midpoint rule. The
// explicit one would add energy to a tumbling body.
LOCKSTEP_HD Vec3d tumbled(Vec3d spin, Vec3d inertia, double dt) {
  const Vec3d inverse{1 / inertia.x, 1 / inertia.y, 1 / inertia.z};
  const auto energy = [&](Vec3d w) { return dot(w, componentProduct(inertia, w)); };
  const double before = energy(spin);
  if (before == 0) return spin;
  Vec3d end = spin;
  for (int i = 0; i < 4; ++i) {
    const Vec3d middle = 0.5 * (spin + end);
    const Vec3d torque = cross(componentProduct(inertia, middle), middle);
    end = addScaled(spin, dt, componentProduct(inverse, torque));
  }
  // The converged rule keeps the energy, and so must these few rounds of it.
  return std::sqrt(before / energy(end)) * end;
}

// As it lies at `time` from the step's start, when its velocity changes.
template <class Real>
LOCKSTEP_HD void poseBody(const RigidSystem<Real>& system, int slot, double time) {
  const int body = system.grid.bodyOfSlot[slot];
  BodyVelocity<Real>& free = system.coupling.freeVelocity[slot];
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
  if (!system.onlySpheres && shape.kind() != ShapeKind::sphere) {
    const SolidState& start = system.atStart()[body];
    const Quaternion<double> then = turned(start.orientation, start.spin, time);
    const Vec3d spin = rotated(start.spin, inverse(start.orientation));
    const Vec3d change = tumbled(spin, shape.template as<double>().inertia(), system.dt) - spin;
    velocity.angular = rotated(change, then).template as<Real>();
    velocity.inverseInertia = BodyVelocity<Real>::needsTensor;

    const Quaternion<Real> q = then.template as<Real>();
    const Vec3<Real> own = (1 / mass) * Vec3<Real>{1 / inertia.x, 1 / inertia.y, 1 / inertia.z};
    const auto row = [&](int axis) {
      return rotated(componentProduct(own, rotated(unitVector<Real>(axis), inverse(q))), q);
    };
    system.coupling.inverseInertia[slot] = {row(0), row(1), row(2)};
  }
  free = velocity;
}

// A contact's first side can always move, so it is the later body where the earlier is fixed.
template <class Real>
LOCKSTEP_HD Contact<Real> contactOf(Ends ends, const Touch<Real>& touch, Vec3<Real> laterLever,
                                    Real friction) {
  using Side = typename Contact<Real>::Side;
  const Side earlier{touch.lever, ends.earlier < 0 ? noBody : ends.earlier};
  const Side later{laterLever, ends.later < 0 ? noBody : ends.later};
  if (ends.earlier < 0) return {-touch.normal, friction, {later, earlier}};
  return {touch.normal, friction, {earlier, later}};
}

// A body lists its contacts by colour, so its mask tells each one's place with no sorting.
template <class Real>
LOCKSTEP_HD void listIncidences(const RigidSystem<Real>& system, int k,
                                const Contact<Real>& contact, std::uint32_t color) {
  contact.forEachSide([&](int side) {
    const int slot = contact.sides[side].body;
    const std::int64_t* const start = system.coupling.incidenceStart + slot;
    const std::int64_t place =
        color < colorCount
            ? start[0] + countBits(system.colorsTaken[slot] & ((std::uint64_t{1} << color) - 1))
            : start[1] - system.uncolored[slot]--;
    system.coupling.incidences[place] = {static_cast<unsigned>(side), k};
  });
}

template <class Real>
LOCKSTEP_HD void poseContact(const RigidSystem<Real>& system, int k) {
  const int index = system.touchOf(k);
  const Touch<Real> touch = system.list().touches[index];
  const Ends ends = system.ends[index];
  const Contact<Real> contact =
      contactOf(ends, touch, system.encounters[index].laterLever, surfaceOf(system, ends).friction);
  const Approach<Real> approach(system, contact, index);
  system.coupling.contacts[k] = contact;
  system.coupling.bias[k] = approach.bias(false);
  if (approach.timeOfImpact() < Real(INFINITY)) setFlags(system.notes->hasImpacts, 1);

  // An impact's force, from a far shorter step, would be a blow in this one.
  const double span = system.handover->memory.forceSpan;
  const auto duration = static_cast<Real>(span > 0 ? std::fmin(system.dt, 16 * span) : system.dt);
  system.problem.percussion[k] =
      prox(contact.frame() * ((ends.earlier < 0 ? -duration : duration) * touch.force),
           contact.friction);
  if (const std::uint32_t color = system.colorOf[index]; color < colorCount)
    listIncidences(system, k, contact, color);
}

template <class Real, class Executor>
void poseProblem(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.state.count;
  const Colors colors = system.problem.colors;
  executor.forEach(bodies + 1, [=] LOCKSTEP_TASK(int i) {
    if (i == bodies) {
      system.coupling.incidenceStart[bodies] = 0;
      return;
    }
    poseBody(system, i, system.dt / 2);
    system.coupling.incidenceStart[i] = countBits(system.colorsTaken[i]) + system.uncolored[i];
  });
  executor.exclusiveScan(system.coupling.incidenceStart, bodies + 1);

  executor.forEach(system.problem.capacity, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count()) poseContact(system, k);
  });
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    for (int i = colors.start[colors.groups() - 1]; i < system.count(); ++i) {
      const int k = colors.order != nullptr ? colors.order[i] : i;
      listIncidences(system, k, system.coupling.contacts[k], beyondColors);
    }
  });

  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (!system.halted() && system.notes->hasImpacts != 0)
      system.impacts[slot] = firstImpactOf(system, slot);
  });
  executor.forEach(system.onlySpheres ? 0 : bodies, [=] LOCKSTEP_TASK(int slot) {
    const double share = impactOf(system, slot).turnsAt / system.timeStep();
    if (!system.halted() && share != 0.5) poseBody(system, slot, share * system.dt);
  });
  executor.forEach(system.problem.capacity, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count() && system.notes->hasImpacts != 0)
      system.coupling.bias[k] = Approach<Real>(system, k).bias(true);
  });
}

}  // namespace lockstep
