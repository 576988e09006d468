#include "app/view/viewer.hpp"

#include <fmt/core.h>
#include <glm/gtc/packing.hpp>

#include "app/control/followed_body.hpp"
#include "app/control/option_units.hpp"
#include "app/view/coordinates.hpp"
#include "app/view/framing.hpp"
#include "app/view/picking.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

Viewer::Viewer(const Simulation& simulation)
    : scene_(simulation.world(), simulation.options().look), scale_(simulation.options().scale) {
  resetCamera();
  settleCamera();
}

std::optional<Span> Viewer::update(Simulation& simulation) {
  const Options& options = simulation.options();
  followUnits(options.scale);
  fitBodies(simulation.world());
  makeScheduledChanges(simulation);
  wantsUpdate_ = false;
  scene_.mapping.quantity = scene_.look.coloring;
  const std::optional<Span> upload =
      publisher_.publish(simulation, scene_.mapping, scene_.renderer);

  const std::int64_t steps = moment_ ? simulation.totalSteps() - moment_->step : -1;
  const int substeps = options.settings.substeps;
  // A trail across frames that were not seen would be a chord, and not the path.
  if (steps < 0 || steps > 2 * substeps) tracker_.forgetTrails();
  colorist_.update(scene_, simulation,
                   steps < 0 ? HUGE_VAL : static_cast<double>(steps) / substeps);
  const std::optional<glm::vec3> before = tracker_.followedPlace();
  tracker_.locate(scene_, rig_.camera());
  tracker_.updateInspection(simulation);
  if (const std::optional<glm::vec3> now = tracker_.followedPlace(); now && before)
    rig_.carry(*now - *before);
  if (!moment_) {
    aimAtFollowed();
    settleCamera();
  }
  moment_ = {simulation.totalSteps(), options.units,
             "t = " + timeLabel(simulation.time(), options.settings.dt * substeps, options.units),
             variantsLabel(simulation.plan()), workLabel(simulation.plan(), scene_.roster.count())};
  return upload;
}

// When the run converts its numbers, the picture stays as it is.
void Viewer::followUnits(const UnitSystem& scale) {
  const UnitConversion conversion = conversionBetween(std::exchange(scale_, scale), scale);
  if (conversion.changesNothing()) return;
  scene_.mapping.origin = conversion.length * scene_.mapping.origin;
  scene_.mapping.scale /= conversion.length;
  convertUnits(scene_.look, conversion);
  colorist_ = Colorist(Colorist::Loaded::nothing);
}

// Balls are thrown in, and a restart takes them away again.
void Viewer::fitBodies(const World& world) {
  if (scene_.roster.count() == world.count()) return;
  if (!world.isRigid() || !scene_.scenery.solid) return moveTo(world);
  render::Scenery scenery = scene_.scenery;
  scenery.colors.resize(world.bodies.size(), glm::packUnorm4x8({0.93F, 0.93F, 0.96F, 1}));
  if (!scenery.shapes.empty()) scenery.shapes = sceneryOf(world, scene_.mapping).shapes;
  replaceScenery(std::move(scenery), world);
}

// Solids keep the colours of where they started, but stars may come in another order.
void Viewer::moveTo(const World& world) {
  const render::Scenery& shown = scene_.scenery;
  render::Scenery scenery = sceneryOf(world, scene_.mapping);
  tracker_.forgetTrails();
  if (scenery.solid != shown.solid || scenery.colors.size() != shown.colors.size() ||
      scenery.wallPoses.size() != shown.wallPoses.size() || scenery.beacons != shown.beacons)
    return replaceScenery(std::move(scenery), world);
  if (!scenery.solid) scene_.scenery = std::move(scenery);
  scene_.roster = Roster(world);
  colorist_ = Colorist(Colorist::Loaded::nothing);
}

void Viewer::replaceScenery(render::Scenery scenery, const World& world) {
  render::Renderer renderer(scenery);
  publisher_.letGo();
  scene_.renderer = std::move(renderer);
  scene_.scenery = std::move(scenery);
  scene_.roster = Roster(world);
  colorist_ = Colorist();
}

void Viewer::makeScheduledChanges(Simulation& simulation) {
  if (simulation.step() == 0) {
    for (const auto& [name, value] : std::exchange(beforeSchedule_, {})) change({name, value});
  }
  for (const Assignment& due : simulation.takeLookChanges()) {
    const std::string first = optionNamed(due.name).get({.look = startingLook()});
    change(due);
    beforeSchedule_[due.name] = first;
    if (due.name == "camera" || due.name == "follow") rig_.travel(scene_.look.glide);
  }
}

void Viewer::change(const Assignment& change) {
  Look look = optionsFrom({change}, {.look = scene_.look}).look;
  if (!look.followedName.empty())
    look.follow = scene_.roster.idOf(
        bodyToFollow(std::exchange(look.followedName, {}), scene_.roster.names()));
  if (look.follow && !scene_.roster.find(*look.follow))
    throw InputError(fmt::format("there is no body with id {} to follow", formatId(*look.follow)));
  beforeSchedule_.erase(change.name);
  if (look.coloring != scene_.look.coloring) wantsUpdate_ = true;
  scene_.look = look;
  if (moment_) {
    colorist_.restyle(scene_);
    tracker_.locate(scene_, rig_.camera());
  }
  if (change.name == "camera") resetCamera();
  if (change.name == "follow") aimAtFollowed();
}

Look Viewer::look() const {
  Look look = scene_.look;
  CameraRig untouched;
  untouched.aim(look.camera, scene_.mapping);
  if (untouched.goal().pose() != rig_.goal().pose()) look.camera = rig_.place(scene_.mapping);
  return look;
}

Look Viewer::startingLook() const {
  Options options{.look = look()};
  for (const auto& [name, value] : beforeSchedule_) assign(options, {name, value});
  return options.look;
}

void Viewer::steer(const std::function<void(render::Camera&)>& move) {
  const render::Camera::Pose before = rig_.goal().pose();
  move(rig_.goal());
  if (rig_.goal().pose() == before) return;
  rig_.travel({});
  if (scene_.look.follow && rig_.goal().pose().target != before.target)
    change({"follow", std::string(notUsed)});
}

void Viewer::resetCamera() {
  rig_.aim(scene_.look.camera, scene_.mapping);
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
  rig_.circle(scene_.look.turntable * seconds);
  rig_.glide(seconds);
  pace_.age(seconds);
}

void Viewer::inspectAt(glm::vec2 pixel, glm::ivec2 pictureSize) {
  const std::optional<int> body = bodyAt(pixel, pictureSize, rig_.camera(), scene_);
  tracker_.inspect(body ? std::optional(scene_.roster.idOf(*body)) : std::nullopt);
  tracker_.locate(scene_, rig_.camera());
  if (body) wantsUpdate_ = true;
}

std::pair<Vec3d, Vec3d> Viewer::lineOfSight() const {
  const render::Camera& camera = rig_.camera();
  return {inWorld(camera.eye(), scene_.mapping), inWorld(camera.pose().target, scene_.mapping)};
}

void Viewer::draw(const render::Canvas& canvas, int supersample, int leastTextHeight) {
  const render::Style style{scene_.cut(rig_.camera()),
                            static_cast<float>(std::exp2(scene_.look.exposure)), supersample,
                            colorist_.showsValues(scene_.look)};
  scene_.renderer.draw(rig_.camera(), style, canvas);
  annotate(canvas, leastTextHeight);
}

void Viewer::annotate(const render::Canvas& canvas, int leastTextHeight) {
  if (!moment_) return;
  const render::Camera& camera = rig_.camera();
  Annotations annotations(ink_, canvas.size(), leastTextHeight);
  tracker_.drawTrails(scene_, colorist_, camera, canvas.size(), ink_);
  tracker_.drawNames(scene_, camera, canvas.size(), annotations);
  if (scene_.look.scales && annotations.hasRoom()) {
    annotations.scaleBarAndTime(1 / (scene_.mapping.scale * camera.pixelsPerUnit(canvas.size())),
                                moment_->units, moment_->time);
    const auto [overlay, meanForce] = publisher_.contacts();
    if (overlay == render::Overlay::bodies)
      colorist_.drawLegend(scene_, moment_->units, annotations);
    if (overlay == render::Overlay::forces) annotations.forceLegend(meanForce, moment_->units);
    if (overlay == render::Overlay::contacts) annotations.contactStateLegend();
  }
  if (scene_.look.caption) annotations.caption(moment_->variants, pace_.ms(), moment_->work);
  ink_.draw(canvas);
}

}  // namespace lockstep
