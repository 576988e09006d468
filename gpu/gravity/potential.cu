#include <algorithm>

#include "gpu/gravity/potential.cuh"
#include "gpu/runtime/check.cuh"

namespace lockstep::gpu {
namespace {

constexpr int threads = 128;

// Tiles as in `unrolled`, over the sources from `firstSource` to `endSource` that follow the
// target.
template <class Real>
__global__ void pairEnergies(ForceProblem<Real> problem, int firstSource, int endSource,
                             double* energies) {
  __shared__ Vec4<Real> tile[threads];
  const int ownTile = blockIdx.x * threads;
  const int body = ownTile + threadIdx.x;
  const Vec4<Real> target = problem.load(body);
  const auto term = [&](int j) {
    return tile[j].w *
           inverseRoot(softenedDistance2(tile[j].xyz() - target.xyz(), problem.softening2));
  };

  double total = 0;
  for (int first = max(ownTile, firstSource); first < endSource; first += threads) {
    tile[threadIdx.x] = problem.load(first + threadIdx.x);
    __syncthreads();
    Real sum = 0;
    if (first == ownTile) {
      for (int j = threadIdx.x + 1; j < threads; ++j) sum += term(j);
    } else {
#pragma unroll 16
      for (int j = 0; j < threads; ++j) sum += term(j);
    }
    total += sum;
    __syncthreads();
  }
  if (body < problem.count) energies[body] -= total * target.w * problem.gravitationalConstant;
}

}  // namespace

template <class Real>
void addPairEnergies(const ForceProblem<Real>& problem, double* energies, double pairsPerLaunch,
                     cudaStream_t stream) {
  const double fitting = 1 + std::min(pairsPerLaunch / problem.count, 1.0 * problem.count);
  const int sources = roundUp(static_cast<int>(fitting), threads);
  for (int first = 0; first < problem.count; first += sources) {
    const int end = std::min(first + sources, problem.count);
    pairEnergies<<<divideRoundingUp(end, threads), threads, 0, stream>>>(problem, first, end,
                                                                         energies);
    check(cudaGetLastError());
  }
}

template void addPairEnergies(const ForceProblem<float>&, double*, double, cudaStream_t);
template void addPairEnergies(const ForceProblem<double>&, double*, double, cudaStream_t);

}  // namespace lockstep::gpu
