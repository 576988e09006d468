#pragma once

#include "sim/integrate/kick_drift.hpp"

namespace lockstep {

// The first kick and the drift with OpenMP, on host copies of a device's arrays.
template <class Real>
void driftOnHost(const ParticleStep<Real>& step, const BodyArrays<Real>& copies, int threads);

}  // namespace lockstep
