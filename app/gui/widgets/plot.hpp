#pragma once

#include <imgui.h>

#include <span>
#include <string_view>

#include "app/experiments/statistics.hpp"

namespace lockstep::gui {

struct Range {
  double low;
  double high;

  [[nodiscard]] double length() const { return high - low; }
};

// The one plot widget. It takes its place in the layout when constructed, as an item that can be
// hovered and dragged. Values past its ranges are cut off.
class Plot {
 public:
  Plot(const char* id, ImVec2 size, Range x, Range y);

  [[nodiscard]] ImVec2 at(double x, double y) const;
  [[nodiscard]] double xAt(float screenX) const;

  // In these two, value i belongs to the slot from x = i to i + 1.
  void band(std::span<const double> from, std::span<const double> to, ImU32 color) const;
  void line(std::span<const double> values, ImU32 color) const;

  // With a dot at its end.
  void curve(std::span<const Point> points, ImU32 color) const;
  // A horizontal line, with its text at the right.
  void level(double y, std::string_view words, ImU32 color) const;

  // Each has its text at the start of the line.
  void gridLine(double y, std::string_view words) const;
  void marker(double x, std::string_view words, ImU32 color, int textRow = 0) const;

  // `pivot` is the point of the text, from (0, 0) to (1, 1), that goes to `place`. It is then moved
  // to lie within the plot.
  void text(ImVec2 place, ImVec2 pivot, std::string_view words, ImU32 color,
            bool backed = false) const;

 private:
  ImVec2 corner_;
  ImVec2 size_;
  Range x_;
  Range y_;
};

// The next of 1, 2, 5, 10, ... at any power of ten.
double roundedUp(double value);

}  // namespace lockstep::gui
