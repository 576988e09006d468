#pragma once

#include "app/view/annotations/annotations.hpp"
#include "app/view/color/color_range.hpp"
#include "app/view/drawn_scene.hpp"

namespace lockstep {

// Colours the bodies by their difference from the twin, by a physical quantity, or by their kind.
class ColorMapper {
 public:
  // Which colours the renderer currently holds. A new renderer has the scenery's own.
  enum class Loaded { nothing, own, ownWithoutDark, difference };

  explicit ColorMapper(Loaded loaded = Loaded::own) : loaded_(loaded) {}

  // For other bodies, on the same scale.
  void reload(Loaded loaded) { loaded_ = loaded; }
  // Call after publishing. `frames` is the number of frames since the previous call.
  void update(DrawnScene& scene, const Readout& simulation, double frames);
  // The same, with no twin.
  void update(DrawnScene& scene, double frames);
  // Call after the view settings change. A new quantity shows only once it has been published.
  void restyle(DrawnScene& scene);

  // Nothing unless the colours stand for values.
  [[nodiscard]] std::optional<render::ColorScale> scale(const ViewSettings& viewSettings) const;
  [[nodiscard]] glm::vec3 trailColor(const DrawnScene& scene, int body) const;
  void drawLegend(const DrawnScene& scene, const UnitSystem& units, Annotations& annotations) const;

 private:
  void followValues(DrawnScene& scene, double frames);

  Loaded loaded_;
  Quantity published_ = Quantity::none;
  ColorRange range_;
};

}  // namespace lockstep
