// The Delassus operator G without a matrix. With velocities u, mass matrix M, contact Jacobian Wᵀ
// and the bias b of walls and restitution,
//
//   ξ = Wᵀ u + b = G P + c       u = u_free + M⁻¹ W P       G = Wᵀ M⁻¹ W       c = Wᵀ u_free + b
//
// so keeping u up to date gives any ξ from two bodies. problem.hpp lists the operator's interface.
#pragma once

#include "sim/constraints/colors.hpp"
#include "sim/constraints/contact.hpp"
#include "sim/constraints/step_sizes.hpp"
#include "sim/device/prefetch.hpp"

namespace lockstep {

template <class Real>
struct MatrixFreeDelassus {
  static constexpr bool relaxingKeepsSlips = true;

  // For each body.
  int bodies;
  BodyVelocity<Real>* freeVelocity;
  BodyVelocity<Real>* velocity;
  Mat3<Real>* inverseInertia;  // in world axes, for those that need it
  std::int64_t* incidenceStart;

  // For each contact.
  Contact<Real>* contacts;
  Vec3<Real>* bias;
  Incidence* incidences;  // up to two a contact, grouped by body

  [[nodiscard]] LOCKSTEP_HD Real friction(int k) const { return contacts[k].friction; }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> constant(int k) const { return slipAt(k, freeVelocity); }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> slip(int k) const { return slipAt(k, velocity); }

  // The change of velocity that an impulse and its moment cause: M⁻¹ times `load`.
  template <bool onlySpheres = false>
  [[nodiscard]] LOCKSTEP_HD Twist<Real> response(int body, const BodyVelocity<Real>& masses,
                                                 const Twist<Real>& load) const {
    return {masses.inverseMass * load.linear, !onlySpheres && masses.inverseInertia < 0
                                                  ? inverseInertia[body] * load.angular
                                                  : masses.inverseInertia * load.angular};
  }

  // The change of the contact's relative velocity that the impulse `push` causes through one body.
  template <bool onlySpheres = false>
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> give(const Contact<Real>& contact, int side,
                                            const BodyVelocity<Real>& masses,
                                            Vec3<Real> push) const {
    return contact.share(
        side, response<onlySpheres>(contact.sides[side].body, masses, contact.load(side, push)));
  }

  // Mass splitting: Jacobi updates all contacts at once, so a body with n contacts can be corrected
  // n times over. Giving each contact 1/n of the body's mass bounds G from above.
  [[nodiscard]] LOCKSTEP_HD DelassusDiagonal<Real> stiffness(int k) const {
    const Contact<Real> contact = contacts[k];
    const Mat3<Real> axes = contact.frame();
    DelassusDiagonal<Real> sum{};
    contact.forEachSide([&](int side) {
      const int body = contact.sides[side].body;
      const BodyVelocity<Real> masses = freeVelocity[body];
      const auto along = [&](Vec3<Real> axis) {
        return dot(axis, give(contact, side, masses, axis));
      };
      const Vec3<Real> own{along(axes.x), along(axes.y), along(axes.z)};
      sum.diagonal += own;
      sum.normalColumn += axes * give(contact, side, masses, axes.x);
      sum.bound += static_cast<Real>(incidenceStart[body + 1] - incidenceStart[body]) * own;
    });
    return sum;
  }

  // u = u_free + M⁻¹ W P for one body. A gather needs no atomics, and sums in a fixed order.
  LOCKSTEP_HD void gather(int body, const Vec3<Real>* percussion) const {
    Twist<Real> load{};
    forEachIncidence(body, [&](const Contact<Real>& contact, Incidence at) {
      load += contact.load(at.side, contact.toWorld(percussion[at.contact]));
    });
    BodyVelocity<Real> result = freeVelocity[body];
    result += response(body, result, load);
    velocity[body] = result;
  }

  template <class Team>
  LOCKSTEP_TASK void follow(Team& team, int /*count*/, const Vec3<Real>* percussion) const {
    team.forEach(bodies, [&](int body) { gather(body, percussion); });
  }

  template <class Team, class Changed>
  LOCKSTEP_TASK void sweep(Team& team, const Colors& colors, Vec3<Real>* percussion,
                           const StepSizes<Real>* steps, Changed changed) const {
    const int count = colors.contacts();
    const auto sweepFor = [&](auto onlySpheres) {
      colors.forEachContact(team, velocity, bodies, [&](int k, int later, BodyVelocity<Real>* at) {
        if (later < count) prefetch(later, contacts, percussion, bias, steps);
        changed(k, relax<onlySpheres()>(k, percussion, steps[k], at));
      });
    };
    // Compiled twice, so that a GPU spends no instructions or registers on inertia tensors when no
    // body has one.
    inverseInertia == nullptr ? sweepFor(std::true_type{}) : sweepFor(std::false_type{});
  }

  template <bool onlySpheres>
  LOCKSTEP_HD Vec3<Real> relax(int k, Vec3<Real>* percussion, StepSizes<Real> steps,
                               BodyVelocity<Real>* at) const {
    const Contact<Real> contact = contacts[k];
    const Vec3<Real> before = percussion[k];
    const Vec3<Real> offset = bias[k];
    BodyVelocity<Real> ends[2]{};
    contact.forEachSide([&](int side) { ends[side] = at[contact.sides[side].body]; });

    Vec3<Real> relative{};
    Vec3<Real> normalColumn{};
    contact.forEachSide([&](int side) {
      relative += contact.share(side, ends[side].twist());
      normalColumn += give<onlySpheres>(contact, side, ends[side], contact.normal);
    });
    const Mat3<Real> axes = contact.frame();
    const Vec3<Real> after = gaussSeidelUpdate(before, axes * relative + offset,
                                               axes * normalColumn, steps, contact.friction);
    // Usually an open contact that stays open, which then costs no writes.
    if (after == before) return {};

    percussion[k] = after;
    const Vec3<Real> push = contact.toWorld(after - before);
    contact.forEachSide([&](int side) {
      const int body = contact.sides[side].body;
      at[body] = ends[side] += response<onlySpheres>(body, ends[side], contact.load(side, push));
    });
    return after - before;
  }

  template <class Visit>
  LOCKSTEP_HD void forEachLink(int k, Visit visit) const {
    const Contact<Real> contact = contacts[k];
    contact.forEachSide([&](int side) {
      visit(int{incidences[incidenceStart[contact.sides[side].body]].contact});
    });
  }

  // Two contacts are coupled through each body that they share.
  template <class Visit>
  LOCKSTEP_HD void forEachBlock(int k, Visit visit) const {
    const Contact<Real> contact = contacts[k];
    const Mat3<Real> axes = contact.frame();
    contact.forEachSide([&](int side) {
      const int body = contact.sides[side].body;
      forEachIncidence(body, [&](const Contact<Real>& other, Incidence at) {
        const auto row = [&](Vec3<Real> axis) {
          const Twist<Real> moved = response(body, freeVelocity[body], contact.load(side, axis));
          return other.frame() * other.share(at.side, moved);
        };
        visit(at.contact, Mat3<Real>{row(axes.x), row(axes.y), row(axes.z)});
      });
    });
  }

  template <class Visit>
  LOCKSTEP_HD void forEachIncidence(int body, Visit visit) const {
    for (auto i = incidenceStart[body]; i < incidenceStart[body + 1]; ++i) {
      const Incidence at = incidences[i];
      visit(Contact<Real>(contacts[at.contact]), at);
    }
  }

 private:
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> slipAt(int k, const BodyVelocity<Real>* at) const {
    const Contact<Real> contact = contacts[k];
    return contact.frame() * contact.relativeVelocity(at) + bias[k];
  }
};

}  // namespace lockstep
