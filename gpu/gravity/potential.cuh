#pragma once

#include <cuda_runtime.h>

#include "sim/gravity/pair_law.hpp"

namespace lockstep::gpu {

// Adds to each body's potential energy that of its pairs with later bodies, in launches of at most
// about `pairsPerLaunch`.
template <class Real>
void addPairEnergies(const ForceProblem<Real>& problem, double* energies, double pairsPerLaunch,
                     cudaStream_t stream);

}  // namespace lockstep::gpu
