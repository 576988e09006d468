// Shows messages over the scene while the panels are hidden. Screenshots and videos omit them.
#include <fmt/core.h>

#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {

void drawNoticeBoard(glm::vec2 whole, const PanelContext& context, Messages& messages) {
  // The top right is the only corner without annotations. The lines go in the background draw list,
  // so that clicks still reach the scene.
  glm::vec2 corner{whole.x - wholeEm(0.7F), wholeEm(0.7F)};
  const auto line = [&](const std::string& text, ImU32 color) {
    const glm::vec2 padding{wholeEm(0.6F), wholeEm(0.3F)};
    const std::string shown = cutToWidth(text, whole.x - em(3));
    const glm::vec2 size = glm::round(glm::vec2(widthOf(shown), em(1))) + 2.0F * padding;
    const glm::vec2 start{corner.x - size.x, corner.y};
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled(toImGui(start), toImGui(start + size), controlColor, em(0.35F));
    list.AddText(toImGui(start + padding), color, shown.c_str());
    corner.y += size.y + wholeEm(0.3F);
  };
  const ViewStatus& view = context.view;
  if (view.recordedFrames)
    line(fmt::format("recording {:.1f} s", view.recordedSeconds), errorColor);
  if (view.stepIsLate) line(lateStepRemark(view), warningColor);
  if (const Notice* const notice = messages.latest(); notice != nullptr && !context.status.proposal)
    line(notice->text, textColor);

  if (!messages.showsError() && !context.status.proposal) return;
  const glm::vec2 size{wholeEm(19), wholeEm(context.status.proposal ? 24 : 15)};
  fixedPanel("cards", {{whole.x - size.x, corner.y}, size}, {em(1.2F), 0}, [&] {
    if (context.status.proposal) drawProposal(*context.status.proposal, context.actions);
    messages.drawError(context.actions);
  });
}

}  // namespace lockstep::gui
