// Chooses the part of a world that the camera shows.
#pragma once

#include <span>

#include "render/camera.hpp"
#include "sim/core/backend.hpp"

namespace lockstep {

// Puts the bulk of the stars in the unit ball, or fills a new camera's picture with the solids and
// their walls.
DisplayMapping frameWorld(const World& world);

// From the same direction, as close as leaves every ball within that share of the picture.
render::Camera closestCamera(const render::Camera& camera, std::span<const glm::vec4> balls,
                             double filled, glm::ivec2 size);
// The same for any usual picture, without a crowd's stragglers.
render::Camera frameBalls(const render::Camera& camera, std::vector<glm::vec4> balls);

// Half the size of a box around the origin that holds the bodies, as they are drawn.
glm::vec3 reachOf(const World& world, const DisplayMapping& mapping);

}  // namespace lockstep
