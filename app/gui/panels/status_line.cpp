// The status line at the bottom, with the latest message and the hardware in use, and the window's
// title.
#include <fmt/core.h>

#include <algorithm>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/view/annotations/plain_text.hpp"

namespace lockstep::gui {
namespace {

struct Remark {
  std::string text;
  std::string help;
  ImU32 color = dimColor;
};

std::string paceText(const PanelContext& context) {
  const Status& status = context.status;
  if (status.measuring()) return "comparing";
  if (status.showsProblem()) return "compared";
  if (context.view.playedPlace) return "playing";
  if (status.travelling) return "replaying";
  if (!status.pauseWanted && status.stepSinceLoad < status.history.last) return "repeating";
  if (status.pauseWanted) return status.paused ? "paused" : "pausing after this step";
  const double ms = medianFrameMs(context);
  return ms > 0 ? fmt::format("{:.{}f} frames/s", 1e3 / ms, ms > 100 ? 2 : 0) : "starting";
}

std::vector<Remark> remarksOn(const PanelContext& context) {
  const auto& [status, view, history, actions, fieldEdit] = context;
  std::vector<Remark> remarks;
  if (view.stepIsLate) {
    remarks.push_back({lateStepRemark(view),
                       "The camera and the View page still work. Other changes wait for the step "
                       "to end. Work already launched on a GPU runs to its end.",
                       warningColor});
  }
  if (status.plan.settings.kernel == racyKernel) {
    remarks.push_back({"data race: results are wrong",
                       "This kernel reads bodies while other blocks move them.", warningColor});
  }
  if (!status.contact.solver.converged && !status.showsProblem()) {
    remarks.push_back(
        {fmt::format("not converged: {:.0e}", status.contact.solver.residual),
         status.contact.solver.outOfTime
             ? "The contact solver stopped early, to stay within the display watchdog's time limit."
             : "The contact solver reached its iteration limit, with this residual.",
         warningColor});
  }
  remarks.push_back(
      {paceText(context), "The frame rate, including drawing: the median over recent frames."});
  const Platform& platform = *status.plan.platform;
  remarks.push_back({fmt::format("{}: {}", platform.name(), chipLabel(platform)),
                     "The back end in use, on " + platform.hardware() + "."});
  const std::span<const Variant> transfers = optionNamed("transfer").type.values;
  const auto transfer = std::ranges::find(transfers, view.transfer, &Variant::name);
  if (transfer != transfers.end())
    remarks.push_back({fmt::format("transfer: {}", view.transfer), std::string(transfer->summary)});
  return remarks;
}

}  // namespace

std::string lateStepRemark(const ViewStatus& view) {
  return view.cancelling ? "cancelling\u2026" : "working\u2026 Esc cancels";
}

void drawStatusLine(Box box, const PanelContext& context, const Messages& messages) {
  const float side = wholeEm(1.35F);
  fixedPanel("status", box, {em(0.6F), (box.size.y - side) / 2}, [&] {
    hairline(box.corner, box.corner + glm::vec2(box.size.x, 0));
    if (iconButton(Icon::messages, "Read the earlier messages and errors.", "M",
                   {side, messages.anyUnreadError() ? errorColor : dimColor}))
      context.actions.emplace_back(PanelAction::toggleMessages);

    ImGui::SameLine(0, 0);
    if (iconButton(Icon::search, "Search the commands, options, scenes and lessons.", "Ctrl+F",
                   {side}))
      context.actions.emplace_back(PanelAction::search);
    const float top = std::round(box.corner.y + (box.size.y - em(1)) / 2);
    const float start = ImGui::GetItemRectMax().x + wholeEm(0.4F);
    float end = box.size.x - wholeEm(0.9F);
    const std::vector<Remark> remarks = remarksOn(context);
    for (auto remark = remarks.rbegin(); remark != remarks.rend(); ++remark) {
      end -= widthOf(remark->text);
      if (end < start) return;
      ImGui::SetCursorScreenPos({end, top});
      label(remark->text, remark->color);
      explain(remark->help);
      end -= wholeEm(1.3F);
    }
    const Notice* const notice = messages.latest();
    if (notice == nullptr) return;
    ImGui::SetCursorScreenPos({start, top});
    label(cutToWidth(notice->text, end - start));
    explain(notice->text);
  });
}

std::string titleOf(const Status& status, const ViewStatus& view) {
  const Settings& settings = status.plan.settings;
  std::string title =
      fmt::format("Lockstep: {} on {}",
                  plainLine(std::filesystem::path(status.subject()).filename().string(), 100),
                  status.plan.platform->name());
  for (const std::string& variant : {settings.kernel, settings.solver, settings.sync}) {
    if (variant != notUsed && !status.showsProblem()) title += ", " + plainLine(variant, 100);
  }
  if (status.measuring()) title += " (comparing)";
  if (view.stepIsLate) title += " (working)";
  if (view.playedPlace) title += " (playing)";
  if (status.travelling) title += " (replaying)";
  if (view.recordedFrames) title += " (recording)";
  if (status.pauseWanted && !status.showsProblem())
    title += status.paused ? " (paused)" : " (pausing)";
  return title;
}

}  // namespace lockstep::gui
