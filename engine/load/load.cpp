#include "engine/load/load.hpp"

#include <fmt/format.h>

#include "engine/io/file/files.hpp"
#include "engine/io/gadget/gadget.hpp"
#include "engine/load/base_chain.hpp"
#include "engine/load/input.hpp"
#include "engine/load/saved_variants.hpp"
#include "engine/load/solid_chooser.hpp"

namespace lockstep {
namespace {

// The window tells the input's own changes from those that were recorded on top of it.
Layer withOwnSchedule(Layer own) {
  const Schedule schedule = own.schedule();
  std::vector<ScheduledChange> changes(schedule.begin(), schedule.end());
  for (ScheduledChange& each : changes) each.change.origin.source = Source::input;
  if (!changes.empty()) own.setSchedule(std::move(changes));
  return own;
}

// Merges the layers, and makes the bodies. With `platforms`, a scene that cannot run is refused
// before it is generated.
RunSpec build(const std::string& name, Input& input, const Layer& user, Platforms* platforms) {
  const Layer own = withOwnSchedule(ownLayer(input.file.options, user));
  RunSpec scene{.input = name,
                .format = input.file.format,
                .options = resolve(merge(own, user)),
                .notes = std::move(input.file.warnings),
                .progress = input.file.progress,
                .savedOptions = std::move(input.savedOptions),
                .unmodelled = std::move(input.file.unmodelled)};
  Options& options = scene.options;
  const UnitConversion conversion = conversionBetween(own.scale, options.scale);

  const auto workload = concerning(name, [&] { return input.size(options, conversion); });
  if (workload && platforms != nullptr) makePlan(*platforms, options, *workload);
  if (platforms != nullptr) options.settings.tellProgress = platforms->tellProgress();
  concerning(name, [&] {
    scene.world = input.build(options, conversion);
    convertUnits(scene, conversion);
  });
  suitGravityToSolids(options, scene.world);
  return scene;
}

RunSpec loadInput(const std::string& name, Input& input, const Layer& user, Platforms& platforms) {
  input.adapt(user, platforms);
  RunSpec scene = build(name, input, user, &platforms);
  input.choose(scene, platforms);
  if (user.has("precision")) requirePrecisionToSuit(scene.options.settings);
  return scene;
}

// Loads an input that has no base.
RunSpec loadRoot(const std::string& name, const Layer& user, Platforms& platforms) {
  return loadInput(name, *readInput(name, user), user, platforms);
}

// Loads the root with the user's options on top of the files'.
RunSpec loadOnBase(const BaseChain& chain, const Layer& user, Platforms& platforms) {
  std::vector<std::string> notes;
  const Layer kept = withoutUnavailableVariants(
      chain.options, platforms, notes,
      [&](const Layer& saved) {
        // The root's units are not known yet, and any will do to choose a platform.
        Layer all = onTopOf(saved, user);
        all.add({"units", "si"});
        return resolve(all);
      },
      [&](const Options& options) { choosePlatform(platforms, options); });
  const auto load = [&](const Layer& saved) {
    RunSpec scene = concerning(chain.files.back() + ": its base", [&] {
      return loadRoot(chain.root, onTopOf(saved, user), platforms);
    });
    makePlan(platforms, scene.options, workloadOf(scene.world));
    scene.notes.insert(scene.notes.end(), notes.begin(), notes.end());
    return scene;
  };
  try {
    return load(kept);
  } catch (const InputError& error) {
    // A smaller GPU has the same variants, and may lack the room for them.
    const Layer portable = withoutVariants(kept);
    if (portable.texts().size() == kept.texts().size()) throw;
    notes.push_back(fmt::format("left out the saved variants, since {}", error.what()));
    return load(portable);
  }
}

// Units decide how an input is read and what is chosen for it, so those that the run would change
// to before its first step are given from the start.
Layer withUnitsOfFirstStep(Layer user) {
  if (user.has("units")) return user;
  for (const auto& [step, change] : user.schedule()) {
    if (step == 0 && change.name() == "units") user.add(change);
  }
  return user;
}

// Adds a note if `type-softening` names a type that no body has.
void noteAbsentTypes(RunSpec& scene) {
  std::map<int, double> unused = scene.options.settings.typeSoftening;
  if (unused.empty() || scene.world.bodies.empty()) return;
  const std::vector<std::uint64_t> counts = countByType(scene.world);
  std::vector<std::string> present;
  for (int type = 0; type < std::ssize(counts); ++type) {
    if (counts[type] == 0) continue;
    present.push_back(nameOfType(type));
    unused.erase(type);
  }
  if (unused.empty()) return;
  scene.notes.push_back(fmt::format("type-softening {} applies to no body; the types here are: {}",
                                    formatTypeLengths(unused), fmt::join(present, ", ")));
}

}  // namespace

RunSpec loadScene(const std::string& input, const Layer& given, Platforms& platforms) {
  const Layer user = withUnitsOfFirstStep(given);
  BaseChain chain;
  RunSpec scene;
  std::vector<std::filesystem::path> files = filesReadBy([&] {
    chain = baseChainOf(input);
    scene =
        chain.files.empty() ? loadRoot(input, user, platforms) : loadOnBase(chain, user, platforms);
  });
  noteAbsentTypes(scene);
  scene.input = input;
  scene.provenance = provenanceOf(scene, chain.root, std::move(files));
  return scene;
}

RunSpec loadScene(const Scene& scene, const Layer& given, Platforms& platforms) {
  const Layer user = withUnitsOfFirstStep(given);
  RunSpec spec;
  std::vector<std::filesystem::path> files = filesReadBy([&] {
    spec = loadInput(std::string(programsScene), *readInput(scene, user), user, platforms);
  });
  noteAbsentTypes(spec);
  spec.provenance = provenanceOf(spec, {}, std::move(files));
  return spec;
}

RunSpec readScene(const std::string& path, const Layer& user) {
  return build(path, *readFileInput(path, user), user, nullptr);
}

}  // namespace lockstep
