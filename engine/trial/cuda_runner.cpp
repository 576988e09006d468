#include <array>
#include <fstream>
#include <future>
#include <iterator>
#include <optional>

#include "engine/trial/runner.hpp"
#include "gpu/jit/cuda_module.hpp"

namespace lockstep::trial {
namespace {

using gpu::callDriver;
using gpu::ForcesModule;

void* openContext(int ordinal) {
  int device = 0;
  void* context = nullptr;
  callDriver("cuInit", 0U);
  callDriver("cuDeviceGet", &device, ordinal);
  callDriver("cuDevicePrimaryCtxRetain", &context, device);
  return context;
}

std::string contentsOf(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string describe(const gpu::DriverError& error) {
  constexpr int invalidValue = 1;
  constexpr int outOfResources = 701;
  if (error.code == invalidValue || error.code == outOfResources)
    return "it cannot be launched: a block needs more threads, registers or shared memory than the "
           "GPU has";
  return std::string("it crashed: ") + error.what();
}

std::string describe(Violation violation) {
  if (violation == Violation::assertion) return "an assertion failed, or it called __trap()";
  if (violation == Violation::alignment)
    return "it reads or writes at an address that is no multiple of the value's size";
  return std::string(outOfBounds) +
         (violation == Violation::sharedMemory ? " in shared memory" : "");
}

class CudaRunner final : public Runner {
 public:
  // That takes up to a second, which the compiler can use.
  explicit CudaRunner(int device) : context_(std::async(std::launch::async, openContext, device)) {}

  Loaded load(const BinaryPaths& paths) override {
    callDriver("cuCtxSetCurrent", context_.get());
    for (void*& event : events_) {
      if (event == nullptr) callDriver("cuEventCreate", &event, 0U);
    }
    staggered_.reset();
    try {
      plain_.emplace(contentsOf(paths.plain));
      if (!paths.staggered.empty()) staggered_.emplace(contentsOf(paths.staggered));
    } catch (const gpu::DriverError& error) {
      throw KernelFault(std::string("it cannot be loaded: ") + error.what());
    }
    if (!plain_->hasKernel()) throw KernelFault(noSuchFunction);
    try {
      guarded_.emplace(contentsOf(paths.guarded));
    } catch (const gpu::DriverError&) {
      // A driver that is older than NVRTC cannot read its PTX.
      guarded_.reset();
    }
    return {plain_->shape(), plain_->get(ForcesModule::largestBlock),
            plain_->get(ForcesModule::staticSharedBytes)};
  }

  void upload(const std::string& block) override {
    if (std::exchange(bytes_, block.size()) != block.size()) {
      if (block_ != nullptr) callDriver("cuMemFree_v2", std::exchange(block_, nullptr));
      callDriver("cuMemAlloc_v2", &block_, block.size());
    }
    callDriver("cuMemcpyHtoD_v2", block_, block.data(), block.size());
  }

  void download(std::string& block) override {
    callDriver("cuMemcpyDtoH_v2", block.data(), block_, block.size());
  }

  void rehearse(const Run& run) override {
    if (!guarded_) return;
    const std::array<std::uint64_t, 2> bounds{reinterpret_cast<std::uint64_t>(block_), bytes_};
    callDriver("cuMemcpyHtoD_v2", guarded_->addressOf(blockVariable), bounds.data(), sizeof bounds);
    launch(*guarded_, run);
    const auto violation = guarded_->read<Violation>(violationVariable);
    if (violation != Violation::none) throw KernelFault(describe(violation));
  }

  double run(const Run& run) override {
    return launch(run.staggered && staggered_ ? *staggered_ : plain_.value(), run);
  }

 private:
  double launch(const ForcesModule& module, const Run& run) {
    void* const stream = nullptr;
    float ms = 0;
    try {
      module.allowSharedBytes(run.shape.dynamicSharedBytes(run.width));
      callDriver("cuEventRecord", events_[0], stream);
      module.launch(run.shape, run.width, stream, block_ + 4 * KernelArrays::bodies,
                    block_ + 4 * KernelArrays(run.count).accelerations(), run.count,
                    run.softeningSquared);
      callDriver("cuEventRecord", events_[1], stream);
      callDriver("cuEventSynchronize", events_[1]);
    } catch (const gpu::DriverError& error) {
      throw KernelFault(describe(error));
    }
    callDriver("cuEventElapsedTime", &ms, events_[0], events_[1]);
    return ms;
  }

  std::shared_future<void*> context_;
  std::optional<ForcesModule> plain_;
  std::optional<ForcesModule> staggered_;
  std::optional<ForcesModule> guarded_;
  std::size_t bytes_ = 0;
  void* events_[2]{};
  float* block_ = nullptr;
};

}  // namespace

std::unique_ptr<Runner> makeCudaRunner(int device) { return std::make_unique<CudaRunner>(device); }

}  // namespace lockstep::trial
