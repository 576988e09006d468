#pragma once

#include <cuda_runtime.h>

#include "sim/device/force_problem.hpp"

namespace lockstep::gpu {

// For each body that has mass, the potential energy of its pairs with later bodies. The work is
// split into launches of at most about `pairsPerLaunch` pairs.
template <class Real>
void findPairEnergies(const ForceProblem<Real>& problem, double* energies, double pairsPerLaunch,
                      cudaStream_t stream);

// Writes each body's potential into its acceleration's w.
template <class Real>
void findPotentials(const ForceProblem<Real>& problem, double pairsPerLaunch, cudaStream_t stream);

}  // namespace lockstep::gpu
