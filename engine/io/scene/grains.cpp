// [[pile]], [[fill]] and [[rubble]]: the tables that generate bodies at random.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/io/scene/tables.hpp"
#include "sim/scene/shapes/convex_hull.hpp"

namespace lockstep {
namespace {

// `name` may be left out where there is only one of that kind.
const Wall& findContainer(const Section& section, const SceneContext& context, WallKind kind) {
  const std::string_view word = nameOf(kind);
  const auto count = std::ranges::count(context.containers, kind, &Wall::kind);
  if (count == 0) section.lacks(fmt::format("a [[{}]] in the scene", word));
  std::vector<std::string_view> names;
  for (const Wall& wall : context.containers) {
    if (wall.kind != kind) continue;
    if ((count == 1 && !section.has("name")) || wall.name == section.text("name")) return wall;
    if (!wall.name.empty()) names.push_back(wall.name);
  }
  section.get("name").fail(fmt::format("no {} is named '{}'; {}{}", word, section.text("name"),
                                       names.empty() ? "give one a name" : "there are ",
                                       fmt::join(names, ", ")));
}

// One of the scene's walls, or a mesh that only gives the shape.
Wall readClosedMesh(const Section& owner, SceneContext& context) {
  const TomlValue& table = owner.get("mesh");
  owner.require(table.type == TomlValue::Type::table, "mesh",
                R"(be a table, such as { file = "shape.obj" } or { name = "hopper" })");
  const bool isWall = table.items.empty() || table.find("name") != nullptr;
  const Section section = owner.inner("mesh", isWall ? Keys{"name"} : meshKeys);
  Wall mesh =
      isWall ? findContainer(section, context, WallKind::mesh) : readPlacedMesh(section, context);
  owner.require(
      volumeOf(*mesh.mesh).has_value(), "mesh",
      "be closed to have an inside, but this one has holes; fill a box, ball or cylinder");
  return mesh;
}

Region readVesselRegion(const Section& section, const SceneContext& context) {
  const Wall& vessel = findContainer(section, context, WallKind::vessel);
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

Region readRegion(const Section& fill, SceneContext& context) {
  const std::string_view kind = fill.oneOf({"box", "ball", "cylinder", "vessel", "mesh"});
  if (kind.empty()) fill.lacks("a region: a box, ball, cylinder, vessel or mesh");
  if (kind == "mesh") return Region::inside(readClosedMesh(fill, context));
  if (kind == "vessel") return readVesselRegion(fill.inner(kind, {"name", "heights"}), context);
  return {readZone(fill, kind)};
}

// A table among the shapes is a hull or a compound.
Shape<double> readOwnShape(const TomlValue& table, SceneContext& context) {
  const Section section(table, "a shape", {"points", "parts", "file"});
  const bool isHull = section.oneOf({"points", "parts", "file"}) == "points" ||
                      (section.has("file") && isMeshFile(section.text("file")));
  return (isHull ? readHull(section, context) : readCompound(section, context)).shape;
}

std::vector<Shape<double>> readShapes(const Section& fill, SceneContext& context) {
  constexpr std::string_view rule =
      R"(be a list of "sphere", "capsule", "box", "hull", or tables of points, parts or a file)";
  const TomlValue& list = fill.get("shapes");
  fill.require(list.type == TomlValue::Type::list && !list.items.empty(), "shapes", rule);
  const auto isStone = [](const TomlValue& item) { return item.text == "hull"; };
  const bool hasStones = std::ranges::any_of(list.items, isStone);
  fill.require(hasStones || !fill.has("vertices"), "vertices", R"(go with the shape "hull")");
  std::vector<Shape<double>> shapes;
  const double elongation = fill.within("elongation", 1, 20, 2);
  for (const TomlValue& item : list.items) {
    if (item.type == TomlValue::Type::table) {
      shapes.push_back(readOwnShape(item, context));
    } else if (item.text == "capsule") {
      shapes.push_back(Shape<double>::capsule(1, elongation - 1));
    } else if (item.text == "box") {
      shapes.push_back(Shape<double>::box({1, 1, elongation}));
    } else {
      fill.require(item.text == "sphere" || isStone(item), "shapes", rule);
      shapes.push_back(Shape<double>::sphere(1));
    }
  }
  if (!hasStones) return shapes;

  // Each turn through the list takes the next of these stones. They are the same for every seed.
  constexpr int kindsOfStone = 32;
  const int vertices = fill.has("vertices") ? fill.whole("vertices", 4, 256) : 20;
  Random random(1);
  std::vector<Shape<double>> all;
  for (int turn = 0; turn < kindsOfStone; ++turn) {
    const Shape<double> stone =
        addCompound(context.setting.compounds, {randomStone(vertices, elongation, random)}).shape;
    for (std::size_t i = 0; i < shapes.size(); ++i)
      all.push_back(isStone(list.items[i]) ? stone : shapes[i]);
  }
  return all;
}

}  // namespace

GrainMix readGrainMix(const Section& section, SceneContext& context) {
  GrainMix mix;
  std::tie(mix.smallestRadius, mix.largestRadius) = section.sizes("radius");
  section.require(section.has("shapes") || !section.has("vertices"), "vertices",
                  R"(go with shapes = ["hull"])");
  if (section.has("shapes")) mix.shapes = readShapes(section, context);
  mix.density = context.materials.densityOf(section).value_or(mix.density);
  mix.material = context.materials.of(section);
  return mix;
}

PileRecipe readPile(const TomlValue& table, SceneContext& context) {
  const Section section(
      table, "[[pile]]",
      joined(joined({"count", "radius", "aspect", "deepest", "bin_width", "density"}, materialKeys),
             {"wall_material"}));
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
      joined({"count", "box", "ball", "cylinder", "vessel", "mesh", "velocity", "angular_velocity"},
             grainKeys));
  FillRecipe fill{section.whole("count", 1, maxBodies), readRegion(section, context),
                  readGrainMix(section, context)};
  if (!std::isfinite(length(fill.region.halfExtents))) section.lacks("a smaller region");
  fill.velocity = section.vector("velocity", Vec3d{});
  fill.angularVelocity = section.vector("angular_velocity", Vec3d{});
  return fill;
}

RubbleRecipe readRubble(const TomlValue& table, SceneContext& context) {
  const Section section(table, "[[rubble]]",
                        joined({"count", "center", "radius", "mesh", "size_ratio", "velocity",
                                "angular_velocity", "mass", "density"},
                               materialKeys));
  RubbleRecipe rubble{.count = section.whole("count", 1, maxBodies)};
  if (!section.has("center") && !section.has("mesh"))
    section.lacks("a center and a radius, or a mesh");
  if (section.oneOf({"center", "mesh"}) == "mesh" && section.oneOf({"radius", "mesh"}) == "mesh") {
    rubble.mesh = readClosedMesh(section, context);
  } else {
    rubble.center = section.vector("center");
    rubble.radius = section.positive("radius");
  }
  rubble.sizeRatio = section.within("size_ratio", 1, 4, rubble.sizeRatio);
  if (section.oneOf({"mass", "density"}) == "mass") rubble.mass = section.positive("mass");
  rubble.density = context.materials.densityOf(section).value_or(rubble.density);
  rubble.material = context.materials.of(section);
  rubble.velocity = section.vector("velocity", Vec3d{});
  rubble.angularVelocity = section.vector("angular_velocity", Vec3d{});
  return rubble;
}

}  // namespace lockstep
