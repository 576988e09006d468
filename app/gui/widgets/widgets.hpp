// The controls and figures that several panels use.
#pragma once

#include <span>

#include "app/gui/widgets/containers.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/tooltips.hpp"
#include "app/view/annotations/labels.hpp"

namespace lockstep::gui {

// Puts the label, and returns the id for a widget that takes the rest of the line.
std::string beginRow(std::string_view name, std::string_view help, float indent = wholeEm(6.3F));

// If it is open, list its items and call ImGui::EndCombo. `shown` may be any text.
bool beginDropdown(const std::string& id, std::string_view shown, ImFont* font = nullptr);
// A line of a list, as wide as the list. The id is apart from the text, which may be a file's name.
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
// The value that it has just been dragged to, in whole steps.
std::optional<float> slider(const std::string& id, float value, const SliderScale& scale);

// One of several, of which the chosen one is lit. True if it was clicked.
bool choiceButton(std::string_view text, bool chosen, float width = 0);
// Buttons that share a line. Returns the place of the one that was clicked.
std::optional<std::size_t> buttonRow(std::span<const Variant> buttons);
// The same in one trough, of which one is chosen.
std::optional<std::size_t> segments(std::span<const Variant> choices, std::size_t chosen);

void figure(std::string_view name, const std::string& value, std::string_view help,
            ImU32 color = textColor);

// Such as "12 day" or "1.5 × 0.978 Gyr". The unit is one of UnitLabels, and may be empty.
std::string quantityText(double value, std::string_view unit);

ImU32 colorOf(Stage stage);

}  // namespace lockstep::gui
