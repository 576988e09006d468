// Position correction. Bodies may start in overlap, an unconverged solver lets them sink, and an
// impact may be deferred to the next step. This separates them by changing positions only, because
// a velocity bias (Baumgarte stabilisation) would leave the correction behind as kinetic energy.
// It removes the error of joints in the same sweeps.
#pragma once

#include "sim/step/rigid/joint_outcome.hpp"

namespace lockstep {

// The overlap that is left uncorrected, as a fraction of the smaller inner radius.
inline constexpr double overlapSlop = 0.004;
// Overlap approaches the slop only asymptotically, so correction runs only when some contact is
// deeper than this.
inline constexpr double overlapWorthRemoving = 0.005;
// Beyond deepOverlap, a step that adds more than mostDeepening is retaken in shorter steps.
inline constexpr double deepOverlap = 0.01;
inline constexpr double mostDeepening = 0.004;

// How far a contact should open; if negative, how far it may close. Overlap that this step added is
// removed at once, and older overlap gradually.
template <class Real>
LOCKSTEP_HD Real wantedCorrection(const ContactResult<Real>& contact) {
  constexpr Real sharePerStep = 0.4;
  constexpr Real largestMove = 0.2;
  const Real found = clampToPositive(contact.overlapAtStart - Real(overlapSlop));
  const Real left = Real(overlapSlop) + found - std::fmin(sharePerStep * found, largestMove);
  return (contact.overlapAtEnd - left) * contact.size;
}

template <class Real, class Pair>
LOCKSTEP_HD Real relaxOverlap(Pair& moves, const Contact<Real>& contact,
                              PositionCorrection<Real> correction) {
  const Real missing = correction.wanted - dot(contact.normal, moves.relativeVelocity(contact));
  if (missing <= 0 && correction.push == 0) return 0;
  const Real stiffness = dot(contact.normal, moves.give(contact, contact.normal));
  const Real push = clampToPositive(correction.push + missing / stiffness);
  moves.push(contact, (push - correction.push) * contact.normal);
  return push;
}

// One Gauss-Seidel update of a joint's two blocks in position correction.
template <class Real, class Pair>
LOCKSTEP_HD void relaxJoint(const JointTable<Real>& joints, int point, Pair& moves) {
  for (int half = 0; half < 2; ++half) {
    const JointBlock<Real>& block = joints.blocks[2 * point + half];
    JointCorrection<Real>& correction = joints.corrections[2 * point + half];
    const Vec3<Real> push = prox(
        addScaled(correction.push, correction.step, correction.wanted - moves.slip(block.jacobian)),
        Law<Real>{0, block.bounds});
    moves.push(block.jacobian, push - correction.push);
    correction.push = push;
  }
}

// The error that the moves so far leave in a joint's point, as a fraction of its size.
template <class Real>
LOCKSTEP_HD double jointErrorLeft(const RigidSystem<Real>& system, int point) {
  const Contact<Real> contact = system.delassus.contacts[system.joints.contactOfPoint[point]];
  const BodyPair<Real, true> moves(contact, system.moves, nullptr);
  double worst = 0;
  for (int half = 0; half < 2; ++half) {
    const JointBlock<Real>& block = system.joints.blocks[2 * point + half];
    const JointCorrection<Real>& correction = system.joints.corrections[2 * point + half];
    const Vec3<Real> left =
        prox(correction.wanted - moves.slip(block.jacobian), Law<Real>{0, block.bounds});
    worst = std::fmax(worst, double{length(left) / correction.size});
  }
  return worst;
}

// Projected Gauss-Seidel sweeps on the frictionless contact problem for displacements, until they
// stop making progress. Takes the deepest overlap, and returns the deepest that remains.
template <class Real, class Team, class Operator>
LOCKSTEP_TASK double removeOverlap(Team& team, const RigidSystem<Real>& system,
                                   const Operator& delassus, double deepest) {
  constexpr int sweepsPerRound = 3;
  constexpr int mostRounds = 8;
  const int count = system.count();
  team.forEach(system.state.count, [&](int slot) {
    const BodyVelocity<Real> masses = system.delassus.freeVelocity[slot];
    system.moves[slot] = {{}, masses.inverseMass, {}, masses.inverseInertia};
  });
  const auto overlapLeft = [&](int k) {
    const Contact<Real> contact = system.delassus.contacts[k];
    const ContactResult<Real> aftermath = system.aftermaths[k];
    return aftermath.overlapAtEnd -
           dot(contact.normal, contact.relativeVelocity(system.moves)) / aftermath.size;
  };
  const auto relax = [&](int k, auto& moves, const Contact<Real>& contact,
                         PositionCorrection<Real> correction) {
    if constexpr (Operator::hasBounds) {
      if (const int point = delassus.couples[k].joint; point != noJoint)
        return relaxJoint(system.joints, point, moves);
    }
    const Real push = relaxOverlap(moves, contact, correction);
    if (push != correction.push) system.corrections[k].push = push;
  };
  double worstJoint = Operator::hasBounds ? system.notes->worstJoint.value() : 0;
  for (int round = 0; round < mostRounds; ++round) {
    for (int sweep = 0; sweep < sweepsPerRound; ++sweep)
      delassus.sweepOver(team, system.problem.colors, system.moves, relax, system.corrections);
    if constexpr (Operator::hasBounds) {
      const auto errorLeft = [&](int point) { return jointErrorLeft(system, point); };
      const double earlier = worstJoint;
      if (earlier > jointSlop) worstJoint = team.reduce(system.joints.points, errorLeft, Larger{});
      if (worstJoint > jointSlop && worstJoint < 0.95 * earlier && round + 1 < mostRounds) continue;
    }
    if (deepest <= deepOverlap) return deepest;
    const double before = deepest;
    deepest = team.reduce(count, overlapLeft, Larger{});
    if (deepest <= deepOverlap) return deepest;
    if (deepest > 0.95 * before) break;
  }

  // Only overlap that this step's motion added limits the step: a shorter one would not reduce the
  // rest.
  const auto deepening = [&](int k) {
    const ContactResult<Real> aftermath = system.aftermaths[k];
    return std::fmin(aftermath.overlapAtEnd, overlapLeft(k)) -
           std::fmax(aftermath.overlapAtStart, Real(deepOverlap));
  };
  const double added = team.reduce(count, deepening, Larger{});
  team.once([&] { system.status().limitStep(std::sqrt(added / mostDeepening)); });
  return deepest;
}

}  // namespace lockstep
