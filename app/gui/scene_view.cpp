#include "app/gui/scene_view.hpp"

#include "sim/core/body_id.hpp"

namespace lockstep::gui {
namespace {

std::string valueIn(const Look& look, const Option& option) { return option.get({.look = look}); }

// To a place in the world. Home still goes back to how the scene opened.
void moveCamera(Viewer& viewer, const Look& to, const Look& opening) {
  const Option& camera = optionNamed("camera");
  viewer.change({"camera", valueIn(to, camera)});
  const render::Camera moved = viewer.camera();
  viewer.change({"camera", valueIn(opening, camera)});
  viewer.camera() = moved;
  viewer.settleCamera();
}

}  // namespace

void SceneView::open(const Simulation& simulation, bool sameInput) {
  const bool keepsAll = sameInput && viewer_;
  const Look before = startingLook();
  outdated_ = true;
  Viewer& viewer = viewer_.emplace(simulation);

  if (keepsAll) {
    moveCamera(viewer, before, simulation.options().look);
    for (const Option& option : optionTable()) {
      if (option.effect != Effect::look || option.name == "camera" ||
          valueIn(before, option) == valueIn(viewer.look(), option))
        continue;
      messages_.attempt([&] {
        viewer.change({std::string(option.name), valueIn(before, option)});
      });
    }
    return;
  }
  for (const Assignment& each : stored_) {
    const Option& option = optionNamed(each.name);
    if (valueIn(viewer.look(), option) == valueIn({}, option)) viewer.change(each);
  }
  for (const Assignment& each : chosen_) viewer.change(each);
}

void SceneView::moveTo(const Simulation& simulation) {
  if (viewer_) edit().moveTo(simulation.world());
}

std::optional<Span> SceneView::publish(Simulation& simulation) {
  if (!viewer_) return std::nullopt;
  Viewer& viewer = edit();
  awaitsClickedBody_ = false;
  const std::optional<Span> upload = viewer.update(simulation);
  if (!viewer.interopObstacle().empty() && !std::exchange(toldOfCopying_, true))
    messages_.add({"copying positions, because " + viewer.interopObstacle()});
  return upload;
}

Viewer& SceneView::edit() {
  if (!viewer_) throw std::runtime_error("OpenGL had no room to show this scene");
  outdated_ = true;
  return *viewer_;
}

void SceneView::change(const Assignment& change) {
  edit().change(change);
  if (!optionNamed(change.name).belongsToScene) remember(chosen_, change);
}

void SceneView::inspect(Inspect click) {
  edit().inspectAt(click.pixel, click.size);
  awaitsClickedBody_ = wantsPublishing();
}

void SceneView::steer(const std::function<void(render::Camera&)>& move) {
  if (!viewer_) return;
  viewer_->steer(move);
  if (awaitsClickedBody_ || !std::exchange(followsClick_, false)) return;
  if (const std::optional<Inspection>& clicked = viewer_->inspection())
    change({"follow", formatId(clicked->body.id)});
}

void SceneView::animate(double seconds) {
  if (!viewer_) return;
  outdated_ = outdated();
  viewer_->animate(seconds);
}

void SceneView::draw(PictureFormat format) {
  if (format.size != canvas_.size()) canvas_ = render::Canvas(format.size);
  drawOn(canvas_, format);
  format_ = format;
  outdated_ = false;
}

render::Canvas SceneView::drawAside(PictureFormat format) {
  render::Canvas canvas(format.size);
  drawOn(canvas, format);
  return canvas;
}

void SceneView::drawOn(const render::Canvas& canvas, PictureFormat format) {
  if (viewer_) return viewer_->draw(canvas, format.supersample, format.leastTextHeight);
  glClearTexImage(canvas.colorTexture(), 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
}

}  // namespace lockstep::gui
