// The Timeline tab, with a lane for each host thread, each CUDA stream and OpenGL. Like a triggered
// oscilloscope, the view is aligned to the start of a recent frame or step, so that it stands
// still.
#include <fmt/core.h>

#include <algorithm>

#include "app/experiments/statistics.hpp"
#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

constexpr int framesHeld = 40;
constexpr int framesShown = 3;
constexpr int framesToArrive = 3;  // frames until all of a frame's timings have arrived
constexpr double secondsPerRefresh = 0.4;

// Whether the span is a traced stage of a step, on a CUDA stream or on the stepping thread.
bool isStepWork(const FrameSpan& span) {
  const bool stepping = span.lane.kind == Lane::stream || span.lane.kind == Lane::hostStepping;
  return stepping && span.stage <= Stage::fused && span.name != laterStepsName;
}

struct Extent {
  Range range{HUGE_VAL, -HUGE_VAL};
  double busyMs = 0;  // the time during which at least one span ran
};

template <class Wanted>
Extent extentOf(const std::vector<FrameSpan>& spans, std::int64_t frame, Wanted wanted) {
  std::vector<Range> parts;
  for (const FrameSpan& span : spans) {
    if (span.frame == frame && wanted(span)) parts.push_back({span.beginMs, span.endMs});
  }
  std::sort(parts.begin(), parts.end(), [](Range a, Range b) { return a.low < b.low; });
  Extent extent;
  for (const Range part : parts) {
    extent.busyMs += std::max(0.0, part.high - std::max(part.low, extent.range.high));
    extent.range = {std::min(extent.range.low, part.low), std::max(extent.range.high, part.high)};
  }
  return extent;
}

void drawTicks(const Plot& plot, Range view) {
  const double spacing = roundedUp(view.length() / 10);
  for (auto i = static_cast<std::int64_t>(std::ceil(view.low / spacing));; ++i) {
    const double ms = static_cast<double>(i) * spacing;
    if (ms > view.high - spacing / 2) return;
    ImGui::GetWindowDrawList()->AddLine(plot.at(ms, HUGE_VAL), plot.at(ms, -HUGE_VAL), gridColor);
    const std::string text =
        view.length() < 2 ? fmt::format("{:.7g} \u00b5s", 1e3 * ms) : fmt::format("{:g} ms", ms);
    plot.text(plot.at(ms, -HUGE_VAL), {0, 1}, text, dimColor);
  }
}

// Returns whether the pointer is over the span.
bool drawSpan(const FrameSpan& span, bool named, ImVec2 from, ImVec2 to) {
  // Leave a one-pixel gap between neighbours, but draw every span at least one pixel wide.
  to.x = std::max(to.x - 1, from.x + 1);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  // A wait on the window's thread does not delay the simulation, so it is drawn as idle.
  const bool idle = span.stage == Stage::present ||
                    (span.stage == Stage::wait && span.lane.kind == Lane::hostDrawing);
  list.AddRectFilled(
      from, to,
      idle && span.stage == Stage::wait ? IM_COL32(96, 52, 58, 255) : colorOf(span.stage));
  const char* const end = span.name.data() + span.name.size();
  const ImVec2 extent = ImGui::CalcTextSize(span.name.data(), end);
  if (named && extent.x + em(0.3F) < to.x - from.x && extent.y <= to.y - from.y + 2) {
    list.AddText(
        {std::round((from.x + to.x - extent.x) / 2), std::round((from.y + to.y - extent.y) / 2)},
        idle || span.stage == Stage::draw || span.stage == Stage::panels ? textColor : wellColor,
        span.name.data(), end);
  }
  return ImGui::IsMouseHoveringRect({from.x - 1, from.y}, {to.x + 1, to.y});
}

}  // namespace

void TimelineTab::drawControls() {
  const auto subjectButton = [&](const char* text, Subject subject, std::string_view help) {
    if (choiceButton(text, subject_ == subject && !steered_)) {
      subject_ = subject;
      view_ = {};
      steered_ = false;
    }
    explain(help);
    ImGui::SameLine(0, em(0.2F));
  };
  subjectButton("3 frames", Subject::frames, "Zoom to three frames.");
  subjectButton("steps", Subject::steps,
                "Zoom to a frame's first steps. The scale then stays fixed, so that sync "
                "strategies can be compared.");
  ImGui::BeginDisabled(recorded_);
  if (choiceButton("freeze", frozen_)) toggleFreeze();
  ImGui::EndDisabled();
  explain(
      "Keep showing these frames while the simulation continues (F). Scroll to zoom, and drag to "
      "pan.");
  if (!busyShare_) return;
  ImGui::SameLine(0, em(0.8F));
  label(fmt::format("busy {:.0f}%", 100 * *busyShare_), dimColor);
  explain(
      "The fraction of the time of a frame's first steps in which at least one stream had work: "
      "the median over recent frames.");
}

void TimelineTab::showRecorded(std::vector<FrameSpan> spans) {
  spans_ = std::move(spans);
  recorded_ = true;
  if (!subject_) subject_ = Subject::steps;
  fit(true);
}

void TimelineTab::refresh(const PanelContext& context) {
  if (recorded_) return view_.length() == 0 ? fit(true) : void();
  const Status& status = context.status;
  // While recording, most of a frame is spent on the recording, so start zoomed to the steps.
  if (!subject_) subject_ = context.view.recordedFrames ? Subject::steps : Subject::frames;
  const bool unfitted = view_.length() == 0;
  // If frozen while another tab was shown, refresh once, because the stored spans are stale.
  const bool wasHidden =
      std::exchange(drawnInFrame_, ImGui::GetFrameCount()) + 1 < ImGui::GetFrameCount();
  const bool justFrozen = !std::exchange(wasFrozen_, frozen_);
  if (frozen_ ? justFrozen && wasHidden
              : unfitted || ImGui::GetTime() - refreshedAt_ > secondsPerRefresh) {
    spans_ = inOrder(context.history.recentSpans(framesHeld));
    refreshedAt_ = ImGui::GetTime();
    if (std::exchange(scene_, fmt::format("{} {}", status.input, status.workload.bodies)) !=
            scene_ &&
        !steered_)
      view_ = {};
  } else if (!unfitted) {
    return;
  }
  fit(status.paused);
}

// `complete` is whether all of the last frame's timings have arrived.
void TimelineTab::fit(bool complete) {
  if (spans_.empty()) return;
  const auto [oldest, newest] =
      std::minmax_element(spans_.begin(), spans_.end(),
                          [](const FrameSpan& a, const FrameSpan& b) { return a.frame < b.frame; });
  const std::int64_t last =
      std::max(oldest->frame, newest->frame - (complete ? 0 : framesToArrive));
  const std::int64_t first = std::max(oldest->frame, last - framesShown + 1);
  std::vector<double> stepsMs;
  std::vector<double> busyShares;
  for (std::int64_t frame = first; frame <= last; ++frame) {
    const Extent steps = extentOf(spans_, frame, isStepWork);
    if (steps.busyMs == 0) continue;
    stepsMs.push_back(steps.range.length());
    busyShares.push_back(steps.busyMs / steps.range.length());
    originMs_ = steps.range.low;
  }
  if (stepsMs.empty()) return;
  const bool hasStreams = std::ranges::count(spans_, Lane::stream, [](const FrameSpan& span) {
                            return span.lane.kind;
                          }) > 0;
  busyShare_ = hasStreams ? std::optional(median(busyShares)) : std::nullopt;

  // The scale never shrinks, unless it was fitted to a run's first steps, which are slow because
  // they load the kernels.
  const double heldMs = std::exchange(fittedWarm_, last >= framesShown) ? view_.high : 0;
  double fittingMs = std::max(heldMs, 1.1 * quantile(stepsMs, 0));
  if (subject_ == Subject::frames) {
    const auto onHost = [](const FrameSpan& span) { return span.lane.onHost(); };
    originMs_ = std::min(originMs_, extentOf(spans_, first, onHost).range.low);
    fittingMs = extentOf(spans_, last, onHost).range.high - originMs_;
  }
  if (!steered_ && fittingMs > 0) view_ = {-0.02 * fittingMs, fittingMs};
}

void TimelineTab::steer(const Plot& plot) {
  const ImGuiIO& io = ImGui::GetIO();
  const double pointer = plot.xAt(io.MousePos.x);
  const double dragged = ImGui::IsItemActive() && !ImGui::IsItemActivated()
                             ? pointer - plot.xAt(io.MousePos.x - io.MouseDelta.x)
                             : 0;
  const double notches = ImGui::IsItemHovered() ? io.MouseWheel : 0;
  if (dragged == 0 && notches == 0) return;
  const double scale =
      std::clamp(std::pow(0.7, notches), 2e-3 / view_.length(), 1e6 / view_.length());
  view_ = {pointer + (view_.low - pointer) * scale - dragged,
           pointer + (view_.high - pointer) * scale - dragged};
  steered_ = true;
}

void TimelineTab::draw(const PanelContext& context) {
  refresh(context);
  if (view_.length() == 0) return label("No step has been timed yet.", dimColor);

  // Diagnostics run only occasionally. Always show their lane, so that the layout does not jump.
  std::map<int, Lane> lanes;
  for (const FrameSpan& span : spans_) {
    lanes.emplace(span.lane.rank(), span.lane);
    if (span.lane.kind == Lane::stream)
      lanes.emplace(Lane{Lane::diagnosticsStream}.rank(), Lane{Lane::diagnosticsStream});
  }
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float namesWidth = em(6.4F);
  const float laneHeight = std::min(em(context.view.forSlide ? 4 : 2.2F),
                                    (room.y - em(1.2F)) / static_cast<float>(lanes.size()));
  ImGui::SetCursorScreenPos({corner.x + namesWidth, corner.y});
  const Plot plot("timeline plot", {room.x - namesWidth, room.y}, view_, {0, 1});
  drawTicks(plot, view_);

  const FrameSpan* hovered = nullptr;
  float top = corner.y;
  float nextNameTop = top;
  for (const auto& [rank, lane] : lanes) {
    if (top >= nextNameTop) {
      ImGui::GetWindowDrawList()->AddText({corner.x, std::round(top + (laneHeight - em(1)) / 2)},
                                          dimColor, nameOf(lane).c_str());
      nextNameTop = top + em(0.85F);
    }
    const float margin = 0.09F * laneHeight;
    for (std::size_t i = 0; i < spans_.size(); ++i) {
      const FrameSpan& span = spans_[i];
      const Range at{span.beginMs - originMs_, span.endMs - originMs_};
      if (span.lane.rank() != rank || at.high < view_.low || at.low > view_.high) continue;
      const bool encloses = i + 1 < spans_.size() && spans_[i + 1].lane.rank() == rank &&
                            spans_[i + 1].beginMs < span.endMs;
      if (drawSpan(span, !encloses, {plot.at(at.low, 0).x, top + margin},
                   {plot.at(at.high, 0).x, top + laneHeight - margin}))
        hovered = &span;
    }
    top += laneHeight;
  }
  if (hovered != nullptr) {
    if (ImGui::IsItemHovered())
      readOut(fmt::format("{}: {}\n{}, frame {}\n{}", hovered->name, durationLabel(hovered->ms()),
                          nameOf(hovered->lane), hovered->frame, rowOf(hovered->stage).summary));
  }
  steer(plot);
}

}  // namespace lockstep::gui
