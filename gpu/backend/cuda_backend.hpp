#pragma once

#include <memory>

#include "gpu/runtime/device.hpp"
#include "sim/core/backend.hpp"

namespace lockstep::gpu {

std::unique_ptr<Backend> makeCudaBackend(const Device& device, const World& world,
                                         const Settings& resolved);

}  // namespace lockstep::gpu
