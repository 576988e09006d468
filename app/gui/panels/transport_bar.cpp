// The bar under the scene: playback buttons, the run's time and step, and camera buttons.
#include <fmt/core.h>

#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "sim/core/memory.hpp"

namespace lockstep::gui {
namespace {

class TransportBar {
 public:
  explicit TransportBar(const PanelContext& context) : context_(context), status_(context.status) {}

  void draw() {
    button(
        Icon::back,
        "Undo the last edit. In a run that has had none, restore the previous run as it was left.",
        "Ctrl+Z", command::Undo{});
    button(Icon::restart, "Start the scene again, with these settings.", "R", command::Restart{});
    button(status_.pauseWanted ? Icon::play : Icon::pause,
           "Pause or resume. The camera and the colours still work while paused.", "Space",
           command::TogglePause{}, IconStyle{side_, textColor, litColor});
    if (context_.view.stepIsLate) {
      button(Icon::stop, "Cancel this step, and pause at the last completed one.", "Esc",
             ViewAction::cancel, IconStyle{side_, warningColor});
    } else {
      button(Icon::step, "Take a single step of dt. A normal frame takes `substeps` of them.",
             "Period", command::StepOnce{});
    }

    const std::optional<int>& frames = context_.view.recordedFrames;
    const std::string recorded =
        frames ? fmt::format("{:.1f} s", context_.view.recordedSeconds) : "";
    const float recordedRoom = frames ? wholeEm(3) : 0;
    const float room = ImGui::GetContentRegionAvail().x - recordedRoom + gap_;
    // In a narrow bar, a series' slider has priority over the buttons, which all have shortcuts.
    const bool cramped = showsSeries_ && room - 4 * (side_ + gap_) < em(leastSeriesRoom);
    const float lastButtons = cramped ? 1 : showsSeries_ ? 4 : 5;
    const float end = ImGui::GetCursorScreenPos().x + room - lastButtons * (side_ + gap_);
    const glm::vec2 line = toGlm(ImGui::GetCursorScreenPos());
    const float textTop = line.y + (side_ - em(1)) / 2;
    const float x = drawReadings(
        {line.x + em(0.8F), textTop},
        showsSeries_ || rewinds_ ? end - em(showsSeries_ ? seriesRoom : leastSeriesRoom) : end);
    if (showsSeries_) drawSeries({x, line.y}, end - em(1));
    if (rewinds_) drawHistory({x, line.y}, end - em(0.5F));

    drawText({end + recordedRoom - widthOf(recorded) - gap_, textTop}, recorded, errorColor);
    ImGui::SetCursorScreenPos({end + recordedRoom, line.y});
    if (!showsSeries_)
      button(Icon::code, "Show the code that is running, or write a kernel of your own.", "F6",
             PanelAction::toggleCode);
    if (frames || !cramped) {
      button(frames ? Icon::stop : Icon::record,
             "Record a video with a picture for each simulated frame, or stop.", "F10",
             ViewAction::toggleRecording, IconStyle{side_, frames ? errorColor : dimColor});
    }
    if (!cramped) {
      button(Icon::camera,
             "Save a screenshot in the working folder. The Capture page sets its size.", "F12",
             ViewAction::screenshot);
      button(Icon::frameAll, "Move the camera so that the bodies fit in the picture.", "A",
             ViewAction::frameAll);
    }
    if (!frames || !cramped)
      button(Icon::help, "List the keys, and what the mouse does.", "F1", PanelAction::toggleHelp);
  }

 private:
  // The width for a series' slider, in font heights. Readings are dropped to make room for it.
  static constexpr float seriesRoom = 16;
  static constexpr float leastSeriesRoom = 9;

  void button(Icon icon, std::string_view help, std::string_view key, const Action& action,
              std::optional<IconStyle> style = {}) {
    if (iconButton(icon, help, key, style.value_or(IconStyle{side_})))
      context_.actions.push_back(action);
    ImGui::SameLine(0, gap_);
  }

  // Draws as many readings as fit, and returns the x at which they end. Widths are rounded up, so
  // that changing digits do not shift the next reading.
  [[nodiscard]] float drawReadings(glm::vec2 at, float end) const {
    const auto reading = [&](std::string_view name, const std::string& value, float least) {
      const float indent = widthOf(name) + em(0.4F);
      const float width =
          std::max(em(least), em(2) * std::ceil((indent + widthOf(value)) / em(2) + 0.4F));
      if (at.x + width > end) return;
      drawText(at, name, dimColor);
      drawText({at.x + indent, at.y}, value, textColor);
      at.x += width;
    };
    const Options& options = status_.options;
    reading("time",
            timeLabel(context_.view.shownTime, options.settings.dt * options.settings.substeps,
                      options.units),
            options.units.physical() ? 8 : 6.5F);
    reading("step", context_.view.playedPlace ? "-" : countLabel(status_.step), 6);
    if (showsSeries_) return at.x;
    reading("bodies", countLabel(status_.workload.bodies), 0);
    if (const double g = status_.plan.settings.gravitationalConstant; g != 0 && g != 1)
      reading("G", fmt::format("{:.6g}", g), 0);
    return at.x;
  }

  void placeSlider(float from, float top, float end) const {
    ImGui::SetCursorScreenPos(
        {std::round(from), top + std::floor((side_ - ImGui::GetFrameHeight()) / 2)});
    ImGui::SetNextItemWidth(std::max(end - from, 1.0F));
  }

  void drawHistory(glm::vec2 at, float end) {
    if (end - at.x < em(3)) return;
    // Its left end holds still while the readings change their widths.
    float& left = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("left end"));
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || left == 0) left = at.x;
    placeSlider(left, at.y, end);
    const auto [first, last] = std::pair(static_cast<double>(status_.history.first),
                                         static_cast<double>(status_.history.last));
    const double share =
        last > first ? (static_cast<double>(status_.stepSinceLoad) - first) / (last - first) : 1;
    if (const std::optional<float> dragged =
            slider("##history", static_cast<float>(share),
                   {0, 1, 1.0F / 4096, [](float /*share*/) { return std::string(); }}))
      context_.actions.emplace_back(
          command::Rewind{std::llround(std::lerp(first, last, *dragged))});
    explain(fmt::format("Drag to go back to any step. Space then repeats the run from there, and "
                        "any change makes a new one. The kept states take {}.",
                        formatBytes(status_.history.bytes)),
            {}, "Left and Right");
  }

  void drawSeries(glm::vec2 at, float end) {
    ImGui::SetCursorScreenPos(toImGui(glm::round(at)));
    const std::optional<double>& played = context_.view.playedPlace;
    button(played ? Icon::stop : Icon::film,
           "Play the series, smoothly between its snapshots, or stop.", "P",
           ViewAction::togglePlayback);
    // The arrow buttons are dropped if the slider needs their room.
    if (end - at.x >= em(seriesRoom - 1)) {
      button(Icon::left, "The previous snapshot of the series.", "Left", command::Seek{-1, true});
      button(Icon::right, "The next snapshot. Space continues the simulation from the one shown.",
             "Right", command::Seek{1, true});
    }
    placeSlider(ImGui::GetCursorScreenPos().x + em(0.4F), at.y, end);
    const int count = status_.seriesLength;
    const auto text = [count](float number) { return fmt::format("{:.0f} of {}", number, count); };
    if (const std::optional<float> number =
            slider("##snapshot", static_cast<float>(played.value_or(status_.seriesPlace) + 1),
                   {1, static_cast<float>(count), 1, text}))
      context_.actions.emplace_back(command::Seek{static_cast<int>(*number) - 1});
    explain("Drag to move through the series. Snapshots that cannot load in time are skipped.");
  }

  const PanelContext& context_;
  const Status& status_;
  // Once it has been stepped on from a snapshot, it is a run like any other.
  bool showsSeries_ = status_.seriesLength > 0 &&
                      (status_.history.last == 0 || context_.view.playedPlace);
  bool rewinds_ = !showsSeries_ && status_.history.rewinds;
  float side_ = wholeEm(1.75F);
  float gap_ = wholeEm(0.25F);
};

}  // namespace

void drawTransportBar(Box box, const PanelContext& context) {
  fixedPanel("transport", box, {em(0.6F), em(0.375F)}, [&] {
    hairline(box.corner, box.corner + glm::vec2(box.size.x, 0));
    TransportBar(context).draw();
  });
}

}  // namespace lockstep::gui
