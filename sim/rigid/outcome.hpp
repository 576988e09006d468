// What follows from a solver's percussions: each contact's force, state and work, and the overlap
// that is left to remove.
#pragma once

#include "sim/rigid/overlap.hpp"
#include "sim/rigid/restitution.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_HD ContactState stateOf(Vec3<Real> percussion, Vec3<Real> velocity, Real friction,
                                 Real creep) {
  if (percussion.x <= 0) return ContactState::open;
  const bool atLimit = tangentialLength(percussion) >= Real(0.9999) * friction * percussion.x;
  return atLimit && tangentialLength(velocity) > creep ? ContactState::sliding
                                                       : ContactState::sticking;
}

// Both grow with the square of the step.
template <class Real>
LOCKSTEP_HD void checkSagAndTwist(const RigidSystem<Real>& system, const Approach<Real>& approach) {
  const Real dt = system.timeStep();
  Vec3<Real> fall{};
  if (approach.contact.sides[1].body == noBody || system.gravitates) {
    approach.contact.forEachSide([&](int side) {
      const Vec3<Real> own = system.coupling.freeVelocity[approach.contact.sides[side].body].linear;
      fall += side == 0 ? own : -own;
    });
  }
  const Real sag = -dot(approach.contact.normal, fall) * dt / Real(mostSag);
  const Real twist = approach.encounter.curving * dt * dt / Real(2 * mostTwist);
  const Real worst = std::fmax(sag, twist);
  if (worst > 0) system.status().limitStep(std::sqrt(worst / approach.encounter.size));
}

// Removing the overlap of a bounce that waits would press a row of balls together. The less they
// bounce, the less their order matters.
template <class Real>
LOCKSTEP_HD void checkWaitingBounce(const Approach<Real>& approach,
                                    const Aftermath<Real>& aftermath) {
  if (aftermath.overlapAtEnd <= 0 || approach.gapAt(0) <= approach.touching()) return;
  const Real e = approach.restitution();
  approach.system.status().limitStep(e * e * e * e * aftermath.overlapAtEnd / Real(overlapSlop));
}

template <class Real>
LOCKSTEP_HD void rememberContact(const RigidSystem<Real>& system, int k) {
  const int index = system.touchOf(k);
  const Approach<Real> approach(system, system.coupling.contacts[k], index);
  const Contact<Real>& contact = approach.contact;
  const Vec3<Real> percussion = system.problem.percussion[k];
  const Vec3<Real> atEnd = velocityAtEnd(approach);
  const Vec3<Real> velocity = contact.frame() * atEnd;
  const Real dt = system.timeStep();
  const Real size = approach.encounter.size;

  Real gapAtEnd = approach.gap + (velocity.x - approach.encounter.curving * dt / 4) * dt / 2;
  if (system.notes->hasImpacts != 0) gapAtEnd += openingByTiming(system, contact);
  const Aftermath<Real> aftermath{-approach.gapAt(0) / size, -gapAtEnd / size, size,
                                  percussion.x > 0 ? workOf(approach, percussion, atEnd) : 0};
  system.aftermaths[k] = aftermath;
  system.openings[k] = {wantedOpening(aftermath), 0};
  const bool removes = aftermath.overlapAtEnd > Real(overlapWorthRemoving);
  if (removes) system.notes->deepestToRemove.offer(aftermath.overlapAtEnd);
  system.notes->deepestOther.offer(
      std::fmax(aftermath.overlapAtStart, removes ? Real(0) : aftermath.overlapAtEnd));
  if (percussion.x > 0) {
    checkSagAndTwist(system, approach);
  } else if (system.bounces) {
    checkWaitingBounce(approach, aftermath);
  }

  Touch<Real> touch = system.list().touches[index];
  const auto span = static_cast<Real>(system.forceSpan());
  const Vec3<Real> force =
      ((approach.ends.earlier < 0 ? -1 : 1) / dt) * contact.toWorld(percussion);
  const Real weight = (dt / span) * (dt / span);
  touch.force = addScaled(weight * force, 1 - weight, touch.force);
  touch.color = system.colorOf[index];
  touch.state = stateOf(percussion, velocity, contact.friction, Real(1e-7) * size / span);
  touch.touches =
      !(touch.force == Vec3<Real>{}) || std::fmin(approach.gap, gapAtEnd) <= approach.closed();
  if (!touch.touches) incrementAtomically(system.notes->touchesApart);
  system.list().touches[index] = touch;
}

template <class Real>
struct ReportAndSeparate {
  static constexpr int blocksPerMultiprocessor = sizeof(Real) == 4 ? 4 : 2;

  RigidSystem<Real> system;

  template <class Team>
  LOCKSTEP_TASK void operator()(Team& team) const {
    if (system.halted()) return;
    StepNotes& notes = *system.notes;
    double deepest = notes.deepestToRemove.value();
    const bool removes = deepest > 0;
    if (removes) deepest = removeOverlap(team, system, deepest);
    team.once([&] {
      ContactReport& report = system.status().contact;
      notes.removesOverlap = removes;
      report.contacts = notes.touches - notes.touchesApart;
      report.maxPenetration = std::fmax(notes.deepestOther.value(), deepest);
      if (notes.touchesAgain > 0) {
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
    if (!system.halted()) system.coupling.gather(slot, system.problem.percussion);
  });
}

template <class Real, class Executor>
void settleContacts(Executor& executor, RigidSystem<Real> system) {
  executor.forEach(system.problem.capacity, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count()) rememberContact(system, k);
  });
  executor.runAsTeam(Colors::teamWidth(system.problem.capacity), ReportAndSeparate<Real>{system});
}

}  // namespace lockstep
