#pragma once

#include "app/view/body_metadata.hpp"
#include "render/scenery.hpp"
#include "sim/core/backend.hpp"

namespace lockstep {

struct Swatch {
  std::string_view name;
  glm::vec3 color;
};

// The legend of a crowd of stars in their own colours.
std::vector<Swatch> swatchesOf(const BodyMetadata& metadata, bool withDarkMatter);
std::span<const Swatch> differenceSwatches();

// Builds what the renderer needs: shapes, walls, and colours by component, material or starting
// position.
render::Scenery sceneryOf(const World& world, const DisplayMapping& mapping);

// The part of sceneryOf that handles point masses.
render::Scenery starScenery(const World& world);

// Blue for a body that is identical in the twin, and yellow to red as the two copies diverge.
std::vector<std::uint32_t> differenceColors(const World& world, std::span<const double> distances,
                                            const DisplayMapping& mapping);

}  // namespace lockstep
