#pragma once

namespace lockstep::render {

// An OpenGL context with no window and no display, through EGL. It is current while it lives.
class OffscreenContext {
 public:
  // Prefers the GPU that CUDA numbers `cudaDevice`, since only that one can share its buffers.
  explicit OffscreenContext(int cudaDevice);
  OffscreenContext(const OffscreenContext&) = delete;
  OffscreenContext& operator=(const OffscreenContext&) = delete;
  ~OffscreenContext();

 private:
  void* display_ = nullptr;
};

}  // namespace lockstep::render
