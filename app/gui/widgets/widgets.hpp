// The controls and figures that several panels use.
#pragma once

#include <span>

#include "app/gui/widgets/containers.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/tooltips.hpp"
#include "app/view/annotations/labels.hpp"

namespace lockstep::gui {

// Draws the label, and returns the id for a widget that fills the rest of the line.
std::string beginRow(std::string_view name, std::string_view help, float indent = wholeEm(6.3F));

// If it is open, list its items and call ImGui::EndCombo. `shown` may be any text.
bool beginDropdown(const std::string& id, std::string_view shown, ImFont* font = nullptr);
// A full-width list item. The id is separate from the text, which may be any file name.
bool listItem(int id, std::string_view text, bool chosen, std::optional<Icon> icon = {});

// A switch that takes the rest of the line, or stands right after its text. True if it was clicked.
enum class SwitchPlace { atTheEdge, afterText };
bool switchRow(std::string_view text, bool on, SwitchPlace place = SwitchPlace::atTheEdge);
float switchWidth(std::string_view text);

struct SliderScale {
  float least;
  float most;
  float step;
  std::function<std::string(float)> text;
};
// Returns the new value, a multiple of `scale.step`, if the user has just dragged the slider.
std::optional<float> slider(const std::string& id, float value, const SliderScale& scale);

// A button that is highlighted if `chosen`. Returns whether it was clicked.
bool choiceButton(std::string_view text, bool chosen, float width = 0);
// Buttons that share a line. Returns the index of the one that was clicked.
std::optional<std::size_t> buttonRow(std::span<const Variant> buttons);
// Like buttonRow, but drawn as a segmented control with one choice highlighted.
std::optional<std::size_t> segments(std::span<const Variant> choices, std::size_t chosen);

void figure(std::string_view name, const std::string& value, std::string_view help,
            ImU32 color = textColor);

// Such as "12 day" or "1.5 × 0.978 Gyr". The unit is one of UnitLabels, and may be empty.
std::string quantityText(double value, std::string_view unit);

ImU32 colorOf(Stage stage);

}  // namespace lockstep::gui
