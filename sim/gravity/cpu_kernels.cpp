#include "sim/gravity/cpu_kernels.hpp"

#include <array>

namespace lockstep {
namespace {

template <class Real>
void accelerate(const ForceProblem<Real>& problem, int body) {
  const Vec3<Real> target = problem.bodies[body].xyz();
  Vec3<Real> total{};
  for (int first = 0; first < problem.count; first += sourcesPerSum) {
    const int end = std::min(first + sourcesPerSum, problem.count);
    Vec3<Real> sum{};
    for (int j = first; j < end; ++j) addPull(sum, target, problem.bodies[j], problem.softening2);
    total += sum;
  }
  problem.store(body, total);
}

template <class Real>
void serialForces(const ForceProblem<Real>& problem, int /*threads*/) {
  for (int body = 0; body < problem.count; ++body) accelerate(problem, body);
}

template <class Real>
void openmpForces(const ForceProblem<Real>& problem, int threads) {
#pragma omp parallel for num_threads(threads)
  for (int body = 0; body < problem.count; ++body) accelerate(problem, body);
}

double sourceForEachTarget(int bodies) { return 4.0 * bodies * (bodies + 2.0); }

constexpr std::array<CpuKernelRow, 3> table{{
    {{"serial", "Two nested loops on one core: the definition that the others speed up."},
     {serialForces, serialForces},
     flopsPerInteraction,
     sourceForEachTarget},
    {{"openmp", "The same loops, with the targets shared among all cores."},
     {openmpForces, openmpForces},
     flopsPerInteraction,
     sourceForEachTarget},
    {{"simd", "Each pair once, in the widest vectors that this processor has, on all cores."},
     {simdForces, simdForces},
     flopsPerSharedInteraction,
     simdRealsMoved},
}};

}  // namespace

std::span<const CpuKernelRow> cpuKernels() { return table; }

}  // namespace lockstep
