// A small plot against simulated time, under a heading with its values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/gui/widgets/plot.hpp"

namespace lockstep::gui {

struct TimeCurve {
  std::string name;  // empty if it is alone in its chart
  ImU32 color;
  std::vector<double> values;  // one for each time
  std::string tag = {};        // a label drawn on the curve
  std::optional<double> average = {};
};

struct TimeChart {
  std::string title;
  std::string help;
  std::vector<TimeCurve> curves;
  std::optional<double> level;  // a reference line that is always in view
  int digits = 3;
  bool logarithmic = false;
};

// Fills the remaining space with the charts, up to three in a row. They share `times`, which must
// not be empty. The headings give the values at `pointedAt`, or else the latest. Returns the time
// that is now under the pointer.
std::optional<double> drawTimeCharts(std::span<const TimeChart> charts,
                                     std::span<const double> times, std::optional<double> pointedAt,
                                     std::string_view timeUnit);

}  // namespace lockstep::gui
