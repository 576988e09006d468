// The start and the end of a video, and what a failure between them leads to.
#include "app/gui/main_loop.hpp"

namespace lockstep::gui {

void MainLoop::toggleRecording(std::string_view format) {
  if (capturer_.recorder() != nullptr) return stopRecording();
  capturer_.startNumberedRecording(format, window_.pixelSize());
  unfilmed_ = true;
}

void MainLoop::film(const std::function<void()>& work) {
  const bool wasAskedForAtLaunch = capturer_.recorder()->path() == launch_.video;
  try {
    work();
  } catch (const std::exception& error) {
    capturer_.abandonRecording(error);
    if (wasAskedForAtLaunch) {
      videoFailure_ =
          std::make_exception_ptr(std::runtime_error(launch_.video.string() + " was not finished"));
    }
  }
}

void MainLoop::stopRecording() {
  film([&] {
    if (capturer_.recorder()->frames() == 0) {
      layOutPanels({});
      scene_.draw(sceneFormat());
      capturer_.addFrame(scene_, layout_);
    }
    capturer_.stopRecording();
  });
}

}  // namespace lockstep::gui
