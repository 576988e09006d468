#include "app/view/camera/framing.hpp"

#include <algorithm>
#include <numbers>

#include "app/view/body_metadata.hpp"
#include "app/view/camera/coordinates.hpp"

namespace lockstep {
namespace {

//  Something that should be in the picture.
struct Landmark {
  Vec3d center;
  double radius;
};
using Landmarks = std::vector<Landmark>;

// Samples a motion's displacement over one oscillation, one turn, or its whole duration.
std::vector<Displacement> stagesOf(Motion motion) {
  constexpr int stages = 16;
  double span = std::isfinite(motion.duration) ? motion.duration : 0;
  if (length(motion.angularVelocity) > 0)
    span = std::min(motion.duration, 2 * std::numbers::pi / length(motion.angularVelocity));
  if (motion.frequency > 0) span = 1 / motion.frequency;
  motion.start = 0;
  std::vector<Displacement> result;
  for (int stage = 0; stage <= (span > 0 ? stages : 0); ++stage)
    result.push_back(motion.at(span * stage / stages));
  return result;
}

// A ball at each corner of each shape's box. A large crowd is sampled, and outliers are omitted.
Landmarks bodyLandmarks(const World& world) {
  const Bulk bulk = bulkOf(world, 0.995);
  const int stride = 1 + world.count() / 50'000;
  Landmarks landmarks;
  for (int i = 0; i < world.count(); i += stride) {
    const Vec3d position = world.bodies[i].position;
    if (length(position - bulk.center) > 3 * bulk.radius) continue;
    const RigidBody& rigidBody = world.rigidBodies[i];
    const int corners = rigidBody.shape.kind() == ShapeKind::sphere ? 1 : 8;
    for (int corner = 0; corner < corners; ++corner) {
      const Vec3d signs{corner & 1 ? 1.0 : -1.0, corner & 2 ? 1.0 : -1.0, corner & 4 ? 1.0 : -1.0};
      const Vec3d offset = componentProduct(signs, rigidBody.shape.halfExtents);
      landmarks.push_back(
          {position + rotated(offset, rigidBody.orientation), rigidBody.shape.radius});
    }
  }
  return landmarks;
}

void addVessel(Landmarks& landmarks, const Wall& vessel) {
  constexpr int sectors = 24;
  const Vec3d outwards =
      normalized(cross(vessel.axis, unitVector<double>(std::abs(vessel.axis.z) < 0.5 ? 2 : 0)));
  for (const Displacement& stage : stagesOf(vessel.motion)) {
    for (int sector = 0; sector < sectors; ++sector) {
      const Vec3d spoke =
          rotated(outwards, rotationBy((2 * std::numbers::pi * sector / sectors) * vessel.axis));
      for (const auto& [radius, height] : vessel.profile) {
        landmarks.push_back({stage.place(vessel.point + radius * spoke + height * vessel.axis),
                             vessel.thickness / 2});
      }
    }
  }
}

// The anchor, and the bottom and the far end of the body's swing.
void addRope(Landmarks& landmarks, const Joint& rope, const World& world) {
  const Vec3d anchor = framesOf(rope, world).second.anchor;
  landmarks.push_back({anchor, 0});
  if (length(world.field) == 0) return;
  const Vec3d down = normalized(world.field);
  const Vec3d hanging = world.bodies[rope.body].position - anchor;
  const double radius = world.rigidBodies[rope.body].shape.outerRadius();
  landmarks.push_back({anchor + rope.highest * down, radius});
  landmarks.push_back({anchor + 2 * dot(hanging, down) * down - hanging, radius});
}

// A bounding ball, centred on the landmarks' bounding box.
Landmark ballAround(const Landmarks& landmarks) {
  Vec3d low = landmarks.front().center;
  Vec3d high = low;
  for (const auto& [center, radius] : landmarks) {
    for (double Vec3d::*axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
      low.*axis = std::min(low.*axis, center.*axis - radius);
      high.*axis = std::max(high.*axis, center.*axis + radius);
    }
  }
  Landmark ball{0.5 * (low + high), 0};
  for (const auto& [center, radius] : landmarks)
    ball.radius = std::max(ball.radius, length(center - ball.center) + radius);
  return ball;
}

// Adds the places where bodies may come to rest: the floor, the nearby walls, and their corners.
void addPlanes(Landmarks& landmarks, const World& world) {
  const Landmark subject = ballAround(landmarks);
  std::vector<Wall> floors;
  std::vector<Wall> sides;
  for (Wall wall : world.walls) {
    if (wall.kind != WallKind::plane) continue;
    const Displacement now = wall.motion.at(world.motionTime);
    wall.point = now.place(wall.point);
    wall.axis = rotated(wall.axis, now.rotation);
    const double away = std::abs(dot(subject.center - wall.point, wall.axis)) / subject.radius;
    if (dot(wall.axis, world.field) < -0.5 * length(world.field)) {
      if (away < 50) floors.push_back(wall);
    } else if (away < 3) {
      sides.push_back(wall);
    }
  }

  const auto onto = [](const Wall& plane, Vec3d point) {
    return point - dot(point - plane.point, plane.axis) * plane.axis;
  };
  Vec3d base = subject.center;
  for (const Wall& floor : floors) base = onto(floor, base);
  landmarks.push_back({base, 0});
  // A bin's walls are drawn up to the highest body.
  Vec3d top = base;
  for (const Landmark& each : landmarks) top.z = std::max(top.z, each.center.z + each.radius);
  for (const Wall& first : sides) {
    for (const Wall& second : sides) {
      for (const Vec3d level : {base, top})
        landmarks.push_back({onto(second, onto(first, level)), 0});
    }
  }
}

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
  Landmarks landmarks = bodyLandmarks(world);
  for (const Wall& wall : world.walls) {
    if (wall.kind == WallKind::vessel) addVessel(landmarks, wall);
  }
  for (const Joint& joint : world.joints) {
    if (joint.wall >= 0) addRope(landmarks, joint, world);
  }
  addPlanes(landmarks, world);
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
  const bool loose =
      world.count() <= fewBodies && world.walls.empty() && world.kinematicBodies.empty();
  return world.isRigid() && !loose ? frameSolids(world) : frameBulk(world);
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
  return reach;
}

}  // namespace lockstep
