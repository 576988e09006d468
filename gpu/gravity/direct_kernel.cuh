// Wraps a direct-summation kernel as a ForceKernel. A DirectKernel is a struct for one precision
// and one softening law, passed to kernels by value:
//
//   static constexpr BlockSizes sizes     the block sizes that it can be launched with
//   static constexpr int residentThreads  optional: how many must fit on a multiprocessor
//   static constexpr int sharedPerThread  bytes of shared memory
//   using Faster                          optional: a kernel to prefer, if Faster::suits(setup)
//   DirectKernel(setup, arena)            plans the work, and allocates scratch space
//   int blocks                            the number of blocks
//   Work work(setup)                      flops and memory traffic, for the roofline
//   __device__ void run(int block)        the work of one block
//   __device__ void prepare(int body)     optional, before any block
//   __device__ Vec4 collect(int body)     optional, after all blocks: returns the acceleration
//
// run() takes its block's number as an argument, and not from blockIdx, so that the same code
// serves a slice of the blocks on one stream and a loop inside a cooperative kernel.
#pragma once

#include "gpu/gravity/force_kernel.cuh"
#include "gpu/runtime/device_executor.cuh"
#include "sim/core/arena.hpp"

namespace lockstep::gpu {

using DeviceArena = Arena<DeviceExecutor>;

struct Work {
  double vectorsMoved;  // Vec4s read from or written to global memory
  double flopsEach = flopsPerInteraction;
  double shareOfPairs = 1;

  // For a kernel in which each of `readers` groups of threads loads every source.
  static Work ofReaders(double readers, int bodies) { return {(readers + 2) * bodies}; }

  template <class Real>
  [[nodiscard]] KernelFacts facts(int bodies, LaunchFacts launch) const {
    return {shareOfPairs * flopsEach * bodies * bodies, vectorsMoved * sizeof(Vec4<Real>), launch};
  }
};

template <class DirectKernel>
concept Prepares = requires {
  &DirectKernel::prepare;
};
template <class DirectKernel>
concept Collects = requires {
  &DirectKernel::collect;
};

// Desktop GPUs before Ada hold only 16 blocks on a multiprocessor, and later ones at least 24.
#if __CUDA_ARCH__ >= 890 || __CUDA_ARCH__ == 800
constexpr int mostResidentBlocks = 24;
#else
constexpr int mostResidentBlocks = 16;
#endif

// A multiprocessor has 65,536 registers, so the launch bounds set how many a thread may have.
template <class Real, class DirectKernel>
constexpr int residentBlocks() {
  if constexpr (requires { DirectKernel::residentThreads; }) {
    return std::min(DirectKernel::residentThreads / DirectKernel::sizes.template largest<Real>(),
                    int{mostResidentBlocks});
  } else {
    return 1;
  }
}

template <class Real, class DirectKernel>
__global__ void __launch_bounds__(DirectKernel::sizes.template largest<Real>(),
                                  residentBlocks<Real, DirectKernel>())
    forceBlocks(DirectKernel directKernel, int firstBlock, const StepStatus* status) {
  if (status->halted == 0) directKernel.run(firstBlock + blockIdx.x);
}

// The `grid` strategy: many steps in one cooperative kernel. A step has two grid barriers, so that
// all positions are written before any is read, and all are read before any is written again. A
// step's last kick and the next one's drift need no barrier between them, since one thread does
// both.
//
// So a fault is seen only after the next step has saved its starting state for rollback. Steps
// therefore alternate between two save buffers, arranged so that the last step uses the one that
// the host reads.
template <class Real, class DirectKernel>
__global__ void __launch_bounds__(DirectKernel::sizes.template largest<Real>(),
                                  std::min(residentBlocks<Real, DirectKernel>(), 16))
    fusedSteps(DirectKernel directKernel, ParticleStep<Real> step, BodyArrays<Real> spare,
               int steps) {
  const auto grid = cooperative_groups::this_grid();
  const StateView<Real>& state = step.state;
  const auto forEachBody = [&](auto task) {
    for (int body = grid.thread_rank(); body < state.count; body += grid.size()) task(body);
  };
  const auto savesInSpare = [&](int index) { return (steps - index) % 2 == 0; };
  const auto begin = [&](int index, int body, Particle<Real> particle) {
    particle.store(savesInSpare(index) ? spare : state.lastGood, body);
    step.kickAndDrift(particle.position, particle.velocity, particle.acceleration);
    particle.store(state.now, body);
    if constexpr (Prepares<DirectKernel>) directKernel.prepare(body);
  };

  if (state.status->faulted()) return;
  forEachBody([&](int body) { begin(0, body, Particle<Real>::load(state.now, body)); });

  int begun = 0;
  while (begun < steps) {
    grid.sync();
    if (state.status->faulted()) break;
    ++begun;
    for (int block = blockIdx.x; block < directKernel.blocks; block += gridDim.x)
      directKernel.run(block);
    grid.sync();

    forEachBody([&](int body) {
      Particle<Real> particle = Particle<Real>::load(state.now, body);
      if constexpr (Collects<DirectKernel>) particle.acceleration = directKernel.collect(body);
      step.lastKick(particle, body, savesInSpare(begun - 1) ? spare : state.lastGood);
      if (begun < steps) return begin(begun, body, particle);
      particle.store(state.now, body);
    });
  }

  if (grid.thread_rank() == 0) state.status->stepsBegun += begun;
  if (savesInSpare(begun - 1)) forEachBody([&](int body) { state.lastGood.copyBody(body, spare); });
}

template <class DirectKernel>
__global__ void prepareBodies(DirectKernel directKernel, int count) {
  const int body = blockIdx.x * blockDim.x + threadIdx.x;
  if (body < count) directKernel.prepare(body);
}

template <class DirectKernel>
__global__ void collectBodies(DirectKernel directKernel, int count) {
  const int body = blockIdx.x * blockDim.x + threadIdx.x;
  if (body < count) directKernel.problem.acceleration[body] = directKernel.collect(body);
}

template <class Real, class DirectKernel>
class DirectKernelLauncher final : public ForceKernel<Real> {
 public:
  explicit DirectKernelLauncher(const ForceSetup<Real>& setup)
      : setup_(setup), directKernel_(setup, arena_) {}

  [[nodiscard]] int blocks() const override { return directKernel_.blocks; }

  [[nodiscard]] double interactions() const override {
    return directKernel_.work(setup_).shareOfPairs * std::pow(setup_.problem.count, 2);
  }

  bool prepare() override {
    if constexpr (Prepares<DirectKernel>) launchOverBodies(prepareBodies<DirectKernel>);
    return Prepares<DirectKernel>;
  }

  bool collect() override {
    if constexpr (Collects<DirectKernel>) launchOverBodies(collectBodies<DirectKernel>);
    return Collects<DirectKernel>;
  }

  void launchBlocks(int first, int count, cudaStream_t stream) override {
    shaped(forceBlocks<Real, DirectKernel>, count).run(stream, directKernel_, first, setup_.status);
  }

  void launchFusedSteps(const ParticleStep<Real>& step, const BodyArrays<Real>& spare,
                        int steps) override {
    fusedLaunch().runCooperatively(setup_.stream, directKernel_, step, spare, steps);
  }

  [[nodiscard]] std::optional<KernelFacts> facts(bool fused) const override {
    return directKernel_.work(setup_).template facts<Real>(
        setup_.problem.count,
        fused ? fusedLaunch().facts()
              : shaped(forceBlocks<Real, DirectKernel>, directKernel_.blocks).facts());
  }

  [[nodiscard]] std::string symbol(bool fused) const override {
    return fused ? fusedLaunch().symbol() : shaped(forceBlocks<Real, DirectKernel>, 1).symbol();
  }

 private:
  template <class Kernel>
  [[nodiscard]] auto shaped(Kernel kernel, int blocks) const {
    return launchOf(kernel, blocks, setup_.blockSize,
                    DirectKernel::sharedPerThread * setup_.blockSize, setup_.multiprocessors);
  }

  [[nodiscard]] auto fusedLaunch() const {
    return shaped(fusedSteps<Real, DirectKernel>, directKernel_.blocks).limitedToResident();
  }

  void launchOverBodies(void (*kernel)(DirectKernel, int)) {
    constexpr int threads = 64;
    const int count = setup_.problem.count;
    kernel<<<divideRoundingUp(count, threads), threads, 0, setup_.stream>>>(directKernel_, count);
    check(cudaGetLastError());
  }

  ForceSetup<Real> setup_;
  DeviceArena arena_;
  DirectKernel directKernel_;
};

template <class Real, class DirectKernel>
std::unique_ptr<ForceKernel<Real>> launcherOf(const ForceSetup<Real>& setup) {
  if constexpr (requires { typename DirectKernel::Faster; }) {
    using Faster = typename DirectKernel::Faster;
    if (!std::is_same_v<Faster, DirectKernel> && Faster::suits(setup))
      return launcherOf<Real, Faster>(setup);
  }
  return std::make_unique<DirectKernelLauncher<Real, DirectKernel>>(setup);
}

template <template <class, SofteningLaw> class DirectKernel, class Real>
std::unique_ptr<ForceKernel<Real>> makeForceKernel(const ForceSetup<Real>& setup) {
  return setup.problem.law == SofteningLaw::plummer
             ? launcherOf<Real, DirectKernel<Real, SofteningLaw::plummer>>(setup)
             : launcherOf<Real, DirectKernel<Real, SofteningLaw::spline>>(setup);
}

#define LOCKSTEP_INSTANTIATE_DIRECT_KERNEL(DirectKernel)                       \
  template std::unique_ptr<ForceKernel<float>> makeForceKernel<DirectKernel>(  \
      const ForceSetup<float>&);                                               \
  template std::unique_ptr<ForceKernel<double>> makeForceKernel<DirectKernel>( \
      const ForceSetup<double>&)

}  // namespace lockstep::gpu
