#include "app/control/pedigree.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/control/output_checks.hpp"
#include "app/control/series.hpp"
#include "app/io/files.hpp"

namespace lockstep {
namespace {

// Of NAME=VALUE, or of at=STEP:NAME=VALUE.
bool bearsOnCourse(std::string_view text) {
  if (text.starts_with("at=")) text.remove_prefix(text.find(':') + 1);
  const std::string_view name = text.substr(0, text.find('='));
  constexpr auto incidental = std::to_array<std::string_view>(
      {"backend", "sync", "reduce", "streams", "block-size", "substeps", "twin", "show", "cells"});
  const auto isLive = [&](const Option& option) {
    return option.name == name && option.effect == Effect::live;
  };
  return name == eventName || (std::ranges::any_of(optionTable(), isLive) &&
                               !suitsOneMachine(name) && std::ranges::count(incidental, name) == 0);
}

std::int64_t digestOfCourse(const std::vector<std::string>& options) {
  std::int64_t digest = 0;
  for (const std::string& text : options) {
    if (bearsOnCourse(text)) digest = digestOf(text, digest);
  }
  return digest;
}

// In a checkpoint's form and order.
std::int64_t digestOfCourse(const Options& options) {
  std::vector<std::string> texts;
  for (const Option& option : optionTable()) {
    if (option.effect == Effect::live)
      texts.push_back(fmt::format("{}={}", option.name, option.get(options)));
  }
  for (const ScheduledChange& change : options.schedule)
    texts.push_back(fmt::format("at={}:{}={}", change.step, change.name, change.value));
  return digestOfCourse(texts);
}

// The outputs that a file names count too, so that it cannot pass for a run that the user typed.
std::int64_t digestOfSetup(const Scene& scene, const Assignments& given) {
  std::int64_t digest =
      digestOf(std::to_string(digestOfCourse(scene.options)), digestOf(scene.world));
  for (const auto& [option, path] : outputsOf(scene.options)) {
    if (!assigns(given, option)) digest = digestOf(path.native(), digest);
  }
  return digest;
}

bool needsMark(const Options& options, const Assignments& given) {
  return !options.out.empty() && (options.every > 0 || !assigns(given, "out"));
}

}  // namespace

bool Pedigree::read(const std::filesystem::path& file) const {
  return std::ranges::any_of(files, [&](const auto& each) { return isSameFile(each, file); });
}

void Pedigree::branchOff(const Assignment& change, std::int64_t step) {
  const std::string text = fmt::format("at={}:{}={}", step, change.name, change.value);
  if (mark.series != 0 && bearsOnCourse(text)) mark.branch = digestOf(text, mark.branch);
}

bool needsMark(const Scene& scene) { return needsMark(scene.options, scene.pedigree.given); }

Pedigree pedigreeOf(const Scene& scene, const std::string& root,
                    std::vector<std::filesystem::path> files, const Assignments& given) {
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  Pedigree from{.files = std::move(files), .given = given};
  RunMark& mark = from.mark;
  std::optional<std::vector<std::string>> saved;
  if (!isBuiltInScene(root)) {
    from.root = root;
    saved = savedOptionsOf(root);
    // A checkpoint whose bodies were edited starts a new run.
    if (!saved || scene.progress) mark = readRunMark(root);
  }
  from.inheritsSeries = mark.series != 0;
  if (scene.progress) {
    mark.step = scene.progress->steps;
  } else if (!from.inheritsSeries) {
    // A series with no marks would otherwise be written over from its start.
    mark.step = stepOfMember(scene.options.out, root).value_or(0);
  }
  from.branches =
      from.inheritsSeries && saved && digestOfCourse(*saved) != digestOfCourse(scene.options);
  if (from.branches) mark.branch = digestOfSetup(scene, given);
  if (!from.inheritsSeries && needsMark(scene.options, given))
    mark.series = digestOfSetup(scene, given);
  return from;
}

}  // namespace lockstep
