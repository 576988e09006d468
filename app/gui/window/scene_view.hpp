// The scene as the window shows it. It caches the last picture, so that a change in the panels does
// not redraw the bodies, and it carries the user's view settings from one Viewer to the next.
#pragma once

#include "app/gui/actions.hpp"
#include "app/gui/panels/messages.hpp"
#include "app/session/status.hpp"
#include "app/view/viewer.hpp"

namespace lockstep::gui {

struct PictureFormat {
  glm::ivec2 size{1};
  int supersample = 1;
  int leastTextHeight = 0;

  bool operator==(const PictureFormat&) const = default;
};

// The format of the scene's part of a picture that has the window's layout. The scene's text is at
// least as large as the panels'.
inline PictureFormat sceneFormatIn(const Layout& layout, glm::ivec2 picture, int supersample = 1) {
  return {sceneIn(layout, picture).size, supersample, fontPixelsIn(layout, picture)};
}

class SceneView {
 public:
  // `stored` holds view settings from earlier sessions. A scene's own settings override them.
  SceneView(Layer stored, Messages& messages) : stored_(std::move(stored)), messages_(messages) {}

  // These three access the engine, so the worker must be idle. With `sameInput`, the view settings
  // and the camera are kept.
  void open(const Readout& simulation, bool sameInput);
  void moveTo(const Readout& simulation);
  std::optional<Span> publish(Readout& simulation);
  [[nodiscard]] bool wantsPublishing() const { return viewer_ && viewer_->wantsUpdate(); }

  // Returns the viewer and marks the picture as outdated. Throws if OpenGL ran out of memory for
  // the scene.
  Viewer& edit();
  [[nodiscard]] const Viewer* viewer() const { return viewer_ ? &*viewer_ : nullptr; }
  [[nodiscard]] ViewSettings viewSettings() const {
    return viewer_ ? viewer_->viewSettings() : ViewSettings{};
  }
  [[nodiscard]] ViewSettings startingView() const {
    return viewer_ ? viewer_->startingView() : ViewSettings{};
  }
  void change(const Assignment& change);
  // Those that were stored, and those that were made in this window.
  void forgetChoices() { stored_ = chosen_ = {}; }
  // See Viewer::beginFrame. Nothing where a frame has the usual steps.
  std::optional<int> beginFrame(const Status& status);
  void inspect(std::optional<std::int64_t> id);
  [[nodiscard]] bool awaitsClickedBody() const { return awaitsClickedBody_; }
  // Follows the last clicked body, as soon as it has been picked.
  void followClicked() { followsClick_ = true; }
  void steer(const std::function<void(render::Camera&)>& move);
  void animate(double seconds);

  [[nodiscard]] bool outdated() const { return outdated_ || (viewer_ && viewer_->moving()); }
  [[nodiscard]] bool holds(PictureFormat format) const { return !outdated_ && format == format_; }
  void draw(PictureFormat format);
  [[nodiscard]] const render::Framebuffer& picture() const { return framebuffer_; }
  // Draws into a new framebuffer, and leaves the cached picture alone.
  render::Framebuffer drawOffscreen(PictureFormat format);

 private:
  void drawOn(const render::Framebuffer& framebuffer, PictureFormat format);

  Layer stored_;
  Layer chosen_;  // the settings chosen in this window that apply to every scene
  Messages& messages_;
  std::optional<Viewer> viewer_;  // empty if OpenGL ran out of memory for the scene
  PictureFormat format_;
  render::Framebuffer framebuffer_{format_.size};
  bool outdated_ = true;
  bool awaitsClickedBody_ = false;
  bool followsClick_ = false;
  bool toldOfCopying_ = false;
};

}  // namespace lockstep::gui
