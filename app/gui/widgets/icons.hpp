// Icons are drawn from lines and shapes, so they are sharp at any scale.
#pragma once

#include "app/gui/widgets/text.hpp"

namespace lockstep::gui {

enum class Icon {
  play,
  pause,
  step,
  restart,
  back,
  left,
  right,
  up,
  down,
  frameAll,
  camera,
  record,
  stop,
  folder,
  file,
  save,
  code,
  messages,
  gallery,
  search,
  film,
  help,
  close
};

// An icon is about one font height in size.
void drawIcon(Icon icon, glm::vec2 center, ImU32 color);

struct IconStyle {
  float side = ImGui::GetFrameHeight();
  ImU32 color = dimColor;
  ImU32 background = 0;
};

bool iconButton(Icon icon, std::string_view help, std::string_view key, IconStyle style = {});

}  // namespace lockstep::gui
