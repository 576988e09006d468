#include "app/view/color/color_mapper.hpp"

#include <glm/gtc/packing.hpp>

#include <array>

namespace lockstep {
namespace {

void recolor(DrawnScene& scene, std::vector<std::uint32_t> colors) {
  if (scene.hidesDarkMatter()) {
    for (int body = 0; body < scene.metadata.count(); ++body) {
      if (scene.metadata.isDark(body)) colors[body] = 0;
    }
  }
  scene.renderer.recolor(colors);
}

}  // namespace

void ColorMapper::update(DrawnScene& scene, const Readout& simulation, double frames) {
  if (const std::optional<Difference>& difference = simulation.difference()) {
    recolor(scene, differenceColors(simulation.world(), difference->distances, scene.mapping));
    loaded_ = Loaded::difference;
  } else if (loaded_ == Loaded::difference) {
    loaded_ = Loaded::nothing;
  }
  update(scene, frames);
}

void ColorMapper::update(DrawnScene& scene, double frames) {
  if (std::exchange(published_, scene.mapping.quantity) != scene.mapping.quantity)
    frames = HUGE_VAL;
  followValues(scene, frames);
  restyle(scene);
}

void ColorMapper::followValues(DrawnScene& scene, double frames) {
  if (published_ == Quantity::none || published_ == Quantity::difference) return;
  range_.follow(published_, scene.renderer.logarithms(scene.sample()), frames,
                scene.renderer.logarithms(scene.metadata.notable()));
}

void ColorMapper::restyle(DrawnScene& scene) {
  const Loaded own = scene.hidesDarkMatter() ? Loaded::ownWithoutDark : Loaded::own;
  const bool wasLoaded = loaded_ != Loaded::nothing;
  if (loaded_ != Loaded::difference && std::exchange(loaded_, own) != own) {
    recolor(scene, scene.scenery.colors);
    if (wasLoaded) followValues(scene, HUGE_VAL);
  }
  scene.renderer.tint(scale(scene.viewSettings));
}

std::optional<render::ColorScale> ColorMapper::scale(const ViewSettings& viewSettings) const {
  if (published_ == Quantity::none || viewSettings.coloring == Quantity::none ||
      loaded_ == Loaded::difference)
    return std::nullopt;
  return range_.scale(published_, viewSettings);
}

glm::vec3 ColorMapper::trailColor(const DrawnScene& scene, int body) const {
  const std::optional<render::ColorScale> shown = scale(scene.viewSettings);
  // A trail spans many moments, so no single value applies to it. Draw it grey.
  return shown ? glm::vec3(0.7F) : glm::vec3(glm::unpackUnorm4x8(scene.scenery.colors[body]));
}

void ColorMapper::drawLegend(const DrawnScene& scene, const UnitSystem& units,
                             Annotations& annotations) const {
  if (const std::optional<render::ColorScale> shown = scale(scene.viewSettings)) {
    const std::string title = quantityLabel(published_, units);
    if (range_.hasValues() || scene.viewSettings.colorRange)
      return annotations.legend(*shown, title);
    const std::string text = title + ": all 0";
    return annotations.legend(std::array{Swatch{text, render::colorAt(shown->map, 0)}});
  }
  if (loaded_ == Loaded::difference) return annotations.legend(differenceSwatches());
  const std::vector<Swatch> swatches = swatchesOf(scene.metadata, !scene.hidesDarkMatter());
  if (swatches.size() > 1) annotations.legend(swatches);
}

}  // namespace lockstep
