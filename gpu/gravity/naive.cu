// `naive`: the serial loop, with a thread for each target. Every thread reads every source from
// global memory, one field at a time. The caches keep it from being bandwidth-bound, but it issues
// four loads and the loop's overhead for every thirteen arithmetic instructions.
#include "gpu/gravity/direct_kernel.cuh"

namespace lockstep::gpu {

template <class Real, SofteningLaw law>
struct Naive {
  static constexpr BlockSizes sizes = threadPerTarget;
  static constexpr int sharedPerThread = 0;

  // The struct as one would first write it. It has no alignas, so the compiler cannot fetch it with
  // one vector load.
  struct Source {
    Real x, y, z, mass;
  };

  ForceProblem<Real> problem;
  const Source* sources;
  int blocks;

  Naive(const ForceSetup<Real>& setup, DeviceArena&)
      : problem(setup.problem),
        sources(reinterpret_cast<const Source*>(problem.bodies)),
        blocks(divideRoundingUp(problem.count, setup.blockSize)) {}

  // All lanes of a warp read the same source, which is one broadcast load.
  Work work(const ForceSetup<Real>& setup) const {
    return Work::ofReaders(1.0 * blocks * divideRoundingUp(setup.blockSize, lanesPerWarp),
                           problem.count);
  }

  __device__ void run(int block) const {
    const int body = block * blockDim.x + threadIdx.x;
    const Vec3<Real> target = problem.load(body).xyz();
    Vec3<Real> total{};
    for (int first = 0; first < problem.count; first += sourcesPerSum) {
      const int end = min(first + sourcesPerSum, problem.count);
      Vec3<Real> sum{};
#pragma unroll 1
      for (int j = first; j < end; ++j) {
        const Source& source = sources[j];
        addAcceleration<law>(sum, target, {source.x, source.y, source.z, source.mass},
                             problem.softening2);
      }
      total += sum;
    }
    problem.store(body, total);
  }
};

LOCKSTEP_INSTANTIATE_DIRECT_KERNEL(Naive);

}  // namespace lockstep::gpu
