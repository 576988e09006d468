// The Delassus operator G without a matrix. With velocities u, mass matrix M, contact Jacobian Wᵀ
// and the bias b of walls and restitution,
//
//   ξ = Wᵀ u + b = G P + c       u = u_free + M⁻¹ W P       G = Wᵀ M⁻¹ W       c = Wᵀ u_free + b
//
// so keeping u up to date gives any ξ from two bodies. problem.hpp lists the operator's interface.
#pragma once

#include <tuple>

#include "sim/constraints/colors.hpp"
#include "sim/constraints/crowding.hpp"
#include "sim/constraints/step_sizes.hpp"
#include "sim/device/prefetch.hpp"

namespace lockstep {

// With `isotropic`, there must be no tensors, and every patch is a single contact.
template <class Real, bool isotropic = false>
struct MatrixFreeDelassus {
  static constexpr bool relaxingKeepsSlips = true;
  static constexpr bool holdsTensors = !isotropic;
  static constexpr bool hasBounds = false;
  static constexpr int layers = isotropic ? 1 : largestPatch;
  using Pair = BodyPair<Real, isotropic>;

  // For each body.
  int bodies;
  BodyVelocity<Real>* freeVelocity;
  BodyVelocity<Real>* velocity;
  InertiaTensor<Real>* inverseInertia;  // in world axes; null if all are spheres
  int* incidenceStart;

  // For each contact.
  Contact<Real>* contacts;
  Vec3<Real>* bias;  // for each block
  // 2 × contact + side, grouped by body. The coloured solvers do without.
  int* incidences;

  // Calls task(delassus) with the leanest form of this operator.
  template <class Task>
  void specialized(Task task) const {
    if (inverseInertia != nullptr) return task(*this);
    task(withoutTensors());
  }
  [[nodiscard]] MatrixFreeDelassus<Real, true> withoutTensors() const {
    return {bodies, freeVelocity, velocity, nullptr, incidenceStart, contacts, bias, incidences};
  }

  [[nodiscard]] LOCKSTEP_HD Real friction(int k) const { return contacts[k].friction; }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> constant(int k) const { return slipAt(k, freeVelocity); }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> slip(int k) const { return slipAt(k, velocity); }

  template <class Team>
  LOCKSTEP_TASK void findCrowding(Team& team, Real* crowding) const {
    team.forEach(bodies, [&](int body) {
      const typename Pair::Body moving(body, freeVelocity, inverseInertia);
      Crowding<Real> sum;
      forEachIncidence(body, [&](const Contact<Real>& contact, Incidence at) {
        const Mat3<Real> axes = contact.frame();
        const auto own = [&](Vec3<Real> axis) {
          return dot(axis, contact.share(at.side, moving.response(contact.load(at.side, axis))));
        };
        const auto add = [&](Vec3<Real> axis, Real diagonal) {
          const Twist<Real> load = contact.load(at.side, axis);
          sum.add(load, moving.response(load), diagonal);
        };
        const Real tangent = std::fmax(own(axes.y), own(axes.z));
        add(axes.x, own(axes.x));
        add(axes.y, tangent);
        add(axes.z, tangent);
      });
      crowding[body] = sum.bound();
    });
  }

  // Mass splitting: Jacobi updates all contacts at once, so a body with n contacts can be corrected
  // n times over. Giving each contact 1/n of the body's mass bounds G from above. With momentum, n
  // is the body's crowding.
  [[nodiscard]] LOCKSTEP_HD DelassusDiagonal<Real> stiffness(int k, StepRule rule,
                                                             const Real* crowding = nullptr) const {
    const Contact<Real> contact = contacts[k];
    const Mat3<Real> axes = contact.frame();
    const Pair pair(contact, freeVelocity, inverseInertia);
    DelassusDiagonal<Real> sum{};
    contact.forEachSide([&](int side) {
      const auto along = [&](Vec3<Real> axis) { return dot(axis, pair.give(contact, side, axis)); };
      const Vec3<Real> own{along(axes.x), along(axes.y), along(axes.z)};
      sum.diagonal += own;
      sum.normalColumn += axes * pair.give(contact, side, axes.x);
      const int body = contact.sides[side].body;
      if (rule == StepRule::jacobi)
        sum.bound += static_cast<Real>(incidenceStart[body + 1] - incidenceStart[body]) * own;
      const Real tangent = std::fmax(own.y, own.z);
      if (rule == StepRule::withMomentum)
        sum.bound += crowding[body] * Vec3<Real>{own.x, tangent, tangent};
    });
    return sum;
  }

  // u = u_free + M⁻¹ W P for one body. A gather needs no atomics, and sums in a fixed order.
  LOCKSTEP_HD void gather(int body, const Vec3<Real>* percussion) const {
    Twist<Real> load{};
    forEachIncidence(body, [&](const Contact<Real>& contact, Incidence at) {
      load += contact.load(at.side, contact.toWorld(percussion[at.contact]));
    });
    typename Pair::Body moving(body, freeVelocity, inverseInertia);
    moving.take(load);
    velocity[body] = moving.state();
  }

  template <class Team>
  LOCKSTEP_TASK void follow(Team& team, int /*count*/, const Vec3<Real>* percussion) const {
    team.forEach(bodies, [&](int body) { gather(body, percussion); });
  }

  template <class Team>
  LOCKSTEP_TASK void followByColor(Team& team, const Colors& colors,
                                   const Vec3<Real>* percussion) const {
    team.forEach(bodies, [&](int body) { velocity[body] = freeVelocity[body]; });
    const auto apply = [](int /*k*/, Pair& pair, const Contact<Real>& contact, Vec3<Real> p) {
      if (!(p == Vec3<Real>{})) pair.push(contact, contact.toWorld(p));
    };
    sweepOver(team, colors, velocity, apply, percussion);
  }

  // With a `lead`, it starts from P + lead, which the velocities must already follow. Adding that
  // here and not before keeps the rounding of the sum out of the velocities.
  template <class Team, class... Lead>
  LOCKSTEP_TASK void sweep(Team& team, const Colors& colors, Vec3<Real>* percussion,
                           const StepSizes<Real>* steps, const Lead*... lead) const {
    const auto relax = [&](int k, Pair& pair, const Contact<Real>& contact, Vec3<Real> before,
                           Vec3<Real> offset, StepSizes<Real> stepSizes, Lead... ahead) {
      const Mat3<Real> axes = contact.frame();
      const Vec3<Real> after =
          gaussSeidelUpdate((before + ... + ahead), axes * pair.relativeVelocity(contact) + offset,
                            axes * pair.give(contact, contact.normal), stepSizes, contact.friction);
      if (!(after == before)) percussion[k] = after;
      const Vec3<Real> change = ((after - before) - ... - ahead);
      // Most open contacts stay open. A patch has no branch for that, so that the compiler can
      // overlap the work on its contacts.
      if (!isotropic || !(change == Vec3<Real>{})) pair.push(contact, contact.toWorld(change));
    };
    sweepOver(team, colors, velocity, relax, percussion, bias, steps, lead...);
  }

  // Calls update(k, pair, contact, arrays[k]...) for every contact, colour by colour. The pair is
  // of its bodies in `moving`, and is loaded and stored once for each patch.
  template <class Team, class Update, class... Value>
  LOCKSTEP_TASK void sweepOver(Team& team, const Colors& colors, BodyVelocity<Real>* moving,
                               Update update, const Value*... arrays) const {
    const int count = colors.contacts();
    colors.forEachPatch<layers>(
        team, moving, bodies, [&](const Patch<layers>& patch, BodyVelocity<Real>* at) {
          updatePatch(
              patch, at,
              [&](int k) {
                prefetch(lesser(k + patch.ahead, count - 1), contacts, arrays...);
                return std::tuple{contacts[k], arrays[k]...};
              },
              update);
        });
  }

  // Islands are made of bodies.
  [[nodiscard]] LOCKSTEP_HD int nodes(int /*count*/) const { return bodies; }
  [[nodiscard]] LOCKSTEP_HD int nodeOf(int k) const { return contacts[k].sides[0].body; }

  template <class Visit>
  LOCKSTEP_HD void forEachLink(int k, Visit visit) const {
    if (const int other = contacts[k].sides[1].body; other != noBody) visit(other);
  }

  // Two contacts are coupled through each body that they share.
  template <class Visit>
  LOCKSTEP_HD void forEachBlock(int k, Visit visit) const {
    const Contact<Real> contact = contacts[k];
    const Mat3<Real> axes = contact.frame();
    contact.forEachSide([&](int side) {
      const int body = contact.sides[side].body;
      const typename Pair::Body moving(body, freeVelocity, inverseInertia);
      forEachIncidence(body, [&](const Contact<Real>& other, Incidence at) {
        const auto row = [&](Vec3<Real> axis) {
          return other.frame() * other.share(at.side, moving.response(contact.load(side, axis)));
        };
        visit(at.contact, Mat3<Real>{row(axes.x), row(axes.y), row(axes.z)});
      });
    });
  }

  template <class Visit>
  LOCKSTEP_HD void forEachIncidence(int body, Visit visit) const {
    for (int i = incidenceStart[body]; i < incidenceStart[body + 1]; ++i) {
      const Incidence at{incidences[i] / 2, incidences[i] % 2};
      visit(Contact<Real>(contacts[at.contact]), at);
    }
  }

 private:
  // Flattened, since a CPU's compiler would otherwise call each small function in this hot loop.
  template <class Load, class Update>
  [[gnu::flatten]] LOCKSTEP_TASK void updatePatch(const Patch<layers>& patch,
                                                  BodyVelocity<Real>* at, Load load,
                                                  Update update) const {
    auto row = load(patch.contacts[0]);
    const Contact<Real> first = std::get<0>(row);
    Pair pair(first, at, inverseInertia);
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int layer = 0; layer < layers; ++layer) {
      // The next contact is on its way while this one is worked on.
      const int k = patch.contacts[layer];
      const int next = layer + 1 < layers ? patch.contacts[(layer + 1) % layers] : noContact;
      const auto nextRow = layer + 1 < layers ? load(next != noContact ? next : k) : row;
      std::apply([&](const auto&... values) { update(k, pair, values...); }, row);
      if (next == noContact) break;
      row = nextRow;
    }
    pair.store(first, at);
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> slipAt(int k, const BodyVelocity<Real>* at) const {
    const Contact<Real> contact = contacts[k];
    return contact.frame() * contact.relativeVelocity(at) + bias[k];
  }
};

}  // namespace lockstep
