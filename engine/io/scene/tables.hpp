// Readers for the tables of a scene file that make bodies and walls. See docs/scenes.md.
#pragma once

#include <filesystem>

#include "engine/io/mesh/mesh_file.hpp"
#include "engine/io/packing/packing.hpp"
#include "engine/io/scene/materials.hpp"
#include "engine/io/scene/names.hpp"
#include "sim/core/errors.hpp"
#include "sim/scene/shapes/mass_properties.hpp"

namespace lockstep {

// What one table may refer to in others.
struct SceneContext {
  World& setting;
  SceneMaterials materials;
  std::filesystem::path folder;  // of the files that it names
  UnitSystem units;
  std::vector<std::string>& warnings;
  PartNames bodies{"body"};
  PartNames walls{"wall"};
  PartNames joints{"joint"};
  std::set<std::string> measures{};
  std::vector<Wall> containers{};  // its vessels and meshes
  std::map<std::filesystem::path, MeshFile> meshFiles{};
};

// Gives the line of a key to the errors of making something from it.
template <class Make>
auto madeFrom(const Section& section, std::string_view key, Make make) {
  try {
    return make();
  } catch (const InputError& error) {
    section.get(key).fail(error.what());
  }
}

// The path that the key `file` gives.
inline std::filesystem::path fileNamedBy(const Section& section, const SceneContext& context) {
  section.require(!section.text("file").empty(), "file", "not be empty");
  return context.folder / section.text("file");
}

// engine/io/scene/bodies.cpp
// It starts as ShapeKind does.
enum class SolidTable : std::uint8_t { sphere, capsule, box, hull, compound };
PatternRecipe readRigidBody(const TomlValue& table, SolidTable kind, SceneContext& context);
PatternRecipe readPyramid(const TomlValue& table, SceneContext& context);

// engine/io/scene/shapes.cpp
double readScale(const Section& section);
Shape<double> readRoundedBox(const Section& section, ShapeKind kind);
AddedCompound readHull(const Section& section, SceneContext& context);
AddedCompound readCompound(const Section& section, SceneContext& context);
inline const Keys meshKeys{"file",     "vertices", "triangles", "profile",     "screw",
                           "segments", "scale",    "position",  "orientation", "rotation"};
Wall readPlacedMesh(const Section& section, SceneContext& context);

// engine/io/scene/packings.cpp
// The section's file, in the scene's units.
Packing loadPacking(const Section& section, SceneContext& context);
std::vector<NewBody> readPackedSolids(const TomlValue& table, SceneContext& context);

// engine/io/scene/grains.cpp
inline const Keys grainKeys =
    joined({"radius", "shapes", "elongation", "vertices", "density"}, materialKeys);
GrainMix readGrainMix(const Section& section, SceneContext& context);
PileRecipe readPile(const TomlValue& table, SceneContext& context);
FillRecipe readFill(const TomlValue& table, SceneContext& context);
RubbleRecipe readRubble(const TomlValue& table, SceneContext& context);

// engine/io/scene/walls.cpp
// Reads the keys that every kind of wall has.
void readWallKeys(const Section& section, SceneContext& context, Wall& wall);
std::vector<ProfilePoint<double>> readProfile(const Section& section);
Wall readPlane(const TomlValue& table, SceneContext& context);
Wall readVessel(const TomlValue& table, SceneContext& context);
Wall readMesh(const TomlValue& table, SceneContext& context);
// Reads the `motion` key of an object at `home`. Without one, the object is at rest.
Motion readMotion(const Section& owner, Vec3d home);

// engine/io/scene/joints.cpp
JointRecipe readJoint(const TomlValue& table, SceneContext& context);
RopeRecipe readRope(const TomlValue& table, SceneContext& context);

// engine/io/scene/experiments.cpp
// `kind` is the key that holds it: box, ball or cylinder.
Zone readZone(const Section& owner, std::string_view kind);
Inlet readInlet(const TomlValue& table, SceneContext& context);
Outlet readOutlet(const TomlValue& table, SceneContext& context);
GaugeRecipe readMeasure(const TomlValue& table, SceneContext& context);

}  // namespace lockstep
