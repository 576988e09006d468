#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lockstep::gpu {

// The metrics' values, for each kernel that `launch` starts, of which there is at least one. See
// readCounters.
std::vector<std::vector<double>> profileKernels(int device, const std::vector<std::string>& metrics,
                                                const std::function<void()>& launch);

}  // namespace lockstep::gpu
