#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "render/gl/framebuffer.hpp"

namespace lockstep::render {

// Asynchronous readback of a framebuffer, through a persistently mapped pixel buffer. The pixels
// need no second copy, and any thread may read them from their arrival until the next start().
class ReadBack {
 public:
  explicit ReadBack(glm::ivec2 size);

  // Only queues the copy. The framebuffer must have this size, and may be drawn over at once.
  void start(const Framebuffer& framebuffer);
  [[nodiscard]] bool arrived() const;
  void wait() const;
  // Red, green, blue and alpha bytes, bottom row first.
  [[nodiscard]] std::span<const std::uint8_t> pixels() const { return pixels_; }

 private:
  struct FenceDeleter {
    void operator()(GLsync fence) const { glDeleteSync(fence); }
  };

  [[nodiscard]] bool arrivesWithin(GLuint64 nanoseconds) const;

  Buffer buffer_;
  std::span<const std::uint8_t> pixels_;
  std::unique_ptr<std::remove_pointer_t<GLsync>, FenceDeleter> fence_;
};

}  // namespace lockstep::render
