#include "render/solids/plane_painter.hpp"

#include <algorithm>

namespace lockstep::render {
namespace {

using Polygon = std::vector<glm::vec3>;

// The part of a convex polygon on the side of a plane that its normal points to.
Polygon clipped(const Polygon& polygon, glm::vec3 point, glm::vec3 normal) {
  Polygon kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const glm::vec3 from = polygon[i];
    const glm::vec3 to = polygon[(i + 1) % polygon.size()];
    const float fromHeight = glm::dot(from - point, normal);
    const float toHeight = glm::dot(to - point, normal);
    if (fromHeight >= 0) kept.push_back(from);
    if ((fromHeight < 0) != (toHeight < 0))
      kept.push_back(glm::mix(from, to, fromHeight / (fromHeight - toHeight)));
  }
  return kept;
}

// Counter-clockwise from inside, so that back-face culling hides the walls between the camera and
// the bodies.
Polygon wholeFace(const Plane& plane, const WallPose& pose) {
  constexpr float reach = 40;
  const glm::vec3 center = glm::dot(pose.point, pose.axes[2]) * pose.axes[2];
  const glm::vec3 u = reach * pose.axes[0];
  const glm::vec3 v = reach * pose.axes[1];
  Polygon square{center - u - v, center + u - v, center + u + v, center - u + v};
  if (!plane.top) return square;
  return clipped(square, pose.point + *plane.top * pose.axes[1], -pose.axes[1]);
}

// A triangle fan from the middle, so that the distance from the edge can be interpolated.
void addTriangles(std::vector<glm::vec4>& corners, const Polygon& polygon) {
  glm::vec3 middle(0);
  for (const glm::vec3 corner : polygon) middle += corner / static_cast<float>(polygon.size());
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const glm::vec3 from = polygon[i];
    const glm::vec3 to = polygon[(i + 1) % polygon.size()];
    if (from == to) continue;
    const float height = glm::length(glm::cross(middle - from, glm::normalize(to - from)));
    corners.insert(corners.end(), {{middle, height}, {from, 0}, {to, 0}});
  }
}

}  // namespace

PlanePainter::PlanePainter(const Scenery& scenery)
    : period_(scenery.period), periodLow_(scenery.periodLow) {
  const auto isPane = [](const Plane& plane) { return plane.top.has_value(); };
  const bool hasPanes = std::ranges::any_of(scenery.planes, isPane);
  for (const Plane& plane : scenery.planes) {
    faces_.push_back({plane, isPane(plane) ? Kind::pane : Kind::opaque});
    if (hasPanes && scenery.wallPoses[plane.wall].axes[2].z > 0.999F)
      faces_.push_back({plane, Kind::beyondPanes});
  }
}

void PlanePainter::place(std::span<const WallPose> poses) {
  std::vector<glm::vec4> corners;
  for (Face& face : faces_) {
    Polygon polygon = wholeFace(face.plane, poses[face.plane.wall]);
    if (poses[face.plane.wall].gone) polygon.clear();
    for (const Face& other : faces_) {
      if (poses[other.plane.wall].gone) continue;
      if (other.plane.wall == face.plane.wall || other.kind == Kind::beyondPanes) continue;
      if (face.kind == Kind::beyondPanes && other.kind == Kind::pane) continue;
      polygon = clipped(polygon, poses[other.plane.wall].point, poses[other.plane.wall].axes[2]);
    }
    for (const int axis : {0, 1, 2}) {
      if (face.kind != Kind::pane || period_[axis] == 0) continue;
      const glm::vec3 inwards = glm::mat3(1)[axis];
      polygon = clipped(clipped(polygon, periodLow_, inwards), periodLow_ + period_, -inwards);
    }
    face.pose = poses[face.plane.wall].matrix();
    face.firstCorner = static_cast<int>(corners.size());
    addTriangles(corners, polygon);
    face.corners = static_cast<int>(corners.size()) - face.firstCorner;
  }
  corners_ = makeBuffer(corners);
}

void PlanePainter::drawOpaque(bool pale) const {
  opaque_.set("pale", pale ? 1 : 0);
  glEnable(GL_CULL_FACE);
  opaque_.set("shade", 1.0F);
  draw(opaque_, Kind::opaque);
  // Draw the whole floor again, with a polygon offset that puts it behind the part already drawn.
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(0.25F, 16);
  opaque_.set("shade", 0.62F);
  draw(opaque_, Kind::beyondPanes);
  glDisable(GL_POLYGON_OFFSET_FILL);
  glDisable(GL_CULL_FACE);
}

void PlanePainter::drawPanes() const { draw(pane_, Kind::pane); }

void PlanePainter::draw(const Program& program, Kind kind) const {
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, corners_.id());
  program.use();
  for (const Face& face : faces_) {
    if (face.kind != kind) continue;
    program.set("pose", face.pose);
    glDrawArrays(GL_TRIANGLES, face.firstCorner, face.corners);
  }
}

}  // namespace lockstep::render
