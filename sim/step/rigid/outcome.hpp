// Post-processing of the solver's percussions: each contact's force, state and work, and the
// overlap that is left to remove.
#pragma once

#include "sim/step/rigid/coloring.hpp"
#include "sim/step/rigid/couples.hpp"
#include "sim/step/rigid/position_correction.hpp"
#include "sim/step/rigid/restitution.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_HD ContactState stateOf(Vec3<Real> percussion, Vec3<Real> velocity, Real friction,
                                 Real creep) {
  if (percussion.x <= 0) return ContactState::open;
  const bool atLimit = tangentialLength(percussion) >= Real(0.9999) * friction * percussion.x;
  return atLimit && tangentialLength(velocity) > creep ? ContactState::sliding
                                                       : ContactState::sticking;
}

// Limits the step by mostSag and mostTwist. Both distances grow with the square of the step.
template <class Real>
LOCKSTEP_HD void checkSagAndTwist(const RigidSystem<Real>& system,
                                  const ContactMotion<Real>& approach) {
  const Real dt = system.timeStep();
  Vec3<Real> fall{};
  if (approach.contact.sides[1].body == noBody || system.gravitates) {
    approach.contact.forEachSide([&](int side) {
      const Vec3<Real> own = system.delassus.freeVelocity[approach.contact.sides[side].body].linear;
      fall += side == 0 ? own : -own;
    });
  }
  const Real sag = -dot(approach.contact.normal, fall) * dt / Real(mostSag);
  const Real twist = approach.encounter.curving * dt * dt / Real(2 * mostTwist);
  const Real worst = std::fmax(sag, twist);
  if (worst > 0) system.status().limitStep(std::sqrt(worst / approach.encounter.size));
}

// Limits the overlap that a deferred bounce may leave, because correcting it would press a row of
// balls together. The limit loosens with lower restitution, where the order of impacts matters
// less.
template <class Real>
LOCKSTEP_HD void checkWaitingBounce(const ContactMotion<Real>& approach,
                                    const ContactResult<Real>& aftermath) {
  if (aftermath.overlapAtEnd <= 0 || approach.gapAt(0) <= approach.touching()) return;
  const Real e = approach.restitution();
  approach.system.status().limitStep(e * e * e * e * aftermath.overlapAtEnd / Real(overlapSlop));
}

template <class Real>
LOCKSTEP_HD void cacheContact(const RigidSystem<Real>& system, int k) {
  const int index = system.contactPointOf(k);
  if (system.isJointPoint(index)) return;
  const ContactMotion<Real> approach(system, system.delassus.contacts[k], index);
  const Contact<Real>& contact = approach.contact;
  const Vec3<Real> percussion = system.problem.percussion[system.blockOf(k)];
  const Vec3<Real> atEnd = velocityAtEnd(approach);
  const Vec3<Real> velocity = contact.frame() * atEnd;
  const Real dt = system.timeStep();
  const Real size = approach.encounter.size;

  Real gapAtEnd = approach.gap + (velocity.x - approach.encounter.curving * dt / 4) * dt / 2;
  if (system.notes->hasImpacts != 0) gapAtEnd += openingByTiming(system, contact);
  const ContactResult<Real> aftermath{-approach.gapAt(0) / size, -gapAtEnd / size, size,
                                      percussion.x > 0 ? workOf(approach, percussion, atEnd) : 0};
  system.aftermaths[k] = aftermath;
  system.corrections[k] = {wantedCorrection(aftermath), 0};
  const bool removes = aftermath.overlapAtEnd > Real(overlapWorthRemoving);
  if (removes) system.notes->deepestToRemove.offer(aftermath.overlapAtEnd);
  system.notes->deepestOther.offer(
      std::fmax(aftermath.overlapAtStart, removes ? Real(0) : aftermath.overlapAtEnd));
  if (percussion.x > 0) {
    checkSagAndTwist(system, approach);
  } else if (system.bounces) {
    checkWaitingBounce(approach, aftermath);
  }

  ContactPoint<Real> contactPoint = system.list().contactPoints[index];
  const auto span = static_cast<Real>(system.forceSpan());
  const Vec3<Real> force =
      ((approach.ends.earlier < 0 ? -1 : 1) / dt) * contact.toWorld(percussion);
  const Real weight = (dt / span) * (dt / span);
  contactPoint.force = addScaled(weight * force, 1 - weight, contactPoint.force);
  contactPoint.color = colorToKeep(system, index);
  contactPoint.state = stateOf(percussion, velocity, contact.friction, Real(1e-7) * size / span);
  contactPoint.touches = !(contactPoint.force == Vec3<Real>{}) ||
                         std::fmin(approach.gap, gapAtEnd) <= approach.closed();
  if (!contactPoint.touches) takeTicket(system.tickets->apart);
  system.list().contactPoints[index] = contactPoint;
}

template <class Real, class Operator>
struct ReportAndSeparate {
  static constexpr int blocksPerMultiprocessor =
      (sizeof(Real) == 4 ? 4 : 2) / (Operator::holdsTensors ? 2 : 1);

  RigidSystem<Real> system;
  Operator delassus;

  template <class Team>
  LOCKSTEP_TASK void operator()(Team& team) const {
    if (system.halted()) return;
    StepNotes& notes = *system.notes;
    double deepest = notes.deepestToRemove.value();
    const bool removes = deepest > 0 || notes.worstJoint.value() > 0;
    if (removes) deepest = removeOverlap(team, system, delassus, deepest);
    team.once([&] {
      ContactReport& report = system.status().contact;
      notes.removesOverlap = removes;
      report.contacts = notes.contactCount - static_cast<int>(system.tickets->apart);
      report.maxPenetration = std::fmax(notes.deepestOther.value(), deepest);
      if (notes.blocksAgain > 0) {
        notes.outcomeAgain.iterations += report.solver.iterations;
        notes.outcomeAgain.diverged = notes.outcomeAgain.diverged || report.solver.diverged;
        report.solver = notes.outcomeAgain;
      }
      if (report.solver.diverged) system.status().raise(Fault::solverDiverged);
    });
  }
};

// The matrix-free solvers keep the velocities up to date themselves.
template <class Real, class Executor>
void applyPercussions(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.problem.work.matrix != nullptr ? system.state.count : 0;
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (system.halted()) return;
    if (system.coupled != 0)
      return system.coupledDelassus().gather(slot, system.problem.percussion);
    system.delassus.gather(slot, system.problem.percussion);
  });
}

template <class Real, class Executor>
void settleContacts(Executor& executor, RigidSystem<Real> system) {
  executor.forEach(system.capacity, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count()) cacheContact(system, k);
  });
  executor.forEach(system.resistsTurning ? system.capacity : 0, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count()) cacheCouple(system, k);
  });
  executor.forEach(system.joints.count, [=] LOCKSTEP_TASK(int joint) {
    if (!system.halted()) JointOutcome<Real>(system, joint).settle();
  });
  const auto separate = [&]<class Operator>(const Operator& delassus) {
    executor.runAsTeam(Colors::teamWidth(system.capacity),
                       ReportAndSeparate<Real, Operator>{system, delassus});
  };
  system.joints.blocks != nullptr ? separate(system.coupledDelassus())
                                  : system.delassus.specialized(separate);
}

}  // namespace lockstep
