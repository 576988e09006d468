#include "app/gui/widgets/text.hpp"

#include "app/view/annotations/plain_text.hpp"

namespace lockstep::gui {
namespace {

// More than enough to fill a dialog. Dear ImGui garbles text of over 16,384 characters.
constexpr int mostLettersShown = 2000;

std::string showable(std::string_view text) { return plainText(text, mostLettersShown); }

}  // namespace

void label(std::string_view text, ImU32 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(showable(text).c_str());
  ImGui::PopStyleColor();
}

void strongLabel(std::string_view text, ImU32 color) {
  ImGui::PushFont(strongFont());
  label(text, color);
  ImGui::PopFont();
}

void wrappedLabel(std::string_view text, ImU32 color) {
  ImGui::PushTextWrapPos(0);
  label(text, color);
  ImGui::PopTextWrapPos();
}

void heading(std::string_view text) {
  ImGui::Dummy({0, wholeEm(0.42F)});
  strongLabel(text);
}

float widthOf(std::string_view text) { return ImGui::CalcTextSize(showable(text).c_str()).x; }

std::string cutToWidth(std::string_view text, float width) {
  constexpr std::string_view ellipsis = "\u2026";
  std::string line = plainLine(text, mostLettersShown);
  if (line.empty() || widthOf(line) <= width) return line;
  const char* end = line.c_str();
  ImGui::GetFont()->CalcTextSizeA(em(1), width - widthOf(ellipsis), 0, line.c_str(), nullptr, &end);
  return std::string(line.c_str(), end).append(ellipsis);
}

std::string capitalized(std::string_view text) {
  std::string result(text);
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
    result[0] = static_cast<char>(text[0] - 'a' + 'A');
  return result;
}

void drawText(glm::vec2 corner, std::string_view text, ImU32 color) {
  ImGui::GetWindowDrawList()->AddText(toImGui(glm::round(corner)), ImGui::GetColorU32(color),
                                      showable(text).c_str());
}

}  // namespace lockstep::gui
