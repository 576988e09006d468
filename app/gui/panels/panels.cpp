#include "app/gui/panels/panels.hpp"

#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/option_widgets.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::gui {

Layout Panels::draw(const PanelContext& context, const FrameInput& input) {
  // An FCLIB problem has no scene to draw, so its panels cannot be hidden.
  const bool problem = context.status.showsProblem();
  Layout layout =
      layoutOf(toGlm(ImGui::GetIO().DisplaySize), em(1), preferences_.panels, shown_ || problem);
  if (problem) layout = withoutScene(layout);
  layout.isLight = context.view.options.viewSettings.theme == Theme::light;
  hand_.suit(context.status.workload, context.status.plan.settings);
  if (problem || !showsCode() || browsing()) code_.stopEditing();
  if (layout.panelsShown) {
    drawSidePanel(layout.side, context, preferences_.panels, messages_, lessons_, hand_);
    if (problem) {
      drawProblem(layout.instruments, context);
    } else {
      if (showsCode()) code_.draw(layout.code, context, input);
      drawTransportBar(layout.transport, context);
      instruments_.draw(layout.instruments, context);
    }
    drawStatusLine(layout.statusLine, context, messages_);
  } else {
    drawNoticeBoard(layout.whole, context, messages_);
  }
  commitUnfocusedField(context);
  if (sheet_ == Sheet::help && drawHelp()) sheet_ = Sheet::none;
  if (sheet_ == Sheet::messages && messages_.drawLog()) sheet_ = Sheet::none;
  if (sheet_ == Sheet::gallery && gallery_.draw(context)) sheet_ = Sheet::none;
  if (sheet_ == Sheet::search && search_.draw(context)) sheet_ = Sheet::none;
  browser_.draw(preferences_.recentFiles, context.actions);
  return layout;
}

void Panels::perform(PanelAction action, const Status& status) {
  const auto flip = [&](Sheet sheet) { sheet_ = sheet_ == sheet ? Sheet::none : sheet; };
  switch (action) {
    case PanelAction::togglePanels:
      if (status.showsProblem()) throw InputError(onlyForScenes);
      shown_ = !shown_;
      return messages_.dismissError();
    case PanelAction::toggleInstruments:
      preferences_.panels.instrumentsOpen = !preferences_.panels.instrumentsOpen;
      return;
    case PanelAction::toggleCode:
      preferences_.panels.codeOpen = !showsCode();
      shown_ = true;
      return;
    case PanelAction::toggleHelp:
      return flip(Sheet::help);
    case PanelAction::toggleMessages:
      return flip(Sheet::messages);
    case PanelAction::toggleGallery:
      return flip(Sheet::gallery);
    case PanelAction::search:
      search_ = {};
      return flip(Sheet::search);
    case PanelAction::nextTool:
      if (std::exchange(preferences_.panels.page, SidePage::edit) == SidePage::edit)
        hand_.tool =
            Tool((static_cast<std::size_t>(hand_.tool) + 1) % toolsFor(status.workload).size());
      return;
    case PanelAction::toggleFreeze:
      return instruments_.toggleFreeze();
    case PanelAction::browseToOpen:
      sheet_ = Sheet::none;
      return browser_.browseToOpen();
    case PanelAction::browseToSave:
      if (status.showsProblem()) throw InputError(onlyForScenes);
      sheet_ = Sheet::none;
      return browser_.browseToSave(std::filesystem::path(status.input).stem().string());
  }
}

void Panels::beginLesson(std::size_t lesson, const Status& status, Actions& actions) {
  shown_ = true;
  show(SidePage::learn);
  lessons_.open(lessons(status.gpuUsable).at(lesson), actions);
}

void Panels::showCode(CodeSubject subject) {
  preferences_.panels.codeOpen = true;
  code_.show(subject);
  code_.showSource();
}

void Panels::followInCode(const Status& status) {
  code_.follow(status, preferences_.panels.page == SidePage::learn);
}

bool Panels::dismiss() {
  if (browser_.isOpen()) {
    browser_.close();
  } else if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    // A dropdown closes when it loses the focus.
    ImGui::SetWindowFocus(nullptr);
  } else if (sheet_ != Sheet::none) {
    sheet_ = Sheet::none;
  } else if (messages_.showsError()) {
    messages_.dismissError();
  } else {
    return false;
  }
  return true;
}

bool Panels::shows(Panel tab) const {
  return shown_ && preferences_.panels.instrumentsOpen && preferences_.panels.tab == tab;
}

}  // namespace lockstep::gui
