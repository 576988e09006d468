#include "app/gui/window/scene_view.hpp"

#include "sim/core/body_id.hpp"

namespace lockstep::gui {
namespace {

std::string valueIn(const ViewSettings& viewSettings, const Option& option) {
  return option.textIn({.viewSettings = viewSettings});
}

Assignment assignmentIn(const ViewSettings& viewSettings, std::string_view option) {
  return Options{.viewSettings = viewSettings}.assignment(option);
}

// Moves the camera to that of `to`, but keeps `opening` as the view that the Home key restores.
void moveCamera(Viewer& viewer, const ViewSettings& to, const ViewSettings& opening) {
  viewer.change(assignmentIn(to, "camera"));
  const render::Camera moved = viewer.camera();
  viewer.change(assignmentIn(opening, "camera"));
  viewer.camera() = moved;
  viewer.settleCamera();
}

}  // namespace

void SceneView::open(const Readout& simulation, bool sameInput) {
  const bool keepsAll = sameInput && viewer_;
  const ViewSettings before = startingView();
  outdated_ = true;
  Viewer& viewer = viewer_.emplace(simulation);

  if (keepsAll) {
    moveCamera(viewer, before, simulation.options().viewSettings);
    for (const Option& option : optionTable()) {
      if (option.effect != Effect::view || option.name == "camera" ||
          valueIn(before, option) == valueIn(viewer.viewSettings(), option))
        continue;
      messages_.attempt([&] { viewer.change(assignmentIn(before, option.name)); });
    }
    return;
  }
  for (const Assignment& each : stored_) {
    const Option& option = *each.option;
    if (valueIn(viewer.viewSettings(), option) == valueIn({}, option)) viewer.change(each);
  }
  for (const Assignment& each : chosen_) viewer.change(each);
}

void SceneView::moveTo(const Readout& simulation) {
  if (viewer_) edit().moveTo(simulation.world());
}

std::optional<Span> SceneView::publish(Readout& simulation) {
  if (!viewer_) return std::nullopt;
  Viewer& viewer = edit();
  awaitsClickedBody_ = false;
  const std::optional<Span> upload = viewer.update(simulation);
  if (!viewer.interopUnavailableReason().empty() && !std::exchange(toldOfCopying_, true))
    messages_.add({"copying positions, because " + viewer.interopUnavailableReason()});
  return upload;
}

Viewer& SceneView::edit() {
  if (!viewer_) throw std::runtime_error("OpenGL had no room to show this scene");
  outdated_ = true;
  return *viewer_;
}

void SceneView::change(const Assignment& change) {
  edit().change(change);
  if (!change.option->is(trait::ofScene)) chosen_.add(change);
}

std::optional<int> SceneView::beginFrame(const Status& status) {
  if (!viewer_ || viewer_->keepsPace()) return std::nullopt;
  if (!status.pauseWanted && !status.travelling)
    return viewer_->beginFrame(status.options.settings.substeps);
  viewer_->endSlowMotion();
  return std::nullopt;
}

void SceneView::inspect(std::optional<std::int64_t> id) {
  edit().inspect(id);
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
  if (format.size != framebuffer_.size()) framebuffer_ = render::Framebuffer(format.size);
  drawOn(framebuffer_, format);
  format_ = format;
  outdated_ = false;
}

render::Framebuffer SceneView::drawOffscreen(PictureFormat format) {
  render::Framebuffer framebuffer(format.size);
  drawOn(framebuffer, format);
  return framebuffer;
}

void SceneView::drawOn(const render::Framebuffer& framebuffer, PictureFormat format) {
  if (viewer_) return viewer_->draw(framebuffer, format.supersample, format.leastTextHeight);
  glClearTexImage(framebuffer.colorTexture(), 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
}

}  // namespace lockstep::gui
