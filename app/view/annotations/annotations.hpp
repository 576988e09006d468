// The text, scales and legends that are drawn over the bodies.
#pragma once

#include "app/view/annotations/labels.hpp"
#include "app/view/color/appearance.hpp"
#include "render/camera.hpp"
#include "render/color_map.hpp"
#include "render/overlay/overlay_2d.hpp"

namespace lockstep {

// The annotations of one picture. Sizes scale with the picture, so it looks the same at 720p and
// 8K.
class Annotations {
 public:
  // The text is at least `leastTextHeight` pixels high, unless the scales would then not fit.
  Annotations(render::Overlay2D& overlay2d, glm::ivec2 size, int leastTextHeight);

  // Bottom left. `lengthPerPixel` applies at the distance of the camera's target.
  void scaleBarAndTime(double lengthPerPixel, const UnitSystem& units, const std::string& time);
  // Bottom right.
  void legend(const render::ColorScale& scale, const std::string& title);
  void legend(std::span<const Swatch> swatches);
  void forceLegend(double meanForce, const UnitSystem& units);
  void contactStateLegend();
  // For bodies that keep their own colours in a picture that is made negative.
  void negateLegends() { negatesLegends_ = true; }
  // Top left. If `msPerStep` is 0, it is omitted.
  void caption(const std::string& variants, double msPerStep, const std::string& work);

  // These three take a body's position and radius in pixels. A name goes at the first of the body's
  // four corners that is clear of bodies and other names, and is omitted if none is.
  void keepClear(glm::vec2 pixel, float radius);
  void name(std::string_view given, glm::vec2 pixel, float radius);
  void mark(glm::vec2 pixel, float radius);

  // Where a body is about to go, in display coordinates.
  void path(std::span<const glm::vec3> points, const render::Camera& camera);

  // False for a picture so small that text would cover it.
  [[nodiscard]] bool hasRoom() const {
    return size_.x >= em(leastRoom.x) && size_.y >= em(leastRoom.y);
  }

 private:
  static constexpr glm::vec2 leastRoom{25.7F, 14.25F};

  [[nodiscard]] float em(float count) const { return count * textHeight_; }
  [[nodiscard]] float hairline() const { return std::max(1.0F, std::round(em(0.07F))); }
  void colorBar(const std::function<glm::vec3(float)>& colorAt, std::span<const Tick> ticks,
                const std::string& title);
  [[nodiscard]] glm::vec4 legendColor(glm::vec3 color) const;
  void backing(glm::vec2 low, glm::vec2 high);

  render::Overlay2D& overlay2d_;
  glm::vec2 size_;
  float textHeight_;
  bool negatesLegends_ = false;
  std::vector<glm::vec4> taken_;  // left, bottom, right and top
};

}  // namespace lockstep
