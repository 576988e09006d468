#include "app/view/camera/picking.hpp"

#include <glm/gtc/quaternion.hpp>

#include <array>
#include <numeric>

namespace lockstep {
namespace {

// The distance along a ray to a surface within `bound` of the origin. Uses sphere tracing: each
// step is the distance to the surface, so it cannot overshoot.
template <class GapAt>
std::optional<float> traced(glm::vec3 start, glm::vec3 ray, float bound, GapAt gapAt) {
  const float nearest = -glm::dot(start, ray);
  if (nearest + bound < 0) return std::nullopt;
  float range = std::max(0.0F, nearest - bound);
  for (int step = 0; step < 200 && range < nearest + bound; ++step) {
    const float gap = gapAt(start + range * ray);
    if (gap < 0.003F * bound) return range;
    range += gap;
  }
  return std::nullopt;
}

// Or less, beside a polyhedron's edge.
float gapTo(const render::ConvexPart& part, glm::vec3 point) {
  if (part.faces.empty()) {
    const glm::vec3 axis = part.vertices.back() - part.vertices.front();
    const glm::vec3 offset = point - part.vertices.front();
    const float along = glm::dot(offset, axis);
    const float share = along > 0 ? along / std::max(along, glm::dot(axis, axis)) : 0;
    return glm::length(offset - share * axis) - part.radius;
  }
  float gap = -HUGE_VALF;
  for (const auto& [normal, ring] : part.faces)
    gap = std::max(gap, glm::dot(normal, point - part.vertices[ring.front()]));
  return gap;
}

// The ray is given in the shape's own axes.
std::optional<float> rangeTo(const render::Shape& shape, const render::Scenery& scenery,
                             glm::vec3 start, glm::vec3 ray) {
  return traced(start, ray, shape.outerRadius(), [&](glm::vec3 point) {
    if (shape.compound < 0)
      return glm::length(glm::max(glm::abs(point) - shape.halfExtents, 0.0F)) - shape.radius;
    float gap = HUGE_VALF;
    for (const render::ConvexPart& part : scenery.compounds[shape.compound])
      gap = std::min(gap, gapTo(part, point / shape.scale));
    return shape.scale * gap;
  });
}

class Picker {
 public:
  Picker(glm::vec2 pixel, glm::ivec2 size, const render::Camera& camera, render::Renderer& renderer,
         const render::Scenery& scenery)
      : eye_(camera.eye()),
        ray_(camera.rayThrough(pixel, size)),
        reach_(std::max(8.0F, static_cast<float>(std::min(size.x, size.y)) / 50) /
               (camera.pixelsPerUnit(size) * camera.distance())),
        renderer_(renderer),
        scenery_(scenery) {}

  // The body with the lowest score is picked. Empty if the ray misses it.
  std::optional<float> score(int body, glm::vec4 placeAndRadius) {
    const glm::vec3 offset = glm::vec3(placeAndRadius) - eye_;
    const float range = glm::dot(offset, ray_);
    const float miss = glm::length(offset - range * ray_);
    if (scenery_.solid) return solidScore(body, offset, placeAndRadius.w, miss);
    if (!(miss < reach_ * range)) return std::nullopt;
    // A planet wins over the asteroids around it.
    const bool beacon = std::ranges::count(scenery_.beacons, body, &render::Beacon::body) > 0;
    return miss / range - (beacon ? reach_ : 0);
  }

 private:
  std::optional<float> solidScore(int body, glm::vec3 offset, float radius, float miss) {
    const render::Shape shape =
        scenery_.shapes.empty() ? render::Shape{{}, radius} : scenery_.shapes[body];
    if (!(miss < shape.outerRadius())) return std::nullopt;
    if (scenery_.shapes.empty()) return rangeTo(shape, scenery_, -offset, ray_);
    const glm::vec4 q = renderer_.orientations(std::array{body}).front();
    const glm::quat toOwnAxes = glm::conjugate(glm::quat(q.w, q.x, q.y, q.z));
    return rangeTo(shape, scenery_, toOwnAxes * -offset, toOwnAxes * ray_);
  }

  glm::vec3 eye_;
  glm::vec3 ray_;
  float reach_;  // the picking radius, as an angle
  render::Renderer& renderer_;
  const render::Scenery& scenery_;
};

}  // namespace

std::optional<PickedBody> bodyAt(glm::vec2 pixel, glm::ivec2 size, const render::Camera& camera,
                                 DrawnScene& scene) {
  constexpr int mostAtOnce = 1 << 19;
  Picker picker(pixel, size, camera, scene.renderer, scene.scenery);
  std::optional<PickedBody> best;
  const int count = scene.metadata.count();
  for (int first = 0; first < count; first += mostAtOnce) {
    std::vector<int> bodies(std::min(mostAtOnce, count - first));
    std::iota(bodies.begin(), bodies.end(), first);
    const std::vector<glm::vec4> places = scene.renderer.placesAndRadii(bodies);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const std::optional<float> score = picker.score(bodies[i], places[i]);
      if (!score || (best && *score >= best->score) || !scene.shows(bodies[i], places[i], camera))
        continue;
      best = {bodies[i], *score};
    }
  }
  return best;
}

}  // namespace lockstep
