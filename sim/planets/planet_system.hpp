// Moves a planetary system between a World and the records of `wisdom-holman`.
#pragma once

#include "sim/core/units/internal_units.hpp"
#include "sim/planets/planet_map.hpp"

namespace lockstep::planets {

struct PlanetSystem {
  PlanetMap bodies;              // with their own states
  std::optional<PlanetMap> map;  // once it has been entered
};

// In the back end's units. The map and the particles' states are those that the world has saved, if
// they are for these settings.
PlanetSystem planetSystemOf(const World& world, const PhysicsSettings& settings, const Units& units,
                            std::vector<TestParticle>& particles);

// Writes the map, and the masses and radii that mergers have changed.
void saveMap(const PlanetMap& map, std::span<const TestParticle> particles,
             const PhysicsSettings& settings, const Units& units, World& world);

}  // namespace lockstep::planets
