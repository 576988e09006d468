#include "engine/load/provenance.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/file/files.hpp"
#include "engine/io/series.hpp"
#include "engine/load/built_in_scenes.hpp"
#include "engine/load/run_spec.hpp"

namespace lockstep {
namespace {

// Whether another value of the option makes another run.
bool bearsOnCourse(const Option& option) {
  return option.effect == Effect::event ||
         (option.effect == Effect::live && !option.is(trait::incidental));
}

std::int64_t digestOfChange(const ScheduledChange& change, std::int64_t digest) {
  return bearsOnCourse(*change.change.option) ? digestOf("at=" + change.text(), digest) : digest;
}

std::int64_t digestOfCourse(const Options& options) {
  std::int64_t digest = 0;
  for (const Option& option : optionTable()) {
    if (bearsOnCourse(option))
      digest = digestOf(fmt::format("{}={}", option.name, option.textIn(options)), digest);
  }
  for (const ScheduledChange& change : options.schedule) digest = digestOfChange(change, digest);
  return digest;
}

std::int64_t digestOfSetup(const RunSpec& scene) {
  return digestOf(std::to_string(digestOfCourse(scene.options)), digestOf(scene.world));
}

}  // namespace

bool Provenance::read(const std::filesystem::path& file) const {
  return std::ranges::any_of(files, [&](const auto& each) { return isSameFile(each, file); });
}

std::int64_t Provenance::run() const { return digestOf(std::to_string(mark.branch), setup); }

void Provenance::branchOff(const Assignment& change, std::int64_t step) {
  mark.branch = digestOfChange({step, change}, mark.branch);
}

bool goesOnInPlace(const std::filesystem::path& out, const RunSpec& scene) {
  const std::filesystem::path& root = scene.provenance.root;
  return root == scene.input && isSameFile(out, root) && isOwnSnapshot(root) &&
         (scene.progress || !isCheckpointFile(root));
}

bool needsMark(const RunSpec& scene) {
  const Options& options = scene.options;
  if (options.out.empty()) return false;
  return options.every > 0 ||
         (scene.provenance.inheritsSeries && !framesNamedAfter(options.out).empty());
}

Provenance provenanceOf(const RunSpec& scene, const std::string& root,
                        std::vector<std::filesystem::path> files) {
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  Provenance from{.files = std::move(files)};
  RunMark& mark = from.mark;
  if (!root.empty() && !isBuiltInScene(root)) {
    from.root = root;
    // A checkpoint whose bodies were edited starts a new run.
    if (scene.progress || !isCheckpointFile(root)) mark = readRunMark(root);
  }
  from.inheritsSeries = mark.series != 0;
  const std::optional<std::int64_t> stepInName = stepOfMember(scene.options.out, root);
  if (scene.progress) {
    mark.step = scene.progress->steps;
  } else if (!from.inheritsSeries) {
    // A series with no marks would otherwise be written over from its start.
    mark.step = stepInName.value_or(0);
  }
  // Only a checkpoint says how its run would have gone on.
  const bool asBefore =
      scene.savedOptions && digestOfCourse(*scene.savedOptions) == digestOfCourse(scene.options);
  from.branches = (from.inheritsSeries || stepInName) && !asBefore;
  const bool beginsSeries = !from.inheritsSeries && scene.options.every > 0;
  if (from.branches || beginsSeries || !outputsNamedByFile(scene.options).empty())
    from.setup = digestOfSetup(scene);
  if (from.branches) mark.branch = from.setup;
  if (beginsSeries) mark.series = from.setup;
  return from;
}

}  // namespace lockstep
