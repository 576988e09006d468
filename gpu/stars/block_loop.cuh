#pragma once

#include "gpu/runtime/device_executor.cuh"
#include "sim/hermite/block_loop.hpp"

namespace lockstep::gpu {

std::unique_ptr<hermite::BlockLoop> makeBlockLoop(DeviceExecutor& executor, int stars, int sources);

}  // namespace lockstep::gpu
