// Which length softens a body's gravity. Every length is Plummer-equivalent.
#pragma once

#include "sim/core/settings.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Its type's, or else its own, or else the common one. A pair takes the larger of its two.
inline double softeningOf(int type, double own, const PhysicsSettings& settings) {
  const auto ofType = settings.typeSoftening.find(type);
  if (ofType != settings.typeSoftening.end()) return ofType->second;
  return settings.ownSoftening && own >= 0 ? own : settings.softening;
}

inline double softeningOf(const Body& body, const PhysicsSettings& settings) {
  return softeningOf(typeOf(body), body.softening, settings);
}

}  // namespace lockstep
