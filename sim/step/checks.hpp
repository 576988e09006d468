// Checks and messages that both back ends share.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/backend.hpp"
#include "sim/core/state_view.hpp"

namespace lockstep {

// Throws InputError if the world has no finite forces under these settings.
void requireWellPosed(const World& world, const Settings& settings);

// Whether direct summation would no longer be interactive, on a machine where it just is for
// `directBodies` in single precision. Who asks for double wants accuracy, and waits longer.
bool wantsTree(const Settings& settings, const Workload& workload, double directBodies);

// Replaces `auto` for the kernel and the solver, and marks them unused where the scene has no
// gravity or no contact.
Settings resolveKernelAndSolver(Settings settings, const Workload& workload,
                                std::string_view bestKernel);

// Whether the forces that a back end holds are of another accuracy than its new settings give.
bool changesAccuracy(const Settings& before, const Settings& after);

// Of the tree's arrays, at most.
inline double treeBytesPerBody(Precision precision) {
  return precision == Precision::float32 ? 90 : 147;
}

// Throws InputError, with both sizes, unless the run fits in `available` bytes.
void requireRoom(const Settings& resolved, const Workload& workload, double scratchPerBody,
                 bool denseSolver, double available);

std::string describeFault(const StepStatus& status, const SolverLimits& limits, bool rigid,
                          std::span<const std::int64_t> bodyIds);

}  // namespace lockstep
