#include "app/view/viewer.hpp"

#include <fmt/core.h>

#include "app/view/camera/coordinates.hpp"
#include "app/view/camera/framing.hpp"
#include "app/view/camera/picking.hpp"
#include "app/view/solids/walls.hpp"
#include "engine/config/layer.hpp"
#include "engine/load/followed_body.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

Viewer::Viewer(const Readout& simulation) : Viewer(simulation.world(), simulation.options()) {
  editsSeen_ = simulation.editCount();
  rebuildsSeen_ = simulation.rebuildCount();
}

Viewer::Viewer(const Readout& rival, const Viewer& first)
    : scene_(rival.world(), first.scene_),
      scale_(rival.options().scale),
      editsSeen_(rival.editCount()),
      rebuildsSeen_(rival.rebuildCount()),
      endedSeen_(first.endedSeen_) {}

Viewer::Viewer(const World& world, const Options& options)
    : scene_(world, options.viewSettings),
      scale_(options.scale),
      endedSeen_(SolidAppearance::endedBy(world.motionTime, world)) {
  resetCamera();
  settleCamera();
}

std::optional<Span> Viewer::update(Readout& simulation) {
  const Options& options = simulation.options();
  followUnits(options.scale);
  if (filmedMember_) moveTo(simulation.world());
  followEdits(simulation);
  makeScheduledChanges(simulation);
  scene_.mapping.lag = simulation.step() > 0 ? lagSteps_ * options.settings.dt : 0;
  const double time = simulation.time() - scene_.mapping.lag;
  followKeyframes(time);
  wantsUpdate_ = false;
  scene_.mapping.quantity = scene_.viewSettings.coloring;
  const std::optional<Span> upload =
      publisher_.publish(simulation, scene_.mapping, scene_.renderer);

  const std::int64_t steps = moment_ ? simulation.totalSteps() - moment_->step : -1;
  const int substeps = options.settings.substeps;
  // Across skipped frames, a trail would show a straight chord instead of the path.
  if (steps < 0 || static_cast<double>(steps) > 2 * std::ceil(std::max(speed(), 1.0) * substeps))
    tracker_.forgetTrails();
  colorMapper_.update(scene_, simulation,
                      steps < 0 ? HUGE_VAL : static_cast<double>(steps) / substeps);
  track({simulation.world(), options.settings.gravitationalConstant, [&](int index) {
           Body body = simulation.world().bodies[index];
           simulation.finish();
           simulation.backend().downloadBody(index, body);
           return body;
         }});
  moment_ = {simulation.totalSteps(), options.units,
             "t = " + timeLabel(time, options.settings.dt * substeps * std::min(speed(), 1.0),
                                options.units),
             variantsLabel(simulation.plan()),
             workLabel(simulation.plan(), scene_.metadata.count())};
  updateRival(simulation);
  return upload;
}

void Viewer::track(const ShownBodies& shown) {
  const std::optional<glm::vec3> before = tracker_.followedPlace();
  tracker_.locate(scene_, rig_.camera());
  tracker_.updateInspection(shown);
  tracker_.updateOrbits(shown, scene_);
  if (const std::optional<glm::vec3> now = tracker_.followedPlace(); now && before) {
    rig_.carry(*now - *before);
    // Across a periodic side, a trail would run through the whole box.
    if (!(shown.world.periodic.periodsIn(inWorld(*now, scene_.mapping) -
                                         inWorld(*before, scene_.mapping)) == Vec3d{}))
      tracker_.forgetTrails();
  } else if (now) {
    aimAtFollowed();
  }
  if (scene_.viewSettings.autoCamera)
    actionCamera_.watch(scene_, rig_.goal(), poseOf(scene_.viewSettings.camera, scene_.mapping));
  if (!moment_) {
    aimAtFollowed();
    settleCamera();
  }
}

// Rescales the mapping when the run changes its units, so that the picture stays the same.
void Viewer::followUnits(const UnitSystem& scale) {
  const UnitSystem from = std::exchange(scale_, scale);
  const UnitConversion conversion = conversionBetween(from, scale);
  if (conversion.changesNothing()) return;
  scene_.mapping.origin = conversion.length * scene_.mapping.origin;
  scene_.mapping.scale /= conversion.length;
  scene_.viewSettings = converted(scene_.viewSettings, from, scale);
  colorMapper_ = ColorMapper(ColorMapper::Loaded::nothing);
}

// Edits, inlets and outlets change the bodies, and rewinding changes them back.
void Viewer::followEdits(const Readout& simulation) {
  const World& world = simulation.world();
  const bool edited = std::exchange(editsSeen_, simulation.editCount()) != simulation.editCount();
  const std::ptrdiff_t ended = SolidAppearance::endedBy(simulation.time(), world);
  const bool changed = std::exchange(endedSeen_, ended) != ended || edited;
  const bool rebuilt =
      std::exchange(rebuildsSeen_, simulation.rebuildCount()) != simulation.rebuildCount();
  if (changed || scene_.metadata.count() != world.count() ||
      scene_.scenery.wallPoses.size() != world.walls.size())
    show(world, simulation.time(), rebuilt ? Walls::changed : Walls::same);
}

void Viewer::moveTo(const World& world) {
  filmedMember_.reset();
  tracker_.forgetTrails();
  show(world, world.motionTime, Walls::changed);
}

// Solids keep their colours. Stars are recoloured, because another snapshot may list them in
// another order.
void Viewer::show(const World& world, double time, Walls walls) {
  render::Scenery& shown = scene_.scenery;
  // A plane's place is published with each frame, but not how high it is drawn.
  const auto standsAlike = [&](const render::Plane& plane) {
    return plane.top.has_value() == isUpright(world.walls[plane.wall]);
  };
  if (scene_.solids && world.isOfSolids() && shown.wallPoses.size() == world.walls.size() &&
      (walls == Walls::same || std::ranges::all_of(shown.planes, standsAlike)) &&
      shown.compounds.size() == world.compounds.size()) {
    scene_.solids->refit(shown, world, time, scene_.mapping);
    if (!scene_.renderer.hasRoomFor(shown)) publisher_.releaseSharedBuffer();
    scene_.renderer.setSolids(shown);
    scene_.metadata = BodyMetadata(world);
    return;
  }
  render::Scenery scenery = scene_.sceneryFor(world);
  if (scene_.solids) scene_.solids->refit(scenery, world, time, scene_.mapping);
  if (scenery.solid || shown.solid || scenery.colors.size() != shown.colors.size() ||
      scenery.beacons != shown.beacons)
    return replaceScenery(std::move(scenery), world);
  shown = std::move(scenery);
  scene_.metadata = BodyMetadata(world);
  colorMapper_.reload(ColorMapper::Loaded::nothing);
}

void Viewer::replaceScenery(render::Scenery scenery, const World& world) {
  render::Renderer renderer(scenery);
  publisher_.releaseSharedBuffer();
  scene_.renderer = std::move(renderer);
  scene_.scenery = std::move(scenery);
  scene_.metadata = BodyMetadata(world);
  colorMapper_.reload(ColorMapper::Loaded::own);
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
  if (change.name() == "follow" && body.id && !scene_.metadata.find(*body.id))
    throw InputError(fmt::format("there is no body with id {} to follow", formatId(*body.id)));
  beforeSchedule_.remove(change.name());
  beforeKeyframes_.remove(change.name());
  if (change.name() == "keyframe") {
    directed_ = {};
    directedPose_.reset();
  }
  if (viewSettings.autoCamera != scene_.viewSettings.autoCamera) actionCamera_.forget();
  if (viewSettings.coloring != scene_.viewSettings.coloring || change.name() == "keyframe" ||
      change.name() == "auto-camera" || (viewSettings.orbits && !scene_.viewSettings.orbits))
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
  return optionsFrom(merge(beforeKeyframes_, beforeSchedule_), {.viewSettings = viewSettings()})
      .viewSettings;
}

void Viewer::steer(const std::function<void(render::Camera&)>& move) {
  const render::Camera::Pose before = rig_.goal().pose();
  move(rig_.goal());
  if (rig_.goal().pose() == before) return;
  rig_.travel({});
  const render::Camera::Pose& now = rig_.goal().pose();
  if (scene_.viewSettings.autoCamera &&
      (now.target != before.target || now.distance != before.distance))
    change({"auto-camera", "off"});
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
  if (scene_.viewSettings.autoCamera) {
    rig_.goal() = render::Camera(actionCamera_.after(seconds, rig_.goal().pose()));
    aimAtFollowed();
  }
  rig_.circle(scene_.viewSettings.turntable * seconds);
  rig_.glide(seconds);
  pace_.age(seconds);
  ageRival(seconds);
  title_.fade(seconds, scene_.viewSettings.title);
}

void Viewer::settleCamera() {
  if (scene_.viewSettings.autoCamera) {
    rig_.goal() = render::Camera(actionCamera_.arrived(rig_.goal().pose()));
    aimAtFollowed();
  }
  rig_.arrive();
  title_.arrive(scene_.viewSettings.title);
}

bool Viewer::moving() const {
  const ViewSettings& view = scene_.viewSettings;
  return rig_.gliding() || view.turntable != 0 || !title_.hasArrived(view.title) ||
         (view.autoCamera && !view.follow.id && !actionCamera_.hasArrived(rig_.goal().pose()));
}

void Viewer::draw(const render::Framebuffer& framebuffer, int supersample, int leastTextHeight) {
  rival_ ? drawSideBySide(framebuffer, supersample, leastTextHeight)
         : drawPane(framebuffer, supersample, leastTextHeight, scene_.viewSettings.caption);
  const bool isLight = scene_.viewSettings.theme == Theme::light;
  if (isLight) (negative_ ? *negative_ : negative_.emplace()).apply(framebuffer);
  title_.draw(framebuffer, isLight);
}

void Viewer::drawPane(const render::Framebuffer& framebuffer, int supersample, int leastTextHeight,
                      bool withCaption) {
  const render::Style style{
      scene_.cut(rig_.camera()), static_cast<float>(std::exp2(scene_.viewSettings.exposure)),
      supersample, colorScale().has_value(), scene_.viewSettings.theme == Theme::light};
  scene_.renderer.draw(rig_.camera(), style, framebuffer);
  annotate(framebuffer, leastTextHeight, withCaption);
}

void Viewer::annotate(const render::Framebuffer& framebuffer, int leastTextHeight,
                      bool withCaption) {
  if (!moment_) return;
  const render::Camera& camera = rig_.camera();
  Annotations annotations(overlay2d_, framebuffer.size(), leastTextHeight);
  const auto [overlay, meanForce] = publisher_.contacts();
  if (scene_.viewSettings.theme == Theme::light && scene_.scenery.solid &&
      overlay == Overlay::bodies)
    annotations.negateLegends();
  tracker_.drawTrails(scene_, colorMapper_, camera, framebuffer.size(), overlay2d_);
  annotations.path(path_, camera);
  tracker_.drawNames(scene_, camera, framebuffer.size(), annotations);
  if (scene_.viewSettings.scales && annotations.hasRoom()) {
    annotations.scaleBarAndTime(
        1 / (scene_.mapping.scale * camera.pixelsPerUnit(framebuffer.size())), moment_->units,
        moment_->time);
    if (overlay == Overlay::bodies) colorMapper_.drawLegend(scene_, moment_->units, annotations);
    if (overlay == Overlay::forces) annotations.forceLegend(meanForce, moment_->units);
    if (overlay == Overlay::contacts) annotations.contactStateLegend();
  } else if (scene_.viewSettings.scales && scene_.viewSettings.coloring == Quantity::difference) {
    // Half a picture is often narrow, and its colours mean nothing without this.
    colorMapper_.drawLegend(scene_, moment_->units, annotations);
  }
  if (withCaption) annotations.caption(moment_->variants, pace_.ms(), moment_->work);
  overlay2d_.draw(framebuffer);
}

}  // namespace lockstep
