#include <numeric>

#include "sim/core/cancellation.hpp"
#include "sim/gravity/cpu_kernels.hpp"
#include "sim/gravity/target_block.hpp"

namespace lockstep {

template <class Real>
double cpuPotentialEnergy(const ForceProblem<Real>& problem, int threads) {
  constexpr int blockSize = TargetBlock<Real>::capacity;
  const PackedSources<Real> packed(problem);
  const SourceSpan<Real> sources = packed.span();
  const int blocks = divideRoundingUp(sources.count, blockSize);
  std::vector<double> withLaterBodies(blocks);
  const Cancellation cancellation;

#pragma omp parallel for num_threads(threads) schedule(dynamic) if (blocks > 4)
  for (int block = 0; block < blocks; ++block) {
    if (cancellation.wanted()) continue;
    const int end = std::min((block + 1) * blockSize, sources.count);
    const SourceSpan<Real> own = sources.part(block * blockSize, end);
    TargetBlock<Real> targets(own, problem.softening2);
    targets.addOwnPotentials(own.bodies, problem.law, 0.5);
    addPotentials(targets, sources.part(end, sources.count), problem.law);
    for (int i = 0; i < own.count; ++i)
      withLaterBodies[block] += static_cast<double>(own.bodies[i].w) * targets.potential[i];
  }
  cancellation.throwIfWanted();
  return -problem.gravitationalConstant *
         std::accumulate(withLaterBodies.begin(), withLaterBodies.end(), 0.0);
}

// The sources come in blocks of their own, so that each can leave itself out.
template <class Real>
void cpuPotentials(const ForceProblem<Real>& problem, int threads) {
  constexpr int blockSize = TargetBlock<Real>::capacity;
  const PackedSources<Real> packed(problem);
  const SourceSpan<Real> sources = packed.span();
  const SourceSpan<Real> all{problem.bodies, problem.softenings2, problem.count};
  const auto store = [&](int body, Real sum) {
    problem.acceleration[body].w = -problem.gravitationalConstant * sum;
  };

#pragma omp parallel for num_threads(threads) schedule(dynamic) if (problem.count > 4 * blockSize)
  for (int first = 0; first < (problem.masslessCount > 0 ? problem.count : 0); first += blockSize) {
    TargetBlock<Real> targets(all.part(first, std::min(first + blockSize, all.count)),
                              problem.softening2);
    addPotentials(targets, sources, problem.law);
    for (int i = 0; i < targets.count; ++i) store(first + i, targets.potential[i]);
  }
#pragma omp parallel for num_threads(threads) schedule(dynamic) if (sources.count > 4 * blockSize)
  for (int first = 0; first < sources.count; first += blockSize) {
    const int end = std::min(first + blockSize, sources.count);
    TargetBlock<Real> targets(sources.part(first, end), problem.softening2);
    addPotentials(targets, sources.part(0, first), problem.law);
    targets.addOwnPotentials(sources.bodies + first, problem.law, 1);
    addPotentials(targets, sources.part(end, sources.count), problem.law);
    for (int i = 0; i < targets.count; ++i)
      store(problem.bodyOfSource(first + i), targets.potential[i]);
  }
}

template void cpuPotentials(const ForceProblem<float>&, int);
template void cpuPotentials(const ForceProblem<double>&, int);
template double cpuPotentialEnergy(const ForceProblem<float>&, int);
template double cpuPotentialEnergy(const ForceProblem<double>&, int);

}  // namespace lockstep
