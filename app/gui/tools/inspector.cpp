// The card of the body that was clicked.
#include <fmt/core.h>

#include <array>

#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "sim/core/body_id.hpp"

namespace lockstep::gui {
namespace {

std::string_view nameOfComponent(Component component) {
  constexpr auto names = std::to_array<std::string_view>(
      {"star", "bulge star", "dark matter", "gas", "solid", "sun", "planet"});
  return names.at(static_cast<std::size_t>(component));
}

void drawFact(std::string_view name, const std::string& value, std::string_view help) {
  ImGui::BeginGroup();
  label(name, dimColor);
  ImGui::SameLine(wholeEm(6.3F));
  label(cutToWidth(value, ImGui::GetContentRegionAvail().x));
  ImGui::EndGroup();
  explain(help, {}, value);
}

}  // namespace

void drawInspector(const PanelContext& context, const Inspection& inspection) {
  const Body& body = inspection.body;
  const UnitLabels units = labelsOf(context.status.options.units);
  const bool followed = context.view.options.viewSettings.follow.id == body.id;
  card(cardColor, [&] {
    const float button = wholeEm(4.6F);
    const float controls = button + wholeEm(0.2F) + ImGui::GetFrameHeight();
    const std::string name =
        inspection.name.empty() ? fmt::format("Body {}", formatId(body.id)) : inspection.name;
    ImGui::AlignTextToFramePadding();
    strongLabel(cutToWidth(name, ImGui::GetContentRegionAvail().x - controls - em(1)));
    alignRight(controls);
    if (choiceButton(followed ? "Following###follow" : "Follow###follow", followed, button))
      context.actions.emplace_back(ViewAction::toggleFollow);
    explain(
        "Keep this body in the middle of the picture, and view the others in its reference frame.",
        {}, "G, or a double click");
    ImGui::SameLine(0, wholeEm(0.2F));
    if (iconButton(Icon::close, "Stop inspecting this body.", "Esc"))
      context.actions.emplace_back(ViewAction::stopInspecting);

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, wholeEm(0.15F)});
    drawFact("id", fmt::format("{}, {}", formatId(body.id), nameOfComponent(body.component)),
             "The body's id, which is the same in every file, and its component.");
    drawFact("mass", quantityText(body.mass, units.mass),
             "A body with no mass feels gravity and exerts none.");
    const Vec3d& at = body.position;
    for (const auto& [axis, value] : {std::pair{"x", at.x}, {"y", at.y}, {"z", at.z}})
      drawFact(axis, quantityText(value, units.length), "Its position. The z axis points up.");
    drawFact("speed", quantityText(length(body.velocity), units.velocity),
             "The speed in the simulation's reference frame, whichever body the camera follows.");
    if (context.status.plan.settings.kernel != notUsed) {
      drawFact("acceleration", quantityText(length(body.acceleration), accelerationUnit(units)),
               "The gravitational acceleration from all other bodies, excluding contacts and the "
               "uniform field.");
    }
    ImGui::PopStyleVar();
  });
}

}  // namespace lockstep::gui
