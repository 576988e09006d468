// A scene of point masses before its bodies are made.
#pragma once

#include <string>

#include "sim/core/kepler.hpp"
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/particles/placement.hpp"
#include "sim/scene/particles/population.hpp"

namespace lockstep {

// The two-body orbit on which a system's centre of mass starts.
struct OrbitRecipe {
  // The system that it orbits, or else the name of a body. With neither, it orbits in the scene's
  // potentials, or if there are none around all the earlier bodies.
  std::optional<int> system;
  std::string body;
  Conic conic;
  double anomaly = 0;
  double distance = 0;  // if above 0, the anomaly is the true one at this distance
};

struct SystemRecipe {
  const Generator* generator = nullptr;  // if null, the bodies are in `given`
  int count = 0;                         // for the generator
  std::optional<std::uint64_t> seed;
  std::optional<double> kingDepth;  // in place of the generator's own
  Population population;
  // If above 0, the mass of a sun, and the population's own masses replace the placement's scale.
  double solarMass = 0;
  World given;
  std::optional<double> madeForGravity;  // the G that it assumes, or empty if it suits any
  bool fromSimulationCode = false;       // applies to `given`
  Placement placement;
  std::optional<OrbitRecipe> orbit;  // in place of the placement's offset and velocity
  std::optional<double> epoch;       // the time that it is for, which becomes the scene's
  std::optional<double>
      fieldTime;  // how long the potentials had moved, if it is from a run in them
  std::optional<double> softening;
  std::string origin;  // such as "line 3", for messages

  [[nodiscard]] int bodyCount() const { return generator != nullptr ? count : given.count(); }
  [[nodiscard]] bool isSampled() const {
    return generator != nullptr
               ? generator->resolutionFor(count).softening > 0 && !population.isOfStars()
               : fromSimulationCode;
  }
};

struct SystemsSetting {
  std::uint64_t seed = 1;
  double gravitationalConstant = 1;
  std::optional<double> softening;  // for the systems that state none
  double gramsPerMass = 0;          // see Provenance
  std::vector<ExternalPotential> potentials;
};

std::int64_t bodyCountOf(std::span<const SystemRecipe> systems);

// Scales the generated systems' counts so that the scene has `bodies` in all. Throws InputError if
// that is impossible.
void resizeSystems(std::span<SystemRecipe> systems, int bodies);

// If the setting has no softening, each system's bodies get one that suits that system. Throws
// InputError for bad input, or if the host has too little memory.
World makeSystems(std::span<const SystemRecipe> systems, const SystemsSetting& setting);

}  // namespace lockstep
