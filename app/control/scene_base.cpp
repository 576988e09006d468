#include "app/control/scene_base.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

bool picksVariant(const Assignment& assignment) {
  const std::string name =
      assignment.name == "at" ? optionsFrom({assignment}).schedule[0].name : assignment.name;
  return name != eventName && (optionNamed(name).axis || name == "backend" ||
                               name == "block-size" || name == "transfer");
}

// Why no back end of this machine has the variants, or empty.
std::string obstacleOnThisMachine(const Assignments& assignments, Platforms& platforms) {
  try {
    return obstacleOnSchedule(platforms, optionsInAnyUnits(assignments),
                              [&](const Options& each) { choosePlatform(platforms, each); });
  } catch (const InputError& error) {
    return error.what();
  }
}

// A file's name must not be taken for a built-in scene's.
std::string inputNamedBy(const std::string& base, const std::filesystem::path& file) {
  return isBuiltInScene(base) ? base : (file.parent_path() / base).string();
}

}  // namespace

Lineage lineageOf(const std::string& input) {
  Lineage lineage{input};
  std::vector<Assignments> layers;
  while (isSceneFile(lineage.root)) {
    const auto isRoot = [&](const std::string& file) {
      std::error_code ignored;
      return std::filesystem::equivalent(file, lineage.root, ignored);
    };
    if (std::ranges::any_of(lineage.files, isRoot)) {
      throw InputError(fmt::format("{}: its bases go round in a circle: {}, {}", input,
                                   fmt::join(lineage.files, ", "), lineage.root));
    }
    SceneHeader header;
    try {
      header = headerOfScene(lineage.root);
    } catch (const InputError& error) {
      if (lineage.files.empty()) throw;
      throw InputError(fmt::format("{}: its base: {}", lineage.files.back(), error.what()));
    }
    if (header.base.empty()) break;
    if (lineage.files.size() == mostNestedBases)
      throw InputError(fmt::format("{}: bases may be nested {} deep", input, mostNestedBases));
    layers.insert(layers.begin(), std::move(header.options));
    lineage.files.push_back(lineage.root);
    lineage.root = inputNamedBy(header.base, lineage.files.back());
  }
  for (const Assignments& layer : layers) lineage.options = stacked(lineage.options, layer);
  return lineage;
}

Scene loadOnBase(const Lineage& lineage, const Assignments& user, Platforms& platforms,
                 const std::function<Scene(const Assignments&)>& loadRoot) {
  Assignments portable = lineage.options;
  std::erase_if(portable, picksVariant);
  Assignments kept = portable;
  std::vector<std::string> notes;
  const auto leaveOut = [&](const Assignment& option, std::string_view obstacle) {
    notes.push_back(
        fmt::format("left out the saved {} {}, since {}", option.name, option.value, obstacle));
  };
  std::multimap<std::int64_t, Assignment> scheduled;
  for (const Assignment& option : lineage.options) {
    if (!picksVariant(option)) continue;
    if (option.name == "at") {
      scheduled.emplace(optionsFrom({option}).schedule[0].step, option);
      continue;
    }
    kept.push_back(option);
    const std::string obstacle = obstacleOnThisMachine(stacked(kept, user), platforms);
    if (obstacle.empty()) continue;
    kept.pop_back();
    leaveOut(option, obstacle);
  }
  Options later = scheduled.empty() ? Options{} : optionsInAnyUnits(stacked(kept, user));
  for (const auto& [step, option] : scheduled) {
    const ScheduledChange change = optionsFrom({option}).schedule[0];
    try {
      Options changed = afterChange(platforms, later, {change.name, change.value});
      choosePlatform(platforms, changed);
      later = std::move(changed);
      kept.push_back(option);
    } catch (const InputError& error) {
      leaveOut(option, error.what());
    }
  }

  const auto load = [&](const Assignments& own) {
    Scene scene = loadRoot(stacked(own, user));
    makePlan(platforms, scene.options, workloadOf(scene.world));
    scene.notes.insert(scene.notes.end(), notes.begin(), notes.end());
    return scene;
  };
  try {
    return load(kept);
  } catch (const InputError& error) {
    // A smaller GPU has the same variants, and may lack the room for them.
    if (kept.size() == portable.size()) throw;
    notes.push_back(fmt::format("left out the saved variants, since {}", error.what()));
    return load(portable);
  }
}

}  // namespace lockstep
