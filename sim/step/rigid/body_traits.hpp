#pragma once

#include "sim/collision/broad_phase.hpp"
#include "sim/core/scene_data.hpp"

namespace lockstep {

struct BodyTraits {
  int material : 23;
  unsigned levelAtRest : 8;  // its level of the broad-phase grid
  unsigned fixed : 1;
};

struct SolidTraits {
  std::vector<BodyTraits> ofBody;
  double thinnest;  // inner radii, of those that have one
  double thickest;
  bool onlySpheres;
};

SolidTraits traitsOf(const SceneData& scene, const GridPlan& plan);

}  // namespace lockstep
