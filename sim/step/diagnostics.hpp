// Energy, momenta and the spread of the mass, as sums over the bodies.
#pragma once

#include <cstring>
#include <span>

#include "sim/core/state_view.hpp"
#include "sim/device/force_problem.hpp"

namespace lockstep {

// For fewer bodies the exact potential energy costs only a few of the tree's steps.
template <class Real>
bool usesTreePotentials(const Settings& settings, const ForceProblem<Real>& problem) {
  return settings.kernel == treeKernel && problem.sourceCount() > 65536;
}

struct DiagnosticSums {
  enum Term : int {
    kinetic,
    potential,
    mass,
    momentumScale,
    angularMomentumScale,
    lifting,
    momentum,  // these have three components
    angularMomentum = momentum + 3,
    massMoment = angularMomentum + 3,
    count = massMoment + 3
  };

  double terms[count];

  [[nodiscard]] LOCKSTEP_HD Vec3d vector(Term first) const {
    return {terms[first], terms[first + 1], terms[first + 2]};
  }

  LOCKSTEP_HD void add(Term first, Vec3d v) {
    terms[first] += v.x;
    terms[first + 1] += v.y;
    terms[first + 2] += v.z;
  }

  LOCKSTEP_HD void operator+=(const DiagnosticSums& other) {
    for (int k = 0; k < count; ++k) terms[k] += other.terms[k];
  }
};

// Of the bodies first, first + stride, ... The potential energy is that in the fields, and
// with `treePotentials` also the mutual one, which the tree has left in each acceleration's w.
template <class Real>
LOCKSTEP_HD DiagnosticSums sumOverBodies(const StateView<Real>& state, Vec3d field,
                                         bool treePotentials, int first, int end, int stride) {
  using Sums = DiagnosticSums;
  Sums sums{};
  for (int body = first; body < end; body += stride) {
    const double mass = state.now.position[body].w;
    if (mass == 0) continue;
    const Vec3d x = state.now.position[body].xyz().template as<double>();
    const Vec3d v = state.now.velocity[body].xyz().template as<double>();
    double twiceKinetic = dot(v, v);
    Vec3d turning = cross(x, v);
    if (state.shape != nullptr) {
      const Vec3d angularVelocity = state.now.angularVelocity[body].xyz().template as<double>();
      const Vec3d own = spinMomentum(
          state.shape[body].template as<double>(),
          state.principalAxesOf(body, state.now.orientation[body].template as<double>()),
          angularVelocity);
      twiceKinetic += dot(angularVelocity, own);
      turning += own;
      sums.terms[Sums::lifting] += mass * length(field) * state.shape[body].innerRadius();
    }
    double potential = (treePotentials ? state.now.acceleration[body].w / 2 : 0) - dot(field, x);
    if (state.external.count > 0) {
      const double time = state.status->fieldTime();
      potential += state.external.potentialAt(x, time);
      sums.terms[Sums::lifting] +=
          mass * length(state.external.accelerationAt(x, time)) * length(x);
    }
    const Vec3d p = mass * v;
    const Vec3d l = mass * turning;
    sums += {{mass * twiceKinetic / 2, mass * potential, mass, length(p), length(l)}};
    sums.add(Sums::momentum, p);
    sums.add(Sums::angularMomentum, l);
    sums.add(Sums::massMoment, mass * x);
  }
  return sums;
}

// Lagrangian radii need no sort. The mass is counted in shells, each of which is the exponent and
// the first bits of r² as a float, and so under 0.8% thick. It is counted in integers, so the order
// of the bodies does not matter.
inline constexpr int bitsWithinShell = 17;
inline constexpr int shellCount = 1 << (31 - bitsWithinShell);

template <class Real>
LOCKSTEP_HD void addToShell(std::uint64_t* shells, const DiagnosticSums& sums, Vec3d center,
                            Vec4<Real> body) {
  const double share = body.w / sums.terms[DiagnosticSums::mass];
  // It is no number where a solid's mass is too large for the run's precision.
  if (!(share > 0)) return;
  const Vec3d d = body.xyz().template as<double>() - center;
  const auto r2 = static_cast<float>(dot(d, d));
  std::uint32_t bits = 0;
  std::memcpy(&bits, &r2, sizeof bits);
  addAtomically(shells[(bits >> bitsWithinShell) % shellCount],
                static_cast<std::uint64_t>(0x1p62 * share));
}

Diagnostics diagnosticsFrom(const DiagnosticSums& sums, std::span<const std::uint64_t> shells,
                            const Ledger& ledger);

}  // namespace lockstep
