// `soa`: `naive` with the sources as a structure of arrays. The x of four consecutive sources are
// then contiguous, and one vector load fetches them, so four loads feed four interactions instead
// of one.
#include "gpu/gravity/direct_kernel.cuh"

namespace lockstep::gpu {

template <class Real, SofteningLaw law>
struct Soa {
  static constexpr BlockSizes sizes = threadPerTarget;
  static constexpr int sharedPerThread = 0;

  ForceProblem<Real> problem;
  int blocks;
  int quads;  // groups of four sources, padded with massless bodies
  Real *xs, *ys, *zs, *masses;

  Soa(const ForceSetup<Real>& setup, DeviceArena& arena)
      : problem(setup.problem),
        blocks(divideRoundingUp(problem.count, setup.blockSize)),
        quads(divideRoundingUp(problem.count, 4)) {
    arena.allocate(4 * quads, xs, ys, zs, masses);
    for (Real* field : {xs, ys, zs, masses}) {
      check(cudaMemsetAsync(field, 0, quads * sizeof(Vec4<Real>), setup.stream));
    }
  }

  // All lanes of a warp read the same source, which is one broadcast load.
  Work work(const ForceSetup<Real>& setup) const {
    return Work::ofReaders(1.0 * blocks * divideRoundingUp(setup.blockSize, lanesPerWarp),
                           problem.count);
  }

  __device__ void prepare(int body) const {
    const Vec4<Real> source = problem.bodies[body];
    xs[body] = source.x;
    ys[body] = source.y;
    zs[body] = source.z;
    masses[body] = source.w;
  }

  __device__ void run(int block) const {
    const int body = block * blockDim.x + threadIdx.x;
    const Vec3<Real> target = problem.load(body).xyz();
    Vec3<Real> total{};
    for (int first = 0; first < quads; first += sourcesPerSum / 4) {
      const int end = min(first + sourcesPerSum / 4, quads);
      Vec3<Real> sum{};
#pragma unroll 1
      for (int quad = first; quad < end; ++quad) {
        const auto four = [&](const Real* field) {
          return reinterpret_cast<const Vec4<Real>*>(field)[quad];
        };
        const Vec4<Real> x = four(xs), y = four(ys), z = four(zs), mass = four(masses);
        addAcceleration<law>(sum, target, {x.x, y.x, z.x, mass.x}, problem.softening2);
        addAcceleration<law>(sum, target, {x.y, y.y, z.y, mass.y}, problem.softening2);
        addAcceleration<law>(sum, target, {x.z, y.z, z.z, mass.z}, problem.softening2);
        addAcceleration<law>(sum, target, {x.w, y.w, z.w, mass.w}, problem.softening2);
      }
      total += sum;
    }
    problem.store(body, total);
  }
};

LOCKSTEP_INSTANTIATE_DIRECT_KERNEL(Soa);

}  // namespace lockstep::gpu
