#pragma once

#include <optional>
#include <string_view>

#include "render/canvas.hpp"
#include "render/font.hpp"

namespace lockstep::render {

// Draws flat things over a picture: text, lines, rings and plates. It needs no window, so videos
// made without one have them too. Places are in pixels from the canvas's bottom left, and colours
// are sRGB with their opacity.
class Ink {
 public:
  void begin(int textHeight);
  [[nodiscard]] float width(std::string_view text);

  // `at` is on the baseline. The text is UTF-8, and ends before a byte that is not.
  void write(std::string_view text, glm::vec2 at, glm::vec4 color);
  // Its ends are cut square, so that the pieces of a faint path do not overlap.
  void line(glm::vec2 from, glm::vec2 to, float thickness, glm::vec4 color);
  void ring(glm::vec2 center, float radius, float thickness, glm::vec4 color);
  void plate(glm::vec2 low, glm::vec2 high, float rounding, glm::vec4 color);

  void draw(const Canvas& canvas);

 private:
  // As in shaders/ink.vert and ink.frag.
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

  Program program_{"ink.vert", "ink.frag"};
  VertexArray noAttributes_ = makeVertexArray();
  std::unique_ptr<Font> font_;
  std::vector<Stroke> strokes_;
};

}  // namespace lockstep::render
