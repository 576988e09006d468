#include "app/view/film/director.hpp"

#include "app/view/camera/camera_rig.hpp"

namespace lockstep {
namespace {

struct Shot {
  double time;
  std::array<double, 6> values;  // the target, the logarithm of the distance, and the two angles
};

// Fritsch and Butland's, with which a cubic keeps between its two values.
double slopeAt(const std::vector<Shot>& shots, std::size_t at, std::size_t value) {
  if (at == 0 || at + 1 == shots.size()) return 0;
  const auto secant = [&](std::size_t from) {
    return (shots[from + 1].values.at(value) - shots[from].values.at(value)) /
           (shots[from + 1].time - shots[from].time);
  };
  const double before = secant(at - 1);
  const double after = secant(at);
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

}  // namespace

std::optional<render::Camera::Pose> cameraAt(double time, const Keyframes& keyframes,
                                             const DisplayMapping& mapping) {
  std::vector<Shot> shots;
  for (const auto& [when, change] : valuesOf(keyframes)) {
    if (change.name() != "camera") continue;
    const auto* const place = std::get_if<CameraPlace>(&change.value);
    const auto [target, distance, azimuth, elevation] =
        poseOf(place != nullptr ? std::optional(*place) : std::nullopt, mapping);
    // The azimuth is as given, so that 0 to 720 goes round twice.
    shots.push_back({when.number,
                     {target.x, target.y, target.z, std::log(distance),
                      place != nullptr ? glm::radians(place->azimuth) : azimuth, elevation}});
  }
  if (shots.empty()) return std::nullopt;
  const auto next = static_cast<std::size_t>(
      std::ranges::upper_bound(shots, time, {}, &Shot::time) - shots.begin());
  std::array<double, 6> values = shots[std::min(next, shots.size() - 1)].values;
  for (std::size_t i = 0; i < values.size() && next > 0 && next < shots.size(); ++i) {
    const double span = shots[next].time - shots[next - 1].time;
    const double share = (time - shots[next - 1].time) / span;
    const double rest = 1 - share;
    values.at(i) =
        std::lerp(shots[next - 1].values.at(i), values.at(i), share * share * (1 + 2 * rest)) +
        span * share * rest *
            (rest * slopeAt(shots, next - 1, i) - share * slopeAt(shots, next, i));
  }
  const auto [x, y, z, logDistance, azimuth, elevation] = values;
  return render::Camera::Pose{glm::dvec3(x, y, z), static_cast<float>(std::exp(logDistance)),
                              static_cast<float>(azimuth), static_cast<float>(elevation)};
}

Layer optionsAt(double time, const Keyframes& keyframes) {
  std::map<const Option*, KeyframeValue> latest;
  for (const KeyframeValue& each : valuesOf(keyframes)) {
    if (each.change.name() == "camera") continue;
    if (each.time.number <= time) {
      latest.insert_or_assign(each.change.option, each);
      continue;
    }
    const auto before = latest.find(each.change.option);
    auto* const from =
        before != latest.end() ? std::get_if<Measure>(&before->second.change.value) : nullptr;
    if (from == nullptr || before->second.time.number > time) continue;
    const double since = std::exchange(before->second.time, each.time).number;
    from->number = std::lerp(from->number, std::get<Measure>(each.change.value).number,
                             (time - since) / (each.time.number - since));
  }
  Layer options;
  for (auto& [option, value] : latest) options.add(std::move(value.change));
  return options;
}

}  // namespace lockstep
