#include "app/view/color/appearance.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <array>
#include <random>

#include "app/view/camera/coordinates.hpp"

namespace lockstep {
namespace {

constexpr std::array<Swatch, 3> differences{{{"as its twin", {0.35F, 0.55F, 1.0F}},
                                             {"barely apart", {1.0F, 0.85F, 0.3F}},
                                             {"far apart", {1.0F, 0.16F, 0.12F}}}};

constexpr std::array<glm::vec3, 5> solidPalette{{{0.2F, 0.52F, 0.72F},
                                                 {0.3F, 0.72F, 0.68F},
                                                 {0.95F, 0.8F, 0.48F},
                                                 {0.96F, 0.58F, 0.33F},
                                                 {0.88F, 0.35F, 0.32F}}};

// Layers, as in a jar of sand, which show how a pile deforms.
glm::vec3 layerColor(float height) {
  const float place = glm::clamp(height, 0.0F, 0.999F) * (solidPalette.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return glm::mix(solidPalette.at(below), solidPalette.at(below + 1), glm::fract(place));
}

struct HeightRange {
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;

  void include(double height) {
    lowest = std::min(lowest, height);
    highest = std::max(highest, height);
  }
};

std::vector<std::uint32_t> solidColors(const World& world) {
  constexpr glm::vec3 neutral{0.56F, 0.58F, 0.63F};
  constexpr glm::vec3 pointMass{1, 0.9F, 0.62F};
  std::vector<bool> fixed(world.count());
  for (const KinematicBody& body : world.kinematicBodies) fixed[body.body] = true;
  const auto ownColor = [&](int i) { return world.material(world.rigidBodies[i].material).color; };

  HeightRange layers;
  int layered = 0;
  for (int i = 0; i < world.count(); ++i) {
    if (fixed[i] || ownColor(i) || world.rigidBodies[i].shape.isPoint()) continue;
    layers.include(world.bodies[i].position.z);
    ++layered;
  }
  const double depth = layers.highest - layers.lowest;

  std::minstd_rand engine(1);
  std::uniform_real_distribution<float> shade(0.86F, 1);
  const auto colorOf = [&](int i) -> glm::vec3 {
    if (world.rigidBodies[i].shape.isPoint()) return pointMass;
    if (const std::optional<Vec3d> own = ownColor(i))
      return (0.5F + shade(engine) / 2) * toGlm(*own);
    if (fixed[i]) return neutral;
    if (layered <= fewBodies) return solidPalette.at(i % solidPalette.size());
    // A single layer, such as a row of dominoes, is coloured by index instead of height.
    const double height = depth > world.rigidBodies[i].shape.innerRadius()
                              ? (world.bodies[i].position.z - layers.lowest) / depth
                              : static_cast<double>(i) / world.count();
    return shade(engine) * layerColor(static_cast<float>(height));
  };
  std::vector<std::uint32_t> colors(world.count());
  for (int i = 0; i < world.count(); ++i)
    colors[i] = glm::packUnorm4x8({colorOf(i), fixed[i] ? 0 : 1});
  return colors;
}

std::vector<render::Shape> shapesOf(const World& world, double scale) {
  const auto isSphere = [](const RigidBody& rigidBody) {
    return rigidBody.shape.kind() == ShapeKind::sphere;
  };
  if (std::ranges::all_of(world.rigidBodies, isSphere)) return {};
  std::vector<render::Shape> shapes;
  shapes.reserve(world.rigidBodies.size());
  for (const RigidBody& rigidBody : world.rigidBodies) {
    shapes.push_back({toGlm(scale * rigidBody.shape.halfExtents),
                      rigidBody.shape.isPoint()
                          ? DisplayMapping{}.pointRadius
                          : static_cast<float>(scale * rigidBody.shape.radius)});
  }
  return shapes;
}

bool isUpright(const Wall& wall) { return std::abs(wall.axis.z) < 0.5; }

// A wall's local y axis, before any motion. On an upright wall it points up.
Vec3d upAlong(const Wall& wall) {
  const Vec3d up = unitVector<double>(isUpright(wall) ? 2 : 1);
  return normalized(up - dot(up, wall.axis) * wall.axis);
}

// The height to draw a bin's walls to: a little above the bodies in view.
double binTop(const World& world, const DisplayMapping& mapping) {
  double highest = mapping.origin.z;
  for (int i = 0; i < world.count(); ++i) {
    const Vec3d position = world.bodies[i].position;
    if (glm::length(displayed(position, mapping)) < 2)
      highest = std::max(highest, position.z + world.rigidBodies[i].shape.innerRadius());
  }
  return highest + 0.02 / mapping.scale;
}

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
  for (const Joint& joint : world.joints) {
    if (joint.wall >= 0) scenery.ropes.push_back({joint.wall, joint.body});
  }
}

}  // namespace

std::span<const Swatch> differenceSwatches() { return differences; }

render::Scenery sceneryOf(const World& world, const DisplayMapping& mapping) {
  if (!world.isRigid()) return starScenery(world);
  render::Scenery scenery{
      .colors = solidColors(world), .solid = true, .shapes = shapesOf(world, mapping.scale)};
  addWalls(scenery, world, mapping);
  return scenery;
}

std::vector<render::WallPose> wallPosesAt(const World& world, double time,
                                          const DisplayMapping& mapping) {
  std::vector<render::WallPose> poses;
  poses.reserve(world.walls.size());
  for (const Wall& wall : world.walls) {
    const Displacement moved = wall.motion.at(time);
    const glm::vec3 y = toGlm(rotated(upAlong(wall), moved.rotation));
    const glm::vec3 z = toGlm(rotated(wall.axis, moved.rotation));
    poses.push_back({displayed(moved.place(wall.point), mapping), {glm::cross(y, z), y, z}});
  }
  return poses;
}

std::vector<std::uint32_t> differenceColors(const World& world, std::span<const double> distances,
                                            const DisplayMapping& mapping) {
  const auto& [same, barely, far] = differences;
  std::vector<std::uint32_t> colors;
  colors.reserve(distances.size());
  for (std::size_t i = 0; i < distances.size(); ++i) {
    // A logarithmic scale from 1e-7 of the view, which is a float's last digit, to 1e-3.
    const auto parted = static_cast<float>((std::log10(distances[i] * mapping.scale) + 7) / 4);
    const glm::vec3 color = distances[i] > 0
                                ? glm::mix(barely.color, far.color, glm::clamp(parted, 0.0F, 1.0F))
                                : same.color;
    colors.push_back(glm::packUnorm4x8({color, world.isRigid()    ? 1
                                               : distances[i] > 0 ? 0.5
                                                                  : 0.4}));
  }
  return colors;
}

}  // namespace lockstep
