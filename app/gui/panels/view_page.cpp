// The side panel's View page. A control is shown only if it applies to the current scene.
#include <fmt/core.h>

#include <array>

#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/option_widgets.hpp"
#include "app/view/color/appearance.hpp"

namespace lockstep::gui {
namespace {

void drawColorControls(const PanelContext& context) {
  const Status& status = context.status;
  heading("Appearance");
  selector(context, "color");
  if (context.view.options.viewSettings.coloring != Quantity::none) {
    selector(context, "color-map");
    field(context, "color-range");
  }
  if (status.workload.rigid) return;
  optionSlider(context, "exposure", {-4, 4, 0.1F, [](float stops) {
                                       return stops == 0 ? "auto" : fmt::format("{:+.1f}", stops);
                                     }});
}

void drawContentControls(const PanelContext& context) {
  const Status& status = context.status;
  const ViewSettings& viewSettings = context.view.options.viewSettings;
  heading("Contents");
  if (status.workload.rigid) selector(context, "show");
  selector(context, "cut");
  if (viewSettings.cut != CutSide::off) {
    optionSlider(context, "cut-depth",
                 {0, 1, 0.01F, [](float share) { return fmt::format("{:.0f}%", 100 * share); }});
  }
  if (context.view.hasDarkMatterToHide) toggle(context, "dark-matter");
  if (status.plan.settings.kernel == treeKernel) cellControls(context);
  if (status.workload.bodies <= fewBodies || context.view.hasNames || viewSettings.follow.id)
    toggle(context, "trails");
  if (!status.workload.rigid && followsEncounters(status.plan.settings.integrator))
    toggle(context, "orbits");
  if (context.view.hasNames) toggle(context, "names");
  toggle(context, "scales");
  toggle(context, "caption");
}

void drawCameraControls(const PanelContext& context) {
  constexpr std::array<Variant, 2> buttons{{
      {"Frame all", "Fit the bodies into the picture, keeping the viewing direction (A)."},
      {"Reset", "Go back to the view that the scene opened with (Home)."},
  }};
  heading("Camera");
  optionSlider(context, "turntable",
               {-45, 45, 1, [](float degrees) { return fmt::format("{:.0f}\u00b0/s", degrees); }});
  field(context, "follow");
  if (const std::optional<std::size_t> clicked = buttonRow(buttons))
    context.actions.emplace_back(*clicked == 0 ? ViewAction::frameAll : ViewAction::resetCamera);
  toggle(context, "auto-camera");
}

void drawTextSize(int& chosen) {
  constexpr std::string_view help =
      "The panels follow the display's scale and grow with the window. This scales them further, "
      "for example for a lecture hall.";
  if (!beginDropdown(beginRow("text size", help), fmt::format("{}%", chosen))) return explain(help);
  for (const int percent : {80, 90, 100, 115, 130, 150, 200}) {
    if (listItem(percent, fmt::format("{}%", percent), percent == chosen)) chosen = percent;
  }
  ImGui::EndCombo();
}

}  // namespace

void drawViewPage(const PanelContext& context, PanelSettings& settings) {
  drawColorControls(context);
  drawContentControls(context);
  drawCameraControls(context);
  heading("Panels");
  drawTextSize(settings.textPercent);
  selector(context, "theme");
  constexpr std::array<Variant, 2> buttons{{
      {"Full screen",
       "Fill the screen that the window is on, or leave it (F11). Tab hides the panels."},
      {"Defaults",
       "Start the scene again with its own options, and forget the window's settings. The run is "
       "kept."},
  }};
  if (const std::optional<std::size_t> clicked = buttonRow(buttons))
    context.actions.emplace_back(*clicked == 0 ? ViewAction::toggleFullScreen
                                               : ViewAction::resetToDefaults);
}

}  // namespace lockstep::gui
