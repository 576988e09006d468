// The run-time check of a force kernel: it recomputes a few bodies' accelerations in double, with
// an exact square root and none of the kernels' loops.
#pragma once

#include <compare>
#include <span>

#include "sim/core/reports.hpp"
#include "sim/device/force_problem.hpp"

namespace lockstep {

inline constexpr int mostProbes = 64;

LOCKSTEP_HD int probeCount(int bodies) { return bodies < mostProbes ? bodies : mostProbes; }

// Spread evenly over the bodies.
LOCKSTEP_HD int probedBody(int probe, int bodies) {
  return static_cast<int>(std::int64_t{probe} * bodies / probeCount(bodies));
}

// The acceleration of `body` due to the sources first, first + stride, ..., including G.
template <class Real>
LOCKSTEP_HD Vec3d exactAcceleration(const ForceProblem<Real>& problem, int body, int first,
                                    int stride) {
  const Vec3d target = problem.bodies[body].xyz().template as<double>();
  Vec3d sum{};
  for (int j = first; j < problem.sourceCount(); j += stride) {
    const int other = problem.bodyOfSource(j);
    const Vec4<double> source = problem.bodies[other].template as<double>();
    const Vec3d d = source.xyz() - target;
    const double softening2 = greater(problem.softening2Of(body), problem.softening2Of(other));
    const double r2 = dot(d, d) + (problem.law == SofteningLaw::plummer ? softening2 : 0);
    const bool inSpline = problem.law == SofteningLaw::spline && r2 < splineSupport2(softening2);
    sum += (inSpline ? source.w * InsideSpline(r2, splineSupport2(softening2)).strength()
                     : source.w / (r2 * std::sqrt(r2))) *
           d;
  }
  return static_cast<double>(problem.gravitationalConstant) * sum;
}

struct Probe {
  Vec3d computed;
  Vec3d exact;
};

inline ForceError relativeError(std::span<const Probe> probes) {
  const auto ratio = [](double error2, double exact2) {
    return std::sqrt(exact2 > 0 ? error2 / exact2 : error2);
  };
  double error2 = 0;
  double exact2 = 0;
  std::vector<double> each;
  for (const auto& [computed, exact] : probes) {
    error2 += dot(computed - exact, computed - exact);
    exact2 += dot(exact, exact);
    each.push_back(ratio(dot(computed - exact, computed - exact), dot(exact, exact)));
  }
  std::sort(each.begin(), each.end(),
            [](double a, double b) { return std::is_lt(std::strong_order(a, b)); });
  return {ratio(error2, exact2), each[each.size() / 2], each.back()};
}

}  // namespace lockstep
