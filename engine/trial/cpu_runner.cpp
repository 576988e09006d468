#include <dlfcn.h>
#include <sys/mman.h>

#include <chrono>
#include <cstring>

#include "engine/trial/runner.hpp"

namespace lockstep::trial {
namespace {

CpuKernelEntry entryOf(const std::string& path) {
  void* const library = dlopen(path.c_str(), RTLD_NOW);
  if (library == nullptr) {
    const std::string cause = dlerror();
    if (const std::size_t at = cause.find("undefined symbol"); at != std::string::npos)
      throw KernelFault("it cannot be loaded: " + cause.substr(at));
    throw std::runtime_error(cause + "; set TMPDIR to a folder in which programs may run");
  }
  const auto entry = reinterpret_cast<CpuKernelEntry>(dlsym(library, kernelEntryOnCpu));
  if (entry == nullptr) throw KernelFault(noSuchFunction);
  return entry;
}

class CpuRunner final : public Runner {
 public:
  Loaded load(const BinaryPaths& paths) override {
    plain_ = entryOf(paths.plain);
    staggered_ = paths.staggered.empty() ? plain_ : entryOf(paths.staggered);
    return {};
  }

  // Between pages that cannot be touched, so that a wild access crashes and corrupts nothing.
  void upload(const std::string& block) override {
    constexpr std::size_t guard = std::size_t{1} << 30;
    if (mapping_ != nullptr) munmap(mapping_, mapped_);
    mapped_ = block.size() + 2 * guard;
    mapping_ = mmap(nullptr, mapped_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    block_ = static_cast<float*>(mapping_) + guard / sizeof(float);
    if (mapping_ == MAP_FAILED || mprotect(block_, block.size(), PROT_READ | PROT_WRITE) != 0)
      throw std::runtime_error("there is no memory for the kernel's trial");
    std::memcpy(block_, block.data(), block.size());
  }

  void download(std::string& block) override { std::memcpy(block.data(), block_, block.size()); }

  double run(const Run& run) override {
    const auto start = std::chrono::steady_clock::now();
    try {
      (run.staggered ? staggered_ : plain_)(block_ + 4 * KernelArrays::bodies,
                                            block_ + 4 * KernelArrays(run.count).accelerations(),
                                            run.count, run.softeningSquared, run.width);
    } catch (const std::exception& error) {
      throw KernelFault(std::string("it threw an exception: ") + error.what());
    }
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  }

 private:
  CpuKernelEntry plain_ = nullptr;
  CpuKernelEntry staggered_ = nullptr;
  void* mapping_ = nullptr;
  std::size_t mapped_ = 0;
  float* block_ = nullptr;
};

}  // namespace

std::unique_ptr<Runner> makeCpuRunner() { return std::make_unique<CpuRunner>(); }

}  // namespace lockstep::trial
