// What moves the picture apart from the steps: keyframes, slow motion, and a saved series.
#include "app/view/annotations/labels.hpp"
#include "app/view/film/director.hpp"
#include "app/view/solids/walls.hpp"
#include "app/view/viewer.hpp"

namespace lockstep {

int Viewer::beginFrame(int substeps) {
  constexpr double slack = 1e-9;
  const double due = scene_.viewSettings.speed * substeps - lagSteps_;
  const double steps = std::max(0.0, std::ceil(due - slack));
  lagSteps_ = steps - due > slack ? steps - due : 0;
  return static_cast<int>(steps);
}

// Only what has changed is applied, so that the user has the camera wherever they hold it still.
void Viewer::followKeyframes(double time) {
  const Keyframes keyframes = scene_.viewSettings.keyframes;
  shownTime_ = time;
  if (!keyframes && beforeKeyframes_.empty()) return;
  const Layer options = optionsAt(time, keyframes);
  for (const Assignment& earlier : Layer(beforeKeyframes_)) {
    if (!options.has(earlier.name())) change(earlier);
  }
  const Layer before = std::exchange(directed_, options);
  for (const Assignment& each : options) {
    const Assignment* const last = before.find(each.name());
    if (last != nullptr && last->text() == each.text()) continue;
    const Assignment first = Options{.viewSettings = startingView()}.assignment(each.name());
    change(each);
    beforeKeyframes_.add(first);
  }
  const std::optional<render::Camera::Pose> pose = cameraAt(time, keyframes, scene_.mapping);
  if (std::exchange(directedPose_, pose) == pose || !pose) return;
  rig_.goal() = render::Camera(*pose);
  aimAtFollowed();
  rig_.arrive();
}

void Viewer::addKeyframe() {
  const std::span<const KeyframeValue> earlier = valuesOf(scene_.viewSettings.keyframes);
  std::vector<KeyframeValue> values(earlier.begin(), earlier.end());
  CameraPlace place = rig_.place(scene_.mapping);
  // It turns the short way from the keyframe before.
  for (const double own = place.azimuth; const auto& [time, change] : earlier) {
    const auto* const before = std::get_if<CameraPlace>(&change.value);
    if (before != nullptr && time.number < shownTime_)
      place.azimuth = before->azimuth + std::remainder(own - before->azimuth, 360);
  }
  values.push_back({{shownTime_}, {optionNamed("camera"), place}});
  static const Options defaults;
  const Options shown{.viewSettings = scene_.viewSettings};
  // What the user has set these to belongs to this moment, and not to the whole run.
  for (const char* name : {"title", "speed"}) {
    const Assignment now = shown.assignment(name);
    const Assignment usual(name, optionNamed(name).textIn(defaults));
    const Assignment* const directed = directed_.find(name);
    if (now.text() != (directed != nullptr ? directed->text() : usual.text()))
      values.push_back({{shownTime_}, now});
    change(usual);
  }
  change({optionNamed("keyframe"), keyframesOf(std::move(values))});
}

void Viewer::update(SeriesFilm& film) {
  const RunSpec& snapshot = film.snapshot();
  const World& world = snapshot.world;
  rival_.reset();
  const std::optional<int> last = std::exchange(filmedMember_, film.member());
  const bool goesOn = last && film.member() >= *last && film.member() <= *last + 1;
  if (!goesOn) tracker_.forgetTrails();
  if (last != film.member()) show(world, film.motionTime());
  followKeyframes(film.time());
  wantsUpdate_ = false;
  scene_.mapping.quantity = scene_.viewSettings.coloring;
  publisher_.publish(film.display(scene_.mapping),
                     wallPosesAt(world, film.motionTime(), scene_.mapping), scene_.renderer);
  // The colour scale holds still.
  colorMapper_.update(scene_, goesOn ? 0 : HUGE_VAL);
  track({world, snapshot.options.settings.gravitationalConstant,
         [&](int body) { return film.bodyAt(body); }});
  constexpr double framesBetween = 10;
  const UnitSystem& units = snapshot.options.units;
  if (film.timeBetweenSnapshots() != 0) filmedPace_ = film.timeBetweenSnapshots() / framesBetween;
  moment_ = {-1, units, "t = " + timeLabel(film.time(), filmedPace_, units), "a saved series",
             countLabel(world.count()) + " bodies"};
}

}  // namespace lockstep
