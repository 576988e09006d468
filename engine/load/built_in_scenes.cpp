#include "engine/load/built_in_scenes.hpp"

#include <fmt/core.h>

#include "engine/load/integrator_choice.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace scenes {
std::string_view embeddedFile(std::string_view name);
}

namespace {

Layer asInputs(Layer options) {
  for (Assignment& each : options) each.origin.source = Source::input;
  return options;
}

SceneRow generatedScene(std::string_view name, Layer options = {}, Layer optionsOnGpu = {}) {
  const Generator& generator = rowNamed(generators(), name);
  options.add({"units", generator.units});
  return {generator.variant, &generator, false, asInputs(std::move(options)),
          asInputs(std::move(optionsOnGpu))};
}

SceneRow galaxyScene(std::string_view name, Layer options = {}) {
  SceneRow row = generatedScene(name, std::move(options));
  row.fillsMachine = true;
  return row;
}

SceneRow fileScene(Variant variant, Layer optionsOnGpu = {}) {
  return {.variant = variant, .optionsOnGpu = asInputs(std::move(optionsOnGpu))};
}

}  // namespace

std::span<const SceneRow> builtInScenes() {
  static const Assignment eta{"eta", fmt::format("{}", etaOnRepeatedOrbits)};
  static const Layer exact{{"integrator", "adaptive"}, {"precision", "double"}, eta};
  static const Layer planets{{"integrator", "wisdom-holman"},
                             {"precision", "double"},
                             eta,
                             {"orbits", "on"},
                             {"trails", "off"},
                             {"panel", "physics"}};
  static const std::vector<SceneRow> table{
      // Closer than the start alone suggests, since the two fall together.
      galaxyScene(defaultScene, {{"camera", "-69,38,32"}}),
      generatedScene("plummer"),
      generatedScene("king"),
      generatedScene("cube"),
      generatedScene("collapse"),
      galaxyScene("disk"),
      generatedScene("solar", exact),
      generatedScene("kirkwood", merge(planets, {{"collisions", "merge"}, {"substeps", "20"}}),
                     {{"bodies", "100000"}, {"substeps", "1000"}}),
      generatedScene("planetesimals", merge(planets, {{"collisions", "merge"},
                                                      {"color", "mass"},
                                                      {"color-range", "2e-9,2e-6"},
                                                      {"substeps", "10"}})),
      fileScene(
          {"cluster", "The core of a cluster of real stars collapses, and binaries stop it."}),
      fileScene({"stream", "The Milky Way draws a globular cluster out into a stream."},
                {{"bodies", "20000"}}),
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
      fileScene({"heap", "Poured grains heap up to their angle of repose."}, {{"bodies", "8000"}}),
      fileScene({"arch", "A masonry arch rocks on a shaking table, and at last falls."}),
      fileScene({"conveyor", "A screw carries grains along a trough."}, {{"bodies", "3000"}}),
      fileScene({"shear", "Grains are sheared between periodic sides, under a loaded lid."},
                {{"bodies", "4000"}}),
      fileScene({"chain", "A motor, a crank and a carriage shake a hanging chain."}),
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

}  // namespace lockstep
