#include "app/view/viewer.hpp"

#include <fmt/core.h>

#include "app/view/camera/coordinates.hpp"
#include "app/view/camera/framing.hpp"
#include "app/view/camera/picking.hpp"
#include "engine/config/layer.hpp"
#include "engine/load/followed_body.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

Viewer::Viewer(const Readout& simulation)
    : scene_(simulation.world(), simulation.options().viewSettings),
      scale_(simulation.options().scale),
      editsSeen_(simulation.editCount()),
      endedSeen_(SolidAppearance::endedBy(simulation.world().motionTime, simulation.world())) {
  resetCamera();
  settleCamera();
}

std::optional<Span> Viewer::update(Readout& simulation) {
  const Options& options = simulation.options();
  followUnits(options.scale);
  followEdits(simulation);
  makeScheduledChanges(simulation);
  wantsUpdate_ = false;
  scene_.mapping.quantity = scene_.viewSettings.coloring;
  const std::optional<Span> upload =
      publisher_.publish(simulation, scene_.mapping, scene_.renderer);

  const std::int64_t steps = moment_ ? simulation.totalSteps() - moment_->step : -1;
  const int substeps = options.settings.substeps;
  // Across skipped frames, a trail would show a straight chord instead of the path.
  if (steps < 0 || steps > 2 * substeps) tracker_.forgetTrails();
  colorMapper_.update(scene_, simulation,
                      steps < 0 ? HUGE_VAL : static_cast<double>(steps) / substeps);
  const std::optional<glm::vec3> before = tracker_.followedPlace();
  tracker_.locate(scene_, rig_.camera());
  tracker_.updateInspection(simulation);
  tracker_.updateOrbits(simulation, scene_);
  if (const std::optional<glm::vec3> now = tracker_.followedPlace(); now && before) {
    rig_.carry(*now - *before);
    // Across a periodic side, a trail would run through the whole box.
    if (!(simulation.world().periodic.periodsIn(inWorld(*now, scene_.mapping) -
                                                inWorld(*before, scene_.mapping)) == Vec3d{}))
      tracker_.forgetTrails();
  }
  if (!moment_) {
    aimAtFollowed();
    settleCamera();
  }
  moment_ = {simulation.totalSteps(), options.units,
             "t = " + timeLabel(simulation.time(), options.settings.dt * substeps, options.units),
             variantsLabel(simulation.plan()),
             workLabel(simulation.plan(), scene_.metadata.count())};
  return upload;
}

// Rescales the mapping when the run changes its units, so that the picture stays the same.
void Viewer::followUnits(const UnitSystem& scale) {
  const UnitSystem from = std::exchange(scale_, scale);
  const UnitConversion conversion = conversionBetween(from, scale);
  if (conversion.changesNothing()) return;
  scene_.mapping.origin = conversion.length * scene_.mapping.origin;
  scene_.mapping.scale /= conversion.length;
  const Layer view =
      layerOf({.viewSettings = scene_.viewSettings}).only([](const Assignment& each) {
        return each.option->effect == Effect::view;
      });
  scene_.viewSettings = resolve(converted(view, from, scale)).viewSettings;
  colorMapper_ = ColorMapper(ColorMapper::Loaded::nothing);
}

// Inlets, outlets and thrown balls change the bodies, and a restart changes them back.
void Viewer::followEdits(const Readout& simulation) {
  const World& world = simulation.world();
  const bool edited = std::exchange(editsSeen_, simulation.editCount()) != simulation.editCount();
  const std::ptrdiff_t ended = SolidAppearance::endedBy(simulation.time(), world);
  const bool changed = std::exchange(endedSeen_, ended) != ended || edited;
  if (scene_.metadata.count() != world.count() || (changed && scene_.solids))
    show(world, simulation.time());
}

void Viewer::moveTo(const World& world) {
  tracker_.forgetTrails();
  show(world, world.motionTime);
}

// Solids keep their colours. Stars are recoloured, because another snapshot may list them in
// another order.
void Viewer::show(const World& world, double time) {
  render::Scenery& shown = scene_.scenery;
  if (scene_.solids && world.isOfSolids() && shown.wallPoses.size() == world.walls.size() &&
      shown.compounds.size() == world.compounds.size()) {
    scene_.solids->refit(shown, world, time, scene_.mapping);
    if (!scene_.renderer.hasRoomFor(shown)) publisher_.releaseSharedBuffer();
    scene_.renderer.setSolids(shown);
    scene_.metadata = BodyMetadata(world);
    return;
  }
  render::Scenery scenery = scene_.sceneryFor(world);
  if (scene_.solids) scene_.solids->refit(scenery, world, time, scene_.mapping);
  tracker_.forgetTrails();
  if (scenery.solid || shown.solid || scenery.colors.size() != shown.colors.size() ||
      scenery.beacons != shown.beacons)
    return replaceScenery(std::move(scenery), world);
  shown = std::move(scenery);
  scene_.metadata = BodyMetadata(world);
  colorMapper_ = ColorMapper(ColorMapper::Loaded::nothing);
}

void Viewer::replaceScenery(render::Scenery scenery, const World& world) {
  render::Renderer renderer(scenery);
  publisher_.releaseSharedBuffer();
  scene_.renderer = std::move(renderer);
  scene_.scenery = std::move(scenery);
  scene_.metadata = BodyMetadata(world);
  colorMapper_ = ColorMapper();
}

void Viewer::makeScheduledChanges(Readout& simulation) {
  if (simulation.step() == 0) {
    for (const Assignment& earlier : std::exchange(beforeSchedule_, {})) change(earlier);
  }
  for (const Assignment& due : simulation.takeViewChanges()) {
    const Assignment first = Options{.viewSettings = startingView()}.assignment(due.name());
    change(due);
    beforeSchedule_.add(first);
    if (due.name() == "camera" || due.name() == "follow") rig_.travel(scene_.viewSettings.glide);
  }
}

void Viewer::change(const Assignment& change) {
  ViewSettings viewSettings =
      optionsFrom({change}, {.viewSettings = scene_.viewSettings}).viewSettings;
  FollowedBody& body = viewSettings.follow;
  if (!body.name.empty())
    body = {scene_.metadata.idOf(bodyToFollow(body.name, scene_.metadata.names()))};
  if (body.id && !scene_.metadata.find(*body.id))
    throw InputError(fmt::format("there is no body with id {} to follow", formatId(*body.id)));
  beforeSchedule_.remove(change.name());
  if (viewSettings.coloring != scene_.viewSettings.coloring ||
      (viewSettings.orbits && !scene_.viewSettings.orbits))
    wantsUpdate_ = true;
  scene_.viewSettings = viewSettings;
  if (moment_) {
    colorMapper_.restyle(scene_);
    tracker_.locate(scene_, rig_.camera());
  }
  if (change.name() == "camera") resetCamera();
  if (change.name() == "follow") aimAtFollowed();
}

ViewSettings Viewer::viewSettings() const {
  ViewSettings viewSettings = scene_.viewSettings;
  CameraRig untouched;
  untouched.aim(viewSettings.camera, scene_.mapping);
  if (untouched.goal().pose() != rig_.goal().pose())
    viewSettings.camera = rig_.place(scene_.mapping);
  return viewSettings;
}

ViewSettings Viewer::startingView() const {
  return optionsFrom(beforeSchedule_, {.viewSettings = viewSettings()}).viewSettings;
}

void Viewer::steer(const std::function<void(render::Camera&)>& move) {
  const render::Camera::Pose before = rig_.goal().pose();
  move(rig_.goal());
  if (rig_.goal().pose() == before) return;
  rig_.travel({});
  if (scene_.viewSettings.follow.id && rig_.goal().pose().target != before.target)
    change({"follow", notUsed});
}

void Viewer::resetCamera() {
  rig_.aim(scene_.viewSettings.camera, scene_.mapping);
  aimAtFollowed();
}

void Viewer::aimAtFollowed() {
  render::Camera::Pose pose = rig_.goal().pose();
  pose.target = tracker_.followedPlace().value_or(pose.target);
  rig_.goal() = render::Camera(pose);
}

void Viewer::frameAll() {
  change({"follow", std::string(notUsed)});
  rig_.goal() = frameBalls(rig_.goal(), scene_.ballsOf(scene_.sample()));
}

void Viewer::animate(double seconds) {
  rig_.circle(scene_.viewSettings.turntable * seconds);
  rig_.glide(seconds);
  pace_.age(seconds);
}

void Viewer::inspectAt(glm::vec2 pixel, glm::ivec2 pictureSize) {
  const std::optional<int> body = bodyAt(pixel, pictureSize, rig_.camera(), scene_);
  tracker_.inspect(body ? std::optional(scene_.metadata.idOf(*body)) : std::nullopt);
  tracker_.locate(scene_, rig_.camera());
  if (body) wantsUpdate_ = true;
}

std::pair<Vec3d, Vec3d> Viewer::lineOfSight() const {
  const render::Camera& camera = rig_.camera();
  return {inWorld(camera.eye(), scene_.mapping), inWorld(camera.pose().target, scene_.mapping)};
}

void Viewer::draw(const render::Framebuffer& framebuffer, int supersample, int leastTextHeight) {
  const render::Style style{scene_.cut(rig_.camera()),
                            static_cast<float>(std::exp2(scene_.viewSettings.exposure)),
                            supersample, colorMapper_.showsValues(scene_.viewSettings)};
  scene_.renderer.draw(rig_.camera(), style, framebuffer);
  annotate(framebuffer, leastTextHeight);
}

void Viewer::annotate(const render::Framebuffer& framebuffer, int leastTextHeight) {
  if (!moment_) return;
  const render::Camera& camera = rig_.camera();
  Annotations annotations(overlay2d_, framebuffer.size(), leastTextHeight);
  tracker_.drawTrails(scene_, colorMapper_, camera, framebuffer.size(), overlay2d_);
  tracker_.drawNames(scene_, camera, framebuffer.size(), annotations);
  if (scene_.viewSettings.scales && annotations.hasRoom()) {
    annotations.scaleBarAndTime(
        1 / (scene_.mapping.scale * camera.pixelsPerUnit(framebuffer.size())), moment_->units,
        moment_->time);
    const auto [overlay, meanForce] = publisher_.contacts();
    if (overlay == Overlay::bodies) colorMapper_.drawLegend(scene_, moment_->units, annotations);
    if (overlay == Overlay::forces) annotations.forceLegend(meanForce, moment_->units);
    if (overlay == Overlay::contacts) annotations.contactStateLegend();
  }
  if (scene_.viewSettings.caption)
    annotations.caption(moment_->variants, pace_.ms(), moment_->work);
  overlay2d_.draw(framebuffer);
}

}  // namespace lockstep
