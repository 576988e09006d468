#include "app/view/solids/solid_appearance.hpp"

#include <algorithm>

#include "app/view/camera/coordinates.hpp"
#include "app/view/solids/joint_links.hpp"
#include "app/view/solids/outlines.hpp"
#include "app/view/solids/walls.hpp"

namespace lockstep {
namespace {

render::Shape drawnShape(const Shape<double>& shape, double scale) {
  if (shape.isCompound()) return {{}, 0, shape.compound, static_cast<float>(scale * shape.outer)};
  return {toGlm(scale * shape.halfExtents), shape.isPoint()
                                                ? DisplayMapping{}.pointRadius
                                                : static_cast<float>(scale * shape.radius)};
}

std::vector<render::Shape> shapesOf(const World& world, double scale) {
  const auto isSphere = [](const RigidBody& rigidBody) {
    return rigidBody.shape.kind() == ShapeKind::sphere;
  };
  if (std::ranges::all_of(world.rigidBodies, isSphere)) return {};
  std::vector<render::Shape> shapes;
  shapes.reserve(world.rigidBodies.size());
  for (const RigidBody& rigidBody : world.rigidBodies)
    shapes.push_back(drawnShape(rigidBody.shape, scale));
  return shapes;
}

render::Compound drawnCompound(const Compound& compound) {
  render::Compound drawn;
  for (const ConvexPart& part : compound.parts) {
    render::ConvexPart& copy = drawn.emplace_back();
    copy.radius = static_cast<float>(part.radius);
    for (const Vec3d& vertex : part.vertices) copy.vertices.push_back(toGlm(vertex));
    for (const std::vector<int>& face : part.faces)
      copy.faces.push_back({toGlm(part.normalOf(face)), face});
  }
  return drawn;
}

}  // namespace

SolidAppearance::SolidAppearance(const World& world, const DisplayMapping& mapping)
    : colors_(world, mapping), period_(periodOutline(world, mapping)) {}

render::Scenery SolidAppearance::sceneryOf(const World& world,
                                           const DisplayMapping& mapping) const {
  render::Scenery scenery{.solid = true,
                          .period = toGlm(mapping.scale * world.periodic.period),
                          .periodLow = displayed(world.periodic.low, mapping)};
  for (const auto& compound : world.compounds)
    scenery.compounds.push_back(drawnCompound(*compound));
  addWalls(scenery, world, mapping);
  refit(scenery, world, world.motionTime, mapping);
  return scenery;
}

void SolidAppearance::refit(render::Scenery& scenery, const World& world, double time,
                            const DisplayMapping& mapping) const {
  scenery.colors = colors_.of(world);
  scenery.shapes = shapesOf(world, mapping.scale);
  scenery.links = linksOf(world, time, mapping);
  scenery.outlines = portalOutlines(world, time, mapping);
  scenery.outlines.push_back(period_);
  scenery.ropes.clear();
  for (const Joint& joint : world.joints) {
    if (joint.wall >= 0) scenery.ropes.push_back({joint.wall, joint.body});
  }
}

std::ptrdiff_t SolidAppearance::endedBy(double time, const World& world) {
  const auto hasEnded = [&](const auto& each) { return time >= each.until; };
  return std::ranges::count_if(world.joints, hasEnded) +
         std::ranges::count_if(world.inlets, hasEnded) +
         std::ranges::count_if(world.outlets, hasEnded);
}

}  // namespace lockstep
