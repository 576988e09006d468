#pragma once

#include "sim/integrate/kick_drift.hpp"

namespace lockstep {

// Runs the first kick and the drift with OpenMP, on host copies of the device's arrays.
template <class Real>
void driftOnHost(const ParticleStep<Real>& step, const BodyArrays<Real>& copies, int threads);

}  // namespace lockstep
