// `apgd`: accelerated projected gradient descent, the solver for small residuals on large problems.
// It is Jacobi's iteration with Nesterov's momentum, so it needs no colours, and only two barriers.
//
// Coulomb's law is not the minimum of anything, and momentum makes plain sweeps cycle wherever much
// slides. But with De Saxcé's term s = μ |ξ_T| held fixed, the law is a convex problem over the
// friction cones, for which momentum is safe:
//
//   x′ = Π(y − R (ξ(y) + (s, 0, 0)))        y′ = x′ + n / (n + 3) (x′ − x)
//
// Meanwhile s follows μ |ξ_T| through a low-pass filter, which hides the momentum's oscillations
// from it. At a fixed point the two are equal, so the result obeys the exact law. The load that
// bounds a couple is held and filtered in the same way.
#pragma once

#include "sim/constraints/matrix_free.hpp"

namespace lockstep {

template <class Real, class Operator>
struct Apgd : MatrixFree<Real, Operator, StepRule::withMomentum> {
  static std::int64_t teamWidth(int contacts) { return contacts; }

  int iterations = 0;
  int run = 0;  // the n above
  double lastSize = HUGE_VAL;

  template <class Team>
  LOCKSTEP_TASK void prepare(Team& team) const {
    this->delassus.findCrowding(team, this->problem.work.crowding);
  }

  template <class Team>
  LOCKSTEP_TASK void refresh(Team& team, int /*iterations*/) const {
    this->follow(team);
  }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) {
    const Problem<Real>& p = this->problem;
    if (iterations > 0) this->delassus.follow(team, p.count(), p.work.ahead);
    ++run;
    const bool tests = (iterations + 1) % iterationsPerTest == 0;
    forEachAfterBearer(team, *this, [&](int k) { update(k, tests); });
    ++iterations;
    if (tests) restartIfAstray(team);
  }

 private:
  static constexpr int iterationsPerTest = 8;

  LOCKSTEP_TASK void update(int k, bool tests) const {
    constexpr Real filterShare = 0.3;
    const Problem<Real>& p = this->problem;
    const Vec3<Real> x = p.percussion[k];
    const Vec3<Real> y = iterations > 0 ? p.work.ahead[k] : x;
    const StepSizes<Real> r = p.stepSizes[k];
    const Real friction = this->friction(k);
    const Vec3<Real> xi = this->slip(k);
    Bounds<Real> bounds;
    if constexpr (Operator::hasBounds) bounds = this->bounds(k);
    const bool isContact = bounds.isContact();
    Real s =
        bounds.bearer != noBearer ? p.percussion[bounds.bearer].x : friction * tangentialLength(xi);
    if (iterations > 0) s = multiplyAdd(filterShare, s - p.work.deSaxce[k], p.work.deSaxce[k]);

    const Vec3<Real> trial{y.x - r.normal * (isContact ? xi.x + s : xi.x), y.y - r.tangent * xi.y,
                           y.z - r.tangent * xi.z};
    const Vec3<Real> next =
        isContact
            ? projectOnCone(trial, friction, r.normal / r.tangent)
            : prox(trial, Law<Real>{0, bounds.bearer != noBearer ? bounds.scaled(s) : bounds});
    // Whether no friction is at its limit, and it is not open.
    const bool sticks =
        isContact ? next == trial && next.x > 0 : next == trial || bounds.bearer == noBearer;

    // Weighted by R⁻¹, these products are energies, so that light and heavy bodies count fairly.
    const Vec3<Real> change = next - y;
    const Vec3<Real> weighted{change.x / r.normal, change.y / r.tangent, change.z / r.tangent};
    const Real along = dot(weighted, next - x);
    const Real size = dot(weighted, change);
    if (tests) p.work.restartTerms[k] = {along, size, sticks ? 0 : size};

    // A sliding contact that has overshot loses half of its momentum at once.
    const Real momentum = Real(run) / Real(run + 3) * (!sticks && along < 0 ? Real(0.5) : 1);
    p.work.ahead[k] = addScaled(next, momentum, next - x);
    p.work.deSaxce[k] = s;
    p.percussion[k] = next;
  }

  // The momentum restarts when an iteration moves against it. It is eased when the changes grow
  // and friction has a part in them.
  template <class Team>
  LOCKSTEP_TASK void restartIfAstray(Team& team) {
    constexpr int safeRun = 30;
    const Problem<Real>& p = this->problem;
    const auto sum = [&](auto termOf) {
      return team.reduce(
          p.count(), [&](int k) { return termOf(p.work.restartTerms[k]); }, Plus{});
    };
    const double size = sum([](Vec3<Real> terms) { return terms.y; });
    if (sum([](Vec3<Real> terms) { return terms.x; }) < 0) {
      run = 0;
    } else if (size > lastSize && run > safeRun &&
               sum([](Vec3<Real> terms) { return terms.z; }) >= 0.02 * size) {
      run = greater(safeRun, run / 2);
    }
    lastSize = size;
  }
};

}  // namespace lockstep
