#pragma once

#include "app/view/body_metadata.hpp"
#include "app/view/solids/solid_appearance.hpp"
#include "engine/config/view_settings.hpp"
#include "render/renderer.hpp"

namespace lockstep {

// The drawing thread's copy of a world, with its view settings.
struct DrawnScene {
  DrawnScene(const World& world, const ViewSettings& firstView);

  // For another run of the same scene, in the same coordinates and colours.
  DrawnScene(const World& world, const DrawnScene& other);

  // Of a world that this scene has become. It sets `solids` to match.
  render::Scenery sceneryFor(const World& world);

  [[nodiscard]] bool hidesDarkMatter() const {
    return !viewSettings.darkMatter && metadata.mixesDarkMatter();
  }
  // The cutting plane, in the form that render::Style takes.
  [[nodiscard]] glm::vec4 cut(const render::Camera& camera) const;
  [[nodiscard]] bool shows(int body, glm::vec3 place, const render::Camera& camera) const;
  // The last published position of each of these bodies, and its bounding radius.
  std::vector<glm::vec4> ballsOf(std::span<const int> bodies);
  // A sample of the bodies, without dark matter if that is hidden.
  [[nodiscard]] std::vector<int> sample() const { return metadata.sample(!hidesDarkMatter()); }

  ViewSettings viewSettings;
  DisplayMapping mapping;
  glm::vec3 reach;  // the bodies' initial half-extents around the origin
  BodyMetadata metadata;
  std::optional<SolidAppearance> solids;  // none for stars
  render::Scenery scenery;
  render::Renderer renderer;
};

}  // namespace lockstep
