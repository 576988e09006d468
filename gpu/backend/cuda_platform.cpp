#include "gpu/backend/cuda_platform.hpp"

#include <fmt/core.h>

#include <cmath>

#include "gpu/backend/cuda_backend.hpp"
#include "gpu/contact/solver_table.hpp"
#include "gpu/gravity/kernel_table.hpp"
#include "gpu/reduce/reduction_table.hpp"
#include "gpu/sync/strategy_table.hpp"
#include "sim/constraints/contact_problem.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/user_kernel.hpp"
#include "sim/step/checks.hpp"
#include "sim/step/framed_backend.hpp"
#include "sim/step/user_rows.hpp"

namespace lockstep::gpu {
namespace {

// A solve is one launch, of a length that nothing tells beforehand, and reads the clock only at its
// checks. Watchdogs wait 2 s or more.
SolverLimits limitsOn(const Device& device, SolverLimits limits) {
  if (!device.hasWatchdog) return limits;
  limits.mostMs = 1000;
  limits.checkEvery = std::min(limits.checkEvery, 20);
  return limits;
}

class CudaPlatform final : public Platform {
 public:
  explicit CudaPlatform(Device device) : device_(std::move(device)) {}

  [[nodiscard]] std::string_view name() const override { return "cuda"; }
  [[nodiscard]] bool sharesBuffers() const override { return true; }
  [[nodiscard]] std::string hardware() const override { return device_.description; }
  [[nodiscard]] std::string unavailableReason() const override { return device_.unavailableReason; }

  [[nodiscard]] std::vector<Variant> variants(Axis axis) const override {
    if (axis == Axis::kernel) return withUserKernels(variantsOf(cudaKernels()), *this);
    if (axis == Axis::solver) return variantsOf(cudaSolvers());
    if (axis == Axis::reduce) return variantsOf(reductions());
    return variantsOf(syncStrategies());
  }

  // The host would have to look at every inner step, and few bodies leave a GPU idle anyway.
  [[nodiscard]] bool has(Integrator integrator) const override {
    return integrator != Integrator::adaptive;
  }

  [[nodiscard]] int smoothBodyCount(Precision precision) const override {
    return 1024 * std::max(1, static_cast<int>(9 * std::sqrt(device_.strength(precision))));
  }

  [[nodiscard]] RooflineLimits measureRoofline(int /*threads*/) const override {
    if constexpr (builtWithCuda) return measureDeviceRoofline(device_);
    throw InputError(device_.unavailableReason);
  }

  [[nodiscard]] double bytesInUse() const override {
    if constexpr (builtWithCuda) return usedDeviceMemory(device_);
    throw InputError(device_.unavailableReason);
  }

  [[nodiscard]] Settings resolve(Settings settings, const Workload& workload) const override {
    settings = resolveKernelAndSolver(settings, workload, bestKernel(settings, workload));
    if (settings.reduce == automatic) settings.reduce = defaultReduction;
    settings.userKernel = userKernelFor(*this, settings, workload);
    const KernelRow kernel = settings.kernel == notUsed ? KernelRow{} : cudaKernelFor(settings);
    settings.blockSize = settings.kernel == notUsed ? 0 : blockSizeFor(kernel, settings);
    if (kernel.mover != Mover::ownKernels && workload.rigid) {
      throw InputError(
          fmt::format("{} moves only point masses, and this scene has contact", settings.kernel));
    }
    if (settings.kernel != notUsed && !kernel.takesSeveralSoftenings &&
        hasSeveralSoftenings(settings, workload)) {
      throw InputError(fmt::format(
          "{} is built around one softening, and here they differ; general and tree take several",
          settings.kernel));
    }
    if (settings.sync == automatic) settings.sync = fastestStrategy(settings, workload, kernel);
    if (!workload.forces.empty())
      requireHostInStep(settings, kernel, "a force that the host computes");
    if (!sharesKicks(settings.integrator)) requireOwnSteps(settings, workload, kernel);
    const bool fused = rowNamed(syncStrategies(), settings.sync).fusesSteps;
    if (fused) requireFusable(settings, workload, kernel);
    const bool stepIsOneKernel = kernel.mover != Mover::ownKernels && kernel.mover != Mover::host;
    if (workload.hasPotentials && (fused || stepIsOneKernel)) {
      throw InputError(fmt::format("{} leaves no place in a step for a [[potential]]",
                                   fused ? "sync " + settings.sync : "kernel " + settings.kernel));
    }
    if (stepIsOneKernel || settings.userKernel)
      requireShortLaunch(settings.kernel + " runs a step", settings, workload, 1);
    settings.limits = limitsOn(device_, settings.limits);

    const bool dense = workload.rigid && rowNamed(cudaSolvers(), settings.solver).needs.matrix;
    // The diagnostics' copies, and a second set of positions, velocities and accelerations.
    const double scratch = settings.kernel == treeKernel
                               ? treeBytesPerBody(settings.precision)
                               : kernel.scratchBytesPerBody + 5 * sizeof(double) +
                                     (fused || stepIsOneKernel ? 96 : 0) +
                                     (sumsOwnForces(settings.integrator) ? 300 : 0);
    requireRoom(settings, workload, scratch, dense, device_.freeBytes);
    return settings;
  }

  [[nodiscard]] std::unique_ptr<Backend> load(
      [[maybe_unused]] const World& world,
      [[maybe_unused]] const Settings& resolved) const override {
    if constexpr (builtWithCuda) {
      return loadInRestFrame(world, resolved, [&](const World& seen, const Settings& settings) {
        return settings.precision == Precision::float32
                   ? makeCudaBackend<float>(device_, seen, settings)
                   : makeCudaBackend<double>(device_, seen, settings);
      });
    }
    throw InputError(device_.unavailableReason);
  }

  [[nodiscard]] SolverTrial prepareSolve([[maybe_unused]] const ContactProblem& problem,
                                         [[maybe_unused]] const Settings& resolved) const override {
    if constexpr (builtWithCuda) {
      return [trial = prepareSolveOnDevice(device_, problem, resolved), device = device_](
                 const SolverLimits& limits) { return trial(limitsOn(device, limits)); };
    }
    throw InputError(device_.unavailableReason);
  }

  [[nodiscard]] std::unique_ptr<SharedBuffer> share(
      [[maybe_unused]] unsigned glBuffer) const override {
    if constexpr (builtWithCuda) return shareGlBuffer(device_, glBuffer);
    throw InputError(device_.unavailableReason);
  }

 private:
  [[nodiscard]] std::string_view bestKernel(const Settings& settings,
                                            const Workload& workload) const {
    const bool fused =
        settings.sync != automatic && rowNamed(syncStrategies(), settings.sync).fusesSteps;
    // The contact solver's error is larger than the tree's, so solids gain nothing from exact sums.
    const double directBodies = (workload.rigid ? 0.6 : 3) * smoothBodyCount(settings.precision);
    return rowNamed(cudaKernels(), treeKernel).suits(settings, fused) &&
                   wantsTree(settings, workload, directBodies)
               ? treeKernel
               : fastestKernel(device_, workload, settings, fused);
  }

  // `grid` saves the launches, which matters for many small steps. Large ones run slower inside it.
  [[nodiscard]] std::string_view fastestStrategy(const Settings& settings, const Workload& workload,
                                                 const KernelRow& kernel) const {
    if (!workload.forces.empty() || !sharesKicks(settings.integrator)) return "event";
    const bool small = std::pow(workload.bodies, 2) <= 1.6e5 * device_.strength(settings.precision);
    const bool fusable = !workload.rigid && !workload.hasPotentials && !settings.userKernel &&
                         settings.kernel != notUsed && !kernel.sorts &&
                         kernel.mover == Mover::ownKernels &&
                         !tripsWatchdog(settings, workload, settings.substeps);
    return small && fusable && settings.substeps >= 4 ? "grid" : "graph";
  }

  [[nodiscard]] bool tripsWatchdog(const Settings& settings, const Workload& workload,
                                   int steps) const {
    return device_.hasWatchdog &&
           std::pow(workload.bodies, 2) * steps > device_.interactionsPerLaunch(settings.precision);
  }

  void requireFusable(const Settings& settings, const Workload& workload,
                      const KernelRow& kernel) const {
    const auto refuse = [&](std::string_view reason) {
      throw InputError(fmt::format("{} runs a frame as one kernel, {}", settings.sync, reason));
    };
    if (workload.rigid)
      refuse("but finding contacts takes a sort and scans that are launches of their own");
    if (settings.kernel == notUsed) refuse("built around the forces, and G is 0");
    if (kernel.sorts)
      refuse(fmt::format("but {} sorts the bodies, in launches of their own", settings.kernel));
    if (settings.userKernel) refuse(fmt::format("but {} is a kernel of its own", settings.kernel));
    if (kernel.mover == Mover::host)
      refuse(fmt::format("but {} needs the host in every step", settings.kernel));
    requireShortLaunch(settings.sync + " runs a frame", settings, workload, settings.substeps);
  }

  static void requireHostInStep(const Settings& settings, const KernelRow& kernel,
                                std::string_view what) {
    const auto refuse = [&](std::string_view variant) {
      throw InputError(fmt::format("{} leaves no place in a step for {}", variant, what));
    };
    if (!rowNamed(syncStrategies(), settings.sync).callsHost) refuse("sync " + settings.sync);
    if (kernel.mover != Mover::ownKernels && kernel.mover != Mover::host)
      refuse("kernel " + settings.kernel);
  }

  void requireOwnSteps(const Settings& settings, const Workload& workload,
                       const KernelRow& kernel) const {
    if (kernel.mover != Mover::ownKernels)
      throw InputError(settings.kernel + " has its own kicks and drift; use integrator leapfrog");
    requireHostInStep(settings, kernel,
                      fmt::format("the host, which {} waits for", nameOf(settings.integrator)));
    // Its pairs are in single precision.
    const double pairs = 1.0 * workload.bodies * (workload.bodies - workload.massless);
    if (settings.integrator == Integrator::hermite && device_.hasWatchdog &&
        pairs > device_.interactionsPerLaunch(Precision::float32))
      throw InputError(
          "hermite runs a block as one kernel, and one this long could trip the display's "
          "watchdog; use backend cpu, or a GPU that drives no display");
  }

  void requireShortLaunch(const std::string& what, const Settings& settings,
                          const Workload& workload, int steps) const {
    if (tripsWatchdog(settings, workload, steps))
      throw InputError(what +
                       " as one kernel, and one this long could trip the display's watchdog");
  }

  static int blockSizeFor(const KernelRow& kernel, const Settings& settings) {
    const BlockSizes& sizes = kernel.blockSizes;
    if (settings.blockSize == 0) return sizes.usual;
    if (settings.userKernel && settings.userKernel->shape.blockSize > 0 &&
        settings.blockSize != sizes.usual)
      throw InputError(fmt::format("{} sets its own block size, {}", settings.kernel, sizes.usual));
    if (sizes.allow(settings.blockSize, settings.precision)) return settings.blockSize;
    throw InputError(fmt::format("{} takes blocks of {}up to {} threads, not {}", settings.kernel,
                                 sizes.multipleOf > 1 ? "whole warps, " : "",
                                 sizes.largest(settings.precision), settings.blockSize));
  }

  Device device_;
};

}  // namespace

std::unique_ptr<Platform> makeCudaPlatform(Device device) {
  return std::make_unique<CudaPlatform>(std::move(device));
}

}  // namespace lockstep::gpu
