// Bodies may start in overlap, an unconverged solver lets them sink, and an impact may have to wait
// for the next step. This pushes them apart, by moving them: a bias in the velocity law would leave
// the push behind as kinetic energy.
#pragma once

#include "sim/rigid/allowance.hpp"

namespace lockstep {

// As a share of the smaller inner radius: the overlap that is left alone.
inline constexpr double overlapSlop = 0.004;
// Overlap only creeps towards that, so its removal rests until some contact is past this.
inline constexpr double overlapWorthRemoving = 0.005;
// Past this, a step may add only a little, and is otherwise too long.
inline constexpr double deepOverlap = 0.01;
inline constexpr double mostDeepening = 0.004;

// How far a contact should open; if negative, how far it may close. What this step has added goes
// at once, and what it found goes gradually.
template <class Real>
LOCKSTEP_HD Real wantedOpening(const Aftermath<Real>& contact) {
  constexpr Real sharePerStep = 0.4;
  constexpr Real largestMove = 0.2;
  const Real found = clampToPositive(contact.overlapAtStart - Real(overlapSlop));
  const Real left = Real(overlapSlop) + found - std::fmin(sharePerStep * found, largestMove);
  return (contact.overlapAtEnd - left) * contact.size;
}

template <class Real>
LOCKSTEP_HD void relaxOverlap(const RigidSystem<Real>& system, int k, BodyVelocity<Real>* at) {
  const BodyCoupling<Real>& coupling = system.coupling;
  const Contact<Real> contact = coupling.contacts[k];
  const Opening<Real> opening = system.openings[k];
  BodyVelocity<Real> moves[2]{};
  Real opened = 0;
  Real stiffness = 0;
  contact.forEachSide([&](int side) {
    moves[side] = at[contact.sides[side].body];
    opened += dot(contact.normal, contact.share(side, moves[side].twist()));
    stiffness += dot(contact.normal, coupling.give(contact, side, moves[side], contact.normal));
  });
  const Real push = clampToPositive(opening.push + (opening.wanted - opened) / stiffness);
  if (push == opening.push) return;

  system.openings[k].push = push;
  contact.forEachSide([&](int side) {
    const int body = contact.sides[side].body;
    const Twist<Real> load = contact.load(side, (push - opening.push) * contact.normal);
    at[body] = moves[side] += coupling.response(body, moves[side], load);
  });
}

// Gauss-Seidel sweeps of the frictionless contact problem for displacements, for as long as they
// help. Takes the deepest overlap, and returns what is left of it.
template <class Real, class Team>
LOCKSTEP_TASK double removeOverlap(Team& team, const RigidSystem<Real>& system, double deepest) {
  constexpr int sweepsPerRound = 3;
  constexpr int mostRounds = 8;
  const int count = system.count();
  team.forEach(system.state.count, [&](int slot) {
    const BodyVelocity<Real> masses = system.coupling.freeVelocity[slot];
    system.moves[slot] = {{}, masses.inverseMass, {}, masses.inverseInertia};
  });
  const auto overlapLeft = [&](int k) {
    const Contact<Real> contact = system.coupling.contacts[k];
    const Aftermath<Real> aftermath = system.aftermaths[k];
    return aftermath.overlapAtEnd -
           dot(contact.normal, contact.relativeVelocity(system.moves)) / aftermath.size;
  };
  for (int round = 0; round < mostRounds; ++round) {
    for (int sweep = 0; sweep < sweepsPerRound; ++sweep) {
      system.problem.colors.forEachContact(
          team, system.moves, system.state.count, [&](int k, int later, BodyVelocity<Real>* at) {
            if (later < count) prefetch(later, system.coupling.contacts, system.openings);
            relaxOverlap(system, k, at);
          });
    }
    if (deepest <= deepOverlap) return deepest;
    const double before = deepest;
    deepest = team.reduce(count, overlapLeft, Larger{});
    if (deepest <= deepOverlap) return deepest;
    if (deepest > 0.95 * before) break;
  }

  // Only what the velocities have added would be less in a shorter step.
  const auto deepening = [&](int k) {
    const Aftermath<Real> aftermath = system.aftermaths[k];
    return std::fmin(aftermath.overlapAtEnd, overlapLeft(k)) -
           std::fmax(aftermath.overlapAtStart, Real(deepOverlap));
  };
  const double added = team.reduce(count, deepening, Larger{});
  team.once([&] { system.status().limitStep(std::sqrt(added / mostDeepening)); });
  return deepest;
}

}  // namespace lockstep
