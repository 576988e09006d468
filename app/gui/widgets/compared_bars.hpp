#pragma once

#include "app/experiments/comparison.hpp"

namespace lockstep::gui {

// What is shown of one value. Without a time it has only its name, and why in place of the time.
struct ComparedBar {
  std::string name;
  std::string time;
  std::string spread;
  std::string error;
  std::string details;
  std::optional<float> length;  // as a share of the slowest
  bool fastest = false;
  bool unreliable = false;
  bool wrong = false;
  bool unchecked = false;
};

std::vector<ComparedBar> barsOf(const ComparisonReport& report);

}  // namespace lockstep::gui
