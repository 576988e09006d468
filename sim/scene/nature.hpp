// Whether point masses are real bodies, such as planets and stars, or samples of a smooth system.
// Only the second kind may be softened.
#pragma once

#include <string_view>

#include "sim/core/world.hpp"

namespace lockstep {

// What is known of the bodies, beyond their numbers.
struct Provenance {
  double gravitationalConstant = 1;
  double gramsPerMass = 0;          // 0 if the masses have no physical unit
  bool fromSimulationCode = false;  // such as Gadget, whose particles are samples
};

struct Nature {
  // The share of a sample's usual softening that they take. Where the evidence leaves it open, it
  // rises from 0 with the count, so that one more body never changes a result by much.
  double smoothness = 0;
  std::string_view reason;

  [[nodiscard]] bool nearerToPoints() const { return smoothness < 0.5; }
};

Nature natureOf(const World& world, const Provenance& provenance);

}  // namespace lockstep
