// The stateless parts of the panels.
#pragma once

#include "app/gui/hand/hand_settings.hpp"
#include "app/gui/lessons/lesson_page.hpp"
#include "app/gui/panels/messages.hpp"
#include "app/gui/panels/panel_context.hpp"

namespace lockstep::gui {

void drawSidePanel(Box box, const PanelContext& context, PanelSettings& settings,
                   Messages& messages, LessonPage& lessons, HandSettings& hand);
void drawSimulationPage(const PanelContext& context);
void drawViewPage(const PanelContext& context, PanelSettings& settings);
void drawEditPage(const PanelContext& context, HandSettings& hand);
void drawCapturePage(const PanelContext& context);
void drawInspector(const PanelContext& context, const Inspection& inspection);
void drawRefusal(const StepRefusal& refusal, Actions& actions);
void drawProposal(const Proposal& proposal, Actions& actions);
void drawNoticeBoard(glm::vec2 whole, const PanelContext& context, Messages& messages);

void drawTransportBar(Box box, const PanelContext& context);
void drawStatusLine(Box box, const PanelContext& context, const Messages& messages);
std::string lateStepRemark(const ViewStatus& view);
// The window's title. It names what is running, which helps screen recordings and scripts.
std::string titleOf(const Status& status, const ViewStatus& view);

// Returns whether the user closed the help.
bool drawHelp();

}  // namespace lockstep::gui
