#pragma once

#include "app/experiments/comparison.hpp"

namespace lockstep::gui {

// One bar of the Compare tab. For a value that was not measured, `time` gives the reason.
struct ComparedBar {
  std::string name;
  std::string time;
  std::string spread;
  std::string error;
  std::string details;
  std::optional<float> length;  // as a fraction of the slowest
  bool fastest = false;
  bool unreliable = false;
  bool wrong = false;
  bool unchecked = false;
};

std::vector<ComparedBar> barsOf(const ComparisonReport& report);

}  // namespace lockstep::gui
