#include "app/gui/widgets/quantity_fields.hpp"

#include <fmt/format.h>

#include <charconv>

#include "app/gui/widgets/tooltips.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "engine/io/table/text.hpp"
#include "engine/io/toml/tree.hpp"

namespace lockstep::gui {
namespace {

std::optional<std::string> typedInto(const std::string& id, const std::string& shown) {
  // Dear ImGui has forgotten the text by the frame in which it tells that the field was left.
  static std::map<ImGuiID, std::string> typed;
  std::array<char, 160> text{};
  shown.copy(text.data(), text.size() - 1);
  const ImGuiID key = ImGui::GetID(id.c_str());
  if (ImGui::InputText(id.c_str(), text.data(), text.size(), ImGuiInputTextFlags_AutoSelectAll))
    typed[key] = text.data();
  if (ImGui::IsItemActive()) return std::nullopt;
  const auto left = typed.extract(key);
  const bool isWanted = left && ImGui::IsItemDeactivated() &&
                        !ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
  return isWanted ? std::optional(left.mapped()) : std::nullopt;
}

std::string asToml(std::string_view typed) {
  std::string_view text = trimmed(typed);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return stop == end && error == std::errc() ? fmt::to_string(number) : tomlString(text);
}

}  // namespace

std::optional<std::string> textField(std::string_view name, const std::string& shown,
                                     std::string_view help) {
  std::optional<std::string> text = typedInto(beginRow(name, help), shown);
  explain(help);
  return text;
}

std::optional<std::string> numberField(std::string_view name, double value, std::string_view help) {
  const std::optional<std::string> text = textField(name, fmt::format("{:.6g}", value), help);
  return text ? std::optional(asToml(*text)) : std::nullopt;
}

std::optional<std::string> vectorField(std::string_view name, Vec3d value, std::string_view help) {
  const std::string id = beginRow(name, help, wholeEm(3.9F));
  const float gap = wholeEm(0.15F);
  const float width = std::floor((ImGui::GetContentRegionAvail().x - 2 * gap) / 3);
  const std::array components{value.x, value.y, value.z};
  std::array<std::string, 3> parts;
  bool isChanged = false;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {wholeEm(0.2F), ImGui::GetStyle().FramePadding.y});
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth(width);
    const double each = components.at(i) + 0.0;  // which has no sign if it is 0
    const bool isShort = each == 0 || (std::abs(each) >= 0.01 && std::abs(each) < 1000);
    const std::optional<std::string> text =
        typedInto(id + std::to_string(i), fmt::format("{:.{}g}", each, isShort ? 3 : 2));
    explain(help);
    parts.at(i) = text ? asToml(*text) : fmt::to_string(each);
    isChanged = isChanged || text.has_value();
  }
  ImGui::PopStyleVar();
  return isChanged ? std::optional(fmt::format("[{}]", fmt::join(parts, ", "))) : std::nullopt;
}

}  // namespace lockstep::gui
