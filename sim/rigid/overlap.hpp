// Moreau's step lets bodies overlap by up to their speed times dt, and an unconverged solver lets
// them sink. This pushes them apart a little each step, by moving them: a bias in the velocity law
// would leave the push behind as kinetic energy.
#pragma once

#include "sim/rigid/system.hpp"

namespace lockstep {

// As a share of the smaller inner radius: the overlap that is left alone.
inline constexpr double overlapSlop = 0.004;
// Overlap only creeps towards that, so its removal rests until some contact is past this.
inline constexpr double overlapWorthRemoving = 0.005;

// How far a contact should open; if negative, how far it may close. What the new velocities will
// undo by the next midpoint is left to them, so that a bounce gains no height.
template <class Real>
LOCKSTEP_HD Real wantedOpening(Real nextGap, Real size) {
  constexpr Real sharePerStep = 0.4;
  constexpr Real largestMove = 0.2;
  const Real excess = -nextGap - Real(overlapSlop) * size;
  return excess < 0 ? excess : std::fmin(sharePerStep * excess, largestMove * size);
}

// Once the solver is done, the free velocities' array holds each body's move instead.
template <class Real>
LOCKSTEP_HD BodyVelocity<Real>* movesOf(const RigidSystem<Real>& system) {
  return system.coupling.freeVelocity;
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

// A few Gauss-Seidel sweeps of the frictionless contact problem for displacements.
template <class Real, class Team>
LOCKSTEP_TASK void removeOverlap(Team& team, const RigidSystem<Real>& system) {
  constexpr int sweeps = 3;
  const int count = system.count();
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    system.problem.colors.forEachContact(
        team, movesOf(system), system.state.count, [&](int k, int later, BodyVelocity<Real>* at) {
          if (later < count) prefetch(later, system.coupling.contacts, system.openings);
          relaxOverlap(system, k, at);
        });
  }
}

}  // namespace lockstep
