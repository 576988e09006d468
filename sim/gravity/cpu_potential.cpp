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

template double cpuPotentialEnergy(const ForceProblem<float>&, int);
template double cpuPotentialEnergy(const ForceProblem<double>&, int);

}  // namespace lockstep
