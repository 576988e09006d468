#include "app/view/camera/framing.hpp"

#include <algorithm>

#include "app/view/body_metadata.hpp"
#include "app/view/camera/coordinates.hpp"
#include "app/view/camera/landmarks.hpp"

namespace lockstep {
namespace {

struct Viewpoint {
  Vec3d target;
  double range;
};

constexpr glm::ivec2 narrowestPicture{145, 100};

// Brings the camera as close as it can with every landmark in view. Each side of the view frustum
// is pushed inwards until it touches a landmark.
Viewpoint closestView(const render::Camera& camera, const Landmarks& landmarks, double filled,
                      glm::ivec2 size = narrowestPicture) {
  const glm::mat4 projection = camera.projection(size);
  const auto cameraAxis = [view = camera.view()](int i) {
    return Vec3d{view[0][i], view[1][i], view[2][i]};
  };
  const Vec3d middle = ballAround(landmarks).center;
  const Vec3d back = cameraAxis(2);

  Vec3d target = middle;
  double range = 0;
  for (const int i : {0, 1}) {
    const double slope = filled / projection[i][i];
    const auto reach = [&](double side) {
      const Vec3d outwards = side * cameraAxis(i) + slope * back;
      double furthest = -HUGE_VAL;
      for (const auto& [center, radius] : landmarks)
        furthest = std::max(furthest, dot(center - middle, outwards) + radius * length(outwards));
      return furthest;
    };
    target += (reach(1) - reach(-1)) / 2 * cameraAxis(i);
    range = std::max(range, (reach(1) + reach(-1)) / (2 * slope));
  }
  return {target, range};
}

DisplayMapping frameSolids(const World& world) {
  Landmarks landmarks = solidLandmarks(world);
  // A body or two should not fill the picture by themselves.
  double smallest = HUGE_VAL;
  for (const RigidBody& rigidBody : world.rigidBodies)
    if (!rigidBody.shape.isPoint()) smallest = std::min(smallest, rigidBody.shape.outerRadius());
  if (std::isinf(smallest)) smallest = ballAround(landmarks).radius > 0 ? 0 : 1;
  landmarks.push_back({ballAround(landmarks).center, 4 * smallest});
  // Without walls, the bodies need a wider margin to move in.
  const render::Camera camera;
  const auto [target, range] = closestView(camera, landmarks, world.walls.empty() ? 0.8 : 0.9);
  return {target, camera.distance() / range};
}

// A crowd's outliers may be left out of the picture, but a few bodies get a margin to move in.
DisplayMapping frameBulk(const World& world) {
  Bulk view = bulkOf(world, 1);
  const double crowdRadius = world.count() > fewBodies ? bulkOf(world, 0.8).radius : view.radius;
  view.radius = view.radius > 1.6 * crowdRadius ? 1.1 * crowdRadius : 1.25 * view.radius;
  for (const RigidBody& rigidBody : world.rigidBodies)
    view.radius = std::max(view.radius, 5 * rigidBody.shape.outerRadius());
  // Bodies in a uniform field will fall, so shift the view that way.
  if (length(world.field) > 0) view.center += 0.2 * view.radius * normalized(world.field);
  return {view.center, view.radius > 0 ? 1 / view.radius : 1};
}

}  // namespace

DisplayMapping frameWorld(const World& world) {
  const bool loose = world.count() <= fewBodies && world.walls.empty() &&
                     world.kinematicBodies.empty() && world.joints.empty() &&
                     world.inlets.empty() && !world.periodic.repeats();
  return world.isOfSolids() && !loose ? frameSolids(world) : frameBulk(world);
}

render::Camera closestCamera(const render::Camera& camera, std::span<const glm::vec4> balls,
                             double filled, glm::ivec2 size) {
  if (balls.empty()) return camera;
  Landmarks landmarks;
  landmarks.reserve(balls.size());
  for (const glm::vec4 ball : balls) landmarks.push_back({{ball.x, ball.y, ball.z}, ball.w});
  const auto [target, range] = closestView(camera, landmarks, filled, size);
  render::Camera::Pose pose = camera.pose();
  pose.target = toGlm(target);
  // A lone star has no size to fit.
  if (range > 0) pose.distance = static_cast<float>(range);
  return render::Camera(pose);
}

render::Camera frameBalls(const render::Camera& camera, std::vector<glm::vec4> balls) {
  World centers;
  for (const glm::vec4 ball : balls) centers.add({.position = {ball.x, ball.y, ball.z}});
  if (centers.count() > fewBodies) {
    const Bulk bulk = bulkOf(centers, 0.97);
    std::erase_if(balls, [&](glm::vec4 ball) {
      return glm::distance(glm::vec3(ball), toGlm(bulk.center)) > 1.3 * bulk.radius;
    });
  }
  return closestCamera(camera, balls, balls.size() > 1 ? 0.88 : 0.3, narrowestPicture);
}

glm::vec3 reachOf(const World& world, const DisplayMapping& mapping) {
  constexpr float beyondView = 2;
  glm::vec3 reach(0);
  for (const Body& body : world.bodies) {
    const glm::vec3 place = displayed(body.position, mapping);
    if (glm::length(place) < beyondView) reach = glm::max(reach, glm::abs(place));
  }
  if (world.inlets.empty()) return reach;
  const auto [low, high] = boundsOf(world);
  return glm::max(glm::abs(displayed(low, mapping)), glm::abs(displayed(high, mapping)));
}

}  // namespace lockstep
