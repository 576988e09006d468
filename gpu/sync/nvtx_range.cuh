#pragma once

#include <nvtx3/nvToolsExt.h>

namespace lockstep::gpu {

// Names what is launched during its life, for Nsight's profilers. It costs nothing without one.
class NvtxRange {
 public:
  explicit NvtxRange(const char* name) { nvtxRangePushA(name); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange() { nvtxRangePop(); }
};

}  // namespace lockstep::gpu
