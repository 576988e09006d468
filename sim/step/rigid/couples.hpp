// Rolling and spinning friction: the stages of a step for the couple beside each contact. They are
// kernels of their own, which other scenes do not launch.
#pragma once

#include "sim/step/rigid/impacts.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_HD void assembleCouple(const RigidSystem<Real>& system, int k) {
  const int index = system.contactPointOf(k);
  if (system.isJointPoint(index)) return;
  const Ends ends = system.ends[index];
  const Surface<Real> surface = surfaceOf(system, ends);
  const Real arm = system.encounters[index].size;
  const Couple<Real> couple{arm, surface.spinning / arm, surface.rolling / arm, noJoint};
  system.couples[k] = couple;
  if (!couple.resists()) {
    system.delassus.bias[2 * k + 1] = system.problem.percussion[2 * k + 1] = {};
    return;
  }
  const Real sign = ends.earlier < 0 ? -1 : 1;
  const Mat3<Real> axes = system.delassus.contacts[k].frame();
  system.delassus.bias[2 * k + 1] =
      (sign * arm) *
      (axes * (angularVelocityAt(system, ends.earlier) - angularVelocityAt(system, ends.later)));
  const Vec3<Real> start = (sign * static_cast<Real>(system.warmStartSpan()) / arm) *
                           (axes * system.list().torques[index]);
  system.problem.percussion[2 * k + 1] =
      prox(start, Law<Real>{0, couple.bounds(2 * k).under(system.problem.percussion)});
}

// The angular impulse on the contact's first side, in world axes.
template <class Real>
LOCKSTEP_HD Vec3<Real> momentOf(const RigidSystem<Real>& system, int k) {
  if (!system.resistsTurning || !system.couples[k].resists()) return {};
  return system.delassus.contacts[k].toWorld(system.couples[k].arm *
                                             system.problem.percussion[2 * k + 1]);
}

// After cacheContact, which has stored the work of the force.
template <class Real>
LOCKSTEP_HD void cacheCouple(const RigidSystem<Real>& system, int k) {
  const int index = system.contactPointOf(k);
  if (system.isJointPoint(index)) return;
  const Vec3<Real> moment = momentOf(system, k);
  const Real dt = system.timeStep();
  const Real weight = std::pow(dt / static_cast<Real>(system.forceSpan()), Real(2));
  Vec3<Real>& torque = system.list().torques[index];
  torque = addScaled((1 - weight) * torque,
                     (system.ends[index].earlier < 0 ? -weight : weight) / dt, moment);
  if (moment == Vec3<Real>{}) return;
  const Vec3<Real> change =
      BodyPair<Real, true>(system.delassus.contacts[k], system.delassus.velocity, nullptr)
          .relativeSpin();
  system.aftermaths[k].work +=
      dot(system.problem.percussion[2 * k + 1], system.delassus.bias[2 * k + 1]) +
      dot(moment, change) / 2;
}

}  // namespace lockstep
