#include "app/view/solids/walls.hpp"

#include <algorithm>
#include <map>

#include "app/view/camera/coordinates.hpp"
#include "app/view/solids/containers.hpp"
#include "sim/scene/solids/region.hpp"

namespace lockstep {
namespace {

// A wall's local y axis, before any motion. On an upright wall it points up.
Vec3d upAlong(const Wall& wall) {
  const Vec3d up = unitVector<double>(isUpright(wall) ? 2 : 1);
  return normalized(up - dot(up, wall.axis) * wall.axis);
}

// The height to draw a bin's walls to: a little above the bodies in view, and up to the inlets.
double binTop(const World& world, const DisplayMapping& mapping) {
  double highest = mapping.origin.z;
  for (int i = 0; i < world.count(); ++i) {
    const Vec3d position = world.bodies[i].position;
    if (glm::length(displayed(position, mapping)) < 2)
      highest = std::max(highest, position.z + world.rigidBodies[i].shape.innerRadius());
  }
  for (const Inlet& inlet : world.inlets) highest = std::max(highest, inlet.zone.center.z);
  return highest + 0.02 / mapping.scale;
}

glm::mat3 axesOf(Quaternion<double> orientation) {
  const auto axis = [&](int i) { return toGlm(rotated(unitVector<double>(i), orientation)); };
  return {axis(0), axis(1), axis(2)};
}

std::shared_ptr<const render::Mesh> copyOf(const TriangleMesh& mesh) {
  const auto copy = std::make_shared<render::Mesh>();
  for (const Vec3d& vertex : mesh.vertices()) copy->vertices.push_back(toGlm(vertex));
  for (const auto& [a, b, c] : mesh.triangles()) copy->triangles.emplace_back(a, b, c);
  return copy;
}

std::optional<render::WallPose> spindleOf(const Wall& wall, double scale) {
  const Motion& motion = wall.motion;
  if (length(motion.angularVelocity) == 0 || motion.frequency > 0 || motion.onCue)
    return std::nullopt;
  const Quaternion<double> toOwnAxes = inverse(wall.orientation);
  return render::WallPose{
      toGlm(scale * rotated(motion.pivot - wall.point, toOwnAxes)),
      axesOf(turningZTo(rotated(normalized(motion.angularVelocity), toOwnAxes)))};
}

void addMeshes(render::Scenery& scenery, const World& world, double scale) {
  constexpr Vec3d steel{0.48, 0.52, 0.59};
  const std::vector<bool> isContainer = findContainers(world);
  std::map<const TriangleMesh*, std::shared_ptr<const render::Mesh>> copies;
  for (int index = 0; index < std::ssize(world.walls); ++index) {
    const Wall& wall = world.walls[index];
    if (wall.kind != WallKind::mesh) continue;
    std::shared_ptr<const render::Mesh>& copy = copies[wall.mesh.get()];
    if (!copy) copy = copyOf(*wall.mesh);
    const glm::vec3 paint = toGlm(world.material(wall.material).color.value_or(steel));
    scenery.meshes.push_back({index, copy, static_cast<float>(scale * wall.scale),
                              isContainer[index] ? std::nullopt : std::optional(paint),
                              spindleOf(wall, scale)});
  }
}

}  // namespace

void addWalls(render::Scenery& scenery, const World& world, const DisplayMapping& mapping) {
  const auto scaled = [&](double size) { return static_cast<float>(mapping.scale * size); };
  const double top = binTop(world, mapping);
  scenery.wallPoses = wallPosesAt(world, world.motionTime, mapping);
  for (int index = 0; const Wall& wall : world.walls) {
    if (wall.kind == WallKind::plane) {
      scenery.planes.push_back({.wall = index});
      if (isUpright(wall))
        scenery.planes.back().top = scaled((top - wall.point.z) / upAlong(wall).z);
    } else if (wall.kind == WallKind::vessel) {
      scenery.vessels.push_back({.wall = index, .thickness = scaled(wall.thickness)});
      for (const auto& [radius, height] : wall.profile)
        scenery.vessels.back().profile.emplace_back(scaled(radius), scaled(height));
    }
    ++index;
  }
  addMeshes(scenery, world, mapping.scale);
}

std::vector<render::WallPose> wallPosesAt(const World& world, double time,
                                          const DisplayMapping& mapping) {
  std::vector<render::WallPose> poses;
  poses.reserve(world.walls.size());
  for (const Wall& wall : world.walls) {
    const Displacement moved = wall.motion.at(time);
    const glm::vec3 y = toGlm(upAlong(wall));
    const glm::vec3 z = toGlm(wall.axis);
    const glm::mat3 home =
        wall.kind == WallKind::mesh ? axesOf(wall.orientation) : glm::mat3(glm::cross(y, z), y, z);
    poses.push_back({displayed(moved.place(wall.point), mapping), axesOf(moved.rotation) * home,
                     time >= wall.until});
  }
  return poses;
}

}  // namespace lockstep
