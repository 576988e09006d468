// Runs a user's CUDA kernel as a ForceKernel. It works on arrays of its own, which prepare() fills
// and collect() reads, so it never sees the run's state. It finds its bodies by blockIdx, so it is
// one launch, and counts here as a single block.
#include "gpu/gravity/direct_kernel.cuh"
#include "gpu/jit/cuda_module.hpp"

namespace lockstep::gpu {

class UserKernelLauncher final : public ForceKernel<float> {
 public:
  UserKernelLauncher(const UserKernel& kernel, const ForceSetup<float>& setup)
      : setup_(setup),
        shape_(kernel.shape),
        tiled_(kernel.usesSharedMemory),
        module_(kernel.binary),
        arrays_(setup.problem.count),
        block_(arrays_.length()) {
    module_.allowSharedBytes(shape_.dynamicSharedBytes(setup.blockSize));
    check(cudaMemsetAsync(block_.data(), 0, block_.size() * sizeof(Vec4f), setup.stream));
  }

  [[nodiscard]] int blocks() const override { return 1; }
  [[nodiscard]] double interactions() const override { return std::pow(setup_.problem.count, 2); }

  // After a fault the kernel still runs, but on the last bodies that were good.
  bool prepare() override {
    const ForceProblem<float> problem = setup_.problem;
    const StepStatus* const status = setup_.status;
    Vec4f* const bodies = block_.data() + KernelArrays::bodies;
    Vec4f* const accelerations = block_.data() + arrays_.accelerations();
    launchForEach(setup_.stream, problem.count, [=] __device__(int i) {
      const Vec4f body = problem.bodies[i];
      if (status->halted == 0)
        bodies[i] = extend(body.xyz(), problem.gravitationalConstant * body.w);
      accelerations[i] = {};
    });
    return true;
  }

  void launchBlocks(int /*first*/, int /*count*/, cudaStream_t stream) override {
    module_.launch(shape_, setup_.blockSize, stream, block_.data() + KernelArrays::bodies,
                   block_.data() + arrays_.accelerations(), setup_.problem.count,
                   setup_.problem.softening2);
  }

  bool collect() override {
    const ForceProblem<float> problem = setup_.problem;
    const StepStatus* const status = setup_.status;
    const Vec4f* const accelerations = block_.data() + arrays_.accelerations();
    launchForEach(setup_.stream, problem.count, [=] __device__(int i) {
      if (status->halted == 0) problem.acceleration[i] = extend(accelerations[i].xyz());
    });
    return true;
  }

  // Its loops are not known, so its traffic is taken to be that of `tiled` or of `naive`.
  [[nodiscard]] std::optional<KernelFacts> facts(bool /*fused*/) const override {
    const int count = setup_.problem.count;
    const int threads = setup_.blockSize;
    const int blocks = shape_.blocks(count, threads);
    const int dynamicBytes = shape_.dynamicSharedBytes(threads);
    const int resident = module_.blocksPerMultiprocessor(threads, dynamicBytes);
    const double readers = 1.0 * blocks * (tiled_ ? 1 : divideRoundingUp(threads, lanesPerWarp));
    return Work::ofReaders(readers, count)
        .facts<float>(count, {threads, blocks, module_.get(ForcesModule::registers),
                              module_.get(ForcesModule::localBytes),
                              module_.get(ForcesModule::staticSharedBytes) + dynamicBytes,
                              resident * setup_.multiprocessors,
                              1.0 * resident * threads / threadsPerMultiprocessor()});
  }

  [[nodiscard]] std::string symbol(bool /*fused*/) const override { return kernelFunction; }

 private:
  ForceSetup<float> setup_;
  KernelShape shape_;
  bool tiled_;
  ForcesModule module_;
  KernelArrays arrays_;
  DeviceBuffer<Vec4f> block_;
};

std::unique_ptr<ForceKernel<float>> makeUserKernel(const UserKernel& kernel,
                                                   const ForceSetup<float>& setup) {
  kernel.tryAtSize(setup.problem.count, setup.blockSize);
  setup.executor->makeCurrent();
  return std::make_unique<UserKernelLauncher>(kernel, setup);
}

}  // namespace lockstep::gpu
