#pragma once

#include "sim/device/force_problem.hpp"
#include "sim/integrate/kick_drift.hpp"

namespace lockstep {

// One step of point masses, in one parallel loop. In place, it has a data race.
template <class Real>
void takeWholeStep(const ForceProblem<Real>& problem, const ParticleStep<Real>& step, bool inPlace,
                   int threads);

}  // namespace lockstep
