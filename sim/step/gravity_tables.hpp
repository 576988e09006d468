// How the bodies differ in mass and softening, which lets the kernels take short cuts where they do
// not.
#pragma once

#include "sim/core/scene_data.hpp"

namespace lockstep {

struct GravityTables {
  double largestMass = 0;
  bool equalMasses = false;
  int masslessCount = 0;
  std::vector<int> massive;  // the others, if some are massless

  double firstSoftening = 0;
  std::vector<double> softenings;  // of each body, if they differ
  // Each body's family, from 0 to 7, or nothing if all are alike. Massless bodies are one family.
  // Under Plummer's law so are bodies of like softening, since a cell's expansion has only one.
  std::vector<std::uint8_t> families;
};

// The scene must have a body.
GravityTables gravityTablesOf(const SceneData& scene, const PhysicsSettings& settings);

}  // namespace lockstep
