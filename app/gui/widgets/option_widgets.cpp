#include "app/gui/widgets/option_widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace lockstep::gui {
namespace {

std::optional<double> numberIn(const std::string& value) {
  double number = 0;
  const char* const end = value.data() + value.size();
  const auto [stop, error] = std::from_chars(value.data(), end, number);
  return stop == end && error == std::errc() ? std::optional(number) : std::nullopt;
}

// A real number has up to 17 significant digits. A field shows only seven.
std::string shortened(const std::string& value) {
  const std::optional<double> number = numberIn(value);
  return number && value.find('.') != std::string::npos ? fmt::format("{:.7g}", *number) : value;
}

// Shortens names that are too long for the panel. The row or heading above supplies the context.
std::string captionOf(std::string_view name) {
  constexpr auto shorter = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"softening-law", "law"},
       {"type-softening", "by type"},
       {"capture-size", "size"},
       {"capture-panels", "with the panels"},
       {"video-format", "format"}});
  for (const auto& [whole, caption] : shorter) {
    if (name == whole) return std::string(caption);
  }
  std::string caption(name);
  std::ranges::replace(caption, '-', ' ');
  return caption;
}

std::string beginOptionRow(const Option& option, float indent = wholeEm(6.3F)) {
  return beginRow(captionOf(option.name), fmt::format("{}.", option.help), indent);
}

void explainOption(const PanelContext& context, const Option& option, std::string_view more = {}) {
  std::string text = fmt::format("{}.", option.help);
  const auto& origins = context.status.options.origins;
  if (const auto origin = origins.find(option.name);
      origin != origins.end() && origin->second.source == Source::chosen)
    text += fmt::format(" Lockstep chose this value: {}.", origin->second.note);
  if (!more.empty()) text.append(" ").append(more);
  explain(text, {}, fmt::format("--{} {}", option.name, option.placeholder));
}

void change(const PanelContext& context, std::string_view name, std::string_view value) {
  context.actions.emplace_back(command::Change{std::string(name), std::string(value)});
}

void listChoices(const PanelContext& context, const Option& option,
                 const std::vector<Choice>& choices) {
  const std::string chosen = context.valueOf(option);
  for (int id = 0; const auto& [variant, reason] : choices) {
    // The name may be that of a user's file, so it is no id. This makes the list wide enough for
    // it.
    ImGui::Dummy({std::min(widthOf(variant.name), em(24)), 0});
    ImGui::SameLine(ImGui::GetCursorStartPos().x);
    ImGui::BeginDisabled(!reason.empty());
    if (listItem(id++, variant.name, variant.name == chosen))
      change(context, option.name, variant.name);
    ImGui::EndDisabled();
    explain(variant.summary, reason);
  }
  ImGui::EndCombo();
}

}  // namespace

void selector(const PanelContext& context, std::string_view name, float indent) {
  const auto& [status, view, history, actions, fieldEdit] = context;
  const Option& option = optionNamed(name);
  const std::string chosen = context.valueOf(option);
  const std::string inUse = name == "transfer" ? std::string(view.transfer) : status.inUse(option);
  // Show the precision in use, because the adaptive integrator overrides the chosen one.
  const std::string shown = chosen == automatic   ? fmt::format("{} (auto)", inUse)
                            : name == "precision" ? inUse
                                                  : chosen;
  if (!beginDropdown(beginOptionRow(option, indent), shown)) return explainOption(context, option);
  std::vector<Choice> choices = status.choicesOf(option);
  for (Choice& choice : choices) {
    if (choice.unavailableReason.empty() && choice.variant.name == "interop")
      choice.unavailableReason = view.interopUnavailableReason;
  }
  listChoices(context, option, choices);
}

void field(const PanelContext& context, std::string_view name, std::span<const Variant> usual) {
  const Option& option = optionNamed(name);
  std::array<char, 160> text{};
  shortened(context.valueOf(option)).copy(text.data(), text.size() - 1);
  const std::string id = beginOptionRow(option);
  const float arrow = wholeEm(1.6F);
  const float gap = wholeEm(0.12F);
  if (!usual.empty()) ImGui::SetNextItemWidth(-(arrow + gap));
  const bool entered =
      ImGui::InputText(id.c_str(), text.data(), text.size(),
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (entered) change(context, name, text.data());
  std::optional<FieldEdit>& edit = context.fieldEdit;
  if (edit && edit->change.option == name) {
    if (entered || ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)))
      edit.reset();
    else if (ImGui::IsItemActive())
      edit->frame = ImGui::GetFrameCount();
  }
  if (ImGui::IsItemActive() && ImGui::IsItemEdited())
    edit = {{std::string(name), text.data()}, ImGui::GetFrameCount()};
  explainOption(context, option,
                option.effect == Effect::restart
                    ? "Pressing Enter or leaving the field restarts the scene."
                    : "Press Enter or leave the field to apply it.");
  if (usual.empty()) return;

  ImGui::SameLine(0, gap);
  ImGui::SetNextItemWidth(arrow);
  if (!beginDropdown(id + " usual", {})) return explain("The usual values, and what each is for.");
  std::vector<Choice> choices;
  for (const Variant& value : usual) choices.push_back({value});
  listChoices(context, option, choices);
}

void commitUnfocusedField(const PanelContext& context) {
  std::optional<FieldEdit>& edit = context.fieldEdit;
  if (!edit || edit->frame == ImGui::GetFrameCount()) return;
  context.actions.emplace_back(std::move(edit->change));
  edit.reset();
}

void toggle(const PanelContext& context, std::string_view name, SwitchPlace place) {
  const Option& option = optionNamed(name);
  const bool on = context.valueOf(option) == "on";
  if (switchRow(captionOf(name), on, place)) change(context, name, on ? "off" : "on");
  explainOption(context, option);
}

void optionSlider(const PanelContext& context, std::string_view name, const SliderScale& scale) {
  const Option& option = optionNamed(name);
  const auto value = static_cast<float>(numberIn(context.valueOf(option)).value_or(0));
  if (const std::optional<float> dragged = slider(beginOptionRow(option), value, scale))
    change(context, name, fmt::format("{:.4g}", *dragged));
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) change(context, name, option.textIn({}));
  explainOption(context, option, "A right click resets it.");
}

void treeControls(const PanelContext& context) {
  // The slider stops short of 0, where a stray click could cost minutes a step.
  optionSlider(context, "theta",
               {0.2F, 1, 0.01F, [](float theta) { return fmt::format("{:.2f}", theta); }});
  const std::optional<Sample>& sample = context.status.trends.latest;
  const ForceError* const error =
      sample && sample->diagnostics.forceError ? &*sample->diagnostics.forceError : nullptr;
  beginRow("force error",
           "The median and the largest relative force error in a sample of bodies, against direct "
           "sums in double precision.");
  label(error ? fmt::format("{:.1e}, at most {:.1e}", error->median, error->largest) : "-");
  cellControls(context);
}

void cellControls(const PanelContext& context) {
  toggle(context, "cells");
  if (!context.status.options.cells) return;
  const auto text = [](float level) {
    return level == 0 ? std::string(automatic) : fmt::format("{:.0f}", level);
  };
  const Option& option = optionNamed("cell-level");
  if (const auto level =
          slider(beginOptionRow(option),
                 static_cast<float>(context.status.options.cellChoice.level), {0, 24, 1, text}))
    change(context, option.name, text(*level));
  explainOption(context, option);
  selector(context, "cell-slice");
}

std::string_view summaryInUse(const Status& status, std::string_view name) {
  const std::string inUse = status.inUse(optionNamed(name));
  for (const Choice& choice : status.choices.at(name)) {
    if (choice.variant.name == inUse) return choice.variant.summary;
  }
  return {};
}

}  // namespace lockstep::gui
