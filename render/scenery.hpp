#pragma once

#include <glm/glm.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace lockstep::render {

// All points within `radius` of a box. A capsule lies along its own z, and a box has no radius.
// A copy of one of the scenery's compounds has neither, but a scale.
struct Shape {
  glm::vec3 halfExtents;
  float radius;
  int compound = -1;
  float scale = 0;

  [[nodiscard]] float outerRadius() const { return radius + glm::length(halfExtents) + scale; }
};

// A sphere about one vertex, a capsule between two, or a convex polyhedron with no radius.
struct ConvexPart {
  struct Face {
    glm::vec3 normal;
    std::vector<int> vertices;  // counter-clockwise from outside
  };

  std::vector<glm::vec3> vertices;
  float radius = 0;
  std::vector<Face> faces{};
};

// It fits the unit ball.
using Compound = std::vector<ConvexPart>;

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
  bool gone = false;

  [[nodiscard]] glm::mat4 matrix() const {
    glm::mat4 result(axes);
    result[3] = glm::vec4(point, 1);
    return result;
  }
};

// In these four, `wall` is an index into the list of poses.
struct Plane {
  int wall;
  std::optional<float> top;  // where an upright wall ends, along its own y
};

struct Vessel {
  int wall;
  std::vector<glm::vec2> profile;  // radius and height
  float thickness;
};

// The triangles may face either way. Those that meet share their vertices.
struct Mesh {
  std::vector<glm::vec3> vertices;
  std::vector<glm::ivec3> triangles;
};

struct MeshWall {
  int wall;
  std::shared_ptr<const Mesh> mesh;
  float scale;
  std::optional<glm::vec3> paint{};  // in sRGB; without one, it is glass
  // If it keeps turning: axes in its own frame, whose z it turns about.
  std::optional<WallPose> spindle{};
};

struct Rope {
  int wall;
  int body;
};

// A part of a joint: a capsule between two points. Each is in a body's own axes, or for a body of
// −1 in the scene's. As in shaders/solids/link.vert.
struct Link {
  glm::vec3 from;
  std::int32_t fromBody;
  glm::vec3 to;
  std::int32_t toBody;
  glm::vec3 color;  // in sRGB
  float radius;
};

// Thin lines that mark a part of space.
struct Outline {
  std::vector<glm::vec3> ends;  // two for each line
  glm::vec4 color;              // in sRGB, with its opacity
  bool dashed = false;
};

// The part of a scene that steps do not change. Its coordinates are scaled so that the
// subject fits the unit ball, which a default Camera frames.
struct Scenery {
  // One for each body, as packed by glm::packUnorm4x8. A star's alpha is its brightness, and a
  // solid's is the strength of the band that shows it turning.
  std::vector<std::uint32_t> colors{};
  bool solid = false;               // lit shapes, or else stars
  std::vector<Shape> shapes{};      // one for each body, or none when all are spheres
  int mostSpheresAsQuads = 20'000;  // more are drawn by compute shaders

  std::vector<Compound> compounds{};
  glm::vec3 period{0};  // 0 along an axis that does not repeat
  glm::vec3 periodLow{0};

  std::vector<WallPose> wallPoses{};  // until Renderer::placeWalls gives others
  std::vector<Plane> planes{};
  std::vector<Vessel> vessels{};
  std::vector<MeshWall> meshes{};
  std::vector<Rope> ropes{};
  std::vector<Link> links{};
  std::vector<Outline> outlines{};
  std::vector<Beacon> beacons{};
};

}  // namespace lockstep::render
