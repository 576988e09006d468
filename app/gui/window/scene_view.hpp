// The scene as the window shows it. It keeps the last picture, so that a change in the panels does
// not draw the bodies again, and it carries the user's look from one viewer to the next.
#pragma once

#include "app/gui/actions.hpp"
#include "app/gui/panels/messages.hpp"
#include "app/view/viewer.hpp"

namespace lockstep::gui {

struct PictureFormat {
  glm::ivec2 size{1};
  int supersample = 1;
  int leastTextHeight = 0;

  bool operator==(const PictureFormat&) const = default;
};

// The scene's part of a picture that has the window's layout, lettered no smaller than its panels.
inline PictureFormat sceneFormatIn(const Layout& layout, glm::ivec2 picture, int supersample = 1) {
  return {sceneIn(layout, picture).size, supersample, fontPixelsIn(layout, picture)};
}

class SceneView {
 public:
  // `stored` are looks from earlier days, which yield to the scene's own.
  SceneView(Layer stored, Messages& messages) : stored_(std::move(stored)), messages_(messages) {}

  // These three take the simulation, and so must wait for the worker. With `sameInput`, the whole
  // look and the camera stay.
  void open(const Engine& simulation, bool sameInput);
  void moveTo(const Engine& simulation);
  std::optional<Span> publish(Engine& simulation);
  [[nodiscard]] bool wantsPublishing() const { return viewer_ && viewer_->wantsUpdate(); }

  // Throws if OpenGL had no room for the scene. The picture then counts as out of date.
  Viewer& edit();
  [[nodiscard]] const Viewer* viewer() const { return viewer_ ? &*viewer_ : nullptr; }
  [[nodiscard]] ViewSettings viewSettings() const {
    return viewer_ ? viewer_->viewSettings() : ViewSettings{};
  }
  [[nodiscard]] ViewSettings startingView() const {
    return viewer_ ? viewer_->startingView() : ViewSettings{};
  }
  void change(const Assignment& change);
  void inspect(Inspect click);
  [[nodiscard]] bool awaitsClickedBody() const { return awaitsClickedBody_; }
  // Once the last click's body is known.
  void followClicked() { followsClick_ = true; }
  void steer(const std::function<void(render::Camera&)>& move);
  void animate(double seconds);

  [[nodiscard]] bool outdated() const { return outdated_ || (viewer_ && viewer_->moving()); }
  [[nodiscard]] bool holds(PictureFormat format) const { return !outdated_ && format == format_; }
  void draw(PictureFormat format);
  [[nodiscard]] const render::Framebuffer& picture() const { return framebuffer_; }
  // One that is not kept.
  render::Framebuffer drawAside(PictureFormat format);

 private:
  void drawOn(const render::Framebuffer& framebuffer, PictureFormat format);

  Layer stored_;
  Layer chosen_;  // in this window, and not of one scene
  Messages& messages_;
  std::optional<Viewer> viewer_;  // empty if OpenGL had no room for the scene
  PictureFormat format_;
  render::Framebuffer framebuffer_{format_.size};
  bool outdated_ = true;
  bool awaitsClickedBody_ = false;
  bool followsClick_ = false;
  bool toldOfCopying_ = false;
};

}  // namespace lockstep::gui
