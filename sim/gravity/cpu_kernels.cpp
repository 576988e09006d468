#include "sim/gravity/cpu_kernels.hpp"

#include <array>

#include "sim/core/cancellation.hpp"
#include "sim/gravity/target_block.hpp"

namespace lockstep {
namespace {

template <SofteningLaw law, class Real>
void accelerate(const ForceProblem<Real>& problem, SourceSpan<Real> sources, int body) {
  const Vec3<Real> target = problem.bodies[body].xyz();
  const Real own = problem.softening2Of(body);
  Vec3<Real> total{};
  for (int first = 0; first < sources.count; first += sourcesPerSum) {
    const int end = std::min(first + sourcesPerSum, sources.count);
    Vec3<Real> sum{};
    for (int j = first; j < end; ++j) {
      addAcceleration<law>(
          sum, target, sources.bodies[j],
          sources.softenings2 != nullptr ? std::max(own, sources.softenings2[j]) : own);
    }
    total += sum;
  }
  problem.store(body, total);
}

// With few sources, polling for cancellation would cost as much as the sum.
bool skipsTarget(const Cancellation& cancellation, int sources) {
  return sources > 1000 && cancellation.wanted();
}

template <class Real>
void serialForces(const ForceProblem<Real>& problem, int /*threads*/) {
  const PackedSources<Real> sources(problem);
  const Cancellation cancellation;
  withLaw(problem.law, [&](auto law) {
    for (int body = 0; body < problem.count; ++body) {
      if (skipsTarget(cancellation, problem.sourceCount())) break;
      accelerate<law()>(problem, sources.span(), body);
    }
  });
  cancellation.throwIfWanted();
}

template <class Real>
void openmpForces(const ForceProblem<Real>& problem, int threads) {
  const PackedSources<Real> sources(problem);
  const Cancellation cancellation;
  withLaw(problem.law, [&](auto law) {
#pragma omp parallel for num_threads(threads)
    for (int body = 0; body < problem.count; ++body) {
      if (skipsTarget(cancellation, problem.sourceCount())) continue;
      accelerate<decltype(law)::value>(problem, sources.span(), body);
    }
  });
  cancellation.throwIfWanted();
}

double sourceForEachTarget(int bodies) { return 4.0 * bodies * (bodies + 2.0); }

constexpr std::array<CpuKernelRow, 6> table{{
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
    {treeVariant},
    {{pingpongKernel, "A whole step in one parallel loop, from one buffer to another."},
     {openmpForces, openmpForces},
     flopsPerInteraction,
     sourceForEachTarget,
     true},
    {{racyKernel,
      "A whole step in one parallel loop, in place: wrong, since threads read what others write."},
     {openmpForces, openmpForces},
     flopsPerInteraction,
     sourceForEachTarget,
     true},
}};

}  // namespace

std::span<const CpuKernelRow> cpuKernels() { return table; }

const CpuKernelRow& cpuKernelFor(const Settings& resolved) {
  static constexpr CpuKernelRow userRow{{}, {}, flopsPerInteraction, sourceForEachTarget};
  return resolved.userKernel ? userRow : rowNamed(cpuKernels(), resolved.kernel);
}

}  // namespace lockstep
