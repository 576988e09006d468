// Two bodies that touch become one, which keeps their mass, momentum and volume.
#pragma once

#include <vector>

#include "sim/core/ledger.hpp"
#include "sim/device/kepler_drift.hpp"

namespace lockstep {

struct Globe {
  RelativeState state;
  double mass;
  double radius;
};

// What mergers have taken out of a world. The absorbed bodies wait for the host to remove them.
struct Mergers {
  std::vector<int> absorbed;
  Ledger ledger;  // has the energy and the angular momentum of their relative motion

  // `potential` is G over their distance, as softening has it.
  Globe merge(const Globe& survivor, const Globe& other, int otherBody, double potential) {
    absorbed.push_back(otherBody);
    const double mass = survivor.mass + other.mass;
    const double share = other.mass / mass;
    const double reduced = survivor.mass * share;
    const auto [offset, passing] = other.state - survivor.state;
    ledger.work -= reduced * (dot(passing, passing) / 2 - mass * potential);
    ledger.addImpulse({}, -reduced * cross(offset, passing));
    // A massless body has no volume to add. Only ratios are cubed, so that units do not matter.
    const double larger = std::fmax(survivor.radius, other.radius);
    const double ratio = std::fmin(survivor.radius, other.radius) / larger;
    return {{addScaled(survivor.state.position, share, offset),
             addScaled(survivor.state.velocity, share, passing)},
            mass,
            other.mass > 0 ? larger * std::cbrt(1 + ratio * ratio * ratio) : survivor.radius};
  }
};

// Whether two bodies touch within a step that is short for them.
LOCKSTEP_HD bool touchWithin(const RelativeState& pair, double radii, double step) {
  return closestApproach2(pair, step) < radii * radii;
}

}  // namespace lockstep
