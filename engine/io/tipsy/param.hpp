// The parameter file of PKDGRAV, Gasoline and ChaNGa, from which pynbody and yt take the units of
// a Tipsy file.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/units/unit_system.hpp"

namespace lockstep {

struct TipsyParameters {
  std::filesystem::path path;
  std::map<std::string, std::string> values;
  bool isLocksteps = false;

  [[nodiscard]] std::optional<double> number(const std::string& name) const;
  // Those in which G is 1. They are not physical unless it has dKpcUnit and dMsolUnit.
  [[nodiscard]] UnitSystem units() const;
};

// The one in the folder that has the Tipsy file's stem or names it, or else the only one there,
// unless that is for other files.
std::optional<TipsyParameters> findTipsyParameters(const std::filesystem::path& tipsy);

// `units` are the file's, in which G is 1. Those programs take one parameter file for a whole
// folder, so none is added where one says the same. Returns what the user should hear of.
std::vector<std::string> writeTipsyParameters(const std::filesystem::path& tipsy,
                                              const UnitSystem& units, bool doubles);

}  // namespace lockstep
