// How far percussions are from obeying the law: ‖P − Π(P − û)‖ / ‖c‖.
//
// For a problem from a file that is all, as FCLIB defines it. But it adds percussions to
// velocities. In a scene, each P stands for the velocity that it causes, so the units drop out,
// and only contacts that would close count in ‖c‖. Where the method knows the islands, each has its
// own residual, and the worst is reported.
#pragma once

#include "sim/contact/problem.hpp"

namespace lockstep {

template <class Method>
concept FindsIslands = Method::findsIslands;

class Residual {
 public:
  // Sets the method up, too. Where nothing would close, P = 0 is the solution, and in a scene the
  // warm start is the scale. Clearing it would cost a heavy load its forces each time that it rose.
  template <class Team, class Method>
  LOCKSTEP_TASK Residual(Team& team, const Method& method) {
    const auto& problem = method.problem;
    const int count = problem.count();
    const auto term = [&](int k) {
      const auto c = method.setUp(k);
      return problem.movesBodies && c.x >= 0 ? 0 : squared(c);
    };
    const auto start = [&](int k) { return squared(asVelocity(problem, k)); };
    if constexpr (FindsIslands<Method>) {
      const Islands& islands = problem.work.islands;
      islands.find(team, count, method.coupling);
      if (problem.movesBodies) {
        islands.sum(team, count, term, [](Island& island, double sum) { island.scale = sum; });
        islands.sum(team, count, start, [](Island& island, double sum) {
          if (island.scale == 0) island.scale = sum;
        });
        return;
      }
    }
    scale_ = team.reduce(count, term, Plus{});
    if (scale_ == 0 && problem.movesBodies) scale_ = team.reduce(count, start, Plus{});
    if (scale_ == 0) team.forEach(count, [&](int k) { problem.percussion[k] = {}; });
  }

  template <class Team, class Method>
  LOCKSTEP_TASK double measure(Team& team, const Method& method) const {
    const auto& problem = method.problem;
    const int count = problem.count();
    const auto term = [&](int k) {
      const auto percussion = problem.movesBodies ? asVelocity(problem, k) : problem.percussion[k];
      return squared(lawViolation(percussion, method.slip(k), method.friction(k)));
    };
    if constexpr (FindsIslands<Method>) {
      const Islands& islands = problem.work.islands;
      if (problem.movesBodies) {
        islands.sum(team, count, term,
                    [](Island& island, double sum) { island.residual = ratio(sum, island.scale); });
        const auto ofIsland = [&](int k) {
          const double residual = islands.isFirst(k) ? islands.records[k].residual : 0;
          return std::isnan(residual) ? HUGE_VAL : residual;
        };
        return team.reduce(count, ofIsland, Larger{});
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

  double scale_ = 0;  // squared
};

}  // namespace lockstep
