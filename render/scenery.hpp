#pragma once

#include <glm/glm.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace lockstep::render {

// All points within `radius` of a box. A capsule lies along its own z, and a box has no radius.
struct Shape {
  glm::vec3 halfExtents;
  float radius;
};

// A star that is drawn large, whatever the exposure.
struct Beacon {
  std::int32_t body;
  float size;

  bool operator==(const Beacon&) const = default;
};

// Where a wall is at one moment. The last of its axes is a plane's normal, or a vessel's axis.
struct WallPose {
  glm::vec3 point;
  glm::mat3 axes;

  [[nodiscard]] glm::mat4 matrix() const {
    glm::mat4 result(axes);
    result[3] = glm::vec4(point, 1);
    return result;
  }
};

// In these three, `wall` is an index into the list of poses.
struct Plane {
  int wall;
  std::optional<float> top;  // where an upright wall ends, along its own y
};

struct Vessel {
  int wall;
  std::vector<glm::vec2> profile;  // radius and height
  float thickness;
};

struct Rope {
  int wall;
  int body;
};

// The part of a scene that does not change between frames. Its coordinates are scaled so that the
// subject fits the unit ball, which a default Camera frames.
struct Scenery {
  // One for each body, as packed by glm::packUnorm4x8. A star's alpha is its brightness, and a
  // solid's is the strength of the band that shows it turning.
  std::vector<std::uint32_t> colors{};
  bool solid = false;               // lit shapes, or else stars
  std::vector<Shape> shapes{};      // one for each body, or none when all are spheres
  int mostSpheresAsQuads = 20'000;  // more are drawn by compute shaders

  std::vector<WallPose> wallPoses{};  // until Renderer::placeWalls gives others
  std::vector<Plane> planes{};
  std::vector<Vessel> vessels{};
  std::vector<Rope> ropes{};
  std::vector<Beacon> beacons{};
};

}  // namespace lockstep::render
