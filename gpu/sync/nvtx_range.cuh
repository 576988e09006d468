#pragma once

#include <nvtx3/nvToolsExt.h>

namespace lockstep::gpu {

// A scoped NVTX range, which labels its launches in Nsight's profilers. It costs almost nothing
// when no profiler is attached.
class NvtxRange {
 public:
  explicit NvtxRange(const char* name) { nvtxRangePushA(name); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange() { nvtxRangePop(); }
};

}  // namespace lockstep::gpu
