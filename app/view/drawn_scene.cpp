#include "app/view/drawn_scene.hpp"

#include "app/view/camera/framing.hpp"
#include "app/view/color/appearance.hpp"

namespace lockstep {
namespace {

glm::vec3 towards(CutSide side, const render::Camera& camera) {
  const float azimuth = camera.pose().azimuth;
  if (side == CutSide::near) return {std::cos(azimuth), std::sin(azimuth), 0};
  const int place = static_cast<int>(side) - static_cast<int>(CutSide::x);
  return glm::mat3(place < 3 ? 1.0F : -1.0F)[place % 3];
}

}  // namespace

DrawnScene::DrawnScene(const World& world, const ViewSettings& firstView)
    : viewSettings(firstView),
      mapping(frameWorld(world)),
      reach(reachOf(world, mapping)),
      metadata(world),
      scenery(sceneryFor(world)),
      renderer(scenery) {}

DrawnScene::DrawnScene(const World& world, const DrawnScene& other)
    : viewSettings(other.viewSettings),
      mapping(other.mapping),
      reach(other.reach),
      metadata(world),
      solids(other.solids),
      scenery(sceneryFor(world)),
      renderer(scenery) {}

render::Scenery DrawnScene::sceneryFor(const World& world) {
  if (!world.isOfSolids()) {
    solids.reset();
    return starScenery(world);
  }
  if (!solids) solids.emplace(world, mapping);
  return solids->sceneryOf(world, mapping);
}

glm::vec4 DrawnScene::cut(const render::Camera& camera) const {
  if (viewSettings.cut == CutSide::off) return render::Style{}.cut;
  const glm::vec3 normal = towards(viewSettings.cut, camera);
  return glm::vec4(normal, (1 - 2 * viewSettings.cutDepth) * glm::dot(glm::abs(normal), reach));
}

bool DrawnScene::shows(int body, glm::vec3 place, const render::Camera& camera) const {
  if (glm::dot(cut(camera), glm::vec4(place, -1)) > 0) return false;
  return !(hidesDarkMatter() && metadata.isDark(body));
}

std::vector<glm::vec4> DrawnScene::ballsOf(std::span<const int> bodies) {
  std::vector<glm::vec4> balls = renderer.placesAndRadii(bodies);
  if (scenery.shapes.empty()) return balls;
  for (std::size_t i = 0; i < balls.size(); ++i)
    balls[i].w = scenery.shapes[bodies[i]].outerRadius();
  return balls;
}

}  // namespace lockstep
