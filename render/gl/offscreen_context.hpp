#pragma once

#include <string>

namespace lockstep::render {

// An OpenGL context with no window and no display, through EGL. It is current while it lives.
class OffscreenContext {
 public:
  // Prefers the GPU that CUDA numbers `cudaDevice`, since only that one can share its buffers.
  explicit OffscreenContext(int cudaDevice);
  OffscreenContext(const OffscreenContext&) = delete;
  OffscreenContext& operator=(const OffscreenContext&) = delete;
  ~OffscreenContext();

  // A notice for the user if it fell back to software rendering, or empty.
  [[nodiscard]] const std::string& note() const { return note_; }

 private:
  void* display_ = nullptr;
  std::string note_;
};

}  // namespace lockstep::render
