#include "engine/load/input.hpp"

#include <fmt/core.h>

#include "engine/io/scene/scene_file.hpp"
#include "engine/io/series.hpp"
#include "engine/load/built_in_scenes.hpp"
#include "engine/load/definitions.hpp"
#include "engine/load/physics_chooser.hpp"
#include "engine/load/saved_variants.hpp"
#include "engine/load/solid_chooser.hpp"
#include "sim/scene/shares.hpp"

namespace lockstep {
namespace {

// An input whose bodies are generated. `row` is null unless it is built in.
class Generated : public Input {
 public:
  explicit Generated(const SceneRow* row) : row_(row) { file.format = "scene"; }

  void adapt(const Layer& user, Platforms& platforms) override {
    if (row_ == nullptr || (row_->optionsOnGpu.empty() && !row_->fillsMachine)) return;
    const Options options = resolve(merge(ownLayer(file.options, user), user));
    const Platform& platform = choosePlatform(platforms, options);
    if (&platform != &platforms.cpu()) file.options = merge(file.options, row_->optionsOnGpu);
    if (row_->fillsMachine && !options.bodies) {
      file.options.add({optionNamed("bodies"),
                        std::int64_t{platform.smoothBodyCount(options.settings.precision)},
                        {Source::chosen, "as many as run smoothly on this machine"}});
    }
  }

 protected:
  const SceneRow* row_;
};

// A built-in scene of point masses.
class FromGenerator final : public Generated {
 public:
  explicit FromGenerator(const SceneRow& row) : Generated(&row) { file.options = row.options; }

  std::optional<Workload> size(Options& options, const UnitConversion& conversion) override {
    bodies_ = options.bodies.value_or(row_->generator->usualBodies);
    options.bodies = bodies_;
    const Resolution resolution = row_->generator->resolutionFor(bodies_);
    const auto choose = [&](std::string_view name, double& setting, double value) {
      if (options.isGiven(name)) return;
      setting = value;
      options.markChosen(name, "it suits this scene at this number of bodies");
    };
    choose("softening", options.settings.softening, resolution.softening * conversion.length);
    choose("dt", options.settings.dt, resolution.dt * conversion.of(dimension::time));
    // What runs it then depends on the integrator that is chosen from its bodies.
    if (options.settings.relativity && !options.isGiven("integrator")) return std::nullopt;
    return Workload{.bodies = bodies_};
  }

  World build(const Options& options, const UnitConversion& conversion) override {
    requireHostRoom(bodies_, sizeof(Body));
    return row_->generator->make(bodies_, options.seed,
                                 options.settings.softening / conversion.length);
  }

  void choose(RunSpec& scene, Platforms& platforms) const override {
    guardBuiltInStep(scene, platforms);
  }

 private:
  int bodies_ = 0;
};

// A scene file. Its solids come first among the bodies, and its point masses after them.
class FromSceneFile final : public Generated {
 public:
  FromSceneFile(const SceneRow* row, SceneFile scene)
      : Generated(row), recipe_(std::move(scene.recipe)), systems_(std::move(scene.systems)) {
    file.options = std::move(scene.options);
    file.warnings = std::move(scene.warnings);
    file.unmodelled = std::move(scene.unmodelled);
    // Chosen once the bodies are made: see suitGravityToSolids.
    if (systems_.empty() && !file.options.has("G"))
      file.options.add({optionNamed("G"), Measure{0}, {Source::chosen}});
  }

  std::optional<Workload> size(Options& options, const UnitConversion& /*conversion*/) override {
    const auto solids = static_cast<int>(recipe_.bodyCount());
    const auto points = static_cast<int>(bodyCountOf(systems_));
    const int bodies = options.bodies.value_or(solids + points);
    const bool hasGrains = recipe_.randomCount() > 0;
    if (hasGrains || systems_.empty()) {
      if (bodies < points)
        throw InputError(fmt::format("bodies must be at least its {} point masses", points));
      const double shrinkage = resizeRecipe(recipe_, bodies - points);
      // Smaller grains fall as fast, so they need shorter steps.
      if (options.sourceOf("dt") == Source::input) options.settings.dt *= shrinkage;
    } else {
      if (bodies < solids)
        throw InputError(fmt::format("bodies must be at least its {} solids", solids));
      resizeSystems(systems_, bodies - solids);
    }
    if (!hasGrains && std::ranges::none_of(systems_, &SystemRecipe::generator))
      options.bodies.reset();
    if (hasGrains && row_ != nullptr) options.bodies = bodies;
    if (isMixed() && !options.isGiven("G")) options.markChosen("G", {});
    // What runs point masses depends on what is chosen from them.
    if (!systems_.empty()) return std::nullopt;
    return Workload{.bodies = bodies, .rigid = bodies > 0};
  }

  World build(const Options& options, const UnitConversion& conversion) override {
    if (systems_.empty()) return makeWorld(recipe_, options.seed, options.settings.tellProgress);
    SystemsSetting setting{options.seed, options.settings.gravitationalConstant /
                                             conversion.of(dimension::gravitationalConstant)};
    if (options.isGiven("softening"))
      setting.softening = options.settings.softening / conversion.length;
    setting.gramsPerMass = options.units.massGrams * conversion.mass;
    setting.potentials = recipe_.setting.potentials;
    World points = makeSystems(systems_, setting);
    if (!isMixed()) return points;

    World world = makeWorld(recipe_, options.seed, options.settings.tellProgress);
    for (auto& [body, name] : points.names) world.names[world.count() + body] = std::move(name);
    for (const Body& body : points.bodies) world.add(body);
    world.rigidBodies.resize(world.bodies.size());
    world.time = points.time;
    return world;
  }

  void choose(RunSpec& scene, Platforms& platforms) const override {
    if (systems_.empty() || scene.world.isRigid()) return chooseMissingForSolids(scene);
    chooseMissingPhysics(scene, std::ranges::any_of(systems_, &SystemRecipe::isSampled), platforms);
  }

 private:
  [[nodiscard]] bool isMixed() const {
    return !systems_.empty() && (!recipe_.parts.empty() || recipe_.setting.field != Vec3d{});
  }

  SceneRecipe recipe_;
  std::vector<SystemRecipe> systems_;
};

// A table, a snapshot or a checkpoint.
class FromBodyFile final : public Input {
 public:
  explicit FromBodyFile(InputFile read) { file = std::move(read); }

  void adapt(const Layer& user, Platforms& platforms) override {
    if (!file.progress) return;
    savedOptions = optionsFrom(file.options);
    const Workload workload = workloadOf(file.world);
    file.options = withoutUnavailableVariants(
        file.options, platforms, file.warnings,
        [&](const Layer& saved) { return resolve(merge(ownLayer(saved, user), user)); },
        [&](const Options& options) { makePlan(platforms, options, workload); });
  }

  std::optional<Workload> size(Options& options, const UnitConversion& /*conversion*/) override {
    if (options.bodies && options.bodies != file.world.count()) {
      throw InputError(fmt::format("it holds {} bodies; `bodies` sizes only the built-in scenes",
                                   file.world.count()));
    }
    options.bodies.reset();
    return std::nullopt;
  }

  World build(const Options& /*options*/, const UnitConversion& /*conversion*/) override {
    return std::move(file.world);
  }

  void choose(RunSpec& scene, Platforms& platforms) const override {
    if (!scene.unmodelled.unknownUnits.empty() || !scene.unmodelled.incomplete.empty()) {
      // It takes no steps, and any potential energy would be made up.
      scene.options.settings.gravitationalConstant = 0;
    } else if (!scene.progress) {
      chooseMissingPhysics(scene, file.isOfSimulationCode(), platforms);
    }
  }
};

ReadHints hintsFrom(const Layer& user) {
  ReadHints hints{user.get<UnitSystem>("units"), user.get<std::string>("columns").value_or("")};
  if (const auto told = user.get<UnitSystem>("input-units"); told && told->physical())
    hints.units = told;
  if (const auto constant = user.get<Measure>("G"); constant && !constant->unit)
    hints.gravitationalConstant = constant->number;
  // Nothing has to be guessed.
  if (!hints.units && user.has("G")) hints.units = UnitSystem{};
  return hints;
}

std::string textOfScene(const std::string& name) {
  return isBuiltInScene(name) ? std::string(sceneText(name)) : readInputBytes(name);
}

void refuseColumns(const std::string& name, const Layer& user) {
  if (user.has("columns"))
    throw InputError(name + ": columns names those of a table; a [[system]] has a key for it");
}

std::unique_ptr<Input> readSceneFile(const std::string& name, const SceneRow* row,
                                     const Layer& user) {
  refuseColumns(name, user);
  SceneFile scene = concerning(name, [&] {
    return parseSceneRecipe(textOfScene(name), std::filesystem::path(name).parent_path(),
                            hintsFrom(user));
  });
  locateIn(name, scene.options);
  return std::make_unique<FromSceneFile>(row, std::move(scene));
}

}  // namespace

std::unique_ptr<Input> readFileInput(const std::string& path, const Layer& user) {
  if (isSceneFile(path)) return readSceneFile(path, nullptr, user);
  return std::make_unique<FromBodyFile>(readInputFile(path, hintsFrom(user)));
}

std::unique_ptr<Input> readInput(const std::string& name, const Layer& user) {
  if (isBuiltInScene(name)) {
    const SceneRow& row = rowNamed(builtInScenes(), name);
    if (row.generator == nullptr) return readSceneFile(name, &row, user);
    refuseColumns(name, user);
    return std::make_unique<FromGenerator>(row);
  }
  std::error_code ignored;
  if (name.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(locateInputFile(name), ignored)) {
    throw InputError(fmt::format("{}: no file or scene has that name; the scenes are {}", name,
                                 listNames(variantsOf(builtInScenes()))));
  }
  refuseSeriesFolder(name);
  return readFileInput(name, user);
}

std::unique_ptr<Input> readInput(const Scene& scene, const Layer& user) {
  const std::string name(programsScene);
  refuseColumns(name, user);
  SceneFile file = concerning(name, [&] {
    SceneFile read = parseSceneRecipe(scene.tables, scene.folder, hintsFrom(user));
    addDefinitions(scene, read);
    return read;
  });
  locateIn(name, file.options);
  // Point masses alone get the choices that a table of them would.
  if (file.systems.size() == 1 && !scene.pointMasses.empty() && file.recipe.parts.empty() &&
      file.recipe.setting.field == Vec3d{} && file.recipe.setting.potentials.empty())
    return std::make_unique<FromBodyFile>(
        InputFile{"scene", std::move(file.systems.front().given), std::move(file.options)});
  return std::make_unique<FromSceneFile>(nullptr, std::move(file));
}

SceneHeader headerOfScene(const std::string& name) {
  SceneHeader header =
      concerning(name, [&] { return readSceneHeader(parseToml(textOfScene(name))); });
  locateIn(name, header.options);
  return header;
}

Layer ownLayer(const Layer& stated, const Layer& user) {
  Layer own = merge(layerOf({}), stated);
  const Assignment* units = stated.find("units");
  if (units == nullptr || !std::get<UnitSystem>(units->value).physical()) {
    units = (user.has("input-units") ? user : stated).find("input-units");
    if (units == nullptr || !std::get<UnitSystem>(units->value).physical()) return own;
    own = merge(std::move(own), {{optionNamed("units"), units->value, units->origin}});
  }
  // A guess gives the numbers a meaning, but is too weak to convert them by.
  if (units->origin.source != Source::chosen) own.scale = std::get<UnitSystem>(units->value);
  return own;
}

}  // namespace lockstep
