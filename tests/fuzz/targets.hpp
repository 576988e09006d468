// A fuzz target for each thing that Lockstep parses. See docs/testing.md.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::fuzz {

// It writes its files into the working folder.
struct Target {
  // Gives whether Lockstep accepted the input. Whatever it throws is a finding.
  std::function<bool(std::string_view input)> run;
  std::vector<std::string> seeds;  // all of which are accepted
  std::size_t longestInput = 4096;
};

Target tableTarget();
Target tipsyTarget();
Target gadgetTarget();
Target orbitsTarget();
Target nemoTarget();
Target sceneTarget();
Target optionsTarget();
Target resultsTarget();
Target seriesTarget();
Target gadgetHdf5Target();
Target checkpointTarget();
Target fclibTarget();
Target meshTarget();
Target packingTarget();
Target editsTarget();

struct TargetRow {
  std::string_view name;
  Target (*make)();
};

inline constexpr auto targets = std::to_array<TargetRow>({
    {"table", tableTarget},
    {"tipsy", tipsyTarget},
    {"gadget", gadgetTarget},
    {"orbits", orbitsTarget},
    {"nemo", nemoTarget},
    {"scene", sceneTarget},
    {"options", optionsTarget},
    {"results", resultsTarget},
    {"series", seriesTarget},
    {"gadget_hdf5", gadgetHdf5Target},
    {"checkpoint", checkpointTarget},
    {"fclib", fclibTarget},
    {"mesh", meshTarget},
    {"packing", packingTarget},
    {"edits", editsTarget},
});

}  // namespace lockstep::fuzz
