#include "app/gui/code/code_view.hpp"

#include <algorithm>
#include <array>

#include "app/gui/widgets/containers.hpp"
#include "engine/io/file/text.hpp"

namespace lockstep::gui {
namespace {

ImU32 colorOfToken(Token token) {
  constexpr std::array<ImU32, 7> colors{textColor,
                                        IM_COL32(128, 140, 160, 255),
                                        IM_COL32(198, 152, 255, 255),
                                        IM_COL32(110, 200, 224, 255),
                                        IM_COL32(232, 210, 130, 255),
                                        IM_COL32(150, 214, 150, 255),
                                        IM_COL32(255, 160, 96, 255)};
  return colors.at(static_cast<std::size_t>(token));
}

ImU32 backgroundOf(LineMark mark) {
  constexpr std::array<ImU32, 7> colors{0,
                                        controlColor,
                                        IM_COL32(26, 60, 42, 255),
                                        IM_COL32(66, 30, 34, 255),
                                        IM_COL32(26, 40, 64, 255),
                                        IM_COL32(62, 50, 24, 255),
                                        IM_COL32(88, 32, 36, 255)};
  return colors.at(static_cast<std::size_t>(mark));
}

// Calls visit(byte, cell, character) for each character, and returns the cells that they take.
template <class Visit>
int forEachCharacter(std::string_view line, Visit visit) {
  constexpr int tabStop = 4;
  int cell = 0;
  for (std::size_t byte = 0; byte < line.size();) {
    const std::size_t length = utf8Length(line.substr(byte));
    unsigned code = static_cast<unsigned char>(line[byte]);
    if (length > 1) code &= 0x7FU >> length;
    for (std::size_t k = 1; k < length; ++k) code = code << 6U | (line[byte + k] & 0x3FU);
    visit(byte, cell, static_cast<ImWchar>(length == 0 || code > 0xFFFF ? '?' : code));
    cell += code == '\t' ? tabStop - cell % tabStop : 1;
    byte += std::max<std::size_t>(length, 1);
  }
  return cell;
}

int cellOfColumn(std::string_view line, int column) {
  std::optional<int> found;
  const int end = forEachCharacter(line, [&](std::size_t, int cell, ImWchar) {
    if (column-- == 0) found = cell;
  });
  return found.value_or(end);
}

int columnNearCell(std::string_view line, float wanted) {
  int column = 0;
  forEachCharacter(line, [&](std::size_t, int cell, ImWchar) {
    column += static_cast<float>(cell) + 0.5F < wanted ? 1 : 0;
  });
  return column;
}

// Every character has a cell of the same size.
struct CellGrid {
  glm::vec2 origin;
  glm::vec2 cell;

  [[nodiscard]] ImVec2 at(int line, int column) const {
    return toImGui(origin + cell * glm::vec2(column, line));
  }
};

void drawLine(const ListingLine& line, int index, const std::vector<Token>& tokens,
              const CellGrid& grid) {
  ImDrawList* const list = ImGui::GetWindowDrawList();
  const float right = list->GetClipRectMax().x;
  const std::string margin = line.number > 0                  ? std::to_string(line.number)
                             : line.mark == LineMark::removed ? "-"
                                                              : "";
  list->AddText(grid.at(index, -1 - static_cast<int>(margin.size())),
                line.mark == LineMark::none ? faintColor : dimColor, margin.c_str());
  forEachCharacter(line.text, [&](std::size_t byte, int cell, ImWchar character) {
    const ImVec2 place = grid.at(index, cell);
    if (character <= ' ' || place.x > right) return;
    ImGui::GetFont()->RenderChar(
        list, em(1), place, line.mark == LineMark::heading ? textColor : colorOfToken(tokens[byte]),
        character);
  });
}

glm::ivec2 cellOfPlace(const Listing& lines, const TextBuffer& buffer, std::size_t place) {
  const int line = buffer.lineOf(place);
  return {cellOfColumn(lines.at(line).text, buffer.columnOf(place)), line};
}

void drawSelection(const Listing& lines, const TextBuffer& buffer, const CellGrid& grid,
                   int firstLine, int endLine) {
  const glm::ivec2 from = cellOfPlace(lines, buffer, buffer.selectionStart());
  const glm::ivec2 to = cellOfPlace(lines, buffer, buffer.selectionEnd());
  for (int line = std::max(from.y, firstLine); line <= to.y && line < endLine; ++line) {
    const int end = line == to.y ? to.x : cellOfColumn(lines[line].text, INT32_MAX) + 1;
    ImGui::GetWindowDrawList()->AddRectFilled(grid.at(line, line == from.y ? from.x : 0),
                                              grid.at(line + 1, end), chosenColor);
  }
}

void followMouse(const Listing& lines, TextBuffer& buffer, const CellGrid& grid) {
  const glm::vec2 cell = (toGlm(ImGui::GetIO().MousePos) - grid.origin) / grid.cell;
  const auto line =
      static_cast<int>(std::clamp(std::floor(cell.y), 0.0F, static_cast<float>(lines.size() - 1)));
  const std::size_t place = buffer.placeAt(line, columnNearCell(lines[line].text, cell.x));
  if (ImGui::IsItemActivated()) {
    buffer.moveTo(place, ImGui::GetIO().KeyShift);
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) buffer.selectWord();
  } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Left) && ImGui::IsMousePosValid()) {
    buffer.moveTo(place, true);
  }
}

// By as little as brings it into view.
void scrollToCell(glm::vec2 place, glm::vec2 margin) {
  const glm::vec2 room = toGlm(ImGui::GetWindowSize()) - ImGui::GetStyle().ScrollbarSize;
  const glm::vec2 scroll = glm::min(
      glm::max(glm::vec2(ImGui::GetScrollX(), ImGui::GetScrollY()), place + 2.0F * margin - room),
      glm::max(place - margin, 0.0F));
  ImGui::SetScrollX(scroll.x);
  ImGui::SetScrollY(scroll.y);
}

}  // namespace

void CodeView::show(const Listing& lines, Syntax syntax, float height) {
  draw(lines, syntax, height, nullptr, false);
}

bool CodeView::edit(const Listing& lines, TextBuffer& buffer, bool focused, float height) {
  return draw(lines, Syntax::cpp, height, &buffer, focused);
}

bool CodeView::draw(const Listing& lines, Syntax syntax, float height, TextBuffer* buffer,
                    bool focused) {
  ImGui::PushFont(codeFont());
  const glm::vec2 cell{ImGui::CalcTextSize("0123456789").x / 10, wholeEm(1)};
  const float gutter = (syntax == Syntax::cpp ? 5.0F : 1.0F) * cell.x;
  const float top = wholeEm(0.3F);
  std::size_t longest = 0;
  for (const ListingLine& line : lines) longest = std::max(longest, line.text.size());
  const glm::vec2 content{gutter + cell.x * static_cast<float>(longest + 4),
                          2 * top + cell.y * static_cast<float>(lines.size())};

  ImGui::PushStyleColor(ImGuiCol_ChildBg, wellColor);
  ImGui::SetNextWindowContentSize(toImGui(content));
  bool clicked = false;
  if (ImGui::BeginChild("code", {0, std::max(height, 1.0F)}, false,
                        ImGuiWindowFlags_HorizontalScrollbar)) {
    sharpenEdges();
    const CellGrid grid{toGlm(ImGui::GetCursorScreenPos()) + glm::vec2(gutter, top), cell};
    ImGui::InvisibleButton("text", toImGui(glm::max(content, toGlm(ImGui::GetWindowSize()))));
    clicked = ImGui::IsItemActivated();
    if (buffer != nullptr && ImGui::IsItemHovered())
      ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    if (buffer != nullptr && ImGui::IsItemActive()) {
      followMouse(lines, *buffer, grid);
      followsCursor_ = !clicked;
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const int first = std::max(0, static_cast<int>((ImGui::GetScrollY() - top) / cell.y));
    const int end =
        std::min(static_cast<int>(lines.size()), first + 2 + static_cast<int>(height / cell.y));
    for (int line = first; line < end; ++line) {
      list.AddRectFilled({list.GetClipRectMin().x, grid.at(line, 0).y},
                         {list.GetClipRectMax().x, grid.at(line + 1, 0).y},
                         backgroundOf(lines[line].mark));
    }
    if (buffer != nullptr) drawSelection(lines, *buffer, grid, first, end);
    Highlighter highlighter(syntax);
    for (int line = 0; line < end; ++line) {
      const std::string& text = lines[line].text;
      const bool bearsOnComments =
          text.find("/*") != std::string::npos || text.find("*/") != std::string::npos;
      if (line < first && (syntax != Syntax::cpp || !bearsOnComments)) continue;
      const std::vector<Token> tokens = highlighter.tokensOf(text);
      if (line >= first) drawLine(lines[line], line, tokens, grid);
    }

    if (buffer != nullptr) {
      const glm::ivec2 cursor = cellOfPlace(lines, *buffer, buffer->cursor());
      const glm::vec2 place = glm::floor(toGlm(grid.at(cursor.y, cursor.x)));
      if (focused)
        list.AddRectFilled(toImGui(place), toImGui(place + glm::vec2(wholeEm(0.11F), cell.y)),
                           accentColor);
      if (std::exchange(followsCursor_, false))
        scrollToCell(glm::vec2(gutter, top) + cell * glm::vec2(cursor), {gutter, cell.y});
    }
    if (const std::optional<int> line = std::exchange(wantedLine_, {})) {
      ImGui::SetScrollX(0);
      ImGui::SetScrollY(cell.y * static_cast<float>(std::max(0, *line - 2)));
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleColor();
  ImGui::PopFont();
  return clicked;
}

}  // namespace lockstep::gui
