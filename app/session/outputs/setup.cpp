#include "app/session/outputs/setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/session/autosave/kept_runs.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/file/text.hpp"
#include "engine/load/base_chain.hpp"
#include "engine/load/built_in_scenes.hpp"
#include "engine/load/input.hpp"

namespace lockstep {
namespace {

// Loading chooses these options automatically if they are not given, and each affects the others.
bool bearsOnChosenPhysics(const Assignment& option) {
  constexpr auto names = std::to_array<std::string_view>(
      {"integrator", "dt", "step-tolerance", "units", "G", "softening", "softening-law",
       "own-softening", "type-softening", "relativity", "collisions"});
  return std::ranges::count(names, option.name()) > 0;
}

// The option values that an input gives by default, as far as they are known without loading its
// bodies.
class InputDefaults {
 public:
  explicit InputDefaults(const std::string& input) {
    const BaseChain chain = baseChainOf(input);
    if (isBuiltInScene(chain.root)) row_ = &rowNamed(builtInScenes(), chain.root);
    const bool generated = row_ != nullptr && row_->generator != nullptr;
    holdsBodies_ = row_ == nullptr && !isSceneFile(chain.root);
    if (generated) stated_ = row_->options;
    if (generated && !row_->fillsMachine)
      stated_.add({"bodies", std::to_string(row_->generator->usualBodies)});
    if (!generated && !holdsBodies_) stated_ = headerOfScene(chain.root).options;
    stated_ = onTopOf(stated_, chain.options);
    onTop_ = chain.options;
  }

  [[nodiscard]] bool choosesDt() const { return row_ == nullptr && !stated_.has("dt"); }

  [[nodiscard]] bool dependsOnMachine(std::string_view name) const {
    return row_ != nullptr && !onTop_.has(name) &&
           (row_->optionsOnGpu.has(name) || (name == "bodies" && row_->fillsMachine));
  }

  [[nodiscard]] bool give(const Assignment& assignment) const {
    const Option& option = *assignment.option;
    // A checkpoint has saved options, which are not known here.
    const bool unknown = holdsBodies_ && option.effect == Effect::live;
    if (unknown || option.effect == Effect::launch || dependsOnMachine(option.name) ||
        bearsOnChosenPhysics(assignment))
      return false;
    const Assignment* const stated = stated_.find(option.name);
    return assignment.text() == (stated != nullptr ? stated->text() : option.textIn({}));
  }

 private:
  const SceneRow* row_ = nullptr;
  bool holdsBodies_ = false;
  Layer stated_;
  Layer onTop_;
};

bool belongsToRun(const Assignment& assignment) {
  const Option& option = *assignment.option;
  return option.effect == Effect::live || option.effect == Effect::restart ||
         (option.effect == Effect::launch &&
          (option.is(trait::ofScene) || option.name == "device"));
}

// Makes the time step explicit if the physics options were changed. The run kept its step through
// that change, but a fresh start would choose another.
void pinChosenStep(Layer& given, const Options& options) {
  const auto pin = [&](const char* name) {
    if (!given.has(name)) given.add(options.assignment(name));
  };
  // For unsoftened point masses, these options decide which integrator is chosen.
  const bool points =
      options.settings.softening == 0 && options.settings.gravitationalConstant != 0;
  const bool picksIntegrator =
      points && (given.has("kernel") || given.has("precision") || given.has("backend"));
  if (options.schedule.changes("dt") || options.schedule.changes("integrator") ||
      !(picksIntegrator || std::ranges::any_of(given, bearsOnChosenPhysics)))
    return;
  if (points || !sharesKicks(options.settings.integrator)) pin("integrator");
  pin("dt");
  if (options.settings.stepTolerance > 0) pin("step-tolerance");
}

// Resolves links in the folder but not in the file name, because a multi-file snapshot's parts and
// a scene's files are found relative to that name.
std::filesystem::path withWholeFolder(const std::filesystem::path& file) {
  return weakly_canonical(absolute(file).parent_path()) / file.filename();
}

std::string baseFor(const std::string& root, const std::filesystem::path& scene) {
  if (isBuiltInScene(root)) return root;
  const std::string path =
      withWholeFolder(root).lexically_relative(withWholeFolder(scene).parent_path());
  return isBuiltInScene(path) ? "./" + path : path;
}

bool isInKeptRun(const std::filesystem::path& file) {
  std::error_code ignored;
  return equivalent(file.parent_path().parent_path(), keptRunsFolder(), ignored);
}

// An autosaved run is deleted in time, so a scene that starts from one gets a copy beside it.
std::string lastingCopyOf(const std::filesystem::path& root, const std::filesystem::path& scene) {
  if (!isInKeptRun(root)) return root;
  const std::string stem = (scene.parent_path() / scene.stem()).string() + "-start";
  // An autosave writes its scene again and again, from the same start.
  const std::filesystem::path copy =
      isInKeptRun(scene) ? std::filesystem::path(stem + ".hdf5") : unusedName(stem, ".hdf5");
  if (std::error_code missing; file_size(copy, missing) != file_size(root))
    copy_file(root, copy, std::filesystem::copy_options::overwrite_existing);
  return copy;
}

void requireNothingLost(const std::filesystem::path& path, const BaseChain& chain) {
  const auto isTarget = [&](const std::string& file) {
    std::error_code ignored;
    return std::filesystem::equivalent(file, path, ignored);
  };
  const auto refuse = [&](std::string_view lost) {
    throw InputError(
        fmt::format("saving over {} would lose {}; give another name", path.string(), lost));
  };
  if (isTarget(chain.root)) refuse("the bodies that this scene is made of");
  if (std::ranges::any_of(chain.files, isTarget) && hasOwnComments(readFile(path)))
    refuse("its comments");
}

}  // namespace

Setup setupOf(const std::string& input, const Layer& run, const Options& options,
              const ViewSettings& viewSettings, Exactness exactness) {
  const InputDefaults defaults(input);
  Layer given = run.only(belongsToRun);
  // A version of a kernel lasts only as long as this process.
  if (const auto kernel = given.get<std::string>("kernel"))
    given.add({"kernel", withoutVersion(*kernel)});
  if (options.bodies && !given.has("bodies") && defaults.dependsOnMachine("bodies"))
    given.add(options.assignment("bodies"));
  if (defaults.choosesDt() && exactness == Exactness::sameOptions) pinChosenStep(given, options);

  const Options shown{.viewSettings = viewSettings};
  for (const Option& option : optionTable()) {
    if (option.effect == Effect::view) given.add(shown.assignment(option.name));
  }
  given.removeIf([&](const Assignment& each) { return defaults.give(each); });
  return {isBuiltInScene(input) ? input : withWholeFolder(input).string(), given, exactness};
}

std::string commandLineOf(Setup setup) {
  if (setup.exactness == Exactness::toTheBit) {
    if (BaseChain chain = baseChainOf(setup.input); chain.options.has("at")) {
      chain.options.remove("at");
      setup = {chain.root, onTopOf(chain.options, setup.options)};
    }
  }
  std::string line = "lockstep " + shellWord(setup.input);
  for (const auto& [name, value] : setup.options.texts()) {
    const bool joined = value.starts_with('-') || optionNamed(name).placeholder.empty();
    line += fmt::format(" --{}{}{}", name, joined ? '=' : ' ', shellWord(value));
  }
  return line;
}

// The saved scene's base is the root of the base chain, so saved scenes never depend on each other.
void writeSceneFile(const std::filesystem::path& path, const Setup& setup) {
  if (!isSceneFile(path))
    throw InputError(fmt::format("a scene file's name ends in .toml, unlike {}", path.string()));
  requireWritable(path);
  BaseChain chain = baseChainOf(setup.input);
  requireNothingLost(path, chain);
  if (setup.exactness == Exactness::toTheBit) chain.options.remove("at");
  chain.root = lastingCopyOf(chain.root, path);

  Layer options = setup.options;
  options.removeIf([](const Assignment& each) { return each.option->is(trait::ofMachine); });
  const std::string text =
      formatSceneHeader({baseFor(chain.root, path), onTopOf(chain.options, options)});
  try {
    parseToml(text);
  } catch (const InputError&) {
    throw InputError(fmt::format("a scene file cannot name {}, which is not UTF-8", chain.root));
  }
  replaceFile(path, [&](std::ostream& out) { out << text; });
}

}  // namespace lockstep
