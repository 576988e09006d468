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

// Colours by component, material and starting place; the shapes; and the walls.
render::Scenery sceneryOf(const World& world, const DisplayMapping& mapping);

// Its part for point masses.
render::Scenery starScenery(const World& world);

// Where the walls' motions have taken them at `time`, which counts as World::motionTime does.
std::vector<render::WallPose> wallPosesAt(const World& world, double time,
                                          const DisplayMapping& mapping);

// Blue for a body that its twin has at the same place, and yellow to red as they part.
std::vector<std::uint32_t> differenceColors(const World& world, std::span<const double> distances,
                                            const DisplayMapping& mapping);

}  // namespace lockstep
