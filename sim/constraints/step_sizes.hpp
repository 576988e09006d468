// The step sizes R that keep each kind of sweep stable. The relaxation factor scales them.
#pragma once

#include "sim/constraints/law.hpp"

namespace lockstep {

// What the step sizes are computed from, for each of a contact's three rows of G.
template <class Real>
struct DelassusDiagonal {
  Vec3<Real> diagonal;
  Vec3<Real> bound;         // over all contacts, a diagonal matrix that bounds G from above
  Vec3<Real> normalColumn;  // the first column of its diagonal block
};

// Jacobi is stable for R < 2 / bound, and Gauss-Seidel for R < 2 / diagonal. Over-relaxing the
// normal propagates a load through a deep pile several times faster, but can cycle where the normal
// is coupled to the tangents, as at a box's corner. With full momentum, Jacobi is stable only
// for R < 4/3 / bound.
enum class StepRule { jacobi, withMomentum, gaussSeidel, overRelaxed };

template <class Real>
LOCKSTEP_HD StepSizes<Real> stepSizesFor(const DelassusDiagonal<Real>& stiffness, StepRule rule,
                                         double relaxation) {
  constexpr Real stableStep = 1.7;
  const Real boundShare = rule == StepRule::jacobi         ? 1 / stableStep
                          : rule == StepRule::withMomentum ? 1 / Real(1.3)
                                                           : 0;
  const auto step = [&](Real scale, Real diagonal, Real bound) {
    const Real largest = std::fmax(diagonal, boundShare * bound);
    // A row of zeros has no scale, and any step suits it.
    return scale / (largest > 0 ? largest : 1);
  };
  const auto scale = static_cast<Real>(relaxation);
  // Capped below 2, so that it is stable whenever the plain sweep is.
  const Real overshoot = std::fmax(scale, std::fmin(stableStep * scale, Real(1.9)));
  const auto& [diagonal, bound, normalColumn] = stiffness;
  const bool central = tangentialLength(normalColumn) < Real(1e-3) * diagonal.x;
  return {step(rule == StepRule::overRelaxed && central ? overshoot : scale, diagonal.x, bound.x),
          step(scale, std::fmax(diagonal.y, diagonal.z), std::fmax(bound.y, bound.z))};
}

}  // namespace lockstep
