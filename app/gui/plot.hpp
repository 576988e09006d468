#pragma once

#include <imgui.h>

#include <span>
#include <string_view>

namespace lockstep::gui {

// The one plot widget. It takes its place in the layout when constructed; series run from left to
// right over `slots` equal slots, and values past the range are cut off.
class Plot {
 public:
  Plot(ImVec2 size, std::size_t slots, double low, double high);

  // A bar in each slot, from one series up to the other.
  void band(std::span<const double> from, std::span<const double> to, ImU32 color) const;
  void line(std::span<const double> values, ImU32 color) const;
  void gridLine(double value, std::string_view text) const;

 private:
  [[nodiscard]] ImVec2 at(double slot, double value) const;

  ImVec2 corner_;
  ImVec2 size_;
  double slots_;
  double low_;
  double high_;
};

// The next of 1, 2, 5, 10, ... at any power of ten.
double roundedUp(double value);

}  // namespace lockstep::gui
