// `accelerated`: Nesterov's momentum between coloured sweeps, so that n of them achieve about as
// much as n² plain ones. With x the result of a sweep and n the sweeps since the last restart,
//
//   y = x + n / (n + 3) (x − x_before)        x′ = sweep(y)
//
// Adaptive restart: the momentum is reset when a sweep moves against it, or makes a much larger
// change than the last one did, or when friction makes it unstable. Each island decides that for
// itself. An iteration ends with the sweep, so the result lies in the friction cones.
#pragma once

#include "sim/constraints/matrix_free.hpp"

namespace lockstep {

template <class Real, class Operator>
struct NesterovSweeps : MatrixFree<Real, Operator, StepRule::gaussSeidel, true> {
  static std::int64_t teamWidth(int contacts) { return Colors::teamWidth(contacts); }
  static constexpr bool findsIslands = true;

  int sweeps = 0;
  int followedAt = 0;

  template <class Team>
  LOCKSTEP_TASK void refresh(Team& team, int iterations) {
    if (hasBodies && iterations > 0 && sweeps - followedAt < sweepsPerFollow) return;
    followAfresh(team);
    followedAt = sweeps;
  }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) {
    const Problem<Real>& p = this->problem;
    extrapolate(team);
    this->delassus.sweep(team, p.colors, p.percussion, p.stepSizes, p.work.lead);
    if (++sweeps % sweepsPerTest == 0) restartWhereAstray(team);
    if (sweeps == sweepsPerTest && p.movesBodies && p.limits.reserveIterations > 0)
      dropStaleImpacts(team);
  }

 private:
  static constexpr int sweepsPerTest = 4;
  static constexpr int sweepsPerFollow = 50;
  static constexpr bool hasBodies = Operator::relaxingKeepsSlips;

  [[nodiscard]] LOCKSTEP_TASK Real momentumOf(const Island& island) const {
    return momentumOf(island, sweeps - island.lastRestart);
  }
  static LOCKSTEP_TASK Real momentumOf(const Island& island, int run) {
    return run < 2 ? 0 : std::fmin(Real(run - 1) / Real(run + 2), Real(island.mostMomentum));
  }

  // The velocities are linear in P, so they are extrapolated alike, and need not be summed again.
  template <class Team>
  LOCKSTEP_TASK void extrapolate(Team& team) const {
    const Problem<Real>& p = this->problem;
    const Islands& islands = p.work.islands;
    const int count = p.count();
    team.forEach(count + (hasBodies ? this->nodes() : 0), [&](int k) {
      if (k < count) {
        const Vec3<Real> x = p.percussion[k];
        const Vec3<Real> before = sweeps > 0 ? p.work.before[k] : x;
        p.work.lead[k] = momentumOf(islands.of(k)) * (x - before);
        if (sweeps == 0 || !(x == before)) p.work.before[k] = x;
      } else if constexpr (hasBodies) {
        const int body = k - count;
        const BodyVelocity<Real> u = this->delassus.velocity[body];
        const BodyVelocity<Real> before = sweeps > 0 ? p.work.velocityBefore[body] : u;
        const Real momentum = momentumOf(islands.records[islands.parent[body]]);
        this->delassus.velocity[body] = {
            addScaled(u.linear, momentum, u.linear - before.linear), u.inverseMass,
            addScaled(u.angular, momentum, u.angular - before.angular), u.inverseInertia};
        p.work.velocityBefore[body] = u;
      }
    });
  }

  // Momentum piles up the rounding errors between the velocities and P. This removes them, and
  // keeps each body's last change of velocity.
  template <class Team>
  LOCKSTEP_TASK void followAfresh(Team& team) const {
    const auto reflect = [&] {
      if constexpr (hasBodies) {
        if (sweeps == 0) return;
        team.forEach(this->nodes(), [&](int body) {
          const BodyVelocity<Real> u = this->delassus.velocity[body];
          BodyVelocity<Real>& before = this->problem.work.velocityBefore[body];
          before = {u.linear - before.linear, 0, u.angular - before.angular, 0};
        });
      }
    };
    reflect();
    this->follow(team);
    reflect();
  }

  // In the step after an impact, the warm start still holds the impact's impulse, and sweeps would
  // be as slow to remove it from a stack as they were to build it up. So after the first few
  // sweeps, each island's P is scaled by 1 − Σ P_N ξ_N / Pᵀ G P, to where the normal impulses do
  // about no work. This is done only with reserve iterations: an under-converged stack also moves
  // apart, and must then keep its warm start.
  template <class Team>
  LOCKSTEP_TASK void dropStaleImpacts(Team& team) const {
    const Problem<Real>& p = this->problem;
    const Islands& islands = p.work.islands;
    islands.sum(
        team, p.count(), this->nodes(),
        [&](int k) {
          const Vec3<Real> percussion = p.percussion[k];
          const Vec3<Real> slip = this->slip(k);
          bool isContact = true;
          if constexpr (Operator::hasBounds) isContact = this->bounds(k).isContact();
          return std::array{isContact ? double{percussion.x} * slip.x : 0,
                            double{dot(percussion, slip - this->delassus.constant(k))}};
        },
        [&](Island& island, auto sums) {
          const auto [work, energy] = sums;
          island.surplus = energy > 0 && work > energy / 4 ? std::fmin(work / energy, 1.0) : 0;
          if (island.surplus > 0) island.lastRestart = sweeps;
        });
    const auto scale = [&](int k) {
      const double surplus = islands.of(k).surplus;
      if (surplus > 0) p.percussion[k] = static_cast<Real>(1 - surplus) * p.percussion[k];
      return surplus;
    };
    if (team.reduce(p.count(), scale, Larger{}) > 0) followAfresh(team);
  }

  template <class Team>
  LOCKSTEP_TASK void restartWhereAstray(Team& team) const {
    const Problem<Real>& p = this->problem;
    // The inner product is weighted by R⁻¹, which makes it an energy, so that light and heavy
    // bodies count fairly.
    const auto termsOf = [&](int k) {
      const StepSizes<Real> r = p.stepSizes[k];
      const Vec3<Real> move = p.percussion[k] - p.work.before[k];
      const Vec3<Real> change = move - p.work.lead[k];
      const Vec3d weighted =
          Vec3<Real>{change.x / r.normal, change.y / r.tangent, change.z / r.tangent}
              .template as<double>();
      return std::array{dot(weighted, move.template as<double>()),
                        dot(weighted, change.template as<double>())};
    };
    p.work.islands.sum(team, p.count(), this->nodes(), termsOf,
                       [&](Island& island, auto sums) { judge(island, sums[0], sums[1]); });
  }

  // `size` is the square of the last sweep's change, and `along` its product with the whole move.
  // Changes that agree add up to a move 1 / (1 − momentum) times as long. Where friction makes the
  // momentum unstable, they grow and no longer add up.
  LOCKSTEP_TASK void judge(Island& island, double along, double size) const {
    const int run = sweeps - island.lastRestart;
    const bool grew = size > 1.2 * island.leastSize;
    const bool addsUp = (1 - momentumOf(island, run - 1)) * along >= 0.3 * size;
    if (along < 0 || size > 2 * island.lastSize || (grew && !addsUp)) island.lastRestart = sweeps;
    island.lastSize = size;

    // The cap is lowered where sweeps oppose even the little momentum just after a restart.
    if (size < island.leastSize) {
      island.leastSize = size;
      island.mostMomentum += 0.1F * (1 - island.mostMomentum);
    } else if (grew && run <= 2 * sweepsPerTest && along < size) {
      island.mostMomentum *= 0.3F;
    } else {
      island.mostMomentum += 0.02F * (1 - island.mostMomentum);
    }
  }
};

}  // namespace lockstep
