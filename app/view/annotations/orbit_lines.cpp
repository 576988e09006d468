#include "app/view/annotations/orbit_lines.hpp"

#include <algorithm>
#include <numeric>

#include "app/view/annotations/trails.hpp"
#include "app/view/camera/coordinates.hpp"
#include "sim/core/kepler.hpp"

namespace lockstep {
namespace {

// The heaviest first. In a large system, only the notable bodies are searched.
std::vector<int> heaviestOf(const std::vector<Body>& all, const BodyMetadata& metadata) {
  constexpr std::size_t mostSearched = 20000;
  constexpr std::size_t mostDrawn = 17;
  std::vector<int> bodies = metadata.notable();
  if (all.size() <= mostSearched && metadata.count() > fewBodies) {
    for (int body = 0; body < metadata.count(); ++body) {
      if (all[body].mass > 0 && !std::ranges::binary_search(metadata.notable(), body))
        bodies.push_back(body);
    }
  }
  std::ranges::stable_sort(bodies, std::greater(), [&](int body) { return all[body].mass; });
  bodies.resize(std::min(bodies.size(), mostDrawn));
  return bodies;
}

// An ellipse is cut evenly in its eccentric anomaly, and an open orbit ends at a few times the
// body's distance.
std::vector<Vec3d> pointsOn(const Conic& conic, double distance) {
  constexpr int pieces = 180;
  const double e = conic.eccentricity;
  std::vector<Vec3d> points;
  for (int i = 0; i <= pieces; ++i) {
    const double share = 2.0 * i / pieces - 1;
    const double half = share * std::numbers::pi / 2;
    const double anomaly =
        e < 1 ? 2 * std::atan2(std::sqrt(1 + e) * std::sin(half), std::sqrt(1 - e) * std::cos(half))
              : share * trueAnomalyAtDistance(conic, 4 * std::max(distance, conic.pericentre));
    points.push_back(atTrueAnomaly(conic, anomaly, 1).position);
  }
  return points;
}

}  // namespace

void OrbitLines::update(const ShownBodies& shown, const BodyMetadata& metadata,
                        std::vector<int> chosen, const DisplayMapping& mapping) {
  lines_.clear();
  const std::vector<int> heaviest = heaviestOf(shown.world.bodies, metadata);
  const double constant = shown.gravitationalConstant;
  if (heaviest.empty() || !(constant * shown.world.bodies[heaviest.front()].mass > 0)) return;
  const Body sun = shown.now(heaviest.front());
  chosen.insert(chosen.end(), heaviest.begin(), heaviest.end());
  std::erase(chosen, heaviest.front());
  for (const int index : chosen) {
    const Body body = shown.now(index);
    const RelativeState state{body.position - sun.position, body.velocity - sun.velocity};
    const Conic conic = orbitOf(state, constant * (sun.mass + body.mass)).conic;
    if (!std::isnormal(conic.pericentre) || lines_.contains(index)) continue;
    for (const Vec3d point : pointsOn(conic, length(state.position)))
      lines_[index].push_back(displayed(sun.position + point, mapping));
  }
}

void OrbitLines::draw(render::Overlay2D& overlay2d, const render::Camera& camera, glm::ivec2 size,
                      const std::function<glm::vec3(int body)>& colorOf) const {
  for (const auto& [body, points] : lines_) {
    const glm::vec4 color(colorOf(body), 0.42F);
    for (std::size_t i = 1; i < points.size(); ++i)
      drawPathPiece(overlay2d, camera, size, points[i - 1], points[i], color);
  }
}

}  // namespace lockstep
