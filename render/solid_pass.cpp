#include "render/solid_pass.hpp"

#include <span>

namespace lockstep::render {
namespace {

using Polygon = std::vector<glm::vec3>;

// The part of a convex polygon on the side that the wall's normal points to.
Polygon clipped(const Polygon& polygon, const Wall& by) {
  Polygon kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const glm::vec3 from = polygon[i];
    const glm::vec3 to = polygon[(i + 1) % polygon.size()];
    const float fromHeight = glm::dot(from - by.point, by.normal);
    const float toHeight = glm::dot(to - by.point, by.normal);
    if (fromHeight >= 0) kept.push_back(from);
    if ((fromHeight < 0) != (toHeight < 0))
      kept.push_back(glm::mix(from, to, fromHeight / (fromHeight - toHeight)));
  }
  return kept;
}

// Counter-clockwise from inside, so that culling hides the walls between the camera and the bodies.
Polygon visiblePart(const Wall& wall, const Scenery& scenery) {
  constexpr float reach = 40;
  const bool upright = std::abs(wall.normal.z) < 0.5F;
  const glm::vec3 center = glm::dot(wall.point, wall.normal) * wall.normal;
  const glm::vec3 u = reach * glm::normalize(glm::cross(
                                  wall.normal, upright ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0)));
  const glm::vec3 v = glm::cross(wall.normal, u);
  Polygon polygon{center - u - v, center + u - v, center + u + v, center - u + v};
  for (const Wall& other : scenery.walls) {
    if (&other != &wall) polygon = clipped(polygon, other);
  }
  return upright ? clipped(polygon, {{0, 0, scenery.wallTop}, {0, 0, -1}}) : polygon;
}

}  // namespace

SolidPass::SolidPass(const Scenery& scenery) : count_(static_cast<int>(scenery.colors.size())) {
  std::vector<glm::vec4> positionsAndNormals;
  for (const Wall& wall : scenery.walls) {
    const Polygon polygon = visiblePart(wall, scenery);
    for (std::size_t i = 2; i < polygon.size(); ++i) {
      for (const glm::vec3 corner : {polygon[0], polygon[i - 1], polygon[i]}) {
        positionsAndNormals.emplace_back(corner, 1);
        positionsAndNormals.emplace_back(wall.normal, 0);
        ++wallVertices_;
      }
    }
  }
  walls_ = makeBuffer(std::span(positionsAndNormals).size_bytes(), positionsAndNormals.data());
  GLuint id = 0;
  glCreateVertexArrays(1, &id);
  noAttributes_ = VertexArray(id);
}

void SolidPass::draw(const Camera& camera, const Canvas& canvas, Viewport viewport) {
  constexpr glm::vec3 backdrop{0.055F, 0.063F, 0.086F};
  canvas.bind(viewport);
  glClearColor(backdrop.r, backdrop.g, backdrop.b, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glBindVertexArray(noAttributes_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, walls_.id());
  const glm::mat4 toClip = camera.projection(viewport.size) * camera.view();
  glEnable(GL_DEPTH_TEST);

  sphere_.use();
  sphere_.set("count", count_);
  sphere_.set("toClip", toClip);
  sphere_.set("eye", camera.eye());
  glDrawArrays(GL_TRIANGLES, 0, 6 * count_);

  glEnable(GL_CULL_FACE);
  wall_.use();
  wall_.set("toClip", toClip);
  wall_.set("backdrop", backdrop);
  glDrawArrays(GL_TRIANGLES, 0, wallVertices_);
  glDisable(GL_CULL_FACE);
  glDisable(GL_DEPTH_TEST);
}

}  // namespace lockstep::render
