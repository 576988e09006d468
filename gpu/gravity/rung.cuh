// Turns one rung of the ladder into a ForceKernel. A Rung is a struct, passed to kernels by value:
//
//   static constexpr int threads         a block's size
//   static constexpr int residentThreads optional: how many must fit on a multiprocessor
//   Rung(setup, arena)                   plans the work and takes scratch space from the arena
//   int blocks
//   __device__ void run(int block)       the work of one block
//   __device__ void prepare(int body)    optional, before any block
//   __device__ void collect(int body)    optional, after all blocks
//
// run() takes its block's number as an argument, and not from blockIdx, so that the same code
// serves a slice of the blocks on one stream and a loop inside a cooperative kernel.
#pragma once

#include "gpu/gravity/force_kernel.cuh"
#include "gpu/runtime/device_executor.cuh"
#include "sim/core/arena.hpp"

namespace lockstep::gpu {

using DeviceArena = Arena<DeviceExecutor>;

template <class Rung>
concept Prepares = requires {
  &Rung::prepare;
};
template <class Rung>
concept Collects = requires {
  &Rung::collect;
};

// Room for 512 threads on a multiprocessor lets each have up to 128 registers.
template <class Real>
inline constexpr int usualResidentThreads = sizeof(Real) == 4 ? 512 : 256;

// Desktop GPUs before Ada hold only 16 blocks on a multiprocessor, and later ones at least 24.
#if __CUDA_ARCH__ >= 890 || __CUDA_ARCH__ == 800
constexpr int mostResidentBlocks = 24;
#else
constexpr int mostResidentBlocks = 16;
#endif

template <class Rung, class Real>
constexpr int residentBlocks() {
  if constexpr (requires { Rung::residentThreads; }) {
    return std::min(Rung::residentThreads / Rung::threads, int{mostResidentBlocks});
  } else {
    return usualResidentThreads<Real> / Rung::threads;
  }
}

template <class Real, class Rung>
__global__ void __launch_bounds__(Rung::threads, residentBlocks<Rung, Real>())
    forceBlocks(Rung rung, int firstBlock, const StepStatus* status) {
  if (status->halted == 0) rung.run(firstBlock + blockIdx.x);
}

// The `grid` strategy. Each barrier stands where the other strategies have a kernel boundary: no
// position is written while another block may still be reading it.
template <class Real, class Rung>
__global__ void __launch_bounds__(Rung::threads, usualResidentThreads<Real> / Rung::threads)
    fusedSteps(Rung rung, ParticleStep<Real> step, int steps) {
  const auto grid = cooperative_groups::this_grid();
  const int firstBody = blockIdx.x * Rung::threads + threadIdx.x;
  const int stride = gridDim.x * Rung::threads;

  for (int done = 0; done < steps; ++done) {
    for (int body = firstBody; body < step.state.count; body += stride) {
      step.beforeForces(body);
      if constexpr (Prepares<Rung>) rung.prepare(body);
    }
    grid.sync();
    if (step.state.status->halted != 0) return;

    for (int block = blockIdx.x; block < rung.blocks; block += gridDim.x) rung.run(block);
    grid.sync();

    for (int body = firstBody; body < step.state.count; body += stride) {
      if constexpr (Collects<Rung>) rung.collect(body);
      step.afterForces(body);
    }
    grid.sync();
  }
}

template <class Rung>
__global__ void prepareBodies(Rung rung, int count) {
  const int body = blockIdx.x * blockDim.x + threadIdx.x;
  if (body < count) rung.prepare(body);
}

template <class Rung>
__global__ void collectBodies(Rung rung, int count) {
  const int body = blockIdx.x * blockDim.x + threadIdx.x;
  if (body < count) rung.collect(body);
}

template <class Real, class Rung>
class RungLauncher final : public ForceKernel<Real> {
 public:
  explicit RungLauncher(const ForceSetup<Real>& setup) : setup_(setup), rung_(setup, arena_) {}

  [[nodiscard]] int blocks() const override { return rung_.blocks; }

  void prepare() override {
    if constexpr (Prepares<Rung>) launchOverBodies(prepareBodies<Rung>);
  }

  void launchBlocks(int first, int count, cudaStream_t stream) override {
    forceBlocks<Real><<<count, Rung::threads, 0, stream>>>(rung_, first, setup_.status);
    check(cudaGetLastError());
  }

  void collect() override {
    if constexpr (Collects<Rung>) launchOverBodies(collectBodies<Rung>);
  }

  void launchFusedSteps(const ParticleStep<Real>& step, int steps) override {
    launchCooperative(fusedSteps<Real, Rung>, rung_.blocks, Rung::threads, setup_.multiprocessors,
                      setup_.stream, rung_, step, steps);
  }

 private:
  void launchOverBodies(void (*kernel)(Rung, int)) {
    constexpr int threads = 64;
    const int count = setup_.problem.count;
    kernel<<<divideRoundingUp(count, threads), threads, 0, setup_.stream>>>(rung_, count);
    check(cudaGetLastError());
  }

  ForceSetup<Real> setup_;
  DeviceArena arena_;
  Rung rung_;
};

template <template <class> class Rung, class Real>
std::unique_ptr<ForceKernel<Real>> makeForceKernel(const ForceSetup<Real>& setup) {
  return std::make_unique<RungLauncher<Real, Rung<Real>>>(setup);
}

#define LOCKSTEP_INSTANTIATE_RUNG(Rung)                                                         \
  template std::unique_ptr<ForceKernel<float>> makeForceKernel<Rung>(const ForceSetup<float>&); \
  template std::unique_ptr<ForceKernel<double>> makeForceKernel<Rung>(const ForceSetup<double>&)

}  // namespace lockstep::gpu
