#include "app/gui/widgets/plot.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "app/gui/widgets/text.hpp"

namespace lockstep::gui {

Plot::Plot(const char* id, ImVec2 size, Range x, Range y)
    : corner_(ImGui::GetCursorScreenPos()),
      size_(std::max(size.x, 1.0F), std::max(size.y, 1.0F)),
      x_(x),
      y_(y) {
  ImGui::InvisibleButton(id, size_);
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            wellColor);
}

ImVec2 Plot::at(double x, double y) const {
  const auto share = [](Range range, double value) {
    return static_cast<float>(std::clamp((value - range.low) / range.length(), 0.0, 1.0));
  };
  return {corner_.x + size_.x * share(x_, x), corner_.y + size_.y * (1 - share(y_, y))};
}

double Plot::xAt(float screenX) const {
  return x_.low + x_.length() * (screenX - corner_.x) / size_.x;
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
  // Clip, because the mitre of a sharp corner can extend outside the plot.
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(corner_, {corner_.x + size_.x, corner_.y + size_.y}, true);
  list.AddPolyline(points.data(), static_cast<int>(points.size()), color, 0, em(0.08F));
  list.PopClipRect();
}

void Plot::curve(std::span<const Point> points, ImU32 color) const {
  if (points.empty()) return;
  std::vector<ImVec2> onScreen;
  for (const auto [x, y] : points) onScreen.push_back(at(x, y));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddPolyline(onScreen.data(), static_cast<int>(onScreen.size()), color, 0, em(0.11F));
  list.AddCircleFilled(onScreen.back(), em(0.2F), color);
}

void Plot::level(double y, std::string_view words, ImU32 color) const {
  const ImVec2 right = at(x_.high, y);
  ImGui::GetWindowDrawList()->AddLine(at(x_.low, y), right,
                                      (color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 110));
  text(right, {1, 1}, words, color);
}

void Plot::gridLine(double y, std::string_view words) const {
  const ImVec2 left = at(x_.low, y);
  ImGui::GetWindowDrawList()->AddLine(left, at(x_.high, y), gridColor);
  text({left.x, left.y + 1}, {0, 0}, words, dimColor, true);
}

void Plot::marker(double x, std::string_view words, ImU32 color, int textRow) const {
  const ImVec2 top = at(x, y_.high);
  ImGui::GetWindowDrawList()->AddLine(top, at(x, y_.low), color);
  text({top.x + 1, top.y + em(1) * static_cast<float>(textRow)}, {0, 0}, words, color, true);
}

void Plot::text(ImVec2 place, ImVec2 pivot, std::string_view words, ImU32 color,
                bool backed) const {
  if (words.empty()) return;
  const float margin = em(0.2F);
  ImVec2 extent = ImGui::CalcTextSize(words.data(), words.data() + words.size());
  extent.x += 2 * margin;
  const auto within = [](float wanted, float least, float most) {
    return std::round(std::max(least, std::min(wanted, most)));
  };
  const ImVec2 start{
      within(place.x - pivot.x * extent.x, corner_.x, corner_.x + size_.x - extent.x),
      within(place.y - pivot.y * extent.y, corner_.y, corner_.y + size_.y - extent.y)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(corner_, {corner_.x + size_.x, corner_.y + size_.y}, true);
  if (backed)
    list.AddRectFilled(start, {start.x + extent.x, start.y + extent.y},
                       (wellColor & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 200));
  list.AddText({start.x + margin, start.y}, color, words.data(), words.data() + words.size());
  list.PopClipRect();
}

double roundedUp(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1, 2, 5}) {
    if (value <= step * power) return step * power;
  }
  return 10 * power;
}

}  // namespace lockstep::gui
