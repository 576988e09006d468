#pragma once

#include <memory>

#include "gpu/runtime/device.hpp"
#include "sim/core/backend.hpp"

namespace lockstep::gpu {

// Each precision is compiled in a file of its own, since this holds all the kernels of a step.
template <class Real>
std::unique_ptr<Backend> makeCudaBackend(const Device& device, const World& world,
                                         const Settings& resolved);

}  // namespace lockstep::gpu
