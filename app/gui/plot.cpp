#include "app/gui/plot.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "app/gui/theme.hpp"

namespace lockstep::gui {

Plot::Plot(ImVec2 size, std::size_t slots, double low, double high)
    : corner_(ImGui::GetCursorScreenPos()),
      size_(size),
      slots_(static_cast<double>(slots)),
      low_(low),
      high_(high) {
  ImGui::Dummy(size);
  ImGui::GetWindowDrawList()->AddRectFilled(at(0, high), at(slots_, low),
                                            IM_COL32(12, 14, 20, 255));
}

ImVec2 Plot::at(double slot, double value) const {
  const double height = std::clamp((value - low_) / (high_ - low_), 0.0, 1.0);
  return {corner_.x + size_.x * static_cast<float>(slot / slots_),
          corner_.y + size_.y * static_cast<float>(1 - height)};
}

void Plot::band(std::span<const double> from, std::span<const double> to, ImU32 color) const {
  for (std::size_t i = 0; i < to.size(); ++i) {
    const ImVec2 top = at(static_cast<double>(i), to[i]);
    const ImVec2 bottom = at(static_cast<double>(i + 1), from[i]);
    if (bottom.y - top.y > 0.2F) ImGui::GetWindowDrawList()->AddRectFilled(top, bottom, color);
  }
}

void Plot::line(std::span<const double> values, ImU32 color) const {
  std::vector<ImVec2> points;
  for (const double value : values)
    points.push_back(at(static_cast<double>(points.size()) + 0.5, value));
  ImGui::GetWindowDrawList()->AddPolyline(points.data(), static_cast<int>(points.size()), color, 0,
                                          em(0.08F));
}

void Plot::gridLine(double value, std::string_view text) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 left = at(0, value);
  list.AddLine(left, at(slots_, value), IM_COL32(255, 255, 255, 28));
  if (text.empty()) return;
  const ImVec2 extent = ImGui::CalcTextSize(text.data(), text.data() + text.size());
  const ImVec2 place{left.x + em(0.25F), std::min(left.y + 1, corner_.y + size_.y - extent.y)};
  list.AddRectFilled({left.x, place.y}, {place.x + extent.x + em(0.25F), place.y + extent.y},
                     IM_COL32(12, 14, 20, 190));
  list.AddText(place, dimColor, text.data(), text.data() + text.size());
}

double roundedUp(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1, 2, 5}) {
    if (value <= step * power) return step * power;
  }
  return 10 * power;
}

}  // namespace lockstep::gui
