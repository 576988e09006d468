// What can be shown of the contacts between solids.
#pragma once

#include <glm/glm.hpp>

#include <array>
#include <cstdint>

namespace lockstep::render {

enum class Overlay { bodies, forces, contacts };

// Open, sticking and sliding, in sRGB. Blue against orange survives every common colour blindness.
inline constexpr std::array<glm::vec3, 3> contactStateColors{
    {{0.56F, 0.56F, 0.58F}, {0.25F, 0.66F, 1.0F}, {1.0F, 0.62F, 0.1F}}};

// The layout of the bytes that Renderer::showContacts takes.
struct ContactMark {
  glm::vec3 point;
  float normalForce;
  std::int32_t body;
  std::int32_t partner;  // or −1 for a wall
  std::int32_t state;    // an index into contactStateColors
  float size;            // the inner radius of the smaller body
};
static_assert(sizeof(ContactMark) == 32);

}  // namespace lockstep::render
