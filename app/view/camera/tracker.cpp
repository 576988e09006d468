#include "app/view/camera/tracker.hpp"

namespace lockstep {

bool Tracker::leavesTrails(const DrawnScene& scene) {
  return scene.viewSettings.trails &&
         (scene.viewSettings.follow.id || !scene.metadata.notable().empty());
}

void Tracker::locate(DrawnScene& scene, const render::Camera& camera) {
  ViewSettings& viewSettings = scene.viewSettings;
  const std::optional<int> followed =
      viewSettings.follow.id ? scene.metadata.find(*viewSettings.follow.id) : std::nullopt;
  inspected_ = inspectedId_ ? scene.metadata.find(*inspectedId_) : std::nullopt;
  if (!followed && followedPlace_) viewSettings.follow.id.reset();
  if (!inspected_) inspect({});

  std::vector<int> bodies = scene.metadata.notable();
  const std::size_t followedAt = bodies.size();
  if (followed) bodies.push_back(*followed);
  const std::size_t trailed = viewSettings.trails ? bodies.size() : 0;
  if (inspected_) bodies.push_back(*inspected_);
  if (scene.metadata.hasFewNames()) {
    for (const auto& [body, name] : scene.metadata.names()) bodies.push_back(body);
  }

  const std::vector<glm::vec4> balls = scene.ballsOf(bodies);
  std::map<std::int64_t, glm::vec3> heads;
  balls_.clear();
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    balls_[bodies[i]] = balls[i];
    if (i < trailed) heads[scene.metadata.idOf(bodies[i])] = balls[i];
  }
  trails_.extend(heads, camera.distance());
  followedPlace_ = followed ? std::optional<glm::vec3>(balls[followedAt]) : std::nullopt;
}

void Tracker::inspect(std::optional<std::int64_t> id) {
  if (id == inspectedId_) return;
  inspectedId_ = id;
  inspected_.reset();
  inspection_.reset();
}

void Tracker::updateInspection(const ShownBodies& shown) {
  if (!inspected_) return;
  const World& world = shown.world;
  Inspection next{.body = shown.now(*inspected_), .isFixed = !world.canMove(*inspected_)};
  if (world.isRigid() && !world.rigidBodies[*inspected_].shape.isPoint())
    next.solid = world.rigidBodies[*inspected_];
  next.name = world.nameOf(*inspected_);
  inspection_ = std::move(next);
}

void Tracker::updateOrbits(const ShownBodies& shown, const DrawnScene& scene) {
  if (!scene.viewSettings.orbits) return orbits_.clear();
  std::vector<int> chosen;
  for (const std::optional<std::int64_t>& id : {scene.viewSettings.follow.id, inspectedId_}) {
    if (const std::optional<int> body = id ? scene.metadata.find(*id) : std::nullopt)
      chosen.push_back(*body);
  }
  orbits_.update(shown, scene.metadata, std::move(chosen), scene.mapping);
}

void Tracker::drawTrails(const DrawnScene& scene, const ColorMapper& colorMapper,
                         const render::Camera& camera, glm::ivec2 size,
                         render::Overlay2D& overlay2d) const {
  if (scene.viewSettings.orbits)
    orbits_.draw(overlay2d, camera, size,
                 [&](int body) { return colorMapper.trailColor(scene, body); });
  trails_.draw(overlay2d, camera, size, [&](std::int64_t id) {
    const std::optional<int> body = scene.metadata.find(id);
    return body && scene.shows(*body, balls_.at(*body), camera)
               ? std::optional(colorMapper.trailColor(scene, *body))
               : std::nullopt;
  });
}

void Tracker::drawNames(const DrawnScene& scene, const render::Camera& camera, glm::ivec2 size,
                        Annotations& annotations) const {
  std::map<int, glm::vec3> disks;  // pixel position and radius
  for (const auto& [body, ball] : balls_) {
    const std::optional<glm::vec2> pixel = camera.pixelOf(ball, size);
    if (!pixel || !scene.shows(body, ball, camera)) continue;
    const float radius = ball.w * camera.pixelsPerUnit(size) * camera.distance() /
                         glm::distance(glm::vec3(ball), camera.eye());
    if (body == inspected_) annotations.mark(*pixel, radius);
    annotations.keepClear(*pixel, radius);
    disks[body] = {*pixel, radius};
  }
  if (!scene.viewSettings.names || !scene.metadata.hasFewNames() || !annotations.hasRoom()) return;
  for (const auto& [body, name] : scene.metadata.names()) {
    if (disks.contains(body)) annotations.name(name, disks[body], disks[body].z);
  }
}

}  // namespace lockstep
