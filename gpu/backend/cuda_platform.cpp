#include "gpu/backend/cuda_platform.hpp"

#include <fmt/core.h>

#include <cmath>

#include "gpu/backend/cuda_backend.hpp"
#include "gpu/contact/solver_table.hpp"
#include "gpu/gravity/kernel_table.hpp"
#include "gpu/sync/strategy_table.hpp"
#include "sim/core/errors.hpp"
#include "sim/step/checks.hpp"

namespace lockstep::gpu {
namespace {

class CudaPlatform final : public Platform {
 public:
  explicit CudaPlatform([[maybe_unused]] int deviceIndex) {
    if constexpr (builtWithCuda) {
      device_ = probeDevice(deviceIndex);
    } else {
      device_.obstacle =
          "this build has no CUDA; install the CUDA Toolkit 12 or later and build again";
    }
  }

  [[nodiscard]] std::string_view name() const override { return "cuda"; }
  [[nodiscard]] bool sharesBuffers() const override { return true; }
  [[nodiscard]] std::string hardware() const override { return device_.description; }
  [[nodiscard]] std::string obstacle() const override { return device_.obstacle; }

  [[nodiscard]] std::vector<Variant> variants(Axis axis) const override {
    if (axis == Axis::kernel) return variantsOf(cudaKernels());
    if (axis == Axis::solver) return variantsOf(cudaSolvers());
    return variantsOf(syncStrategies());
  }

  [[nodiscard]] int smoothBodyCount() const override {
    return 1024 * static_cast<int>(9 * std::sqrt(device_.multiprocessors));
  }

  [[nodiscard]] Settings resolve(Settings settings, const Workload& workload) const override {
    settings = resolveKernelAndSolver(settings, workload, fastestKernel(device_, workload.bodies));
    if (settings.sync == automatic) settings.sync = defaultStrategy;
    const KernelRow kernel =
        settings.kernel == notUsed ? KernelRow{} : rowNamed(cudaKernels(), settings.kernel);
    if (kernel.driftsOnHost && workload.rigid) {
      throw InputError(
          fmt::format("{} moves only point masses, and this scene has contact", settings.kernel));
    }
    if (rowNamed(syncStrategies(), settings.sync).fusesSteps)
      requireFusable(settings, workload, kernel);
    const bool dense = workload.rigid && rowNamed(cudaSolvers(), settings.solver).dense;
    requireRoom(settings, workload, kernel.scratchBytesPerBody, dense, device_.freeBytes);
    return settings;
  }

  [[nodiscard]] std::unique_ptr<Backend> load(
      [[maybe_unused]] const World& world,
      [[maybe_unused]] const Settings& resolved) const override {
    if constexpr (builtWithCuda) return makeCudaBackend(device_, world, resolved);
    throw InputError(device_.obstacle);
  }

  [[nodiscard]] std::unique_ptr<SharedBuffer> share(
      [[maybe_unused]] unsigned glBuffer) const override {
    if constexpr (builtWithCuda) return shareGlBuffer(device_, glBuffer);
    throw InputError(device_.obstacle);
  }

 private:
  void requireFusable(const Settings& settings, const Workload& workload,
                      const KernelRow& kernel) const {
    const auto refuse = [&](std::string_view reason) {
      throw InputError(fmt::format("{} runs a frame as one kernel, {}", settings.sync, reason));
    };
    if (workload.rigid)
      refuse("but finding contacts takes a sort and scans that are launches of their own");
    if (settings.kernel == notUsed) refuse("built around the forces, and G is 0");
    if (kernel.driftsOnHost)
      refuse(fmt::format("but {} needs the host in every step", settings.kernel));
    const double interactions = std::pow(workload.bodies, 2) * settings.substeps;
    if (device_.hasWatchdog && interactions > device_.interactionsPerLaunch(settings.precision)) {
      refuse("and one this long could trip the display's watchdog");
    }
  }

  Device device_;
};

}  // namespace

std::unique_ptr<Platform> makeCudaPlatform(int deviceIndex) {
  return std::make_unique<CudaPlatform>(deviceIndex);
}

}  // namespace lockstep::gpu
