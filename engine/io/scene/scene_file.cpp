#include "engine/io/scene/scene_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/io/scene/header.hpp"
#include "engine/io/scene/systems.hpp"
#include "engine/io/scene/tables.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

struct TableKind {
  std::string_view name;
  ScenePart (*read)(const TomlValue& table, SceneContext& context);
};

template <auto reader, auto... arguments>
ScenePart readPart(const TomlValue& table, SceneContext& context) {
  return {reader(table, arguments..., context), table.origin()};
}

constexpr auto tableKinds = std::to_array<TableKind>({
    {"sphere", readPart<readRigidBody, ShapeKind::sphere>},
    {"plane", readPart<readPlane>},
    {"box", readPart<readRigidBody, ShapeKind::box>},
    {"capsule", readPart<readRigidBody, ShapeKind::capsule>},
    {"vessel", readPart<readVessel>},
    {"rope", readPart<readRope>},
    {"pile", readPart<readPile>},
    {"fill", readPart<readFill>},
    {"rubble", readPart<readRubble>},
    {"pyramid", readPart<readPyramid>},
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

// A first pass that collects names and vessels, so that a table may refer to a later one.
void gatherReferences(const std::vector<PartTable>& tables, SceneContext& context) {
  std::set<std::string> taken;
  for (int part = 0; part < std::ssize(tables); ++part) {
    const auto [table, kind] = tables[part];
    if (kind->name == "vessel") context.vessels.push_back(readVessel(*table, context));
    const TomlValue* name = table->find("name");
    if (name == nullptr) continue;
    // The name may be written as a field of a CSV file.
    if (name->type != TomlValue::Type::string || name->text.empty() ||
        name->text.find_first_of(",\"\r\n") != std::string::npos)
      name->fail("name must be a string of one line, with no comma or quote in it");
    if (!taken.insert(name->text).second)
      name->fail(fmt::format("name must be unique, but '{}' is taken", name->text));
    if (kind->name == "sphere" || kind->name == "box" || kind->name == "capsule")
      context.namedBodies[name->text] = part;
  }
}

SceneRecipe readRecipe(const Section& scene) {
  SceneRecipe recipe;
  SceneContext context{SceneMaterials(scene, recipe.setting)};
  const std::vector<PartTable> tables = tablesInOrder(scene);
  gatherReferences(tables, context);
  std::int64_t bodies = 0;
  for (const auto& [table, kind] : tables) {
    recipe.parts.push_back(kind->read(*table, context));
    bodies += recipe.parts.back().bodyCount();
    requireAtMostMaxBodies(*table, bodies);
  }
  return recipe;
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
  keys.insert(keys.end(), {"material", "pair", "system", "body", "base"});
  const Section scene(root, "a scene", keys);

  SceneFile file{.options = std::move(header.options)};
  // Read the systems first, because the scene may take its units from one of their files.
  readSystems(root, scene, folder, hints, file);
  file.recipe = readRecipe(scene);
  return file;
}

}  // namespace lockstep
