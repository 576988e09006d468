#pragma once

#include <memory>

#include "gpu/runtime/device.hpp"

namespace lockstep::gpu {

// Exists in every build and on every machine; its obstacle() says why it cannot run.
std::unique_ptr<Platform> makeCudaPlatform(Device device);

}  // namespace lockstep::gpu
