#include "app/control/setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/control/scene_base.hpp"
#include "app/io/files.hpp"
#include "app/io/text.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// Loading chooses these where they are not given, and each bears on the choice of the others.
bool bearsOnChosenPhysics(const Assignment& option) {
  constexpr auto names = std::to_array<std::string_view>(
      {"integrator", "dt", "step-tolerance", "units", "G", "softening", "softening-law",
       "own-softening", "type-softening"});
  return std::ranges::count(names, option.name) > 0;
}

// What an input gives with no options, as far as that can be known without loading its bodies.
class InputDefaults {
 public:
  explicit InputDefaults(const std::string& input) {
    const Lineage lineage = lineageOf(input);
    if (isBuiltInScene(lineage.root)) row_ = &rowNamed(builtInScenes(), lineage.root);
    const bool generated = row_ != nullptr && row_->generator != nullptr;
    holdsBodies_ = row_ == nullptr && !isSceneFile(lineage.root);
    if (generated) stated_ = row_->options;
    if (generated && !row_->fillsMachine)
      stated_.push_back({"bodies", std::to_string(row_->generator->usualBodies)});
    if (!generated && !holdsBodies_) stated_ = headerOfScene(lineage.root).options;
    stated_ = stacked(stated_, lineage.options);
    options_ = optionsInAnyUnits(stated_);
    onTop_ = lineage.options;
  }

  [[nodiscard]] bool choosesDt() const { return row_ == nullptr && !assigns(stated_, "dt"); }

  [[nodiscard]] bool dependsOnMachine(std::string_view name) const {
    return row_ != nullptr && !assigns(onTop_, name) &&
           (assigns(row_->optionsOnGpu, name) || (name == "bodies" && row_->fillsMachine));
  }

  [[nodiscard]] bool give(const Assignment& assignment) const {
    const Option& option = optionNamed(assignment.name);
    // A checkpoint has options of its own.
    const bool unknown = holdsBodies_ && option.effect == Effect::live;
    if (unknown || option.get == nullptr || dependsOnMachine(option.name) ||
        bearsOnChosenPhysics(assignment))
      return false;
    return option.get(optionsFrom({assignment})) == option.get(options_);
  }

 private:
  const SceneRow* row_ = nullptr;
  bool holdsBodies_ = false;
  Assignments stated_;
  Assignments onTop_;
  Options options_;
};

bool belongsToRun(const Assignment& assignment) {
  const Option& option = optionNamed(assignment.name);
  return option.effect == Effect::live || option.effect == Effect::restart ||
         (option.effect == Effect::launch && (option.belongsToScene || option.name == "device"));
}

// The run kept its step when the panel changed its physics, where a new start would choose another.
void pinChosenStep(Assignments& given, const Options& options) {
  const auto scheduled = [&](std::string_view name) {
    return std::ranges::count(options.schedule, name, &ScheduledChange::name) > 0;
  };
  const auto pin = [&](const char* name) {
    if (!assigns(given, name)) given.push_back({name, optionNamed(name).get(options)});
  };
  // These decide whether unsoftened points can have the adaptive integrator.
  const bool points =
      options.settings.softening == 0 && options.settings.gravitationalConstant != 0;
  const bool picksIntegrator = points && (assigns(given, "kernel") || assigns(given, "precision") ||
                                          assigns(given, "backend"));
  if (scheduled("dt") || scheduled("integrator") ||
      !(picksIntegrator || std::ranges::any_of(given, bearsOnChosenPhysics)))
    return;
  if (points || options.settings.integrator == Integrator::adaptive) pin("integrator");
  pin("dt");
  if (options.settings.stepTolerance > 0) pin("step-tolerance");
}

// A link keeps its own name, since the pieces of a snapshot and a scene's files are found by it.
std::filesystem::path withWholeFolder(const std::filesystem::path& file) {
  return weakly_canonical(absolute(file).parent_path()) / file.filename();
}

std::string baseFor(const std::string& root, const std::filesystem::path& scene) {
  if (isBuiltInScene(root)) return root;
  const std::string path =
      withWholeFolder(root).lexically_relative(withWholeFolder(scene).parent_path());
  return isBuiltInScene(path) ? "./" + path : path;
}

void requireNothingLost(const std::filesystem::path& path, const Lineage& lineage) {
  const auto isTarget = [&](const std::string& file) {
    std::error_code ignored;
    return std::filesystem::equivalent(file, path, ignored);
  };
  const auto refuse = [&](std::string_view lost) {
    throw InputError(
        fmt::format("saving over {} would lose {}; give another name", path.string(), lost));
  };
  if (isTarget(lineage.root)) refuse("the bodies that this scene is made of");
  if (std::ranges::any_of(lineage.files, isTarget) && hasOwnComments(readFile(path)))
    refuse("its comments");
}

}  // namespace

Setup setupOf(const std::string& input, const Assignments& run, const Options& options,
              const Look& look) {
  const InputDefaults defaults(input);
  Assignments given = stacked({}, run);
  std::erase_if(given, [](const Assignment& each) { return !belongsToRun(each); });
  if (options.bodies && !assigns(given, "bodies") && defaults.dependsOnMachine("bodies"))
    given.insert(given.begin(), {"bodies", std::to_string(*options.bodies)});
  if (defaults.choosesDt()) pinChosenStep(given, options);

  const Options shown{.look = look};
  for (const Option& option : optionTable()) {
    if (option.effect == Effect::look)
      given.push_back({std::string(option.name), option.get(shown)});
  }
  std::erase_if(given, [&](const Assignment& each) { return defaults.give(each); });
  return {isBuiltInScene(input) ? input : withWholeFolder(input).string(), given};
}

std::string commandLineOf(const Setup& setup) {
  std::string line = "lockstep " + shellWord(setup.input);
  for (const Assignment& option : setup.options) {
    const bool joined =
        option.value.starts_with('-') || optionNamed(option.name).placeholder.empty();
    line += fmt::format(" --{}{}{}", option.name, joined ? '=' : ' ', shellWord(option.value));
  }
  return line;
}

// Its base is never a file with a base, so saved scenes do not depend on each other.
void writeSceneFile(const std::filesystem::path& path, const Setup& setup) {
  if (!isSceneFile(path))
    throw InputError(fmt::format("a scene file's name ends in .toml, unlike {}", path.string()));
  requireWritable(path);
  const Lineage lineage = lineageOf(setup.input);
  requireNothingLost(path, lineage);

  Assignments options = setup.options;
  std::erase_if(options, [](const Assignment& each) { return suitsOneMachine(each.name); });
  const std::string text =
      formatSceneHeader({baseFor(lineage.root, path), stacked(lineage.options, options)});
  try {
    parseToml(text);
  } catch (const InputError&) {
    throw InputError(fmt::format("a scene file cannot name {}, which is not UTF-8", lineage.root));
  }
  replaceFile(path, [&](std::ostream& out) { out << text; });
}

}  // namespace lockstep
