#include "app/control/scene_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/control/option_layers.hpp"
#include "app/control/option_values.hpp"
#include "app/io/gadget.hpp"

namespace lockstep {
namespace {

bool dependsOnMachine(const Assignment& option) {
  return optionNamed(option.name).axis || option.name == "backend" || option.name == "block-size" ||
         option.name == "threads";
}

// As the option spells it.
std::string typeName(int type) {
  const std::string entry = formatTypeLengths({{type, 0}});
  return entry.substr(0, entry.find('='));
}

}  // namespace

std::string obstacleTo(const Options& options, const Workload& workload, Platforms& platforms) {
  return obstacleOnSchedule(platforms, options,
                            [&](const Options& each) { makePlan(platforms, each, workload); });
}

void resumeOptions(Scene& scene, const Assignments& stored, const Assignments& user,
                   Platforms& platforms) {
  const Workload workload = workloadOf(scene.world);
  const auto withUser = [&](const Assignments& own) { return optionsOfRun(own, user); };
  scene.savedSettings = optionsFrom(stored).settings;
  scene.options = withUser(stored);
  if (obstacleTo(scene.options, workload, platforms).empty()) return;

  Assignments kept = stored;
  std::erase_if(kept, dependsOnMachine);
  scene.options = withUser(kept);
  // Then the fault is not with what was stored.
  if (!obstacleTo(scene.options, workload, platforms).empty()) return;
  for (const Assignment& option : stored) {
    if (!dependsOnMachine(option) || option.value == notUsed) continue;
    kept.push_back(option);
    const std::string obstacle = obstacleTo(withUser(kept), workload, platforms);
    if (obstacle.empty()) continue;
    kept.pop_back();
    scene.notes.push_back(fmt::format("took auto in place of the saved {} {}, since {}",
                                      option.name, option.value, obstacle));
  }
  scene.options = withUser(kept);
}

void noteAbsentTypes(Scene& scene) {
  std::map<int, double> unused = scene.options.settings.typeSoftening;
  if (unused.empty() || scene.world.bodies.empty()) return;
  const std::vector<std::uint64_t> counts = countByType(scene.world);
  std::vector<std::string> present;
  for (int type = 0; type < std::ssize(counts); ++type) {
    if (counts[type] == 0) continue;
    present.push_back(typeName(type));
    unused.erase(type);
  }
  if (unused.empty()) return;
  scene.notes.push_back(fmt::format("type-softening {} applies to no body; the types here are: {}",
                                    formatTypeLengths(unused), fmt::join(present, ", ")));
}

}  // namespace lockstep
