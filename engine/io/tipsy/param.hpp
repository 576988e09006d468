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
  // The units, in which G is 1. They are physical only if the file has dKpcUnit and dMsolUnit.
  [[nodiscard]] UnitSystem units() const;
};

// Finds the parameter file in the same folder that shares the Tipsy file's stem or refers to it.
// Failing that, it takes the folder's only one, unless that belongs to other files.
std::optional<TipsyParameters> findTipsyParameters(const std::filesystem::path& tipsy);

// `units` are the Tipsy file's, in which G is 1. pynbody and yt use one parameter file for a whole
// folder, so none is added if an identical one exists. Returns warnings for the user.
std::vector<std::string> writeTipsyParameters(const std::filesystem::path& tipsy,
                                              const UnitSystem& units, bool doubles);

}  // namespace lockstep
