// Ropes, force chains and contact markers are all drawn as sticks.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "render/overlay.hpp"
#include "render/scenery.hpp"

namespace lockstep::render {

// A rod from a point to a body's centre, or without a body, a bead. As in shaders/stick.vert.
struct alignas(16) Stick {
  glm::vec3 point;
  float radius;
  std::int32_t body;  // or −1
  std::uint32_t color;
};

std::vector<Stick> ropeSticks(std::span<const Rope> ropes, std::span<const WallPose> poses);

// Force chains are coloured by each normal force over the mean of those that are not 0. A place on
// their scale runs from 0 to 1.
float meanForce(std::span<const std::byte> marks);
float placeOfForce(float overMean);
glm::vec3 forceColorAt(float share);

// `marks` holds ContactMarks. Of very many, only as many are shown as a picture can tell apart.
std::vector<Stick> contactSticks(Overlay overlay, std::span<const std::byte> marks);

}  // namespace lockstep::render
