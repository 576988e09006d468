#include "app/control/scenes.hpp"

#include <fmt/core.h>

#include "app/control/option_units.hpp"
#include "app/control/physics_chooser.hpp"
#include "app/control/scene_base.hpp"
#include "app/control/scene_options.hpp"
#include "app/control/series.hpp"
#include "app/control/solid_chooser.hpp"
#include "app/io/files.hpp"
#include "app/io/scene_file.hpp"
#include "app/io/scene_units.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/world_units.hpp"
#include "sim/scene/shares.hpp"

namespace lockstep {
namespace scenes {
std::string_view embeddedFile(std::string_view name);
}

namespace {

SceneRow generatedScene(std::string_view name, Assignments options = {},
                        Assignments optionsOnGpu = {}) {
  const Generator& generator = rowNamed(generators(), name);
  options.push_back({"units", std::string(generator.units)});
  return {generator.variant, &generator, false, std::move(options), std::move(optionsOnGpu)};
}

SceneRow galaxyScene(std::string_view name, Assignments options = {}) {
  SceneRow row = generatedScene(name, std::move(options));
  row.fillsMachine = true;
  return row;
}

SceneRow fileScene(Variant variant, Assignments optionsOnGpu = {}) {
  return {.variant = variant, .optionsOnGpu = std::move(optionsOnGpu)};
}

Options layeredOptions(const Assignments& own, const Assignments& onGpu, const Assignments& user,
                       Platforms& platforms) {
  Options options = optionsOfRun(own, user);
  if (onGpu.empty() || choosePlatform(platforms, options).name() == platforms.cpu().name())
    return options;
  return layeredOver(layeredOver(optionsOfInput(own, user), onGpu), user);
}

// From the numbers of an input with these options to those of its run.
UnitConversion conversionFor(const Assignments& own, const Assignments& user, const Options& run) {
  return conversionBetween(optionsOfInput(own, user).scale, run.scale);
}

ReadHints hintsFrom(const Assignments& user) {
  const Options options = optionsInAnyUnits(user);
  ReadHints hints{statedUnits(user), options.columns};
  if (options.inputUnits.physical()) hints.units = options.inputUnits;
  // Nothing has to be guessed.
  if (!hints.units && assigns(user, "G")) hints.units = UnitSystem{};
  return hints;
}

Scene generate(const SceneRow& row, const Assignments& user, Platforms& platforms) {
  Scene scene{.options = layeredOptions(row.options, row.optionsOnGpu, user, platforms)};
  Options& options = scene.options;
  const int bodies = options.bodies.value_or(
      row.fillsMachine
          ? choosePlatform(platforms, options).smoothBodyCount(options.settings.precision)
          : row.generator->usualBodies);
  options.bodies = bodies;
  const Resolution resolution = row.generator->resolutionFor(bodies);
  const UnitConversion conversion = conversionFor(row.options, user, options);
  if (!assigns(user, "softening"))
    options.settings.softening = resolution.softening * conversion.length;
  if (!assigns(user, "dt")) options.settings.dt = resolution.dt * conversion.of(dimension::time);

  // Refused before it is made.
  makePlan(platforms, options, {.bodies = bodies});
  requireHostRoom(bodies, sizeof(Body));
  scene.world =
      row.generator->make(bodies, options.seed, options.settings.softening / conversion.length);
  convertUnits(scene, conversion);
  guardBuiltInStep(scene, user);
  return scene;
}

// Puts the input's name before the cause of a failure.
template <class Action>
auto concerning(std::string_view input, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", input, error.what()));
  }
}

void addSystems(Scene& scene, SceneFile& file, const Assignments& user, Platforms& platforms) {
  Options& options = scene.options;
  const int bodies = options.bodies.value_or(bodyCountOf(file.systems));
  resizeSystems(file.systems, bodies);
  if (std::ranges::none_of(file.systems, &SystemRecipe::generator)) options.bodies.reset();
  const UnitConversion conversion = conversionFor(file.options, user, options);
  SystemsSetting setting{options.seed, options.settings.gravitationalConstant /
                                           conversion.of(dimension::gravitationalConstant)};
  if (assigns(file.options, "softening") || assigns(user, "softening"))
    setting.softening = options.settings.softening / conversion.length;
  setting.gramsPerMass = options.units.massGrams * conversion.mass;
  scene.world = makeSystems(file.systems, setting);
  scene.notes = std::move(file.warnings);
  scene.unmodelled = std::move(file.unmodelled);
  convertUnits(scene, conversion);
  chooseMissingPhysics(scene, file.options, user,
                       std::ranges::any_of(file.systems, &SystemRecipe::isSampled), platforms);
}

// `row` is null for a file on disk.
Scene fromSceneFile(const std::string& input, const SceneRow* row, const Assignments& user,
                    Platforms& platforms) {
  SceneFile file = concerning(input, [&] {
    return parseSceneRecipe(row != nullptr ? std::string(sceneText(input)) : readInputBytes(input),
                            std::filesystem::path(input).parent_path(), hintsFrom(user));
  });
  for (Assignment& option : file.options) option.origin = input + ": " + option.origin;
  Scene scene{.options =
                  layeredOptions(file.options, row != nullptr ? row->optionsOnGpu : Assignments(),
                                 user, platforms)};
  if (!file.systems.empty()) {
    concerning(input, [&] { addSystems(scene, file, user, platforms); });
    return scene;
  }

  Options& options = scene.options;
  const bool resizable = file.recipe.randomCount() > 0;
  const int bodies = options.bodies.value_or(file.recipe.bodyCount());
  const double shrinkage = concerning(input, [&] { return resizeRecipe(file.recipe, bodies); });
  // Smaller grains fall as fast, so they need shorter steps.
  if (assigns(file.options, "dt") && !assigns(user, "dt")) options.settings.dt *= shrinkage;
  if (!resizable) options.bodies.reset();
  if (resizable && row != nullptr) options.bodies = bodies;

  // Refused before it is made.
  makePlan(platforms, options, {.bodies = bodies, .rigid = bodies > 0});
  scene.world = concerning(input, [&] { return makeWorld(file.recipe, options.seed); });
  convertUnits(scene, conversionFor(file.options, user, options));
  options.gravityFollowsScene = !file.statesGravity && !assigns(user, "G");
  suitGravityToSolids(options, scene.world);
  chooseMissingForSolids(scene, file.options, user);
  return scene;
}

Scene fromBodyFile(const std::string& input, const Assignments& user, Platforms& platforms) {
  std::error_code ignored;
  if (input.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(locateInputFile(input), ignored)) {
    throw InputError(fmt::format("{}: no file or scene has that name; the scenes are {}", input,
                                 listNames(variantsOf(builtInScenes()))));
  }
  refuseSeriesFolder(input);
  InputFile file = readInputFile(input, hintsFrom(user));
  const std::optional<int> bodies = optionsInAnyUnits(user).bodies;
  if (bodies && bodies != file.world.count()) {
    throw InputError(fmt::format("{}: it holds {} bodies; `bodies` sizes only the built-in scenes",
                                 input, file.world.count()));
  }

  Scene scene{.world = std::move(file.world),
              .notes = std::move(file.warnings),
              .progress = file.progress,
              .unmodelled = std::move(file.unmodelled)};
  if (scene.progress) {
    resumeOptions(scene, file.options, user, platforms);
  } else {
    Options own = optionsOfInput(file.options, user);
    own.lawGoesWithOwnSoftening = file.format == "tipsy";
    if (file.guessedUnits) own.scale = {};
    scene.options = layeredOver(std::move(own), user);
  }
  concerning(input, [&] { convertUnits(scene, conversionFor(file.options, user, scene.options)); });
  if (!scene.unmodelled.unknownUnits.empty() || !scene.unmodelled.incomplete.empty()) {
    // It takes no steps, and any potential energy would be made up.
    scene.options.settings.gravitationalConstant = 0;
  } else if (!scene.progress) {
    chooseMissingPhysics(scene, file.options, user, file.isOfSimulationCode(), platforms);
  }
  scene.options.bodies.reset();
  return scene;
}

// Units decide how an input is read and what is chosen for it, so those that the run would change
// to before its first step are given from the start.
Assignments withUnitsOfFirstStep(Assignments user) {
  if (assigns(user, "units")) return user;
  for (const ScheduledChange& change : optionsInAnyUnits(user).schedule) {
    if (change.step == 0 && change.name == "units") remember(user, {change.name, change.value});
  }
  return user;
}

Scene loadRoot(const std::string& input, const Assignments& user, Platforms& platforms) {
  if (assigns(user, "columns") && (isBuiltInScene(input) || isSceneFile(input)))
    throw InputError(input + ": columns names those of a table; a [[system]] has a key for it");
  Scene scene;
  if (isBuiltInScene(input)) {
    const SceneRow& row = rowNamed(builtInScenes(), input);
    scene = row.generator != nullptr ? generate(row, user, platforms)
                                     : fromSceneFile(input, &row, user, platforms);
  } else {
    scene = isSceneFile(input) ? fromSceneFile(input, nullptr, user, platforms)
                               : fromBodyFile(input, user, platforms);
  }
  if (assigns(user, "precision")) requirePrecisionToSuit(scene.options.settings);
  return scene;
}

}  // namespace

std::span<const SceneRow> builtInScenes() {
  static const Assignments exact{{"integrator", "adaptive"}, {"precision", "double"}};
  static const std::vector<SceneRow> table{
      // Closer than the start alone suggests, since the two fall together.
      galaxyScene(defaultScene, {{"camera", "-69,38,32"}}),
      generatedScene("plummer"),
      generatedScene("cube"),
      generatedScene("collapse"),
      galaxyScene("disk"),
      generatedScene("solar", exact),
      generatedScene("figure8", exact),
      generatedScene("pythagorean", exact),
      fileScene({"pile", "Spheres at rest in a bin, held by friction."}, {{"bodies", "1000"}}),
      fileScene({"avalanche", "A tall column of spheres loses its walls."}, {{"bodies", "12000"}}),
      fileScene({"hourglass", "Grains run through a glass, and T turns it over."},
                {{"bodies", "8000"}}),
      fileScene({"drum", "Spheres, capsules and boxes tumble in a turning drum."},
                {{"bodies", "4000"}}),
      fileScene({"pyramid", "A wrecking ball swings into a pyramid of boxes."}),
      fileScene({"dominoes", "A spiral of dominoes falls."}),
      fileScene({"cradle", "Newton's cradle passes a swing through a row of balls."}),
      fileScene({"billiards", "A break shot, in which sliding turns to rolling."}),
      fileScene({"rubble", "Two rubble piles, held together by their own gravity, collide."},
                {{"bodies", "10000"}}),
      // A block for each body: more than any GPU holds at once.
      generatedScene("planets", {},
                     {{"kernel", "racy"}, {"block-size", "1"}, {"twin", "on"}, {"panel", "race"}}),
  };
  return table;
}

bool isBuiltInScene(std::string_view input) { return contains(variantsOf(builtInScenes()), input); }

std::string_view sceneText(std::string_view name) {
  std::vector<Variant> withFiles;
  for (const SceneRow& row : builtInScenes()) {
    if (row.generator == nullptr) withFiles.push_back(row.variant);
  }
  if (contains(withFiles, name)) return scenes::embeddedFile(fmt::format("{}.toml", name));
  throw InputError(fmt::format("no built-in scene file is named '{}'; there are {}", name,
                               listNames(withFiles)));
}

SceneHeader headerOfScene(const std::string& input) {
  SceneHeader header = concerning(input, [&] {
    return readSceneHeader(
        parseToml(isBuiltInScene(input) ? std::string(sceneText(input)) : readInputBytes(input)));
  });
  for (Assignment& option : header.options) option.origin = input + ": " + option.origin;
  return header;
}

Scene loadScene(const std::string& input, const Assignments& given, Platforms& platforms) {
  const Assignments user = withUnitsOfFirstStep(given);
  Lineage lineage;
  const auto loadBase = [&](const Assignments& options) {
    return concerning(lineage.files.back() + ": its base",
                      [&] { return loadRoot(lineage.root, options, platforms); });
  };
  Scene scene;
  std::vector<std::filesystem::path> files = filesReadBy([&] {
    lineage = lineageOf(input);
    scene = lineage.files.empty() ? loadRoot(input, user, platforms)
                                  : loadOnBase(lineage, user, platforms, loadBase);
  });
  noteAbsentTypes(scene);
  scene.input = input;
  scene.pedigree = pedigreeOf(scene, lineage.root, std::move(files), given);
  return scene;
}

void convertUnits(Scene& scene, const UnitConversion& conversion) {
  if (conversion.changesNothing()) return;
  convertUnits(scene.world, conversion);
  for (std::string& note : convertUnits(scene.unmodelled, conversion))
    scene.notes.push_back(std::move(note));
  if (scene.progress) scene.progress->clockTime *= conversion.of(dimension::time);
  scene.savedSettings.reset();
}

InputFile readInputWithBase(const std::string& path, const Assignments& user) {
  InputFile file{.format = "scene"};
  Options options;
  if (lineageOf(path).files.empty()) {
    file = readInputFile(path, hintsFrom(user));
    if (user.empty()) return file;
    options = optionsOfRun(file.options, user);
    convertUnits(file.world, conversionFor(file.options, user, options));
    if (!options.units.physical() && !assigns(user, "units")) return file;
  } else {
    Platforms platforms;
    Scene scene = loadScene(path, user, platforms);
    options = std::move(scene.options);
    file = {file.format, std::move(scene.world), {}, std::move(scene.notes), scene.progress};
  }
  file.options.clear();
  for (const char* name : {"units", "G"})
    file.options.push_back({name, optionNamed(name).get(options)});
  return file;
}

}  // namespace lockstep
