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
  [[nodiscard]] glm::ivec2 sizeFor(glm::ivec2 window) const;
  // How many times finer than the window's the panels should be, for the pictures of this pass.
  [[nodiscard]] float panelDensity(glm::ivec2 window, bool panelsShown) const;

  // With no path, it takes the next free number.
  void requestScreenshot(std::filesystem::path path = {}) { requested_ = std::move(path); }
  [[nodiscard]] bool wantsScreenshot() const { return requested_.has_value(); }
  // After the panels are laid out. The file is written on another thread.
  void takeScreenshot(SceneView& scene, const Layout& layout, glm::ivec2 window);
  // Tells of the file if it is written, or throws why it was not.
  enum class Wait { no, yes };
  void collectScreenshot(Wait wait);

  // A recording keeps the settings that it starts with.
  void startRecording(const std::filesystem::path& path, glm::ivec2 window);
  // Under the next free number. If ffmpeg fails it, the message offers PNG frames.
  void startNumberedRecording(std::string_view format, glm::ivec2 window);
  [[nodiscard]] const Recorder* recorder() const { return film_ ? &film_->recorder : nullptr; }
  // What the scene must be drawn as. The window shows that same picture, scaled to fit.
  [[nodiscard]] std::optional<PictureFormat> filmedFormat(const Layout& layout) const;
  void addFrame(const SceneView& scene, const Layout& layout);
  void stopRecording();
  // Drops the recording after one of those two has thrown, and says why.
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
