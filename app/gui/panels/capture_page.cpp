// The side panel's page for screenshots and videos.
#include <fmt/core.h>

#include <array>

#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/containers.hpp"
#include "app/gui/widgets/option_widgets.hpp"

namespace lockstep::gui {
namespace {

constexpr std::array<Variant, 7> usualSizes{{
    {automatic, "The window's own size, in pixels."},
    {"1280x720", "HD: light enough for a web page."},
    {"1920x1080", "Full HD, which most projectors show."},
    {"3840x2160", "4K, or 32 cm wide in print at 300 dots an inch."},
    {"7680x4320", "8K, or 65 cm wide in print at 300 dots an inch."},
    {"1080x1080", "A square, for a slide beside text."},
    {"2400x1800", "4 by 3, for a figure across a page."},
}};
constexpr std::array<Variant, 5> usualSamples{{
    {automatic, "2 by 2 samples per pixel in screenshots, and 1 in videos."},
    {"1", "One sample a pixel: the fastest."},
    {"2", "Four samples a pixel, which smooths edges."},
    {"3", "Nine samples a pixel."},
    {"4", "Sixteen samples a pixel, for the finest grains."},
}};
constexpr std::array<Variant, 4> usualRates{{
    {"24", "As in the cinema. The same frames then last 2.5 times as long as at 60."},
    {"30",
     "Plays at half the speed of 60, because a frame has the same number of steps at any rate."},
    {"50", "The highest rate that a GIF plays at."},
    {"60", "The refresh rate of most displays, so the video plays at the window's speed."},
}};

void button(const PanelContext& context, Variant text, ViewAction action) {
  if (buttonRow({&text, 1})) context.actions.emplace_back(action);
}

constexpr std::array<Variant, 5> usualSpeeds{{
    {"0.05", "A twentieth, for an impact."},
    {"0.2", "A fifth."},
    {"0.5", "Half."},
    {"1", "A frame has `substeps` steps."},
    {"4", "Four times as many."},
}};

void drawKeyframes(const PanelContext& context) {
  heading("Keyframes");
  field(context, "title");
  field(context, "speed", usualSpeeds);
  button(context,
         {"Set a keyframe here",
          "Keep the camera at this time of the run, with the title and the speed. The camera then "
          "moves smoothly from one keyframe to the next (N)."},
         ViewAction::addKeyframe);
  const std::span<const KeyframeValue> values =
      valuesOf(context.view.options.viewSettings.keyframes);
  for (auto first = values.begin(); first != values.end();) {
    const double time = first->time.number;
    const auto end = std::find_if(
        first, values.end(), [&](const KeyframeValue& each) { return each.time.number != time; });
    std::string text = quantityText(time, labelsOf(context.status.options.units).time) + ":";
    for (const KeyframeValue& each : std::span(first, end))
      text.append(" ").append(each.change.name());
    ImGui::PushID(static_cast<int>(first - values.begin()));
    ImGui::AlignTextToFramePadding();
    label(cutToWidth(text, ImGui::GetContentRegionAvail().x - em(2)), dimColor);
    alignRight(ImGui::GetFrameHeight());
    if (iconButton(Icon::close, "Remove this keyframe.", {})) {
      std::vector<KeyframeValue> others(values.begin(), first);
      others.insert(others.end(), end, values.end());
      context.actions.emplace_back(command::Change{
          "keyframe", Assignment(optionNamed("keyframe"), keyframesOf(others)).text()});
    }
    ImGui::PopID();
    first = end;
  }
}

}  // namespace

void drawCapturePage(const PanelContext& context) {
  const ViewStatus& view = context.view;
  heading("Picture");
  field(context, "capture-size", usualSizes);
  field(context, "supersample", usualSamples);
  toggle(context, "capture-panels");
  const std::string shoot =
      fmt::format("Save a screenshot, {} \u00d7 {}", view.captureSize.x, view.captureSize.y);
  button(context,
         {shoot, "Save a PNG in the working folder, named with the next free number (F12)."},
         ViewAction::screenshot);

  heading("Video");
  selector(context, "video-format");
  field(context, "fps", usualRates);
  button(
      context,
      {view.recordedFrames ? "Stop recording" : "Start recording",
       "Record into the working folder. A recording keeps the settings that it starts with (F10)."},
      ViewAction::toggleRecording);
  wrappedLabel(
      "Each simulated frame gives one picture, however long it takes. While paused, a frame is "
      "recorded only when the view changes.",
      dimColor);

  heading("Make it again");
  button(context,
         {"Copy as command line",
          "Copy the command that starts this set-up, camera included. Put `run` before the scene "
          "to make pictures without a window (Ctrl+C)."},
         ViewAction::copyCommandLine);
  constexpr Variant save{
      "Save as\u2026", "Save this set-up as a scene file, or the bodies as they are now (Ctrl+S)."};
  if (buttonRow({&save, 1})) context.actions.emplace_back(PanelAction::browseToSave);
  if (!context.status.showsProblem()) drawKeyframes(context);
}

}  // namespace lockstep::gui
