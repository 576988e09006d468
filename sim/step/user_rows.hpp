// What both platforms do with the rows of users' kernels.
#pragma once

#include "sim/core/backend.hpp"

namespace lockstep {

std::vector<Variant> withUserKernels(std::vector<Variant> builtIn, const Platform& platform);

// Null for a built-in one. Throws InputError if the kernel cannot compute what the settings ask.
std::shared_ptr<const UserKernel> userKernelFor(const Platform& platform, const Settings& settings,
                                                const Workload& workload);

}  // namespace lockstep
