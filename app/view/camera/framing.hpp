// Chooses the part of a world that the camera shows.
#pragma once

#include <span>

#include "render/camera.hpp"
#include "sim/core/backend.hpp"

namespace lockstep {

// Chooses the display coordinates. The bulk of the stars fits in the unit ball, and solids and
// their walls fill the default camera's picture.
DisplayMapping frameWorld(const World& world);

// Moves the camera, keeping its direction, as close as it can with every ball inside the share
// `filled` of the picture.
render::Camera closestCamera(const render::Camera& camera, std::span<const glm::vec4> balls,
                             double filled, glm::ivec2 size);
// Like closestCamera, for any common aspect ratio, and ignoring a crowd's outliers.
render::Camera frameBalls(const render::Camera& camera, std::vector<glm::vec4> balls);

// The half-extents of a box around the origin that holds the bodies in view, and those
// that inlets will add, in display coordinates.
glm::vec3 reachOf(const World& world, const DisplayMapping& mapping);

}  // namespace lockstep
