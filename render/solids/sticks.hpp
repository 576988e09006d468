// Ropes, force chains and contact markers are all drawn as sticks.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "render/scenery.hpp"
#include "render/solids/contact_marks.hpp"

namespace lockstep::render {

// A rod from a point to a body's centre, or without a body, a bead. As in
// shaders/solids/stick.vert.
struct alignas(16) Stick {
  glm::vec3 point;
  float radius;
  std::int32_t body;  // or −1
  std::uint32_t color;
};

std::vector<Stick> ropeSticks(std::span<const Rope> ropes, std::span<const WallPose> poses);

// Force chains are coloured by each normal force divided by the mean of the nonzero ones.
// placeOfForce maps that ratio to a position on the colour ramp, which runs from 0 to 1.
float meanForce(std::span<const std::byte> marks);
float placeOfForce(float overMean);
glm::vec3 forceColorAt(float share);

// `marks` holds ContactMarks. If there are very many, only a subset is shown.
std::vector<Stick> contactSticks(Overlay overlay, std::span<const std::byte> marks);

}  // namespace lockstep::render
