#include "render/solids/vessel_painter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lockstep::render {
namespace {

// As in shaders/solids/vessel.vert.
struct OutlinePoint {
  glm::vec2 place;
  glm::vec2 normal;
  float lined;
  float rim;
};

// A profile that bends by less than this, in radians, is taken for a smooth curve.
constexpr float gentleBend = 0.5F;

glm::vec2 leftOf(glm::vec2 span) { return glm::normalize(glm::vec2(-span.y, span.x)); }

glm::vec2 turnedRight(glm::vec2 v, float angle) {
  return std::cos(angle) * v + std::sin(angle) * glm::vec2(v.y, -v.x);
}

// Rounds the gentle bends of a profile with Bézier curves that stay within the wall's thickness.
std::vector<glm::vec2> rounded(const std::vector<glm::vec2>& profile, float thickness) {
  std::vector<glm::vec2> curve{profile.front()};
  for (std::size_t i = 1; i + 1 < profile.size(); ++i) {
    const glm::vec2 back = profile[i - 1] - profile[i];
    const glm::vec2 on = profile[i + 1] - profile[i];
    // The chord between two unit directions is about the angle between them.
    const float bend = glm::length(glm::normalize(back) + glm::normalize(on));
    if (bend >= gentleBend || bend < 0.01F || thickness == 0) {
      curve.push_back(profile[i]);
      continue;
    }
    const auto cut = [&](glm::vec2 span) {
      return span * std::min(0.5F, 2 * thickness / (bend * glm::length(span)));
    };
    for (const float t : {1 / 6.0F, 0.5F, 5 / 6.0F})
      curve.push_back(profile[i] + (1 - t) * (1 - t) * cut(back) + t * t * cut(on));
  }
  curve.push_back(profile.back());
  return curve;
}

// Adds the surface that lies to the left of a path, where the path passes `corner`.
void addCorner(std::vector<OutlinePoint>& outline, glm::vec2 from, glm::vec2 corner, glm::vec2 to,
               float halfThickness, float lined) {
  const glm::vec2 before = leftOf(corner - from);
  const glm::vec2 after = leftOf(to - corner);
  const float bend =
      from == to ? std::numbers::pi_v<float>
                 : std::atan2(after.x * before.y - after.y * before.x, glm::dot(before, after));
  const auto add = [&](glm::vec2 offset, glm::vec2 normal, float rim) {
    const glm::vec2 place = corner + halfThickness * offset;
    outline.push_back({{std::max(place.x, 0.0F), place.y}, normal, lined, rim});
  };
  const glm::vec2 mitre = (before + after) / std::max(1 + glm::dot(before, after), 0.2F);

  if (std::abs(bend) < gentleBend) {
    add(mitre, glm::normalize(mitre), 0);
  } else if (bend < 0) {
    add(mitre, before, 0);
    add(mitre, after, 0);
  } else {
    const int steps = static_cast<int>(std::ceil(bend / gentleBend));
    add(before, before, 0);
    for (int step = 0; step <= steps; ++step) {
      const glm::vec2 normal = turnedRight(before, bend * step / steps);
      add(normal, normal, corner.x > 0 ? 1 : 0);
    }
    add(after, after, 0);
  }
}

// The outline of the wall's cross-section: up one side of the profile, and back down the other.
std::vector<OutlinePoint> outlineOf(const Vessel& vessel) {
  std::vector<glm::vec2> path = vessel.profile;
  path.erase(std::unique(path.begin(), path.end()), path.end());
  if (path.size() < 2) return {};
  path = rounded(path, vessel.thickness);
  const std::size_t corners = path.size();
  for (std::size_t i = corners - 2; i > 0; --i) path.push_back(path[i]);

  std::vector<OutlinePoint> outline;
  for (std::size_t i = 0; i < path.size(); ++i) {
    addCorner(outline, path[(i + path.size() - 1) % path.size()], path[i],
              path[(i + 1) % path.size()], vessel.thickness / 2, i + 1 < corners ? 1 : 0);
  }
  outline.push_back(outline.front());
  return outline;
}

}  // namespace

VesselPainter::VesselPainter(const Scenery& scenery) {
  for (const Vessel& vessel : scenery.vessels) {
    const std::vector<OutlinePoint> outline = outlineOf(vessel);
    if (!outline.empty())
      vessels_.push_back({vessel.wall, static_cast<int>(outline.size()), makeBuffer(outline)});
  }
}

void VesselPainter::draw(std::span<const WallPose> poses) const {
  constexpr int sectors = 72;
  program_.use();
  program_.set("sectors", sectors);
  for (const Glass& vessel : vessels_) {
    if (poses[vessel.wall].gone) continue;
    program_.set("pose", poses[vessel.wall].matrix());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, vessel.outline.id());
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (sectors + 1), vessel.points - 1);
  }
}

}  // namespace lockstep::render
