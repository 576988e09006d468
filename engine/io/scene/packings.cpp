// [[packing]]: solids from another program's file, from a table or from an earlier run.
#include <fmt/format.h>

#include <algorithm>

#include "engine/io/packing/packing.hpp"
#include "engine/io/scene/tables.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/units/world_units.hpp"
#include "sim/scene/solids/jamming.hpp"

namespace lockstep {
namespace {

void keepTypes(const Section& section, World& world) {
  const TomlValue& list = section.get("types");
  section.require(list.type == TomlValue::Type::list && !list.items.empty(), "types",
                  "be a list of numbers, such as [1, 2]");
  std::set<double> present;
  for (const RigidBody& solid : world.rigidBodies) present.insert(solid.material);
  std::set<double> wanted;
  for (const TomlValue& item : list.items) {
    if (!present.contains(*wanted.insert(finiteNumber(item, "types")).first))
      item.fail(fmt::format("the file has no type {}; it has {:.200}", item.number,
                            fmt::to_string(fmt::join(present, ", "))));
  }
  WorldEdit edit;
  for (int i = 0; i < world.count(); ++i) {
    if (!wanted.contains(world.rigidBodies[i].material)) edit.removed.push_back(i);
  }
  applyEdit(edit, world);
}

// Gives the solids what the file lacks, or what the table says in its place.
void completeSolids(const Section& section, SceneContext& context, Packing& packing) {
  if (!packing.hasRadii && !section.has("radius"))
    section.lacks("a radius, since its file has no column radius or diameter");
  section.require(!packing.hasRadii || !section.has("radius"), "radius",
                  "go with a file that has no radii; radius_scale changes those of this one");
  const double radius = section.positive("radius", 1);
  const double density = context.materials.densityOf(section).value_or(GrainMix{}.density);
  const bool keepsMasses = packing.hasMasses && !section.has("density");
  const double radiusScale = section.within("radius_scale", 0.01, 2, 1);
  const int material = context.materials.of(section);
  World& world = packing.world;
  for (int i = 0; i < world.count(); ++i) {
    RigidBody& solid = world.rigidBodies[i];
    if (!packing.hasRadii) solid.shape = Shape<double>::sphere(radius);
    if (!keepsMasses) world.bodies[i].mass = density * solid.shape.volume();
    solid.shape = solid.shape.scaled(radiusScale);
    solid.material = material;
  }
}

std::vector<NewBody> placeSolids(const Section& section, World& world, Compounds& compounds) {
  const Vec3d origin = section.vector("position", Vec3d{});
  const Quaternion<double> turn = section.orientation();
  const bool keepsMotion = !section.has("velocity");
  const Vec3d velocity = section.vector("velocity", Vec3d{});
  std::map<int, int> compoundInScene;
  std::vector<NewBody> solids;
  solids.reserve(world.bodies.size());
  for (int i = 0; i < world.count(); ++i) {
    const Body& body = world.bodies[i];
    const RigidBody& solid = world.rigidBodies[i];
    Shape<double> shape = solid.shape;
    if (shape.isCompound()) {
      const auto [entry, isNew] = compoundInScene.try_emplace(shape.compound, compounds.size());
      if (isNew) compounds.push_back(world.compounds[shape.compound]);
      shape.compound = entry->second;
    }
    solids.push_back(
        {{.mass = body.mass,
          .position = origin + rotated(body.position, turn),
          .velocity = keepsMotion ? rotated(body.velocity, turn) : velocity},
         {.shape = shape,
          .angularVelocity = keepsMotion ? rotated(solid.angularVelocity, turn) : Vec3d{},
          .orientation = composed(solid.orientation, turn),
          .material = solid.material},
         world.nameOf(i)});
  }
  return solids;
}

}  // namespace

Packing loadPacking(const Section& section, SceneContext& context) {
  const PackingChoice choice{
      section.has("frame") ? section.whole("frame", -INT32_MAX, INT32_MAX) : -1,
      section.has("columns") ? section.text("columns") : ""};
  const std::filesystem::path path = fileNamedBy(section, context);
  Packing packing = madeFrom(section, "file", [&] { return readPacking(path, choice); });
  if (section.has("units")) {
    const std::string name = section.text("units");
    const UnitSystem told = madeFrom(section, "units", [&] { return parseUnitSystem(name); });
    section.require(!packing.units.physical() || nameOf(packing.units) == nameOf(told), "units",
                    fmt::format("agree with the file's own, which are {}", nameOf(packing.units)));
    packing.units = told;
  }
  // A scene that states no units is in those of its first file that does.
  if (!context.units.physical()) context.units = packing.units;
  const UnitConversion conversion = conversionBetween(packing.units, context.units);
  madeFrom(section, "file", [&] { convertUnits(packing.world, conversion); });
  return packing;
}

std::vector<NewBody> readPackedSolids(const TomlValue& table, SceneContext& context) {
  const Section section(
      table, "[[packing]]",
      joined({"file", "frame", "types", "columns", "units", "density", "radius", "radius_scale",
              "scale", "position", "orientation", "rotation", "velocity"},
             materialKeys));
  const double scale = readScale(section);
  Packing packing = loadPacking(section, context);
  if (section.has("types")) keepTypes(section, packing.world);
  if (scale != 1)
    madeFrom(section, "scale", [&] {
      convertUnits(packing.world, {scale, std::pow(scale, 3), scale});
    });
  if (packing.box && packing.box->tilt != Vec3d{} && context.setting.periodic.repeats()) {
    context.warnings.push_back(
        fmt::format("{}: the packing's box is tilted and periodic sides are not, so its spheres "
                    "may overlap across them",
                    table.origin()));
  }
  completeSolids(section, context, packing);
  std::vector<NewBody> solids = placeSolids(section, packing.world, context.setting.compounds);
  if (const double fits = scaleToUnjam(solids, context.setting.periodic); fits < 1) {
    table.fail(fmt::format(
        "the spheres overlap, and are too dense to move apart between the periodic sides; check "
        "that these match the file's box, and give radius_scale = {}",
        std::floor(1e4 * fits * section.positive("radius_scale", 1)) / 1e4));
  }
  return solids;
}

}  // namespace lockstep
