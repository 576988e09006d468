#include "engine/io/tipsy/param.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/file/files.hpp"
#include "engine/io/table/text.hpp"
#include "engine/io/tipsy/info.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view parameterHeading = "# Written by Lockstep, for pynbody and yt.\n";
constexpr double kiloparsec = 1e3 * cgs::parsec;

TipsyParameters readParameters(const fs::path& path) {
  const std::string text = readFile(path);
  TipsyParameters parameters{.path = path, .isLocksteps = text.starts_with(parameterHeading)};
  for (const TableLine& line : splitLines(text)) {
    const auto fields = splitFields(line.text.substr(0, line.text.find('#')), '=');
    if (!line.isComment() && fields.size() == 2)
      parameters.values[std::string(fields[0])] = fields[1];
  }
  return parameters;
}

std::vector<fs::path> filesBeside(const fs::path& file, std::string_view ending) {
  std::vector<fs::path> found;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(fs::absolute(file).parent_path(), ignored)) {
    if (entry.path().string().ends_with(ending) && entry.is_regular_file(ignored))
      found.push_back(file.parent_path() / entry.path().filename());
  }
  std::ranges::sort(found);
  return found;
}

// "run" for run.tipsy, run.00100 and run-000100.tipsy.
std::string runNameOf(const fs::path& tipsy) {
  constexpr std::size_t memberDigits = 6;
  const std::string stem = tipsy.stem();
  const std::size_t dash = stem.find_last_not_of("0123456789");
  const bool isMember =
      dash != std::string::npos && stem[dash] == '-' && stem.size() > dash + memberDigits;
  return isMember ? stem.substr(0, dash) : stem;
}

}  // namespace

std::optional<double> TipsyParameters::number(const std::string& name) const {
  const auto found = values.find(name);
  if (found == values.end()) return std::nullopt;
  const std::optional<double> value = parseTableNumber(found->second);
  if (value && std::isfinite(*value)) return value;
  throw InputError(fmt::format("{}: {} is '{:.40}', which is not a finite number",
                               path.filename().string(), name, found->second));
}

UnitSystem TipsyParameters::units() const {
  const double length = number("dKpcUnit").value_or(0) * kiloparsec;
  const double mass = number("dMsolUnit").value_or(0) * cgs::solarMass;
  if (!(length > 0 && mass > 0)) return {};
  return {length, mass, std::sqrt(cgs::newtonsConstant * mass / length)};
}

std::optional<TipsyParameters> findTipsyParameters(const fs::path& tipsy) {
  const std::vector<fs::path> candidates = filesBeside(tipsy, ".param");
  const std::string run = runNameOf(tipsy);
  for (const fs::path& path : candidates) {
    if (path.stem() == run || path.stem() == tipsy.filename()) return readParameters(path);
  }
  for (const fs::path& path : candidates) {
    TipsyParameters parameters = readParameters(path);
    const fs::path input = parameters.values["achInFile"];
    const fs::path output = parameters.values["achOutName"];
    if (input.filename() == tipsy.filename() || output.filename() == run ||
        (candidates.size() == 1 && input.empty() && output.empty() && !parameters.isLocksteps))
      return parameters;
  }
  return std::nullopt;
}

std::vector<std::string> writeTipsyParameters(const fs::path& tipsy, const UnitSystem& units,
                                              bool doubles) {
  std::string text(parameterHeading);
  if (units.physical()) {
    text += fmt::format("dKpcUnit = {:.15g}\ndMsolUnit = {:.15g}\n", units.lengthCm / kiloparsec,
                        units.massGrams / cgs::solarMass);
  }
  text += fmt::format("bComove = 0\nbPeriodic = 0\n{}",
                      doubles ? "bDoublePos = 1\nbDoubleVel = 1\n" : "");

  const std::vector<fs::path> others = filesBeside(tipsy, ".param");
  const fs::path own = tipsy.parent_path() / (runNameOf(tipsy) + ".param");
  const bool exists = std::ranges::count(others, own) > 0;
  const bool saysSame =
      std::ranges::any_of(others, [&](const fs::path& other) { return readFile(other) == text; });
  const bool needed = exists || (!saysSame && (units.physical() || doubles));
  // A parameter file of the user's own is never replaced.
  const bool isUsers = exists && !readParameters(own).isLocksteps;
  bool misleads = others.size() > (exists ? 1 : 0) && !(saysSame && others.size() == 1);
  if (needed && !isUsers && (!exists || readFile(own) != text)) {
    replaceFile(own, [&](std::ostream& out) { out << text; });
    const auto isOtherRun = [&](const fs::path& info) {
      return runNameOf(info) != runNameOf(tipsy);
    };
    misleads = misleads || std::ranges::any_of(filesBeside(tipsy, tipsyInfoEnding), isOtherRun);
  }
  if (!misleads && !isUsers) return {};
  return {fmt::format(
      "pynbody and yt take one .param file for a whole folder, and that of {} has {}; for them, "
      "write it to a folder of its own",
      tipsy.string(), isUsers ? "one of yours" : "files in other units")};
}

}  // namespace lockstep
