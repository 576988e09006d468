// [[pile]], [[fill]] and [[rubble]]: the tables that generate bodies at random.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/io/scene/tables.hpp"

namespace lockstep {
namespace {

const Wall& findVessel(const Section& section, const std::vector<Wall>& vessels) {
  if (vessels.empty()) section.lacks("a [[vessel]] in the scene");
  if (vessels.size() == 1 && !section.has("name")) return vessels[0];
  std::vector<std::string_view> names;
  for (const Wall& vessel : vessels) {
    if (vessel.name.empty()) continue;
    if (vessel.name == section.text("name")) return vessel;
    names.push_back(vessel.name);
  }
  section.get("name").fail(fmt::format("no vessel is named '{}'; {}{}", section.text("name"),
                                       names.empty() ? "give one a name" : "there are ",
                                       fmt::join(names, ", ")));
}

Region readVesselRegion(const Section& section, const std::vector<Wall>& vessels) {
  const Wall& vessel = findVessel(section, vessels);
  const auto [bottom, top] = std::ranges::minmax(vessel.profile, {}, &ProfilePoint<double>::height);
  if (!section.has("heights")) return Region::inside(vessel, bottom.height, top.height);
  const std::vector<double> heights = section.numbers("heights", 2);
  const double lowest = std::max(heights[0], bottom.height);
  const double highest = std::min(heights[1], top.height);
  section.require(
      lowest < highest, "heights",
      fmt::format("be [lowest, highest], between {} and {}", bottom.height, top.height));
  return Region::inside(vessel, lowest, highest);
}

Region readRegion(const Section& fill, const std::vector<Wall>& vessels) {
  const std::string_view kind = fill.oneOf({"box", "ball", "cylinder", "vessel"});
  if (kind == "box") {
    const Section box = fill.inner(kind, {"center", "half_extents", "orientation", "rotation"});
    return Region::box(box.vector("center"), box.extents("half_extents"), box.orientation());
  }
  if (kind == "ball") {
    const Section ball = fill.inner(kind, {"center", "radius"});
    return Region::ball(ball.vector("center"), ball.positive("radius"));
  }
  if (kind == "cylinder") {
    const Section cylinder = fill.inner(kind, {"center", "radius", "half_length", "axis"});
    return Region::cylinder(cylinder.vector("center"), cylinder.direction("axis", Vec3d{0, 0, 1}),
                            cylinder.positive("radius"), cylinder.positive("half_length"));
  }
  if (kind.empty()) fill.lacks("a region: a box, ball, cylinder or vessel");
  return readVesselRegion(fill.inner(kind, {"name", "heights"}), vessels);
}

std::vector<ShapeKind> readShapeKinds(const Section& fill) {
  // In the order of ShapeKind.
  constexpr std::array<std::string_view, 3> names{"sphere", "capsule", "box"};
  constexpr std::string_view rule = R"(be a list of "sphere", "capsule" or "box")";
  const TomlValue& list = fill.get("shapes");
  fill.require(list.type == TomlValue::Type::list && !list.items.empty(), "shapes", rule);
  std::vector<ShapeKind> kinds;
  for (const TomlValue& item : list.items) {
    const auto* name = std::ranges::find(names, item.text);
    fill.require(name != names.end(), "shapes", rule);
    kinds.push_back(static_cast<ShapeKind>(name - names.begin()));
  }
  return kinds;
}

}  // namespace

PileRecipe readPile(const TomlValue& table, SceneContext& context) {
  const Section section(table, "[[pile]]",
                        {"count", "radius", "aspect", "deepest", "bin_width", "density", "material",
                         "friction", "restitution", "wall_material"});
  PileRecipe pile{.count = section.whole("count", 1, maxBodies)};
  if (section.has("radius"))
    std::tie(pile.smallestRadius, pile.largestRadius) = section.sizes("radius");
  pile.aspect = section.within("aspect", 0.01, 100, pile.aspect);
  pile.deepest = section.within("deepest", 1, 1e6, pile.deepest);
  pile.binWidth = section.within("bin_width", 1, 1e6, pile.binWidth);
  pile.density = context.materials.densityOf(section).value_or(pile.density);
  pile.material = context.materials.of(section);
  pile.wallMaterial = context.materials.named(section, "wall_material");
  return pile;
}

FillRecipe readFill(const TomlValue& table, SceneContext& context) {
  const Section section(
      table, "[[fill]]",
      {"count", "radius", "box", "ball", "cylinder", "vessel", "shapes", "elongation", "velocity",
       "angular_velocity", "density", "material", "friction", "restitution"});
  FillRecipe fill{.count = section.whole("count", 1, maxBodies),
                  .region = readRegion(section, context.vessels)};
  std::tie(fill.smallestRadius, fill.largestRadius) = section.sizes("radius");
  if (!std::isfinite(length(fill.region.halfExtents))) section.lacks("a smaller region");
  if (section.has("shapes")) fill.shapes = readShapeKinds(section);
  fill.elongation = section.within("elongation", 1, 20, fill.elongation);
  fill.density = context.materials.densityOf(section).value_or(fill.density);
  fill.material = context.materials.of(section);
  fill.velocity = section.vector("velocity", Vec3d{});
  fill.angularVelocity = section.vector("angular_velocity", Vec3d{});
  return fill;
}

RubbleRecipe readRubble(const TomlValue& table, SceneContext& context) {
  const Section section(table, "[[rubble]]",
                        {"count", "center", "radius", "size_ratio", "velocity", "angular_velocity",
                         "mass", "density", "material", "friction", "restitution"});
  RubbleRecipe rubble{.count = section.whole("count", 1, maxBodies),
                      .center = section.vector("center"),
                      .radius = section.positive("radius")};
  rubble.sizeRatio = section.within("size_ratio", 1, 4, rubble.sizeRatio);
  if (section.oneOf({"mass", "density"}) == "mass") rubble.mass = section.positive("mass");
  rubble.density = context.materials.densityOf(section).value_or(rubble.density);
  rubble.material = context.materials.of(section);
  rubble.velocity = section.vector("velocity", Vec3d{});
  rubble.angularVelocity = section.vector("angular_velocity", Vec3d{});
  return rubble;
}

}  // namespace lockstep
