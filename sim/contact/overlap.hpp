// Moreau's step lets bodies overlap by up to their speed times dt, and an unconverged solver lets
// them sink. This pushes them apart a little each step, by moving them: a bias in the velocity law
// would leave the push behind as kinetic energy.
#pragma once

#include "sim/contact/system.hpp"

namespace lockstep {

// Sets system.shift, by a few Jacobi sweeps of the frictionless contact problem for displacements.
template <class Real>
struct RemoveOverlap {
  // As shares of the smaller radius.
  static constexpr Real slop = 0.004;
  static constexpr Real largestMove = 0.2;

  static constexpr Real sharePerStep = 0.4;
  static constexpr int sweeps = 10;

  ContactSystem<Real> system;

  // How far the contact should open; if negative, how far it may close. What the new velocities
  // will undo by the next midpoint is left to them, so that a bounce gains no height.
  [[nodiscard]] LOCKSTEP_TASK Real wantedOpening(int k) const {
    const Contact<Real>& contact = system.contacts[k];
    const Real nextGap = contact.gap + system.dt * contact.relativeVelocity(system.velocity).x;
    const Real excess = -nextGap - slop * contact.size;
    return excess < 0 ? excess : std::fmin(sharePerStep * excess, largestMove * contact.size);
  }

  LOCKSTEP_TASK void relaxContact(int k) const {
    const Contact<Real>& contact = system.contacts[k];
    Real opening = 0;
    Real stiffness = 0;
    for (int side = 0; side < contact.sides(); ++side) {
      const int body = contact.body[side];
      const Real along = dot(contact.normal, system.shift[body]);
      opening += side == 0 ? along : -along;
      stiffness += system.mobility[body].inverseMass * static_cast<Real>(system.contactsOf(body));
    }
    system.separation[k] =
        clampToPositive(system.separation[k] + (wantedOpening(k) - opening) / stiffness);
  }

  LOCKSTEP_TASK void gatherShift(int body) const {
    Vec3<Real> push{};
    system.forEachIncidence(body, [&](Incidence at) {
      const Real size = system.separation[at.contact];
      push = addScaled(push, at.side == 0 ? size : -size, system.contacts[at.contact].normal);
    });
    system.shift[body] = system.mobility[body].inverseMass * push;
  }

  template <class Team>
  LOCKSTEP_TASK void operator()(Team& team) const {
    if (system.halted()) return;
    const int count = system.count();
    const auto depth = [&](int k) { return -system.contacts[k].gap / system.contacts[k].size; };
    const double deepest = team.reduce(count, depth, Larger{});
    team.once([&] { system.state.status->contact.maxPenetration = deepest; });
    if (deepest <= slop) return;

    for (int sweep = 0; sweep < sweeps; ++sweep) {
      team.forEach(count, [&](int k) { relaxContact(k); });
      team.forEach(system.state.count, [&](int body) { gatherShift(body); });
    }
  }
};

}  // namespace lockstep
