#include "engine/io/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "engine/io/file/files.hpp"
#include "engine/io/input_file.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view digitsOfStep = "0123456789";
constexpr std::string_view gadgetFolderPrefix = "snapdir_";
constexpr std::size_t ownNumberWidth = 6;

struct NumberedName {
  std::string pattern;  // the name without its number and piece
  std::int64_t number;
  // The number is zero-padded or in --every's form. Other names may end in a year or a body count.
  bool looksCounted;
  bool isLaterPiece;
};

// Parses a name made of a prefix, one of "-_.", a number, an optional Gadget ".PIECE", and an
// optional extension.
std::optional<NumberedName> splitNumberedName(const fs::path& path) {
  std::string name = path.filename().string();
  std::string extension = path.extension().string();
  if (extension.find_first_not_of(digitsOfStep, 1) == std::string::npos) extension.clear();
  name.resize(name.size() - extension.size());

  const auto takeDigits = [&] {
    std::string digits = name.substr(name.find_last_not_of(digitsOfStep) + 1);
    name.resize(name.size() - digits.size());
    return digits;
  };
  std::string digits = takeDigits();
  std::string piece;
  const bool followsNumber = name.size() > 1 && name.back() == '.' &&
                             digitsOfStep.find(name[name.size() - 2]) != std::string_view::npos;
  if (followsNumber && (digits == "0" || (!digits.starts_with('0') && digits.size() < 5))) {
    name.pop_back();
    piece = std::exchange(digits, takeDigits());
  }

  const bool own = name.ends_with('-');
  if (!own && !name.ends_with('_') && !name.ends_with('.')) return std::nullopt;
  if (digits.size() < (own ? ownNumberWidth : 3) || digits.size() > 18) return std::nullopt;
  return NumberedName{name + '/' + extension, std::stoll(digits), own || digits.starts_with('0'),
                      !piece.empty() && piece != "0"};
}

struct FoundSeries {
  std::map<std::int64_t, fs::path> members;
  bool looksCounted = false;
};

void gatherSeries(const fs::path& folder, std::map<std::string, FoundSeries>& byPattern) {
  std::error_code ignored;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const fs::path path = folder / entry.path().filename();
    if (entry.is_directory(ignored)) {
      if (path.filename().string().starts_with(gadgetFolderPrefix)) gatherSeries(path, byPattern);
    } else if (const auto name = splitNumberedName(path); name && !name->isLaterPiece) {
      // Lockstep writes these, but does not read them.
      if (extensionOf(path) == ".vtu" || extensionOf(path) == ".vtkhdf") continue;
      FoundSeries& series = byPattern[name->pattern];
      series.members.emplace(name->number, path);
      series.looksCounted = series.looksCounted || name->looksCounted;
    }
  }
}

}  // namespace

fs::path memberName(const fs::path& out, std::int64_t step) {
  return out.parent_path() / fmt::format("{}-{:0{}}{}", out.stem().string(), step, ownNumberWidth,
                                         out.extension().string());
}

std::optional<std::int64_t> stepOfMember(const fs::path& out, const fs::path& file) {
  const std::optional<NumberedName> name = splitNumberedName(file);
  std::error_code ignored;
  if (!name || !fs::equivalent(memberName(out, name->number), file, ignored)) return std::nullopt;
  return name->number;
}

bool isNamedAsMember(const fs::path& file) {
  const std::optional<NumberedName> name = splitNumberedName(file);
  return name && name->pattern.find("-/") != std::string::npos;
}

Series findSeries(const fs::path& input) {
  std::error_code ignored;
  const bool isFolder = fs::is_directory(input, ignored);
  const std::optional<NumberedName> name = isFolder ? std::nullopt : splitNumberedName(input);
  if (!isFolder && !name) return {};

  fs::path folder = isFolder ? input : input.parent_path();
  const fs::path whole = fs::weakly_canonical(fs::absolute(folder / "."), ignored);
  if (name && whole.filename().string().starts_with(gadgetFolderPrefix))
    folder = whole.parent_path();
  std::map<std::string, FoundSeries> byPattern;
  gatherSeries(folder, byPattern);
  std::erase_if(byPattern, [&](const auto& each) {
    const auto& [pattern, found] = each;
    return !found.looksCounted ||
           (name && (pattern != name->pattern || !found.members.contains(name->number)));
  });
  if (byPattern.empty()) return {};

  const auto longest = std::ranges::max_element(
      byPattern, {}, [](const auto& each) { return each.second.members.size(); });
  Series series;
  for (const auto& [number, path] : longest->second.members) {
    if (name && number < name->number) ++series.place;
    series.members.push_back(path);
  }
  return series;
}

std::vector<fs::path> seriesInFolder(const fs::path& input) {
  std::error_code ignored;
  if (!fs::is_directory(input, ignored)) return {};
  std::vector<fs::path> members = findSeries(input).members;
  if (members.size() == 1 && locateInputFile(input) != input) return {};
  return members;
}

void refuseSeriesFolder(const fs::path& input) {
  const std::vector<fs::path> members = seriesInFolder(input);
  if (members.empty()) return;
  throw InputError(fmt::format(
      "{}: it is the folder of a series; name a snapshot in it, such as {} to go on from the last",
      input.string(), members.back().string()));
}

}  // namespace lockstep
