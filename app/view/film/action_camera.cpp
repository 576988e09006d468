#include "app/view/film/action_camera.hpp"

#include "app/view/camera/coordinates.hpp"
#include "app/view/camera/framing.hpp"

namespace lockstep {
namespace {

glm::vec4 framingOf(const render::Camera::Pose& pose) {
  return {pose.target, std::log(pose.distance)};
}

render::Camera::Pose withFraming(render::Camera::Pose pose, glm::vec4 framing) {
  pose.target = framing;
  pose.distance = std::exp(framing.w);
  return pose;
}

// A star's size on the screen says little, so this takes a ball and not the picture's corners.
glm::vec4 framingOfStars(const std::vector<glm::vec4>& balls) {
  World stars;
  Vec3d mean{};
  for (const glm::vec4 ball : balls) stars.add({.position = {ball.x, ball.y, ball.z}});
  const Bulk bulk = bulkOf(stars, stars.count() > fewBodies ? 0.85 : 1);
  // The median would jump from one of two galaxies to the other.
  std::erase_if(stars.bodies, [&](const Body& star) {
    return length(star.position - bulk.center) > 1.001 * bulk.radius;
  });
  for (const Body& star : stars.bodies) mean += (1.0 / stars.count()) * star.position;
  double radius = 0;
  for (const Body& star : stars.bodies) radius = std::max(radius, length(star.position - mean));
  return {toGlm(mean), std::log(1.15 * render::Camera().distance() * std::max(radius, 1e-4))};
}

}  // namespace

std::vector<glm::vec4> ActionCamera::movingAmong(const std::vector<glm::vec4>& balls) {
  constexpr float fading = 0.97F;
  constexpr float unnoticed = 2e-4F;
  if (before_.size() != balls.size()) before_ = balls;
  activity_.resize(balls.size());
  for (std::size_t i = 0; i < balls.size(); ++i)
    activity_[i] =
        std::max(fading * activity_[i], glm::distance(glm::vec3(balls[i]), glm::vec3(before_[i])));
  before_ = balls;
  // One grain that flies off must not take the camera along.
  std::vector<float> ranked = activity_;
  const auto typical = ranked.begin() + std::ssize(ranked) / 200;
  std::ranges::nth_element(ranked, typical, std::greater());
  const float least = std::max(0.15F * *typical, unnoticed);
  std::vector<glm::vec4> moving;
  for (std::size_t i = 0; i < balls.size(); ++i) {
    if (activity_[i] >= least) moving.push_back(balls[i]);
  }
  return moving;
}

void ActionCamera::watch(DrawnScene& scene, const render::Camera& camera,
                         const render::Camera::Pose& resting) {
  const std::vector<glm::vec4> balls =
      scene.ballsOf(scene.metadata.sample(!scene.metadata.mixesDarkMatter()));
  if (balls.empty()) return;
  if (!scene.scenery.solid) {
    wanted_ = balls.size() > 1 ? framingOfStars(balls)
                               : glm::vec4(glm::vec3(balls[0]), std::log(resting.distance));
    return;
  }
  const std::vector<glm::vec4> moving = movingAmong(balls);
  render::Camera::Pose pose = moving.empty() ? resting : frameBalls(camera, moving).pose();
  // With room to see what they will hit.
  if (!moving.empty()) pose.distance = std::max(1.25F * pose.distance, 0.45F * resting.distance);
  wanted_ = framingOf(pose);
}

render::Camera::Pose ActionCamera::after(double seconds, render::Camera::Pose pose) {
  constexpr double lagSeconds = 0.4;
  if (!wanted_) return pose;
  const auto share = static_cast<float>(-std::expm1(-seconds / lagSeconds));
  lead_ = glm::mix(lead_.value_or(framingOf(pose)), *wanted_, share);
  return withFraming(pose, glm::mix(framingOf(pose), *lead_, share));
}

render::Camera::Pose ActionCamera::arrived(render::Camera::Pose pose) const {
  return wanted_ ? withFraming(pose, *wanted_) : pose;
}

bool ActionCamera::hasArrived(const render::Camera::Pose& pose) const {
  const glm::vec4 left = wanted_.value_or(framingOf(pose)) - framingOf(pose);
  return glm::length(glm::vec3(left)) / pose.distance + std::abs(left.w) < 2e-3F;
}

}  // namespace lockstep
