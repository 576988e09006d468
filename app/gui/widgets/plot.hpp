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

// The widget behind every plot. Constructing it adds an item to the layout that can be hovered and
// dragged. Values outside its ranges are clamped.
class Plot {
 public:
  Plot(const char* id, ImVec2 size, Range x, Range y);

  [[nodiscard]] ImVec2 at(double x, double y) const;
  [[nodiscard]] double xAt(float screenX) const;

  // In these two, value i belongs to the slot from x = i to i + 1.
  void band(std::span<const double> from, std::span<const double> to, ImU32 color) const;
  void line(std::span<const double> values, ImU32 color) const;

  // A polyline with a dot at its last point.
  void curve(std::span<const Point> points, ImU32 color) const;
  // A horizontal line, with its text at the right.
  void level(double y, std::string_view words, ImU32 color) const;

  // A horizontal grid line and a vertical marker, each labelled at its start.
  void gridLine(double y, std::string_view words) const;
  void marker(double x, std::string_view words, ImU32 color, int textRow = 0) const;

  // Draws text with its point `pivot`, from (0, 0) to (1, 1), at `place`. The text is shifted if
  // necessary to stay inside the plot.
  void text(ImVec2 place, ImVec2 pivot, std::string_view words, ImU32 color,
            bool backed = false) const;

 private:
  ImVec2 corner_;
  ImVec2 size_;
  Range x_;
  Range y_;
};

// Rounds up to 1, 2 or 5 times a power of ten.
double roundedUp(double value);

}  // namespace lockstep::gui
