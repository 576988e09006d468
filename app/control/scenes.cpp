#include "app/control/scenes.hpp"

#include <fmt/core.h>

#include <array>

#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"
#include "sim/scene/generators.hpp"
#include "sim/scene/suggestions.hpp"

namespace lockstep {
namespace {

int smoothCount(const Platform& platform) { return platform.smoothBodyCount(); }
int fixedCount(const Platform& /*platform*/) { return 8192; }
// Few enough that the dense solvers stay live.
int pileCount(const Platform& platform) { return platform.name() == "cpu" ? 200 : 1000; }
int avalancheCount(const Platform& platform) { return platform.name() == "cpu" ? 400 : 12000; }

Assignments grainOptions() {
  return {{"G", "0"},
          {"dt", fmt::format("{}", 1.0 / 240)},
          {"substeps", "2"},
          {"iterations", "60"},
          {"tol", "1e-3"}};
}

Scene generate(const SceneRow& row, const Assignments& user, Platforms& platforms) {
  Scene scene{.options = optionsFrom(user, optionsFrom(row.options))};
  if (choosePlatform(platforms, scene.options).name() != platforms.cpu().name())
    scene.options = optionsFrom(user, optionsFrom(row.optionsOnGpu, optionsFrom(row.options)));
  const int bodies =
      scene.options.bodies.value_or(row.defaultBodies(choosePlatform(platforms, scene.options)));
  // Refused before it is made. The host holds the world, and a second one while a scene is
  // replaced.
  makePlan(platforms, scene.options, {bodies, row.rigid, 0});
  const double bytesPerBody = 2.0 * (sizeof(Body) + (row.rigid ? sizeof(Sphere) : 0));
  requireMemory(fmt::format("{} bodies", bodies), bodies * bytesPerBody, "the host",
                usableHostMemory());
  scene.options.bodies = bodies;
  scene.world = row.make(bodies, scene.options.seed);
  return scene;
}

// A file of bodies says nothing of how to run them.
void chooseMissingPhysics(Scene& scene, const Assignments& user,
                          std::optional<double> fileSoftening) {
  Settings& settings = scene.options.settings;
  std::string chosen;
  if (!assigns(user, "softening")) {
    settings.softening = fileSoftening.value_or(suggestSoftening(scene.world));
    chosen = fmt::format("softening {:.4g}{}", settings.softening,
                         fileSoftening ? " (the file's median, as a Plummer length)" : "");
  }
  if (!assigns(user, "dt")) {
    settings.dt = suggestTimeStep(scene.world, settings.gravitationalConstant, settings.softening);
    chosen += fmt::format("{}dt {}", chosen.empty() ? "" : " and ", settings.dt);
  }
  if (!chosen.empty())
    scene.notes.push_back(
        fmt::format("chose {}, with G = {}", chosen, settings.gravitationalConstant));
}

Scene read(const std::string& input, const Assignments& user) {
  std::error_code ignored;
  if (input.find_first_of("./") == std::string::npos && !std::filesystem::exists(input, ignored)) {
    throw InputError(fmt::format("{}: no file or scene has that name; the scenes are {}", input,
                                 listNames(variantsOf(builtInScenes()))));
  }
  InputFile file = readInputFile(input);
  Scene scene{.world = std::move(file.world),
              .options = optionsFrom(user, optionsFrom(file.options)),
              .notes = std::move(file.warnings)};
  if (scene.options.bodies && scene.options.bodies != scene.world.count()) {
    throw InputError(fmt::format("{}: it holds {} bodies; `bodies` sizes only the built-in scenes",
                                 input, scene.world.count()));
  }
  scene.options.bodies.reset();
  if (file.format != "scene") chooseMissingPhysics(scene, user, file.softening);
  return scene;
}

}  // namespace

std::span<const SceneRow> builtInScenes() {
  static const std::array<SceneRow, 6> table{{
      {{defaultScene, "Two disk galaxies collide and throw out tidal tails."},
       makeGalaxyCollision,
       false,
       smoothCount,
       {{"dt", "0.025"}, {"softening", "0.15"}}},
      {{"plummer", "A star cluster in equilibrium, in H\u00e9non units."},
       makePlummerSphere,
       false,
       fixedCount,
       {{"dt", "0.005"}, {"softening", "0.02"}}},
      {{"cube", "Unequal masses at random in a cube, collapsing from rest."},
       makeCube,
       false,
       fixedCount,
       {{"dt", "0.002"}, {"softening", "0.02"}}},
      {{"pile", "Spheres at rest in a bin, held by friction."},
       makePile,
       true,
       pileCount,
       grainOptions()},
      {{"avalanche", "A tall column of spheres loses its walls."},
       makeAvalanche,
       true,
       avalancheCount,
       grainOptions()},
      // A block for each body: more than any GPU holds at once.
      {{"planets",
        "A sun, planets and a belt. On a GPU, two copies under racy, which always part."},
       makePlanetarySystem,
       false,
       fixedCount,
       {{"dt", "0.01"}, {"softening", "0.02"}},
       {{"kernel", "racy"}, {"block-size", "1"}, {"twin", "on"}, {"panel", "race"}}},
  }};
  return table;
}

Scene loadScene(const std::string& input, const Assignments& user, Platforms& platforms) {
  const bool builtIn = contains(variantsOf(builtInScenes()), input);
  Scene scene =
      builtIn ? generate(rowNamed(builtInScenes(), input), user, platforms) : read(input, user);
  scene.input = input;
  return scene;
}

}  // namespace lockstep
