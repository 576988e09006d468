#include "engine/io/tipsy/info.hpp"

#include <fmt/format.h>

#include "engine/io/file/input_bytes.hpp"
#include "engine/io/file/text.hpp"
#include "engine/io/table/text.hpp"
#include "engine/io/toml/section.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr int tipsyInfoVersion = 1;

TipsyInfo parseTipsyInfo(const TomlValue& root) {
  if (const TomlValue* version = root.find("version");
      version == nullptr || version->number != tipsyInfoVersion)
    throw InputError(fmt::format("this Lockstep reads only its version {}", tipsyInfoVersion));
  Keys keys{"version", "bodies", "time",         "units",      "G",     "mass_factor",
            "spline",  "solids", "periodic_box", "gas_arrays", "names", "in_potentials"};
  for (const RunMarkField& field : runMarkFields) keys.emplace_back(field.name);
  const Section section(root, "it", keys);
  TipsyInfo info{.bodies = section.whole("bodies", 0, maxBodies),
                 .time = section.number("time"),
                 .units = std::get<UnitSystem>(Assignment("units", section.text("units")).value),
                 .massFactor = section.positive("mass_factor"),
                 .spline = section.flag("spline"),
                 .isRigid = section.flag("solids"),
                 .periodicBox = section.notNegative("periodic_box", 0),
                 .inPotentials = section.flag("in_potentials")};
  if (section.has("G")) info.gravitationalConstant = section.notNegative("G", 0);
  for (const auto& [name, value] : runMarkFields)
    info.mark.*value = markValueOf(section.number(name, 0));
  for (const TomlValue& array : section.get("gas_arrays").items) {
    section.require(isTipsyArrayName(array.text), "gas_arrays", "be a list of plain names");
    info.gasArrays.push_back(array.text);
  }
  for (const TomlValue& name : section.get("names").items) {
    const std::int64_t place = parseTableInteger(name.key).value_or(-1);
    if (place < 0 || place >= info.bodies) name.fail("there is no such body");
    info.names[static_cast<int>(place)] = name.text;
  }
  return info;
}

}  // namespace

bool isTipsyArrayName(std::string_view name) {
  const std::string lower = lowerCase(name);
  return !lower.empty() && lower != "iord" && lower != "param" &&
         lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

std::string formatTipsyInfo(const TipsyInfo& info) {
  std::string arrays;
  for (const std::string& name : info.gasArrays)
    arrays += (arrays.empty() ? "" : ", ") + tomlString(name);
  std::string text = fmt::format(
      "# What Lockstep needs to open the Tipsy file of this name as the run that wrote it.\n"
      "version = {}\nbodies = {}\ntime = {:.16e}\nunits = {}\nmass_factor = {:.16e}\nspline = {}\n"
      "solids = {}\nperiodic_box = {:.16e}\ngas_arrays = [{}]\n",
      tipsyInfoVersion, info.bodies, info.time, tomlString(nameOf(info.units)), info.massFactor,
      info.spline, info.isRigid, info.periodicBox, arrays);
  if (info.inPotentials) text += "in_potentials = true\n";
  if (info.gravitationalConstant) text += fmt::format("G = {:.16e}\n", *info.gravitationalConstant);
  for (const auto& [name, value] : runMarkFields) {
    if (info.mark.*value != 0) text += fmt::format("{} = {}\n", name, info.mark.*value);
  }
  text += "\n[names]\n";
  for (const auto& [place, name] : info.names)
    text += fmt::format("{} = {}\n", place, tomlString(printable(name)));
  return text;
}

std::optional<TipsyInfo> readTipsyInfo(const std::filesystem::path& tipsy) {
  const std::optional<std::filesystem::path> path = plainOrGzipped(tipsyInfoPath(tipsy));
  if (!path) return {};
  try {
    return parseTipsyInfo(parseToml(InputBytes(*path).view()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path->filename().string(), error.what()));
  }
}

}  // namespace lockstep
