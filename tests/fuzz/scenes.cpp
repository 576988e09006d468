// The input is a scene file, perhaps followed by another that it may take as its base.
#include <fmt/core.h>

#include "engine/io/scene/header.hpp"
#include "engine/io/scene/scene_file.hpp"
#include "engine/load/base_chain.hpp"
#include "engine/load/built_in_scenes.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/sample_scenes.hpp"
#include "tests/fuzz/targets.hpp"

namespace lockstep::fuzz {
namespace {

// No input may lead Lockstep to a file that the target has not made.
void requireLocalPaths(const TomlValue& value) {
  const bool isPath = value.key == "file" || value.key == "base";
  if (isPath && (value.text.find('/') != std::string::npos || value.text.starts_with("..")))
    value.fail("the path leaves the target's folder");
  for (const TomlValue& item : value.items) requireLocalPaths(item);
}

// A short file may rightly ask for millions of bodies.
bool isSmall(const BaseChain& chain) {
  constexpr int most = 150;
  const auto fits = [](const Layer& options) {
    return options.get<std::int64_t>("bodies").value_or(0) <= most;
  };
  if (isBuiltInScene(chain.root) || !fits(chain.options)) return false;
  if (!isSceneFile(chain.root)) return true;
  const SceneFile file = parseSceneRecipe(readInputBytes(chain.root), ".");
  return file.recipe.bodyCount() + bodyCountOf(file.systems) <= most && fits(file.options);
}

bool runScene(std::string_view input) {
  putPieces(input, {"scene.toml", "base.toml"});
  return accepts([&] {
    for (const std::string_view text : split(input, nextFile)) requireLocalPaths(parseToml(text));
    const Layer shrunk{{"bodies", "24"}};
    loadAndStep("scene.toml", isSmall(baseChainOf("scene.toml")) ? Layer() : shrunk);
  });
}

}  // namespace

Target sceneTarget() {
  const Snapshot stars = snapshotOf("solar", "bodies=4");
  writeSnapshot("stars.csv", stars);
  writeSnapshot("stars.tipsy", stars);
  Target target{runScene, {everySolid, everyMachine, everySystem, everyPotential}};
  for (const char* name : {"pile", "hourglass", "drum", "rubble", "cradle", "billiards"})
    target.seeds.emplace_back(sceneText(name));
  target.seeds.push_back(formatSceneHeader({"plummer", {{"at", "3:dt=0.1"}, {"units", "kpc"}}}));
  target.seeds.push_back(fmt::format("{}{}{}", formatSceneHeader({"base.toml", {{"G", "2"}}}),
                                     nextFile,
                                     formatSceneHeader({"stars.csv", {{"kernel", "tree"}}})));
  return target;
}

}  // namespace lockstep::fuzz
