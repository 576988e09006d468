#include "gpu/runtime/device.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::gpu {

std::unique_ptr<SharedBuffer> shareGlBuffer(const Device& /*device*/, unsigned /*glBuffer*/) {
  throw InputError("this build has no OpenGL");
}

}  // namespace lockstep::gpu
