// The window's screenshots and videos.
#pragma once

#include <future>

#include "app/gui/window/scene_view.hpp"
#include "app/view/recorder.hpp"

namespace lockstep::gui {

class Capturer {
 public:
  Capturer(Capture settings, Messages& messages)
      : settings_(std::move(settings)), messages_(messages) {}

  [[nodiscard]] const Capture& settings() const { return settings_; }
  void change(const Assignment& change);
  void resetSettings() { settings_ = {}; }
  [[nodiscard]] glm::ivec2 sizeFor(glm::ivec2 window) const;
  // The panels' resolution in this pass's screenshot or video, as a multiple of the window's.
  [[nodiscard]] float panelDensity(glm::ivec2 window, bool panelsShown) const;

  // With an empty path, the file is named with the next free number.
  void requestScreenshot(std::filesystem::path path = {}) { requested_ = std::move(path); }
  [[nodiscard]] bool wantsScreenshot() const { return requested_.has_value(); }
  // Call after the panels are laid out. The file is written on another thread.
  void takeScreenshot(SceneView& scene, const Layout& layout, glm::ivec2 window);
  // Reports the screenshot once its file is written, or throws the error from writing it.
  enum class Wait { no, yes };
  void collectScreenshot(Wait wait);

  // A recording keeps the settings that it starts with.
  void startRecording(const std::filesystem::path& path, glm::ivec2 window);
  // Records to the next free numbered file. If ffmpeg fails, the error offers PNG frames instead.
  void startNumberedRecording(std::string_view format, glm::ivec2 window);
  [[nodiscard]] const Recorder* recorder() const { return film_ ? &film_->recorder : nullptr; }
  // While recording, the format to draw the scene in. The window shows that picture scaled to fit.
  [[nodiscard]] std::optional<PictureFormat> filmedFormat(const Layout& layout) const;
  void addFrame(const SceneView& scene, const Layout& layout);
  void stopRecording();
  // Drops the recording and reports the error, after addFrame or stopRecording has thrown.
  void abandonRecording(const std::exception& cause);

 private:
  struct Film {
    Film(const std::filesystem::path& path, glm::ivec2 size, const Capture& chosen)
        : settings(chosen), recorder(path, size, chosen.framesPerSecond) {}

    Capture settings;
    Recorder recorder;
    std::optional<render::Framebuffer> withPanels;
  };

  Capture settings_;
  Messages& messages_;
  std::optional<std::filesystem::path> requested_;
  std::future<std::filesystem::path> writing_;
  std::unique_ptr<Film> film_;
  bool needsFfmpeg_ = false;
};

}  // namespace lockstep::gui
