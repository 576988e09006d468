// `blocked`: two changes from `unrolled`. Register blocking: a thread keeps four targets in
// registers, so each source that it reads serves four interactions. That leaves a quarter as many
// threads, too few for a large GPU, so the sources are also split across blocks. Each block stores
// a partial sum, and collect() adds those in a fixed order. Floating-point atomics would be
// simpler, but not deterministic.
#include "gpu/gravity/direct_kernel.cuh"

namespace lockstep::gpu {

template <class Real, SofteningLaw law>
struct Blocked {
  static constexpr BlockSizes sizes = fourTargetsPerThread;
  static constexpr int sharedPerThread = sizeof(Vec4<Real>);
  static constexpr int targetsPerThread = 4;
  static constexpr int sourcesUnrolled = 8;
  static constexpr int mostSplits = 32;  // with more, collect() costs more than they save

  ForceProblem<Real> problem;
  int targetBlocks;
  int sourcesPerSplit;
  int splits;
  int blocks;
  Vec4<Real>* partialSums;  // [split][body]

  Blocked(const ForceSetup<Real>& setup, DeviceArena& arena)
      : problem(setup.problem),
        targetBlocks(divideRoundingUp(problem.count, targetsPerThread * setup.blockSize)) {
    // At least four splits even for many bodies: a long computation is divided into several
    // launches, and each must fill the GPU.
    const int wantedSplits =
        std::clamp(divideRoundingUp(1024 * setup.multiprocessors, targetBlocks * setup.blockSize),
                   4, int{mostSplits});
    sourcesPerSplit = roundUp(divideRoundingUp(problem.count, wantedSplits), int{sourcesUnrolled});
    splits = divideRoundingUp(problem.count, sourcesPerSplit);
    blocks = targetBlocks * splits;
    arena.allocate(static_cast<std::size_t>(splits) * problem.count, partialSums);
  }

  Work work(const ForceSetup<Real>&) const {
    return Work::ofReaders(targetBlocks + 3.0 * splits, problem.count);
  }

  __device__ void run(int block) const {
    Vec4<Real>* const tile = sharedArray<Vec4<Real>>();
    const int threads = blockDim.x;
    const int split = block / targetBlocks;
    const int firstTarget = block % targetBlocks * targetsPerThread * threads + threadIdx.x;

    Vec3<Real> target[targetsPerThread];
    Vec3<Real> total[targetsPerThread]{};
#pragma unroll
    for (int k = 0; k < targetsPerThread; ++k)
      target[k] = problem.load(firstTarget + k * threads).xyz();

    const int end = min((split + 1) * sourcesPerSplit, problem.count);
    for (int first = split * sourcesPerSplit; first < end; first += threads) {
      tile[threadIdx.x] = problem.load(first + threadIdx.x);
      __syncthreads();

      Vec3<Real> sum[targetsPerThread]{};
      const int sources = min(threads, end - first);
#pragma unroll sourcesUnrolled
      for (int j = 0; j < sources; ++j) {
        const Vec4<Real> source = tile[j];
        Vec3<Real> d[targetsPerThread];
        Real strength[targetsPerThread];
#pragma unroll
        for (int k = 0; k < targetsPerThread; ++k) d[k] = source.xyz() - target[k];
        pairStrengths<law>(d, problem.softening2, strength);
#pragma unroll
        for (int k = 0; k < targetsPerThread; ++k)
          sum[k] = addScaled(sum[k], source.w * strength[k], d[k]);
      }
#pragma unroll
      for (int k = 0; k < targetsPerThread; ++k) total[k] += sum[k];
      __syncthreads();
    }

#pragma unroll
    for (int k = 0; k < targetsPerThread; ++k) {
      const int body = firstTarget + k * threads;
      if (body < problem.count) partialSums[split * problem.count + body] = extend(total[k]);
    }
  }

  __device__ Vec4<Real> collect(int body) const {
    Vec3<Real> total{};
#pragma unroll 16
    for (int split = 0; split < splits; ++split)
      total += partialSums[split * problem.count + body].xyz();
    return problem.accelerationFrom(total);
  }
};

LOCKSTEP_INSTANTIATE_DIRECT_KERNEL(Blocked);

}  // namespace lockstep::gpu
