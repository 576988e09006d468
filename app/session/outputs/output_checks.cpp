#include "app/session/outputs/output_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/capture/video.hpp"
#include "app/session/outputs/receipts.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/gadget/gadget4_run.hpp"
#include "engine/io/series.hpp"
#include "engine/io/snapshot.hpp"
#include "engine/io/visual/surfaces.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

Paths filesOf(const Output& output, const RunSpec& scene) {
  if (output.option == "out") return filesOfSnapshot(output.path, scene.unmodelled);
  const bool numbered = output.option == "video" && isFrameSequence(output.path);
  return {numbered ? frameName(output.path, 0) : output.path};
}

Paths filesAndMembersOf(const Output& output, const RunSpec& scene) {
  Paths files = filesOf(output, scene);
  if (output.option != "out" || scene.options.every == 0) return files;
  for (const fs::path& member : framesNamedAfter(output.path))
    std::ranges::move(filesOfSnapshot(member, scene.unmodelled), std::back_inserter(files));
  return files;
}

void requireNoMember(const fs::path& file) {
  if (!isNamedAsMember(placeOf(file)) || readRunMark(file).series == 0) return;
  throw InputError(
      fmt::format("{} is a member of a series; give another name, or --overwrite to replace it",
                  file.string()));
}

// A series' final file may only be replaced by a run that could continue that series.
void requireNoEndOfSeries(const Output& output, const Provenance& from) {
  const std::int64_t series = readRunMark(output.path).series;
  if (series == 0) return;
  for (const fs::path& name : {output.path, placeOf(output.path)}) {
    for (const fs::path& member : framesNamedAfter(name)) {
      const RunMark mark = readRunMark(member);
      const bool turnsOff =
          from.branches && mark.step > from.mark.step && mark.branch != from.mark.branch;
      if (mark.series != series ||
          (output.option == "out" && series == from.mark.series && !turnsOff))
        continue;
      throw InputError(fmt::format(
          "{} is the end of another run's series; give another name, or --overwrite to replace it",
          output.path.string()));
    }
  }
}

void requireApart(const std::vector<Output>& outputs, const RunSpec& scene, bool overwrite) {
  Paths all;
  for (const Output& output : outputs) {
    const Paths files = filesOf(output, scene);
    all.insert(all.end(), files.begin(), files.end());
    if (output.option == "out") {
      if (const auto shared = fileSharedBySnapshots(output.path)) requireWritable(*shared);
      if (goesOnInPlace(output.path, scene)) continue;
    }
    requireDistinctOutputs(files, scene.provenance.files);
    if (overwrite) continue;
    requireNoMember(files.front());
    // A run that writes the series is checked against each member instead, in conflictingMembers.
    const bool writesSeries =
        output.option == "out" && scene.options.every > 0 && output.path == scene.options.out;
    if (!writesSeries) requireNoEndOfSeries(output, scene.provenance);
  }
  requireDistinctOutputs(all, {});
}

void requireNoneNumberedAfter(const fs::path& name, const std::vector<Output>& outputs) {
  for (const auto& [option, path] : outputs) {
    if (!isNumberedAfter(name, placeOf(path))) continue;
    throw InputError(
        fmt::format("--{} {} is also one of the numbered files of {}; give another name", option,
                    path.string(), name.string()));
  }
}

bool liesIn(const fs::path& folder, const fs::path& file) {
  const fs::path relative = placeOf(file).lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

// Restricts the outputs that a scene or a checkpoint names, because such a file may be untrusted.
void checkUntrustedOutputs(const std::vector<Output>& outputs, const RunSpec& scene) {
  // Collect all the objections, so that a single error shows everything that is at risk.
  std::string harms;
  std::string flags;
  for (const Output& output : outputs) {
    const auto object = [&](const std::string& harm) {
      harms += fmt::format("{}its option {} would {}", harms.empty() ? "" : ", and ", output.option,
                           harm);
      flags += fmt::format("{}--{}", flags.empty() ? "" : " and ", output.option);
    };
    const Paths files = filesOf(output, scene);
    const auto outside = std::ranges::find_if(files, [&](const fs::path& file) {
      return !liesIn(fs::current_path(), file) && !liesIn(placeOf(scene.input).parent_path(), file);
    });
    if (outside != files.end()) {
      object(fmt::format("write {}, outside its own and the working folder", outside->string()));
      continue;
    }
    const Paths others =
        filesWithoutReceipt(output.path, scene.provenance.run(), filesAndMembersOf(output, scene));
    if (others.empty()) continue;
    const bool isMember = std::ranges::count(files, others.front()) == 0;
    object(fmt::format("{} {}, which is not known to be as this set-up left it",
                       isMember ? "write into the series of" : "replace", others.front().string()));
  }
  if (harms.empty()) return;
  throw InputError(
      fmt::format("{}: {}; if you want that, give {} yourself", scene.input, harms, flags));
}

// The run's last step, as far as it can be predicted at the start. Infinite if there is no limit.
double lastStepOf(const RunSpec& scene) {
  const Options& options = scene.options;
  const double steps =
      options.steps    ? static_cast<double>(*options.steps)
      : options.until  ? std::round((*options.until - scene.world.time) / options.settings.dt)
      : options.frames ? static_cast<double>(*options.frames) * options.settings.substeps
                       : HUGE_VAL;
  return static_cast<double>(scene.provenance.mark.step) + steps;
}

void requireRoomForSeries(const RunSpec& scene) {
  const Options& options = scene.options;
  // Check the last member, whose step number gives it the longest name.
  constexpr double manySteps = 1e15;
  const fs::path last = memberName(
      options.out, static_cast<std::int64_t>(std::clamp(lastStepOf(scene), 0.0, manySteps)));
  for (const fs::path& file : filesOfSnapshot(last, scene.unmodelled)) {
    if (std::error_code ignored; !fs::exists(file, ignored)) requireWritable(file);
  }
  conflictingMembers(options.out, scene, mayOverwrite(scene));
}

void requireNoEarlierRows(std::string_view option, const fs::path& file, const RunSpec& scene) {
  std::error_code ignored;
  if (scene.provenance.mark.step == 0 || !fs::exists(file, ignored) || mayOverwrite(scene)) return;
  throw InputError(
      fmt::format("a run that goes on has only its own rows, and would replace those in {}; give "
                  "--{} another name, or --overwrite",
                  file.string(), option));
}

}  // namespace

bool mayOverwrite(const RunSpec& scene) {
  return scene.options.overwrite && scene.options.sourceOf("overwrite") == Source::user;
}

void requireWritableOutputs(const RunSpec& scene) {
  const Options& options = scene.options;
  if (options.every > 0 && options.out.empty() && options.elements.empty())
    throw InputError("--every needs --out, which names the series: --out run.hdf5 --every 100");
  if (!scene.world.isOfSolids() &&
      !(options.contacts.empty() && options.wallLoads.empty() && options.fclib.empty()))
    throw InputError(scene.input + " has no solid bodies, and so no contacts to write");
  if (!options.measures.empty() && scene.world.gauges.empty())
    throw InputError(scene.input + " has no [[measure]] table, and so no measures to write");
  if (!options.elements.empty() &&
      (options.settings.gravitationalConstant == 0 || totalMass(scene.world) == 0))
    throw InputError(scene.input + " has no mutual gravity, and so no orbital elements to write");
  if (!options.cluster.empty() && options.settings.gravitationalConstant == 0)
    throw InputError(scene.input + " has no mutual gravity, and so no cluster to write");
  requireNoEarlierRows("cluster", options.cluster, scene);
  requireNoEarlierRows("measures", options.measures, scene);
  requireNoEarlierRows("elements", options.elements, scene);
  if (!options.fclib.empty()) requireFitForFclib(scene.world);

  if (isForGadget4(options.out)) requireFitForGadget4(options.out, scene.world, options.settings);
  checkUntrustedOutputs(outputsNamedByFile(options), scene);
  const std::vector<Output> outputs = outputsOf(options);
  if (isFrameSequence(options.video)) {
    requireNoEarlierFrames(options.video);
    requireNoneNumberedAfter(options.video, outputs);
  }
  requireApart(outputs, scene, mayOverwrite(scene));
  if (options.every == 0 || options.out.empty()) return;
  requireNoneNumberedAfter(options.out, outputs);
  requireRoomForSeries(scene);
}

void keepReceipts(const std::vector<Output>& outputs, const RunSpec& scene) {
  for (const Output& output : outputs)
    keepReceipt(output.path, scene.provenance.run(), filesAndMembersOf(output, scene));
}

void requireSavable(const fs::path& path, const RunSpec& scene) {
  requireApart({{"out", path}}, scene, mayOverwrite(scene));
}

Paths conflictingMembers(const fs::path& out, const RunSpec& scene, bool overwrite) {
  const Provenance& from = scene.provenance;
  const bool fromMember = stepOfMember(out, from.root).has_value();
  const bool fromSeries = fromMember || isSameFile(out, from.root);
  // A new branch may only start from the series' last member. A run that repeats an existing branch
  // must stop before it reaches the next branch.
  bool newBranch = from.branches;
  Paths inTheWay;
  for (const fs::path& member : framesNamedAfter(out)) {
    if (fs::is_directory(member)) continue;
    const std::optional<std::int64_t> step = stepOfMember(out, member);
    const bool earlier = step && *step < from.mark.step;
    const bool later = !step || *step > from.mark.step;
    if (!earlier && !later && isSameFile(member, from.root)) continue;

    const RunMark mark = readRunMark(member);
    // A member without a run mark can only be assigned to a series by its name.
    const bool sameSeries = mark.series != 0 ? mark.series == from.mark.series
                            : later          ? fromMember && !from.inheritsSeries
                                             : fromSeries;
    if (sameSeries && earlier) continue;
    const bool otherBranch = later && mark.branch != from.mark.branch;
    if (later && !otherBranch) newBranch = false;
    const bool reached = !step || static_cast<double>(*step) <= lastStepOf(scene);
    if (!overwrite && (!sameSeries || (otherBranch && (newBranch || reached)))) {
      throw InputError(fmt::format(
          "{} is of {}, and one series would hold both; give --out another name, or --overwrite to "
          "replace {}",
          member.string(),
          !sameSeries ? "another run"
          : from.branches && !scene.progress
              ? "a run that may have had other options, which only an .hdf5 checkpoint keeps"
              : "a run that went on with other options",
          sameSeries && from.mark.step > 0 ? "the later members" : "that series"));
    }
    const Paths files = filesOfSnapshot(member, scene.unmodelled);
    requireDistinctOutputs(files, from.files);
    if (overwrite) inTheWay.insert(inTheWay.end(), files.begin(), files.end());
  }
  return inTheWay;
}

}  // namespace lockstep
