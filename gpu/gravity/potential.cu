#include <algorithm>

#include "gpu/gravity/potential.cuh"
#include "gpu/runtime/check.cuh"

namespace lockstep::gpu {
namespace {

constexpr int potentialThreads = 128;

// Each thread subtracts its body's pair energies with the later sources in [firstSource,
// endSource), using shared-memory tiles as in `general`.
template <class Real, SofteningLaw law>
__global__ void pairEnergies(ForceProblem<Real> problem, int firstSource, int endSource,
                             double* energies) {
  constexpr int threads = potentialThreads;
  __shared__ Vec4<Real> tile[threads];
  __shared__ Real softenings2[threads];
  const auto load = [&](int source, Vec4<Real>& body, Real& softening2) {
    const bool exists = source < problem.sourceCount();
    body = exists ? problem.bodies[problem.bodyOfSource(source)] : Vec4<Real>{};
    softening2 = exists ? problem.softening2Of(problem.bodyOfSource(source)) : problem.softening2;
  };

  const int ownTile = blockIdx.x * threads;
  const int own = ownTile + threadIdx.x;
  Vec4<Real> target;
  Real ownSoftening2;
  load(own, target, ownSoftening2);
  const auto term = [&](int j) {
    return tile[j].w *
           pairPotential<law>(tile[j].xyz() - target.xyz(), fmax(ownSoftening2, softenings2[j]));
  };

  double total = 0;
  for (int first = max(ownTile, firstSource); first < endSource; first += threads) {
    load(first + threadIdx.x, tile[threadIdx.x], softenings2[threadIdx.x]);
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
  if (own < problem.sourceCount())
    energies[own] -= total * target.w * problem.gravitationalConstant;
}

// A thread for each body. All lanes read the same source, which the L1 cache broadcasts.
template <class Real, SofteningLaw law>
__global__ void potentials(ForceProblem<Real> problem, int firstBody) {
  const int body = firstBody + blockIdx.x * potentialThreads + threadIdx.x;
  if (body >= problem.count) return;
  const Vec3<Real> target = problem.bodies[body].xyz();
  const Real ownSoftening2 = problem.softening2Of(body);
  double total = 0;
  for (int first = 0; first < problem.sourceCount(); first += sourcesPerSum) {
    Real sum = 0;
#pragma unroll 4
    for (int source = first; source < min(first + sourcesPerSum, problem.sourceCount()); ++source) {
      const int other = problem.bodyOfSource(source);
      const Vec4<Real> each = problem.bodies[other];
      const Real pair =
          pairPotential<law>(each.xyz() - target, fmax(ownSoftening2, problem.softening2Of(other)));
      if (other != body) sum = multiplyAdd(each.w, pair, sum);
    }
    total += sum;
  }
  problem.acceleration[body].w = static_cast<Real>(-problem.gravitationalConstant * total);
}

}  // namespace

template <class Real>
void findPotentials(const ForceProblem<Real>& problem, double pairsPerLaunch, cudaStream_t stream) {
  const double fitting =
      std::min(pairsPerLaunch / (problem.sourceCount() + 1), 1.0 * problem.count);
  const int blocks = static_cast<int>(fitting) / potentialThreads + 1;
  const auto kernel = problem.law == SofteningLaw::plummer ? potentials<Real, SofteningLaw::plummer>
                                                           : potentials<Real, SofteningLaw::spline>;
  for (int first = 0; first < problem.count; first += blocks * potentialThreads) {
    kernel<<<blocks, potentialThreads, 0, stream>>>(problem, first);
    check(cudaGetLastError());
  }
}

template <class Real>
void findPairEnergies(const ForceProblem<Real>& problem, double* energies, double pairsPerLaunch,
                      cudaStream_t stream) {
  const int count = problem.sourceCount();
  if (count == 0) return;
  check(cudaMemsetAsync(energies, 0, count * sizeof(double), stream));
  const double fitting = 1 + std::min(pairsPerLaunch / count, 1.0 * count);
  const int sources = roundUp(static_cast<int>(fitting), potentialThreads);
  const auto kernel = problem.law == SofteningLaw::plummer
                          ? pairEnergies<Real, SofteningLaw::plummer>
                          : pairEnergies<Real, SofteningLaw::spline>;
  for (int first = 0; first < count; first += sources) {
    const int end = std::min(first + sources, count);
    kernel<<<divideRoundingUp(end, potentialThreads), potentialThreads, 0, stream>>>(problem, first,
                                                                                     end, energies);
    check(cudaGetLastError());
  }
}

template void findPotentials(const ForceProblem<float>&, double, cudaStream_t);
template void findPotentials(const ForceProblem<double>&, double, cudaStream_t);
template void findPairEnergies(const ForceProblem<float>&, double*, double, cudaStream_t);
template void findPairEnergies(const ForceProblem<double>&, double*, double, cudaStream_t);

}  // namespace lockstep::gpu
