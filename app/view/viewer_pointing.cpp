// What lies under the pointer.
#include "app/view/camera/coordinates.hpp"
#include "app/view/camera/picking.hpp"
#include "app/view/viewer.hpp"

namespace lockstep {

// Both halves of a split picture show the same place.
Pointer Viewer::inPane(Pointer pointer) const {
  const glm::ivec2 pane = paneSize(pointer.size);
  const auto second = static_cast<float>(pointer.size.x - pane.x);
  if (second > 0 && pointer.pixel.x >= second) pointer.pixel.x -= second;
  return {pointer.pixel, pane};
}

Sight Viewer::sightThrough(Pointer pointer) const {
  const auto [pixel, size] = inPane(pointer);
  const render::Camera& camera = rig_.camera();
  const auto direction = [](glm::vec3 v) { return Vec3d{v.x, v.y, v.z}; };
  return {
      .eye = inWorld(camera.eye(), scene_.mapping),
      .ray = direction(camera.rayThrough(pixel, size)),
      .forward = direction(camera.forward()),
      .target = inWorld(camera.pose().target, scene_.mapping),
      .viewSize = std::min(size.x, size.y) / (camera.pixelsPerUnit(size) * scene_.mapping.scale)};
}

Hit Viewer::hitAt(Pointer pointer) {
  const auto [pixel, size] = inPane(pointer);
  const render::Camera& camera = rig_.camera();
  const glm::vec3 ray = camera.rayThrough(pixel, size);
  Hit hit;
  if (const std::optional<PickedBody> picked = bodyAt(pixel, size, camera, scene_)) {
    const glm::vec4 ball = scene_.ballsOf(std::array{picked->body}).front();
    hit.body = scene_.metadata.idOf(picked->body);
    hit.center = inWorld(ball, scene_.mapping);
    hit.radius = ball.w / scene_.mapping.scale;
    hit.isFreeSolid = scene_.metadata.isFreeSolid(picked->body);
    hit.point = scene_.scenery.solid ? inWorld(camera.eye() + picked->score * ray, scene_.mapping)
                                     : hit.center;
    return hit;
  }
  // The planes that face away are those that the camera looks through.
  float nearest = 4 * camera.distance();
  for (const render::Plane& plane : scene_.scenery.planes) {
    const render::WallPose& pose = publisher_.wallPoses().at(plane.wall);
    const float facing = glm::dot(ray, pose.axes[2]);
    const float range = glm::dot(pose.point - camera.eye(), pose.axes[2]) / facing;
    const glm::vec3 point = camera.eye() + range * ray;
    const bool isAboveTop = plane.top && glm::dot(point - pose.point, pose.axes[1]) > *plane.top;
    if (pose.gone || !(facing < 0 && range > 0 && range < nearest) || isAboveTop) continue;
    nearest = range;
    hit.wall = plane.wall;
    hit.point = inWorld(point, scene_.mapping);
  }
  return hit;
}

void Viewer::inspect(std::optional<std::int64_t> id) {
  tracker_.inspect(id);
  tracker_.locate(scene_, rig_.camera());
  if (id) wantsUpdate_ = true;
}

void Viewer::showPath(std::span<const Vec3d> path) {
  path_.clear();
  for (const Vec3d point : path) path_.push_back(displayed(point, scene_.mapping));
}

}  // namespace lockstep
