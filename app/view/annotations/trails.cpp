#include "app/view/annotations/trails.hpp"

#include <algorithm>

namespace lockstep {
namespace {

constexpr double mostTurn = 5.6;  // in radians
constexpr double mostPoints = 600;

float turnAt(glm::vec3 before, glm::vec3 at, glm::vec3 after) {
  const glm::vec3 in = at - before;
  const glm::vec3 out = after - at;
  return std::atan2(glm::length(glm::cross(in, out)), glm::dot(in, out));
}

// A Catmull-Rom spline from b to c, with tangents no longer than the segment.
glm::vec3 between(glm::vec3 a, glm::vec3 b, glm::vec3 c, glm::vec3 d, float t) {
  const auto tangent = [span = glm::distance(b, c)](glm::vec3 from, glm::vec3 at, glm::vec3 to) {
    return (to - from) * (span / (glm::distance(from, at) + glm::distance(at, to)));
  };
  return glm::mix(b, c, t * t * (3 - 2 * t)) +
         t * (1 - t) * ((1 - t) * tangent(a, b, c) - t * tangent(b, c, d));
}

// Clips a segment to just in front of the camera, and returns the new position of `end`.
glm::vec3 inFront(glm::vec3 end, glm::vec3 other, const render::Camera& camera) {
  const auto depth = [&](glm::vec3 point) {
    return glm::dot(point - camera.eye(), camera.forward()) - camera.distance() / 20;
  };
  if (depth(end) >= 0 || depth(other) <= 0) return end;
  return glm::mix(end, other, depth(end) / (depth(end) - depth(other)));
}

}  // namespace

void drawPathPiece(render::Overlay2D& overlay2d, const render::Camera& camera, glm::ivec2 size,
                   glm::vec3 from, glm::vec3 to, glm::vec4 color) {
  const float thickness = std::max(1.2F, static_cast<float>(std::min(size.x, size.y)) / 480);
  const auto start = camera.pixelOf(inFront(from, to, camera), size);
  const auto end = camera.pixelOf(inFront(to, from, camera), size);
  if (start && end) overlay2d.line(*start, *end, thickness, color);
}

void Trails::Trail::extend(glm::vec3 place, float leastSpacing) {
  head = place;
  if (points.empty()) return points.push_back({place, 0});
  if (glm::distance(points.back().place, place) < leastSpacing) return;
  const double turn =
      points.size() < 2 ? 0 : turnAt(points.end()[-2].place, points.back().place, place);
  points.push_back({place, points.back().age + std::max(turn / mostTurn, 1 / mostPoints)});
  while (points.back().age - points.front().age > 1) points.pop_front();
}

std::vector<Trails::Point> Trails::Trail::smoothed() const {
  constexpr float radiansPerPiece = 0.08F;
  std::vector<Point> path;
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const glm::vec3 a = points[i > 0 ? i - 1 : 0].place;
    const auto& [b, fromAge] = points[i];
    const auto& [c, toAge] = points[i + 1];
    const glm::vec3 d = points[std::min(i + 2, points.size() - 1)].place;
    const float pieces = std::clamp(
        std::ceil(std::max(turnAt(a, b, c), turnAt(b, c, d)) / radiansPerPiece), 1.0F, 12.0F);
    for (int piece = 0; piece < static_cast<int>(pieces); ++piece) {
      const float t = static_cast<float>(piece) / pieces;
      path.push_back({between(a, b, c, d, t), std::lerp(fromAge, toAge, t)});
    }
  }
  path.push_back(points.back());
  path.push_back({head, points.back().age});
  return path;
}

void Trails::extend(const std::map<std::int64_t, glm::vec3>& places, float cameraDistance) {
  std::erase_if(trails_, [&](const auto& each) { return !places.contains(each.first); });
  // The spacing is about a pixel. The directions between closer points would be rounding noise.
  for (const auto& [body, place] : places) trails_[body].extend(place, cameraDistance / 1000);
}

void Trails::draw(render::Overlay2D& overlay2d, const render::Camera& camera, glm::ivec2 size,
                  const std::function<std::optional<glm::vec3>(std::int64_t)>& colorOf) const {
  // Fade the trails when there are many, or they would hide the bodies.
  const float strength = std::min(0.8F, 2.4F / std::sqrt(static_cast<float>(trails_.size())));
  for (const auto& [body, trail] : trails_) {
    const std::optional<glm::vec3> color = colorOf(body);
    if (!color) continue;
    const std::vector<Point> path = trail.smoothed();
    const double span = path.back().age - path.front().age;
    for (std::size_t i = 1; i < path.size(); ++i) {
      const auto fresh = static_cast<float>(span > 0 ? (path[i].age - path.front().age) / span : 0);
      drawPathPiece(overlay2d, camera, size, path[i - 1].place, path[i].place,
                    {*color, strength * fresh * std::sqrt(fresh)});
    }
  }
}

}  // namespace lockstep
