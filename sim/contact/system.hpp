// One step's contact problem, as tasks see it.
//
// With velocities u, mass matrix M, smooth forces h and restitution ε, the percussions P satisfy
// the law in prox.hpp for
//
//   ξ = Wᵀ u_E + b          u_E = u_free + M⁻¹ W P      u_free = u_S + M⁻¹ h dt      b = ε Wᵀ u_S
//     = G P + c             G = Wᵀ M⁻¹ W                c = Wᵀ u_free + b
//
// Matrix-free solvers use the first line and dense solvers the second.
#pragma once

#include "sim/contact/contact.hpp"
#include "sim/contact/prox.hpp"
#include "sim/core/settings.hpp"
#include "sim/core/state_view.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Each contact belongs to its lower body, and a body's contacts are ordered by partner. That order
// depends on nothing but the bodies, which makes results repeat and a contact easy to find again.
template <class Real>
struct ContactList {
  int* start;         // for each body, and one past the last
  int* partner;       // a later body, or the body count plus a plane's index
  Vec3<Real>* force;  // on the owner, in world axes

  // The contact's index, or −1.
  [[nodiscard]] LOCKSTEP_HD int find(int owner, int wanted) const {
    const int place = lowerBound(partner, start[owner], start[owner + 1], wanted);
    return place < start[owner + 1] && partner[place] == wanted ? place : -1;
  }
};

template <class Real>
struct ContactSystem {
  StateView<Real> state;
  const Plane<Real>* planes;
  int planeCount;
  Vec3<Real> field;
  Real friction;
  Real restitution;
  Real dt;
  SolverLimits limits;

  int capacity;
  ContactList<Real> list;
  ContactList<Real> lastGoodList;

  // For each body.
  std::int64_t* ownedOffset;  // where its own contacts start, before that is known to fit an int
  std::int64_t* incidenceStart;
  Mobility<Real>* mobility;
  Twist<Real>* freeVelocity;
  Twist<Real>* velocity;
  Vec3<Real>* shift;  // the correction that removes overlap

  // For each contact.
  Contact<Real>* contacts;
  Incidence* incidences;   // two a contact, grouped by body
  Vec3<Real>* percussion;  // P
  Vec3<Real>* bias;        // b
  Vec3<Real>* constant;    // c
  Vec3<Real>* slip;        // ξ, for the solvers that keep it
  Vec3<Real>* change;      // of P in the last sweep, likewise
  StepSizes<Real>* stepSizes;
  Real* separation;  // the multiplier of the overlap correction

  Real* matrix;  // G by rows, when the solver is dense

  [[nodiscard]] LOCKSTEP_HD bool halted() const { return state.status->halted != 0; }
  [[nodiscard]] LOCKSTEP_HD int count() const { return state.status->contact.contacts; }

  [[nodiscard]] LOCKSTEP_HD int contactsOf(int body) const {
    return static_cast<int>(incidenceStart[body + 1] - incidenceStart[body]);
  }

  template <class Visit>
  LOCKSTEP_TASK void forEachIncidence(int body, Visit visit) const {
    for (auto i = incidenceStart[body]; i < incidenceStart[body + 1]; ++i) visit(incidences[i]);
  }

  // u_free + M⁻¹ W P. Each body gathers its own sum, in a fixed order and without atomics.
  LOCKSTEP_TASK void updateVelocity(int body) const {
    Twist<Real> load{};
    forEachIncidence(body, [&](Incidence at) {
      load += contacts[at.contact].load(at.side, percussion[at.contact]);
    });
    Twist<Real> result = freeVelocity[body];
    result += mobility[body](load);
    velocity[body] = result;
  }
};

}  // namespace lockstep
