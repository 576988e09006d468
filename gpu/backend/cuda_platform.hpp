#pragma once

#include <memory>

#include "sim/core/backend.hpp"

namespace lockstep::gpu {

// Exists in every build and on every machine; its obstacle() says why it cannot run.
std::unique_ptr<Platform> makeCudaPlatform(int deviceIndex);

}  // namespace lockstep::gpu
