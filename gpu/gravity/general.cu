// `general`: `unrolled` extended to bodies that differ. Tiles hold only the bodies that have mass,
// so test particles add only linear cost, and each source has its own softening.
#include "gpu/gravity/direct_kernel.cuh"

namespace lockstep::gpu {

template <class Real, SofteningLaw law>
struct General {
  static constexpr BlockSizes sizes = threadPerTarget;
  static constexpr int sharedPerThread = sizeof(Vec4<Real>) + sizeof(Real);

  ForceProblem<Real> problem;
  int blocks;

  General(const ForceSetup<Real>& setup, DeviceArena&)
      : problem(setup.problem), blocks(divideRoundingUp(problem.count, setup.blockSize)) {}

  Work work(const ForceSetup<Real>&) const {
    const double share = 1.0 * problem.sourceCount() / problem.count;
    return {Work::ofReaders(share * blocks, problem.count).vectorsMoved, flopsPerInteraction,
            share};
  }

  __device__ void run(int block) const {
    Vec4<Real>* const tile = sharedArray<Vec4<Real>>();
    Real* const softenings2 = reinterpret_cast<Real*>(tile + blockDim.x);
    const int body = block * blockDim.x + threadIdx.x;
    const Vec3<Real> target = problem.load(body).xyz();
    const Real own = problem.softening2Of(min(body, problem.count - 1));

    Vec3<Real> total{};
    for (int first = 0; first < problem.sourceCount(); first += blockDim.x) {
      const int size = min(static_cast<int>(blockDim.x), problem.sourceCount() - first);
      if (static_cast<int>(threadIdx.x) < size) {
        const int source = problem.bodyOfSource(first + threadIdx.x);
        tile[threadIdx.x] = problem.bodies[source];
        softenings2[threadIdx.x] = problem.softening2Of(source);
      }
      __syncthreads();

      Vec3<Real> sum{};
#pragma unroll 8
      for (int j = 0; j < size; ++j)
        addAcceleration<law>(sum, target, tile[j], fmax(own, softenings2[j]));
      total += sum;
      __syncthreads();
    }
    problem.store(body, total);
  }
};

LOCKSTEP_INSTANTIATE_DIRECT_KERNEL(General);

}  // namespace lockstep::gpu
