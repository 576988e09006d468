#include "sim/step/rigid/body_traits.hpp"

#include "sim/core/parallel.hpp"

namespace lockstep {

SolidTraits traitsOf(const SceneData& scene, const GridPlan& plan) {
  const int count = scene.count();
  const auto [thinnest, thickest] =
      positiveRangeOf(count, [&](int body) { return scene.innerRadii[body]; });
  SolidTraits traits{
      tabulate(count,
               [&](int body) {
                 return BodyTraits{scene.materialOf[body], plan.levelAtRest[body], 0};
               }),
      thickest > 0 ? thinnest : 1, thickest, countWhere(count, [&](int body) {
                                               return scene.shapeKinds[body] != ShapeKind::sphere;
                                             }) == 0};
  for (const KinematicBody& fixed : scene.kinematicBodies) traits.ofBody[fixed.body].fixed = 1;
  return traits;
}

}  // namespace lockstep
