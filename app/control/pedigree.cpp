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

std::int64_t digestOfSetup(const Scene& scene) {
  return digestOf(std::to_string(digestOfCourse(scene.options)), digestOf(scene.world));
}

}  // namespace

bool Pedigree::read(const std::filesystem::path& file) const {
  return std::ranges::any_of(files, [&](const auto& each) { return isSameFile(each, file); });
}

std::int64_t Pedigree::run() const { return digestOf(std::to_string(mark.branch), setup); }

void Pedigree::branchOff(const Assignment& change, std::int64_t step) {
  const std::string text = fmt::format("at={}:{}={}", step, change.name, change.value);
  if (bearsOnCourse(text)) mark.branch = digestOf(text, mark.branch);
}

bool needsMark(const Scene& scene) {
  const Options& options = scene.options;
  if (options.out.empty()) return false;
  return options.every > 0 ||
         (scene.pedigree.inheritsSeries && !framesNamedAfter(options.out).empty());
}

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
  const std::optional<std::int64_t> stepInName = stepOfMember(scene.options.out, root);
  if (scene.progress) {
    mark.step = scene.progress->steps;
  } else if (!from.inheritsSeries) {
    // A series with no marks would otherwise be written over from its start.
    mark.step = stepInName.value_or(0);
  }
  // Only a checkpoint says how its run would have gone on.
  const bool asBefore =
      scene.progress && saved && digestOfCourse(*saved) == digestOfCourse(scene.options);
  from.branches = (from.inheritsSeries || stepInName) && !asBefore;
  const bool beginsSeries = !from.inheritsSeries && scene.options.every > 0;
  if (from.branches || beginsSeries || !outputsNamedByFile(scene.options, given).empty())
    from.setup = digestOfSetup(scene);
  if (from.branches) mark.branch = from.setup;
  if (beginsSeries) mark.series = from.setup;
  return from;
}

}  // namespace lockstep
