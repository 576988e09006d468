// The part of a pass that makes pictures: for the window, the video and a screenshot.
#include <GLFW/glfw3.h>

#include "app/gui/main_loop.hpp"
#include "app/gui/panels/parts.hpp"
#include "app/gui/window/composition.hpp"

namespace lockstep::gui {

void MainLoop::draw(const FrameInput& input, bool advanced) {
  const double seconds = pacer_.beginDraw();
  timer_.show(timeOnHost(Lane::hostDrawing, Stage::panels, "lay out the panels",
                         [&] { layOutPanels(input); }));

  // A video has one picture a frame, however many redraws a slow step sees. While paused, a frame
  // is recorded only when the picture changes.
  const Recorder* const recorder = capturer_.recorder();
  play(recorder != nullptr ? 1.0 / recorder->framesPerSecond() : seconds);
  unfilmed_ = unfilmed_ || scene_.outdated();
  const bool films =
      recorder != nullptr && !run_.busy() && (advanced || unfilmed_ || launch_.frames);
  if (recorder == nullptr) scene_.animate(seconds);
  if (films) scene_.animate(1.0 / recorder->framesPerSecond());

  if (!scene_.holds(sceneFormat()) && (films || !window_.minimized())) {
    const auto drawScene = [&] {
      timer_.inOpenGl(Stage::draw, [&] { scene_.draw(sceneFormat()); });
    };
    // A video's size may be more than OpenGL has room for.
    recorder != nullptr ? film(drawScene) : drawScene();
  }
  if (!window_.minimized()) {
    timer_.inOpenGl(Stage::panels, [&] {
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      composeScene(scene_.picture(), layout_, window_.pixelSize());
      composePanels(layout_, window_.pixelSize());
    });
    window_.setVsync(run_.status().options.vsync);
    timer_.onHost(Stage::present, [&] { window_.present(); });
  }
  if (films || capturer_.wantsScreenshot()) {
    timer_.onHost(Stage::capture, [&] {
      if (films && capturer_.recorder() != nullptr)
        film([&] { capturer_.addFrame(scene_, layout_); });
      if (capturer_.wantsScreenshot())
        messages_.attempt([&] { capturer_.takeScreenshot(scene_, layout_, window_.pixelSize()); });
    });
  }
  if (films) unfilmed_ = false;
  timer_.creditFinished();
}

void MainLoop::layOutPanels(const FrameInput& input) {
  const glm::ivec2 pixels = window_.pixelSize();
  const ThemeScale scale{
      fontPixelsFor(pixels, window_.contentScale(), preferences_.current().panels.textPercent),
      window_.pixelsPerUnit(), capturer_.panelDensity(pixels, panels_.shown())};
  if (std::exchange(themeScale_, scale) != scale) {
    applyTheme(scale);
    Window::reloadFonts();
  }

  window_.beginPanels(input);
  tooltips_.tick(input, glfwGetTime());
  const ViewStatus view = viewStatus();
  layout_ = panels_.draw({run_.status(), view, history_, actions_, fieldEdit_}, input);
  messages_.attempt([&] {
    scene_.steer([&](render::Camera& camera) {
      gestures_.follow(input, fitted(sceneFormat().size, sceneIn(layout_, pixels)),
                       window_.pixelsPerUnit(), camera, playback_ ? std::nullopt : panels_.tool());
    });
  });
  finishPanels(layout_.isLight);
  // After a click the dialog's field takes the keys back.
  if (panels_.browsing() && input.button && !input.button->down) window_.input().letPanelsSettle();
  window_.setTitle(titleOf(run_.status(), view));
}

PictureFormat MainLoop::sceneFormat() const {
  return capturer_.filmedFormat(layout_).value_or(sceneFormatIn(layout_, window_.pixelSize()));
}

}  // namespace lockstep::gui
