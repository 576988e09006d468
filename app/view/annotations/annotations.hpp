// What is written and drawn over the bodies.
#pragma once

#include "app/view/annotations/labels.hpp"
#include "app/view/color/appearance.hpp"
#include "render/color_map.hpp"
#include "render/overlay/overlay_2d.hpp"

namespace lockstep {

// One picture's lettering. Sizes follow the picture's, so it looks the same at 720 lines and at 8K.
class Annotations {
 public:
  // The text is at least that high, unless the scales would then have no room.
  Annotations(render::Overlay2D& overlay2d, glm::ivec2 size, int leastTextHeight);

  // Bottom left. `lengthPerPixel` holds at the camera's target.
  void scaleBarAndTime(double lengthPerPixel, const UnitSystem& units, const std::string& time);
  // Bottom right.
  void legend(const render::ColorScale& scale, const std::string& title);
  void legend(std::span<const Swatch> swatches);
  void forceLegend(double meanForce, const UnitSystem& units);
  void contactStateLegend();
  // Top left. A time of 0 is left out.
  void caption(const std::string& variants, double msPerStep, const std::string& work);

  // These three take a body's radius in pixels. A name goes to the first corner of it that is clear
  // of bodies and other names, if one is.
  void keepClear(glm::vec2 pixel, float radius);
  void name(std::string_view given, glm::vec2 pixel, float radius);
  void mark(glm::vec2 pixel, float radius);

  // Text would cover a thumbnail.
  [[nodiscard]] bool hasRoom() const {
    return size_.x >= em(leastRoom.x) && size_.y >= em(leastRoom.y);
  }

 private:
  static constexpr glm::vec2 leastRoom{25.7F, 14.25F};

  [[nodiscard]] float em(float count) const { return count * textHeight_; }
  [[nodiscard]] float hairline() const { return std::max(1.0F, std::round(em(0.07F))); }
  void colorBar(const std::function<glm::vec3(float)>& colorAt, std::span<const Tick> ticks,
                const std::string& title);
  void backing(glm::vec2 low, glm::vec2 high);

  render::Overlay2D& overlay2d_;
  glm::vec2 size_;
  float textHeight_;
  std::vector<glm::vec4> taken_;  // left, bottom, right and top
};

}  // namespace lockstep
