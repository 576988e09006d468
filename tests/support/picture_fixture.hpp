#pragma once

#include <numeric>

#include "app/capture/pictures.hpp"
#include "app/view/viewer.hpp"
#include "render/gl/offscreen_context.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {

struct Photo {
  glm::ivec2 size;
  std::vector<std::uint8_t> bytes;

  // From the bottom left.
  [[nodiscard]] glm::ivec3 at(glm::ivec2 pixel) const {
    const std::size_t first = std::size_t{3} * ((size.y - 1 - pixel.y) * size.x + pixel.x);
    return {bytes.at(first), bytes.at(first + 1), bytes.at(first + 2)};
  }
  [[nodiscard]] int brightnessAt(glm::ivec2 pixel) const {
    const glm::ivec3 color = at(pixel);
    return std::max({color.r, color.g, color.b});
  }
  [[nodiscard]] double mean() const {
    return std::accumulate(bytes.begin(), bytes.end(), 0.0) / static_cast<double>(bytes.size());
  }
  bool operator==(const Photo&) const = default;
};

// Draws off screen, on the back end that its parameter names.
class Photographing : public OnBackend {
 protected:
  static constexpr glm::ivec2 usualSize{321, 241};

  static Photo photograph(Viewer& viewer, glm::ivec2 size = usualSize, int supersample = 1) {
    const render::Framebuffer framebuffer(size);
    viewer.draw(framebuffer, supersample);
    return {size, rgbFromTop({size.x, size.y}, framebuffer.readPixels())};
  }
  static Photo photograph(Engine& simulation, Viewer& viewer, glm::ivec2 size = usualSize) {
    viewer.update(simulation);
    return photograph(viewer, size);
  }
  // Where the settled camera sees a point, given as it is drawn.
  static glm::vec2 pixelOf(Viewer& viewer, glm::vec3 point, glm::ivec2 size = usualSize) {
    return viewer.camera().pixelOf(point, size).value_or(glm::vec2(-1));
  }

 private:
  render::OffscreenContext context_{0};
};

#define LOCKSTEP_DRAWN_ON_BOTH_BACKENDS(Suite)                 \
  INSTANTIATE_TEST_SUITE_P(Gl, Suite, testing::Values("cpu")); \
  INSTANTIATE_TEST_SUITE_P(Cuda, Suite, testing::Values("cuda"))

}  // namespace lockstep::test
