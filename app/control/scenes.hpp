// Finds an input by name or path, and settles the options that it runs with.
#pragma once

#include "app/control/pedigree.hpp"
#include "app/control/plan.hpp"
#include "app/io/scene_header.hpp"
#include "sim/scene/generators.hpp"

namespace lockstep {

inline constexpr std::string_view defaultScene = "galaxies";

// Point masses come from a generator, and solids from the file assets/scenes/NAME.toml.
struct SceneRow {
  Variant variant;
  const Generator* generator = nullptr;
  bool fillsMachine = false;  // whether it has as many bodies as run smoothly
  Assignments options = {};
  Assignments optionsOnGpu = {};  // further ones, unless it runs on the CPU
};

std::span<const SceneRow> builtInScenes();
bool isBuiltInScene(std::string_view input);

// The file of a built-in scene. Throws InputError if it has none.
std::string_view sceneText(std::string_view name);
// Of a scene file, built in or on disk.
SceneHeader headerOfScene(const std::string& input);

struct Scene {
  std::string input;
  World world;
  Options options;
  std::vector<std::string> notes;       // what the user should know about how it was read
  std::optional<RunProgress> progress;  // if it goes on from a checkpoint
  // That checkpoint's, under which its baseline was measured, unless it was converted since.
  std::optional<Settings> savedSettings;
  Unmodelled unmodelled;
  Pedigree pedigree;
};

// The user's options win over the scene's own.
Scene loadScene(const std::string& input, const Assignments& given, Platforms& platforms);

// All but its options.
void convertUnits(Scene& scene, const UnitConversion& conversion);

// As readInputFile, but it follows a scene file to its base, and converts to the user's units.
InputFile readInputWithBase(const std::string& path, const Assignments& user = {});

}  // namespace lockstep
