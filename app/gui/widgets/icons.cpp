#include "app/gui/widgets/icons.hpp"

#include "app/gui/widgets/tooltips.hpp"

namespace lockstep::gui {
namespace {

// Draws on a grid that runs from −8 to 8, with y downwards.
class Pen {
 public:
  using Points = std::initializer_list<glm::vec2>;

  Pen(glm::vec2 center, ImU32 color) : center_(center), color_(ImGui::GetColorU32(color)) {}

  void line(Points points) const { stroke(points, 0); }
  void outline(Points points) const { stroke(points, ImDrawFlags_Closed); }
  // The points must form a convex polygon, in clockwise order.
  void fill(Points points) const {
    for (const glm::vec2 point : points) list_.PathLineTo(at(point));
    list_.PathFillConvex(color_);
  }
  void bar(glm::vec2 from, glm::vec2 to) const {
    list_.AddRectFilled(at(from), at(to), color_, unit_);
  }
  void frame(glm::vec2 from, glm::vec2 to) const {
    list_.PathRect(at(from), at(to), 2 * unit_);
    list_.PathStroke(color_, ImDrawFlags_Closed, width_);
  }
  void dot(glm::vec2 center, float radius) const {
    list_.AddCircleFilled(at(center), radius * unit_, color_, 32);
  }
  void arc(glm::vec2 center, float radius, float fromDegrees, float toDegrees) const {
    list_.PathArcTo(at(center), radius * unit_, glm::radians(fromDegrees), glm::radians(toDegrees),
                    32);
    list_.PathStroke(color_, 0, width_);
  }

 private:
  [[nodiscard]] ImVec2 at(glm::vec2 point) const { return toImGui(center_ + unit_ * point); }
  void stroke(Points points, ImDrawFlags flags) const {
    for (const glm::vec2 point : points) list_.PathLineTo(at(point));
    list_.PathStroke(color_, flags, width_);
  }

  ImDrawList& list_ = *ImGui::GetWindowDrawList();
  glm::vec2 center_;
  ImU32 color_;
  float unit_ = em(1) / 16;
  float width_ = 1.4F * unit_;
};

}  // namespace

void drawIcon(Icon icon, glm::vec2 center, ImU32 color) {
  const Pen pen(center, color);
  switch (icon) {
    case Icon::play:
      return pen.fill({{-3.5, -6}, {6.5, 0}, {-3.5, 6}});
    case Icon::pause:
      pen.bar({-5, -5}, {-1, 5});
      return pen.bar({1, -5}, {5, 5});
    case Icon::step:
      pen.fill({{-5.5, -5}, {2.5, 0}, {-5.5, 5}});
      return pen.bar({3, -5}, {5, 5});
    case Icon::restart:
      pen.arc({0, 0.5}, 5.5, -125, 170);
      return pen.fill({{-6.6, -1.4}, {-5.6, -7}, {-1.2, -2.4}});
    case Icon::back:
      pen.line({{-2.5, -6}, {-6, -2.5}, {-2.5, 1}});
      pen.line({{-6, -2.5}, {2, -2.5}});
      pen.arc({2, 1.5}, 4, -90, 90);
      return pen.line({{2, 5.5}, {-2, 5.5}});
    case Icon::left:
      return pen.line({{2, -4}, {-2, 0}, {2, 4}});
    case Icon::right:
      return pen.line({{-2, -4}, {2, 0}, {-2, 4}});
    case Icon::up:
      return pen.line({{-3.5, 1.75}, {0, -1.75}, {3.5, 1.75}});
    case Icon::down:
      return pen.line({{-3.5, -1.75}, {0, 1.75}, {3.5, -1.75}});
    case Icon::frameAll:
      for (const glm::vec2 corner : Pen::Points{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}})
        pen.line({corner * glm::vec2(2.5, 6.5), corner * 6.5F, corner * glm::vec2(6.5, 2.5)});
      return pen.dot({0, 0}, 1.8F);
    case Icon::camera:
      pen.frame({-7.5, -4.5}, {7.5, 6.5});
      pen.bar({-3, -7}, {3, -4});
      return pen.arc({0, 1}, 2.7F, 0, 360);
    case Icon::record:
      pen.arc({0, 0}, 6.8F, 0, 360);
      return pen.dot({0, 0}, 4);
    case Icon::stop:
      return pen.bar({-5, -5}, {5, 5});
    case Icon::folder:
      return pen.outline(
          {{-6.5, -5.5}, {-2, -5.5}, {0, -3.5}, {6.5, -3.5}, {6.5, 5.5}, {-6.5, 5.5}});
    case Icon::file:
      return pen.outline({{-4.5, -6.5}, {1.5, -6.5}, {4.5, -3.5}, {4.5, 5.5}, {-4.5, 5.5}});
    case Icon::save:
      pen.line({{-6.5, 1.5}, {-6.5, 5.5}, {6.5, 5.5}, {6.5, 1.5}});
      pen.line({{-3.5, -1.5}, {0, 2}, {3.5, -1.5}});
      return pen.line({{0, -6.5}, {0, 1.5}});
    case Icon::code:
      pen.line({{-3.5, -3.5}, {-7, 0}, {-3.5, 3.5}});
      pen.line({{3.5, -3.5}, {7, 0}, {3.5, 3.5}});
      return pen.line({{1.3, -5.5}, {-1.3, 5.5}});
    case Icon::messages:
      for (const float y : {-3.5F, 0.5F, 4.5F}) pen.line({{-5, y}, {y > 1 ? 1 : 5, y}});
      return;
    case Icon::gallery:
      for (const glm::vec2 corner : Pen::Points{{-6, -6}, {1, -6}, {-6, 1}, {1, 1}})
        pen.bar(corner, corner + 5.0F);
      return;
    case Icon::search:
      pen.arc({-1, -1}, 4.5, 0, 360);
      return pen.line({{2.3, 2.3}, {6, 6}});
    case Icon::film:
      pen.frame({-7.5, -5.5}, {7.5, 5.5});
      return pen.fill({{-2, -3}, {3.5, 0}, {-2, 3}});
    case Icon::help:
      pen.arc({0, -2.6}, 3.2F, -180, 60);
      pen.line({{1.7, 0.1}, {0, 1.3}, {0, 2.9}});
      return pen.dot({0, 5.6}, 1.1F);
    case Icon::close:
      pen.line({{-3.5, -3.5}, {3.5, 3.5}});
      return pen.line({{-3.5, 3.5}, {3.5, -3.5}});
  }
}

bool iconButton(Icon icon, std::string_view help, std::string_view key, IconStyle style) {
  // The help text is the button's id, because the icon may change while the button is held.
  const bool clicked = ImGui::InvisibleButton(std::string(help).c_str(), {style.side, style.side});
  const bool hovered = ImGui::IsItemHovered();
  const ImVec2 from = ImGui::GetItemRectMin();
  const ImVec2 to = ImGui::GetItemRectMax();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float rounding = em(0.35F);
  list.AddRectFilled(from, to, style.background, rounding);
  if (hovered)
    list.AddRectFilled(from, to, IM_COL32(255, 255, 255, ImGui::IsItemActive() ? 44 : 24),
                       rounding);
  drawIcon(icon, glm::round((toGlm(from) + toGlm(to)) / 2.0F),
           hovered && style.color == dimColor ? textColor : style.color);
  explain(help, {}, key);
  return clicked;
}

}  // namespace lockstep::gui
