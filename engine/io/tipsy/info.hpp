// A TOML file beside a Tipsy file, with the facts about a run that Tipsy's records cannot hold.
#pragma once

#include "engine/io/input_file.hpp"
#include "engine/io/run_mark.hpp"

namespace lockstep {

// It has no dot, because yt and pynbody treat every FILE.NAME as an array.
inline constexpr std::string_view tipsyInfoEnding = "-info";

struct TipsyInfo {
  int bodies = 0;
  double time = 0;
  UnitSystem units;
  std::optional<double> gravitationalConstant;  // empty if the units are unknown
  double massFactor = 1;                        // the records' masses divided by the run's
  bool spline = true;
  bool isRigid = false;
  double periodicBox = 0;
  bool inPotentials = false;
  RunMark mark;
  std::vector<std::string> gasArrays;  // each is in FILE.NAME, in the run's units
  std::map<int, std::string> names;    // by index in the file
};

inline std::filesystem::path tipsyInfoPath(std::filesystem::path tipsy) {
  return tipsy += tipsyInfoEnding;
}

bool isTipsyArrayName(std::string_view name);

std::string formatTipsyInfo(const TipsyInfo& info);
// Nothing if there is no such file. Throws InputError.
std::optional<TipsyInfo> readTipsyInfo(const std::filesystem::path& tipsy);

}  // namespace lockstep
