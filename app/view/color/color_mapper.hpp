#pragma once

#include "app/view/annotations/annotations.hpp"
#include "app/view/color/color_range.hpp"
#include "app/view/drawn_scene.hpp"

namespace lockstep {

// Decides what colours the bodies: a twin's difference, a quantity, or else what they are.
class ColorMapper {
 public:
  // Which colours the renderer holds. A new one has the scenery's own.
  enum class Loaded { nothing, own, ownWithoutDark, difference };

  explicit ColorMapper(Loaded loaded = Loaded::own) : loaded_(loaded) {}

  // After publishing, so many frames after the last time.
  void update(DrawnScene& scene, const Engine& simulation, double frames);
  // After a change of the look. Another quantity shows only once it has been published.
  void restyle(DrawnScene& scene);

  [[nodiscard]] bool showsValues(const ViewSettings& viewSettings) const {
    return scale(viewSettings).has_value();
  }
  [[nodiscard]] glm::vec3 trailColor(const DrawnScene& scene, int body) const;
  void drawLegend(const DrawnScene& scene, const UnitSystem& units, Annotations& annotations) const;

 private:
  void followValues(DrawnScene& scene, double frames);
  [[nodiscard]] std::optional<render::ColorScale> scale(const ViewSettings& viewSettings) const;

  Loaded loaded_;
  Quantity published_ = Quantity::none;
  ColorRange range_;
};

}  // namespace lockstep
