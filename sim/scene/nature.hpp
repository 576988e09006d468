// Guesses whether point masses are real bodies, such as planets and stars (a collisional system),
// or samples of a smooth, collisionless one. Only the second kind may be softened.
#pragma once

#include <string_view>

#include "sim/core/world.hpp"

namespace lockstep {

// What is known of the bodies, apart from their masses, positions and velocities.
struct Evidence {
  double gravitationalConstant = 1;
  double gramsPerMass = 0;          // 0 if the masses have no physical unit
  bool fromSimulationCode = false;  // such as Gadget, whose particles are samples
};

struct Nature {
  // The factor on the softening: 0 for real bodies, and 1 for samples of a smooth system. Where the
  // evidence is unclear it rises gradually with the count, so that one more body never changes a
  // result by much.
  double smoothness = 0;
  std::string_view reason;

  [[nodiscard]] bool nearerToPoints() const { return smoothness < 0.5; }
};

Nature natureOf(const World& world, const Evidence& evidence);

}  // namespace lockstep
