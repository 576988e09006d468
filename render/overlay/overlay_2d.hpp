#pragma once

#include <optional>
#include <string_view>

#include "render/gl/framebuffer.hpp"
#include "render/overlay/font.hpp"

namespace lockstep::render {

// Draws 2D shapes over a picture: text, lines, rings and plates (rounded rectangles). It needs no
// window, so headless videos have them too. Positions are in pixels from the framebuffer's bottom
// left, and colours are sRGB with alpha.
class Overlay2D {
 public:
  void begin(int textHeight);
  [[nodiscard]] float width(std::string_view text);

  // `at` is on the baseline. The text is UTF-8, and is cut off at the first invalid byte.
  void write(std::string_view text, glm::vec2 at, glm::vec4 color);
  // It has butt ends, so that the segments of a translucent path do not overlap.
  void line(glm::vec2 from, glm::vec2 to, float thickness, glm::vec4 color);
  void ring(glm::vec2 center, float radius, float thickness, glm::vec4 color);
  void plate(glm::vec2 low, glm::vec2 high, float rounding, glm::vec4 color);

  void draw(const Framebuffer& framebuffer);

 private:
  // As in shaders/overlay/overlay_2d.vert and overlay_2d.frag.
  enum class Kind : std::int32_t { glyph, line, ring, plate };
  struct Stroke {
    glm::vec2 center;
    glm::vec2 halfSize;
    glm::vec2 direction;
    glm::vec2 detail;  // a glyph's middle in the atlas, a ring's thickness, or a plate's rounding
    std::uint32_t color;
    Kind kind;
  };

  void add(Kind kind, glm::vec2 center, glm::vec2 halfSize, glm::vec2 detail, glm::vec4 color,
           glm::vec2 direction = {1, 0});

  Program program_{"overlay_2d.vert", "overlay_2d.frag"};
  VertexArray noAttributes_ = makeVertexArray();
  std::unique_ptr<Font> font_;
  std::vector<Stroke> strokes_;
};

}  // namespace lockstep::render
