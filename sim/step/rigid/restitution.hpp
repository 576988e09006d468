// Newton's restitution with Coulomb friction can create energy when an off-centre impact reverses
// the slip (Kane's paradox). So each body that bounced sums the work of its contacts. If that is
// positive, they are solved again under Frémond's law, in which friction opposes ξ_E + e ξ_S, the
// same combination of end and start velocities that the normal law uses. That law never adds
// energy.
#pragma once

#include "sim/step/rigid/impacts.hpp"

namespace lockstep {

// The work of a contact's percussion: P · (ξ_before + ξ_after) / 2.
template <class Real>
LOCKSTEP_HD Real workOf(const ContactMotion<Real>& approach, Vec3<Real> percussion,
                        Vec3<Real> atEnd) {
  const Vec3<Real> before = approach.velocityBefore(approach.system.notes->hasImpacts != 0);
  return dot(approach.contact.toWorld(percussion), before + atEnd) / 2;
}

template <class Real>
LOCKSTEP_HD Vec3<Real> velocityAtEnd(const ContactMotion<Real>& approach) {
  return approach.encounter.velocity +
         approach.contact.relativeVelocity(approach.system.delassus.velocity);
}

// The e of Frémond's law for a body's contacts, or 0 if Newton's law has added no energy.
template <class Real>
LOCKSTEP_HD Real averagingFor(const RigidSystem<Real>& system, int slot) {
  Real restitution = 0;
  Real work = 0;
  Real byFriction = 0;
  system.delassus.forEachIncidence(slot, [&](const Contact<Real>& contact, Incidence at) {
    const Vec3<Real> percussion = system.problem.percussion[system.blockOf(at.contact)];
    if (percussion.x <= 0 || system.isJointPoint(system.contactPointOf(at.contact))) return;
    const ContactMotion<Real> approach(system, contact, system.contactPointOf(at.contact));
    const Vec3<Real> atEnd = velocityAtEnd(approach);
    work += workOf(approach, percussion, atEnd);
    byFriction += clampToPositive(workOf(approach, {0, percussion.y, percussion.z}, atEnd));
    // A slower approach is numerical noise in a resting pile, and not a bounce.
    if (-approach.rate > length(system.delassus.freeVelocity[slot].linear))
      restitution = std::fmax(restitution, approach.restitution());
  });
  return work > 0 && byFriction > 0 ? restitution : 0;
}

// Returns the problem for the second solve, which has no contacts unless some body gained energy.
template <class Real, class Executor>
Problem<Real> assembleAgainstGains(Executor& executor, RigidSystem<Real> system) {
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int slot) {
    if (system.halted()) return;
    system.averaging[slot] = averagingFor(system, slot);
    if (system.averaging[slot] > 0) setFlags(system.notes->gainsEnergy, 1);
  });
  executor.forEach(system.capacity, [=] LOCKSTEP_TASK(int k) {
    const int count = system.notes->gainsEnergy != 0 ? system.count() : 0;
    if (k == 0) system.notes->blocksAgain = system.blockOf(count);
    if (k >= count || system.isJointPoint(system.contactPointOf(k))) return;
    const ContactMotion<Real> approach(system, k);
    Real share = 0;
    approach.contact.forEachSide([&](int side) {
      share = std::fmax(share, system.averaging[approach.contact.sides[side].body]);
    });
    const Vec3<Real> before =
        approach.contact.frame() * approach.velocityBefore(system.notes->hasImpacts != 0);
    system.delassus.bias[system.blockOf(k)] += {0, share * before.y, share * before.z};
  });

  Problem<Real> problem = system.problem;
  problem.isRepeat = true;
  problem.counted = &system.notes->blocksAgain;
  problem.outcome = &system.notes->outcomeAgain;
  problem.samples = &system.notes->samplesAgain;
  problem.history = system.notes->historyAgain;
  problem.historyCapacity = std::extent_v<decltype(StepNotes::historyAgain)>;
  return problem;
}

}  // namespace lockstep
