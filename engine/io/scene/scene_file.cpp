#include "engine/io/scene/scene_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/io/scene/header.hpp"
#include "engine/io/scene/systems.hpp"
#include "engine/io/scene/tables.hpp"
#include "engine/io/scene/units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

struct TableKind {
  std::string_view name;
  ScenePart (*read)(const TomlValue& table, SceneContext& context);
  PartNames SceneContext::*names = nullptr;  // that its name is one of
};

template <auto reader, auto... arguments>
ScenePart readPart(const TomlValue& table, SceneContext& context) {
  return {reader(table, arguments..., context), table.origin()};
}

constexpr auto tableKinds = std::to_array<TableKind>({
    {"sphere", readPart<readRigidBody, SolidTable::sphere>, &SceneContext::bodies},
    {"plane", readPart<readPlane>, &SceneContext::walls},
    {"box", readPart<readRigidBody, SolidTable::box>, &SceneContext::bodies},
    {"capsule", readPart<readRigidBody, SolidTable::capsule>, &SceneContext::bodies},
    {"hull", readPart<readRigidBody, SolidTable::hull>, &SceneContext::bodies},
    {"compound", readPart<readRigidBody, SolidTable::compound>, &SceneContext::bodies},
    {"vessel", readPart<readVessel>, &SceneContext::walls},
    {"mesh", readPart<readMesh>, &SceneContext::walls},
    {"rope", readPart<readRope>, &SceneContext::joints},
    {"joint", readPart<readJoint>, &SceneContext::joints},
    {"pile", readPart<readPile>},
    {"fill", readPart<readFill>},
    {"rubble", readPart<readRubble>},
    {"packing", readPart<readPackedSolids>},
    {"pyramid", readPart<readPyramid>},
    {"inlet", readPart<readInlet>},
    {"outlet", readPart<readOutlet>},
    {"measure", readPart<readMeasure>},
});

struct PartTable {
  const TomlValue* table;
  const TableKind* kind;
};

std::vector<PartTable> tablesInOrder(const Section& scene) {
  std::vector<PartTable> tables;
  for (const TableKind& kind : tableKinds) {
    for (const TomlValue* table : scene.tables(kind.name)) tables.push_back({table, &kind});
  }
  std::ranges::sort(tables,
                    [](PartTable a, PartTable b) { return a.table->comesBefore(*b.table); });
  return tables;
}

// A first pass that collects names and containers, so that a table may refer to a later one.
// Returns the parts that it has read for that.
std::map<int, ScenePart> gatherReferences(const std::vector<PartTable>& tables,
                                          SceneContext& context) {
  std::map<int, ScenePart> read;
  std::set<std::string> taken;
  for (int part = 0; part < std::ssize(tables); ++part) {
    const auto [table, kind] = tables[part];
    if (kind->name == "vessel" || kind->name == "mesh")
      context.containers.push_back(std::get<Wall>((read[part] = kind->read(*table, context)).what));
    const TomlValue* name = table->find("name");
    if (name == nullptr) continue;
    // The name may be written as a field of a CSV file.
    if (name->type != TomlValue::Type::string || name->text.empty() ||
        name->text.find_first_of(",\"\r\n") != std::string::npos)
      name->fail("name must be a string of one line, with no comma or quote in it");
    if (kind->names == nullptr) continue;
    if (!taken.insert(name->text).second)
      name->fail(fmt::format("name must be unique, but '{}' is taken", name->text));
    (context.*kind->names).parts[name->text] = part;
  }
  return read;
}

void readRecipe(const Section& scene, const std::filesystem::path& folder, const ReadHints& hints,
                SceneFile& file) {
  SceneRecipe& recipe = file.recipe;
  const UnitSystem units = unitsOfScene(file.options, hints);
  SceneContext context{recipe.setting, SceneMaterials(scene, recipe.setting), folder, units,
                       file.warnings};
  const std::vector<PartTable> tables = tablesInOrder(scene);
  std::map<int, ScenePart> read = gatherReferences(tables, context);
  std::int64_t bodies = 0;
  for (const auto& [table, kind] : tables) {
    const auto early = read.find(static_cast<int>(recipe.parts.size()));
    recipe.parts.push_back(early != read.end() ? std::move(early->second)
                                               : kind->read(*table, context));
    bodies += recipe.parts.back().bodyCount();
    requireAtMostMaxBodies(*table, bodies);
  }
  if (context.units.physical() && !units.physical() && !statedGravity(file.options) &&
      file.systems.empty())
    file.options.add({"units", nameOf(context.units), "the units of its file of solids"});
}

}  // namespace

SceneFile parseSceneRecipe(std::string_view text, const std::filesystem::path& folder,
                           const ReadHints& hints) {
  TomlValue root = parseToml(text);
  SceneHeader header = readSceneHeader(root);
  if (!header.base.empty())
    throw InputError(fmt::format("it has no bodies of its own, but starts from {}", header.base));

  Keys keys{"version", "options", "world"};
  for (const TableKind& kind : tableKinds) keys.push_back(kind.name);
  keys.insert(keys.end(), {"material", "pair", "system", "body", "potential", "keyframe", "base"});
  const Section scene(root, "a scene", keys);

  SceneFile file{.options = std::move(header.options)};
  // Read the systems first, because the scene may take its units from one of their files.
  readSystems(root, scene, folder, hints, file);
  readRecipe(scene, folder, hints, file);
  return file;
}

}  // namespace lockstep
