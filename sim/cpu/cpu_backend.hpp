#pragma once

#include <memory>

#include "sim/core/backend.hpp"

namespace lockstep {

std::unique_ptr<Platform> makeCpuPlatform();

std::unique_ptr<Backend> makeCpuBackend(const World& world, const Settings& resolved);

}  // namespace lockstep
