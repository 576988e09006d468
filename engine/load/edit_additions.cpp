#include "engine/load/edit_additions.hpp"

#include "engine/io/scene/systems.hpp"
#include "engine/io/scene/tables.hpp"

namespace lockstep {
namespace {

// A checkpoint may hold edits, and must not lead to other files.
void refuseFiles(const Section& section) {
  for (const TomlValue* system : section.tables("system")) {
    if (system->find("file") != nullptr) system->fail("an added system takes a scene, not a file");
  }
}

World solidsOf(const Section& section, const EditedRun& run) {
  SceneRecipe recipe{.setting = {.materials = {run.backend.scene().materials.front()}}};
  std::vector<std::string> warnings;
  SceneContext context{
      recipe.setting, SceneMaterials(section, recipe.setting), {}, run.options.units, warnings};
  for (const auto& [name, kind] : {std::pair{"sphere", SolidTable::sphere},
                                   {"box", SolidTable::box},
                                   {"capsule", SolidTable::capsule}}) {
    for (const TomlValue* table : section.tables(name)) {
      if (table->find("fixed") != nullptr) table->fail("an added solid cannot be fixed");
      recipe.parts.push_back({readRigidBody(*table, kind, context), name});
      requireAtMostMaxBodies(*table, recipe.bodyCount());
    }
  }
  for (const TomlValue* table : section.tables("plane"))
    recipe.parts.push_back({readPlane(*table, context), "plane"});
  return recipe.parts.empty() ? World{} : makeWorld(recipe, 1);
}

World pointMassesOf(const std::vector<SystemRecipe>& systems, const EditedRun& run) {
  const Settings& settings = run.options.settings;
  // Each addition gets other random numbers, and the same ones after a restart.
  return makeSystems(systems, {.seed = static_cast<std::uint64_t>(run.world.count()),
                               .gravitationalConstant = settings.gravitationalConstant,
                               .softening = settings.softening,
                               .gramsPerMass = run.options.units.massGrams,
                               .potentials = run.world.potentials});
}

}  // namespace

WorldEdit readAdditions(TomlValue tables, const EditedRun& run) {
  for (TomlValue& each : tables.items) {
    if (each.type != TomlValue::Type::table) continue;
    each.items = {each};
    each.type = TomlValue::Type::list;
  }
  const Section section(tables, "it", addableTables);
  refuseFiles(section);
  SceneFile file;
  readSystems(tables, section, {},
              {.units = run.options.units,
               .gravitationalConstant = run.options.settings.gravitationalConstant},
              file);
  const World solids = solidsOf(section, run);
  if (!solids.walls.empty() && !run.world.isRigid() && solids.bodies.empty())
    throw InputError("a plane needs solids to touch; add one first");

  WorldEdit edit;
  const SceneData& scene = run.backend.scene();
  const auto materialFor = [&](int own) {
    return own == 0 ? 0 : static_cast<int>(scene.materials.size()) + own - 1;
  };
  for (int own = 1; own < solids.materialCount(); ++own)
    edit.materials.emplace_back(materialFor(own), solids.material(own));
  for (int i = 0; i < solids.count(); ++i) {
    edit.added.push_back({solids.bodies[i], solids.rigidBodies[i], solids.nameOf(i)});
    edit.added.back().rigidBody.material = materialFor(solids.rigidBodies[i].material);
  }
  for (Wall wall : solids.walls) {
    wall.material = materialFor(wall.material);
    edit.walls.emplace_back(static_cast<int>(scene.walls.size() + edit.walls.size()), wall);
  }
  const World points = file.systems.empty() ? World{} : pointMassesOf(file.systems, run);
  edit.added.reserve(edit.added.size() + points.bodies.size());
  for (int i = 0; i < points.count(); ++i)
    edit.added.push_back({points.bodies[i], {}, points.nameOf(i)});
  for (NewBody& each : edit.added) each.body.system = addedSystem;
  if (!edit.changesScene()) section.lacks("a sphere, box, capsule, plane, body or system");
  return edit;
}

}  // namespace lockstep
