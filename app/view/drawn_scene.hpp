#pragma once

#include "app/view/body_metadata.hpp"
#include "engine/config/view_settings.hpp"
#include "render/renderer.hpp"

namespace lockstep {

// A world as the drawing thread has it, and the look that it is seen with.
struct DrawnScene {
  DrawnScene(const World& world, const ViewSettings& firstView);

  [[nodiscard]] bool hidesDarkMatter() const {
    return !viewSettings.darkMatter && metadata.mixesDarkMatter();
  }
  // As render::Style takes it.
  [[nodiscard]] glm::vec4 cut(const render::Camera& camera) const;
  [[nodiscard]] bool shows(int body, glm::vec3 place, const render::Camera& camera) const;
  // Where these bodies were last published, and the radius of a ball around each.
  std::vector<glm::vec4> ballsOf(std::span<const int> bodies);
  // Of those that are not hidden as dark matter.
  [[nodiscard]] std::vector<int> sample() const { return metadata.sample(!hidesDarkMatter()); }

  ViewSettings viewSettings;
  DisplayMapping mapping;
  glm::vec3 reach;  // from the origin, of the bodies at the start
  BodyMetadata metadata;
  render::Scenery scenery;
  render::Renderer renderer;
};

}  // namespace lockstep
