// The relative residual of the contact law, ‖P − Π(P − û)‖ / ‖c‖: see naturalMap in prox.hpp.
//
// A problem from a file uses it as it stands, which is FCLIB's definition. But that mixes the units
// of percussions and velocities. So in a scene, each P is scaled to the velocity that it causes,
// and only contacts that would close count in ‖c‖. If the method finds islands, each has its own
// residual, and the worst is reported.
#pragma once

#include "sim/constraints/problem.hpp"

namespace lockstep {

template <class Method>
concept FindsIslands = Method::findsIslands;

class Residual {
 public:
  // Computes the denominator, and calls the method's setUp. If no contact would close, ‖c‖ is zero
  // and P = 0 is the solution. A scene then uses the warm start's norm instead of clearing it, or a
  // heavy stack would lose its warm start whenever it moved slightly apart.
  template <class Team, class Method>
  LOCKSTEP_TASK Residual(Team& team, const Method& method) {
    const auto& problem = method.problem;
    const int count = problem.count();
    const auto term = [&](int k) {
      const auto c = method.setUp(k);
      if constexpr (Method::hasBounds) {
        if (const auto bounds = method.bounds(k); problem.movesBodies && !bounds.isContact()) {
          // What would violate its law with no percussions at all.
          const auto scale = 1 / problem.stepSizes[k].normal;
          const Law<decltype(c.x)> law{0, bounds.scaled(bounds.bearer == noBearer ? scale : 0)};
          return squared(naturalMap({}, c, law));
        }
      }
      return problem.movesBodies && c.x >= 0 ? 0 : squared(c);
    };
    const auto start = [&](int k) { return squared(asVelocity(problem, k)); };
    if constexpr (FindsIslands<Method>) {
      const Islands& islands = problem.work.islands;
      islands.find(team, count, method.delassus);
      if (problem.movesBodies) {
        islands.sum(
            team, count, method.nodes(),
            [&](int k) {
              const double closing = term(k);
              return std::array{closing, start(k)};
            },
            [](Island& island, auto sums) { island.scale = sums[0] != 0 ? sums[0] : sums[1]; });
        return;
      }
    }
    scale_ = team.reduce(count, term, Plus{});
    if (scale_ == 0 && problem.movesBodies) scale_ = team.reduce(count, start, Plus{});
    if (scale_ == 0) team.forEach(count, [&](int k) { problem.percussion[k] = {}; });
  }

  // Unless the method finds islands.
  [[nodiscard]] double denominator() const { return std::sqrt(scale_); }

  template <class Team, class Method>
  LOCKSTEP_TASK double measure(Team& team, const Method& method) const {
    const auto& problem = method.problem;
    const int count = problem.count();
    const auto term = [&](int k) {
      const auto scale = problem.movesBodies ? 1 / problem.stepSizes[k].normal : 1;
      return squared(naturalMap(scale * problem.percussion[k], method.slip(k),
                                scaledLaw(lawOf(method, k, problem.percussion), scale)));
    };
    if constexpr (FindsIslands<Method>) {
      const Islands& islands = problem.work.islands;
      if (problem.movesBodies) {
        islands.sum(
            team, count, method.nodes(), [&](int k) { return std::array{term(k)}; },
            [](Island& island, auto sums) { island.residual = ratio(sums[0], island.scale); });
        const auto ofIsland = [&](int node) {
          const double residual = islands.isFirst(node) ? islands.records[node].residual : 0;
          return std::isnan(residual) ? HUGE_VAL : residual;
        };
        return team.reduce(method.nodes(), ofIsland, Larger{});
      }
    }
    return ratio(team.reduce(count, term, Plus{}), scale_);
  }

 private:
  template <class Real>
  static LOCKSTEP_HD Vec3<Real> asVelocity(const Problem<Real>& problem, int k) {
    return (1 / problem.stepSizes[k].normal) * problem.percussion[k];
  }
  template <class Real>
  static LOCKSTEP_HD double squared(Vec3<Real> v) {
    return dot(v.template as<double>(), v.template as<double>());
  }
  static LOCKSTEP_HD double ratio(double square, double scale) {
    return scale == 0 ? 0 : std::sqrt(square / scale);
  }

  double scale_ = 0;  // the squared denominator
};

}  // namespace lockstep
