// The panel on the left: the scene's name, a page of controls, and below it the cards, which are
// placed here so that they do not cover the scene.
#include <fmt/core.h>

#include <array>

#include "app/experiments/forecast.hpp"
#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

void listKeptRuns(const PanelContext& context) {
  std::vector<KeptRun> runs = keptRuns(*context.view.keptIn);
  // The one that is open is locked, and so is not among them.
  if (const std::optional<KeptRun> open =
          keptRunIn(std::filesystem::path(context.status.input).parent_path()))
    runs.insert(runs.begin(), *open);
  if (runs.empty()) return;
  ImGui::Separator();
  label("Kept runs", dimColor);
  for (int id = 0; const KeptRun& run : runs) {
    if (listItem(id++, run.title(), false))
      context.actions.emplace_back(command::BringBack{run.checkpoint});
    explain(fmt::format("It ran for {}, and was saved {} ago.", roughDuration(1e3 * run.seconds),
                        roughDuration(1e3 * run.age)),
            {}, run.checkpoint.string());
    if (!run.hasRecord) continue;
    if (listItem(id++, "    played from its start", false))
      context.actions.emplace_back(command::Open{run.record()});
    explain("The same run with its edits, which can be undone, rewound and filmed.", {},
            run.record().string());
  }
}

void drawScenePicker(const PanelContext& context) {
  const std::string& input = context.status.subject();
  const float gap = wholeEm(0.15F);
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - 3 * (ImGui::GetFrameHeight() + gap) -
                          gap);
  if (beginDropdown("##scene", std::filesystem::path(input).filename().string(), strongFont())) {
    for (const SceneRow& scene : builtInScenes()) {
      const std::string name(scene.variant.name);
      if (ImGui::Selectable(name.c_str(), name == input))
        context.actions.emplace_back(command::Open{name});
      explain(scene.variant.summary);
    }
    listKeptRuns(context);
    ImGui::EndCombo();
  } else {
    explain(isBuiltInScene(input) ? rowNamed(builtInScenes(), input).variant.summary : input, {},
            "The list has the built-in scenes and the autosaved runs.");
  }
  ImGui::SameLine(0, 2 * gap);
  if (iconButton(Icon::gallery, "A picture and a line for each scene and lesson.", "F8"))
    context.actions.emplace_back(PanelAction::toggleGallery);
  ImGui::SameLine(0, gap);
  if (iconButton(Icon::folder,
                 "Open a scene, bodies, a series, a contact problem, a kernel or a recording. You "
                 "can also drop a file on "
                 "the window.",
                 "Ctrl+O"))
    context.actions.emplace_back(PanelAction::browseToOpen);
  ImGui::SameLine(0, gap);
  if (iconButton(Icon::save, "Save this set-up as a scene, or the bodies as they are now.",
                 "Ctrl+S"))
    context.actions.emplace_back(PanelAction::browseToSave);
}

void drawPageTabs(SidePage& page) {
  constexpr std::array<Variant, 5> pages{{
      {"Simulation", "What is computed, and how. Changes apply between two steps (F2)."},
      {"View", "Colours, labels and the camera. They change nothing but the picture (F3)."},
      {"Capture", "Screenshots, videos, and ways to reproduce this picture (F4)."},
      {"Learn", "Short guided lessons in GPU programming, and exercises (F7)."},
      {"Edit", "Grab, add and change bodies, walls and materials while the scene runs (H)."},
  }};
  if (const auto clicked = segments(pages, static_cast<std::size_t>(page)))
    page = SidePage(*clicked);
}

}  // namespace

void drawSidePanel(Box box, const PanelContext& context, PanelSettings& settings,
                   Messages& messages, LessonPage& lessons, HandSettings& hand) {
  const float margin = wholeEm(0.9F);
  const float top = wholeEm(4.75F);
  fixedPanel("side", box, {margin, em(0.75F)}, [&] {
    hairline(box.corner + glm::vec2(box.size.x - wholeEm(0.04F), 0), box.corner + box.size);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {wholeEm(0.6F), wholeEm(0.3F)});
    drawScenePicker(context);
    ImGui::PopStyleVar();
    ImGui::SetCursorPosY(wholeEm(2.85F));
    drawPageTabs(settings.page);

    // The cards' height is known only after they are drawn, so use the previous frame's.
    const ImGuiID cardsHeight = ImGui::GetID("cards");
    const float bottom =
        std::max(top + 1, box.size.y - ImGui::GetStateStorage()->GetFloat(cardsHeight));
    ImGui::SetCursorPos({margin, top});
    ImGui::PushID(static_cast<int>(settings.page));
    // The page extends into the margin, so that a scroll bar does not narrow the controls.
    ImGui::SetNextWindowContentSize({std::max(box.size.x - 2 * margin, 1.0F), 0});
    if (ImGui::BeginChild("page",
                          {std::max(box.size.x - margin - wholeEm(0.1F), 1.0F), bottom - top})) {
      sharpenEdges();
      const bool needsBodies = settings.page == SidePage::view || settings.page == SidePage::edit;
      if (settings.page == SidePage::simulation) drawSimulationPage(context);
      if (needsBodies && context.status.showsProblem()) {
        wrappedLabel("An FCLIB problem has no bodies to look at or to edit.", dimColor);
      } else if (needsBodies) {
        settings.page == SidePage::view ? drawViewPage(context, settings)
                                        : drawEditPage(context, hand);
      }
      if (settings.page == SidePage::capture) drawCapturePage(context);
      if (settings.page == SidePage::learn) lessons.draw(context);
      ImGui::Dummy({0, em(0.3F)});
    }
    ImGui::EndChild();
    ImGui::PopID();

    const float first = bottom + wholeEm(0.3F);
    ImGui::SetCursorPos({margin, first});
    if (context.view.inspection && settings.page != SidePage::edit)
      drawInspector(context, *context.view.inspection);
    if (const auto& refusal = context.status.refusal; refusal && !context.status.showsProblem())
      drawRefusal(*refusal, context.actions);
    if (context.status.proposal) drawProposal(*context.status.proposal, context.actions);
    messages.drawError(context.actions);
    const bool anyCard = ImGui::GetCursorPosY() > first;
    ImGui::GetStateStorage()->SetFloat(cardsHeight,
                                       anyCard ? ImGui::GetCursorPosY() - bottom + 1 : 0);
    ImGui::Dummy({0, 0});
  });
}

}  // namespace lockstep::gui
