#include "app/gui/tools/search_box.hpp"

#include "app/gui/tools/search_results.hpp"
#include "app/gui/widgets/containers.hpp"
#include "app/gui/widgets/text.hpp"
#include "app/gui/widgets/theme.hpp"

namespace lockstep::gui {
namespace {

constexpr int mostShown = 9;

bool drawResult(int id, const SearchResult& result, bool isChosen) {
  const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
  const float room = ImGui::GetContentRegionAvail().x;
  ImGui::PushID(id);
  const bool clicked = ImGui::Selectable("##result", isChosen, 0, {0, wholeEm(2.2F)});
  ImGui::PopID();
  const std::string hint = cutToWidth(result.hint, room / 3);
  drawText(corner + glm::vec2(0, result.detail.empty() ? em(0.6F) : 0),
           cutToWidth(result.title, room - widthOf(hint) - em(1)), textColor);
  drawText(corner + glm::vec2(room - widthOf(hint), result.detail.empty() ? em(0.6F) : 0), hint,
           isChosen ? textColor : dimColor);
  drawText(corner + glm::vec2(0, em(1.15F)), cutToWidth(result.detail, room),
           isChosen ? textColor : dimColor);
  return clicked;
}

int complete(ImGuiInputTextCallbackData* field) {
  auto& completion = *static_cast<std::optional<std::string>*>(field->UserData);
  if (!completion) return 0;
  field->DeleteChars(0, field->BufTextLen);
  field->InsertChars(0, completion->c_str());
  completion.reset();
  return 0;
}

bool wasPressed(ImGuiKey key) { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key)); }

}  // namespace

bool SearchBox::draw(const PanelContext& context) {
  bool chose = false;
  const bool closed = sheet("Search", {em(40), em(28.5F)}, [&] {
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
      ImGui::SetKeyboardFocusHere();
    if (ImGui::InputTextWithHint("##query",
                                 "A command, a scene, or an option and its value, such as dt 0.01",
                                 query_.data(), query_.size(), ImGuiInputTextFlags_CallbackAlways,
                                 complete, &completion_))
      chosen_ = 0;
    const std::vector<SearchResult> results =
        search(query_.data(), context.status, context.view.options);
    if (results.empty()) return label("Nothing has all those words.", dimColor);
    const auto count = static_cast<int>(results.size());
    chosen_ = std::clamp(
        chosen_ + (wasPressed(ImGuiKey_DownArrow) ? 1 : 0) - (wasPressed(ImGuiKey_UpArrow) ? 1 : 0),
        0, count - 1);
    bool takes = wasPressed(ImGuiKey_Enter);
    const int first = std::max(0, chosen_ + 1 - mostShown);
    for (int place = first; place < std::min(count, first + mostShown); ++place) {
      if (!drawResult(place, results[place], place == chosen_)) continue;
      chosen_ = place;
      takes = true;
    }
    if (!takes) return;
    const SearchResult& result = results[chosen_];
    chose = result.action.has_value();
    if (result.action) context.actions.push_back(*result.action);
    if (!chose) completion_ = result.title + ' ';
  });
  return closed || chose;
}

}  // namespace lockstep::gui
