#include "app/experiments/kernel_profile.hpp"

#include <fmt/core.h>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// The first of these that holds is the one to mend first.
std::string measuredLimit(const gpu::Counters& counted, const LaunchFacts* launch) {
  // A warp that is not selected is ready, so that stall is no limit.
  const gpu::Stall& stall =
      counted.stalls.at(counted.stalls.front().name == "not_selected" ? 1 : 0);
  const double issuing = 100 * counted.issueRate;
  if (counted.memoryShare > 0.7) {
    return fmt::format("Memory bandwidth limits it: it uses {:.0f}% of the peak.",
                       100 * counted.memoryShare);
  }
  if (counted.activeLanes < 20) {
    return fmt::format(
        "Idle lanes limit it: only {:.1f} of a warp's 32 threads take part in an instruction.",
        counted.activeLanes);
  }
  if (counted.bankConflicts > 0.3 * counted.sharedPasses && counted.issueRate < 0.7) {
    return fmt::format("Bank conflicts limit it: they cause {:.0f}% of shared memory's passes.",
                       100 * counted.bankConflicts / counted.sharedPasses);
  }
  if (counted.busyShare < 0.6) {
    return fmt::format(
        "Too few blocks limit it: a multiprocessor has work for only {:.0f}% of the time.",
        100 * counted.busyShare);
  }
  if (counted.issueRate >= 0.7) {
    return fmt::format(
        "Instruction issue limits it: the schedulers issue in {:.0f}% of their cycles, so only "
        "fewer instructions would help much.",
        issuing);
  }
  if (stall.name == "math_pipe_throttle") {
    return fmt::format("The arithmetic units limit it: {:.0f}% of its stalls are waits for them.",
                       100 * stall.share);
  }
  const bool fewThreads = launch != nullptr && 2 * launch->blocks < launch->residentBlocks;
  return fmt::format(
      "Latency limits it{}: the schedulers issue in only {:.0f}% of their cycles, and warps wait "
      "most for {}.",
      fewThreads ? ", with too few threads to hide it" : "", issuing, stall.waitsFor);
}

std::string computedLimit(const LaunchFacts& launch) {
  if (launch.blocks < launch.residentBlocks) {
    return fmt::format(
        "Computed, not measured: it launches {} blocks where {} would fit, so too few threads may "
        "limit it.",
        launch.blocks, launch.residentBlocks);
  }
  return fmt::format(
      "Computed, not measured: its blocks fill the GPU, at an occupancy of at most {:.0f}%.",
      100 * launch.occupancy);
}

}  // namespace

std::string KernelProfile::limit() const {
  const LaunchFacts* const launch = facts && facts->launch ? &*facts->launch : nullptr;
  if (counters) return measuredLimit(*counters, launch);
  return launch != nullptr ? computedLimit(*launch) : "Only counters could tell what limits it.";
}

KernelProfile profileKernel(const Plan& plan, const World& world, int device) {
  if (plan.platform->name() == "cpu" || plan.settings.kernel == notUsed || world.count() == 0)
    throw InputError("counters are read from a CUDA force kernel, and none is running");
  // On one stream and with no graph, a force computation is one launch that CUPTI can replay.
  Settings settings = plan.settings;
  settings.streams = 1;
  settings.sync = "stream";
  settings.forces.clear();
  settings.instruments = false;
  const std::unique_ptr<Backend> backend = plan.platform->load(world, settings);
  KernelProfile profile{settings.kernel, world.count(), backend->kernelFacts()};
  // These two differ from `tiled` only in whole steps.
  const bool fusesStep = settings.kernel == racyKernel || settings.kernel == pingpongKernel;
  try {
    profile.counters = gpu::readCounters(device, [&] {
      fusesStep ? backend->advance(1, noFrame) : backend->repeatForces();
      backend->finish();
    });
  } catch (const InputError& error) {
    profile.unavailableReason = error.what();
  }
  return profile;
}

}  // namespace lockstep
