// [[sphere]], [[capsule]], [[box]], [[hull]], [[compound]] and [[pyramid]].
#include "engine/io/scene/tables.hpp"

namespace lockstep {
namespace {

Section solidSection(const TomlValue& table, SolidTable kind) {
  const auto with = [&](const char* name, const Keys& own) {
    const Keys moving{"mass", "velocity", "angular_velocity", "orientation", "rotation", "density"};
    return Section(table, name,
                   joined(joined(joined(own, moving), materialKeys),
                          {"fixed", "motion", "name", "line", "arc"}));
  };
  if (kind == SolidTable::sphere) return with("[[sphere]]", {"position", "radius"});
  if (kind == SolidTable::box) return with("[[box]]", {"position", "half_extents"});
  if (kind == SolidTable::hull) return with("[[hull]]", {"position", "points", "file", "scale"});
  if (kind == SolidTable::compound)
    return with("[[compound]]", {"position", "parts", "file", "scale"});
  return with("[[capsule]]", {"position", "radius", "half_length"});
}

// With its centre of mass, which for a hull or a compound may be left where its points put it.
AddedCompound readPlacedShape(const Section& section, SolidTable kind, SceneContext& context) {
  if (kind != SolidTable::hull && kind != SolidTable::compound) {
    const Vec3d position = section.vector("position");
    return {readRoundedBox(section, static_cast<ShapeKind>(kind)), position};
  }
  const AddedCompound made =
      kind == SolidTable::hull ? readHull(section, context) : readCompound(section, context);
  return {made.shape, section.vector("position", made.center)};
}

double readMass(const Section& section, const Shape<double>& shape,
                const SceneMaterials& materials) {
  const std::string_view given = section.oneOf({"mass", "density"});
  if (given.empty() && section.flag("fixed")) return 0;
  if (given == "mass") return section.positive("mass");
  const std::optional<double> density = materials.densityOf(section);
  if (!density) section.lacks("a mass or a density");
  return *density * shape.volume();
}

void readFixing(const Section& section, PatternRecipe& recipe) {
  if (!section.flag("fixed")) {
    section.require(!section.has("motion"), "motion", "go with fixed = true");
    return;
  }
  for (const char* key : {"velocity", "angular_velocity"})
    section.require(!section.has(key), key, "be within motion = {...} for a fixed body");
  recipe.motion = readMotion(section, recipe.body.position);
  recipe.ownPivots = !section.has("motion") || section.get("motion").find("pivot") == nullptr;
}

LinePattern readLinePattern(const Section& owner) {
  const Section line = owner.inner("line", {"count", "step"});
  const LinePattern pattern{line.whole("count", 1, maxBodies), line.vector("step")};
  line.require(pattern.step != Vec3d{}, "step", "not be zero");
  return pattern;
}

ArcPattern readArcPattern(const Section& owner) {
  const Section arc =
      owner.inner("arc", {"count", "center", "spacing", "axis", "widening", "rise"});
  const ArcPattern pattern{.count = arc.whole("count", 1, maxBodies),
                           .center = arc.vector("center"),
                           .axis = arc.direction("axis", ArcPattern{}.axis),
                           .spacing = arc.number("spacing"),
                           .widening = arc.number("widening", 0),
                           .rise = arc.number("rise", 0)};
  arc.require(pattern.spacing != 0, "spacing", "not be zero");
  return pattern;
}

}  // namespace

PatternRecipe readRigidBody(const TomlValue& table, SolidTable kind, SceneContext& context) {
  const Section section = solidSection(table, kind);
  const auto [shape, position] = readPlacedShape(section, kind, context);
  PatternRecipe recipe{
      .body = {.position = position, .velocity = section.vector("velocity", Vec3d{})},
      .rigidBody = {.shape = shape,
                    .angularVelocity = section.vector("angular_velocity", Vec3d{}),
                    .orientation = section.orientation(),
                    .material = context.materials.of(section)}};
  recipe.body.mass = readMass(section, recipe.rigidBody.shape, context.materials);
  if (section.has("name")) recipe.name = section.text("name");
  readFixing(section, recipe);
  const std::string_view copies = section.oneOf({"line", "arc"});
  if (copies == "line") recipe.pattern = readLinePattern(section);
  if (copies == "arc") recipe.pattern = readArcPattern(section);
  return recipe;
}

PatternRecipe readPyramid(const TomlValue& table, SceneContext& context) {
  constexpr int mostLevels = 10000;
  const Section section(table, "[[pyramid]]",
                        joined({"position", "levels", "half_extents", "square", "gap",
                                "orientation", "rotation", "mass", "density"},
                               materialKeys));
  const RigidBody rigidBody{.shape = readRoundedBox(section, ShapeKind::box),
                            .orientation = section.orientation(),
                            .material = context.materials.of(section)};
  const Vec3d lift = rotated(Vec3d{0, 0, rigidBody.shape.halfExtents.z}, rigidBody.orientation);
  if (!section.has("levels")) section.lacks("its number of levels");
  return {.body = {.mass = readMass(section, rigidBody.shape, context.materials),
                   .position = section.vector("position") + lift},
          .rigidBody = rigidBody,
          .pattern = PyramidPattern{section.whole("levels", 1, mostLevels), section.flag("square"),
                                    section.notNegative("gap", 0)}};
}

}  // namespace lockstep
