// A scene of point masses before its bodies are made.
#pragma once

#include <string>

#include "sim/scene/generators.hpp"
#include "sim/scene/placement.hpp"

namespace lockstep {

struct SystemRecipe {
  const Generator* generator = nullptr;  // or else it is `given`
  int count = 0;                         // for the generator
  std::optional<std::uint64_t> seed;
  World given;
  std::optional<double> madeForGravity;  // nothing if it suits any G
  bool fromSimulationCode = false;       // of those that are given
  Placement placement;
  std::optional<double> softening;
  std::string origin;  // such as "line 3", for messages

  [[nodiscard]] int bodyCount() const { return generator != nullptr ? count : given.count(); }
  [[nodiscard]] bool isSampled() const {
    return generator != nullptr ? generator->resolutionFor(count).softening > 0
                                : fromSimulationCode;
  }
};

struct SystemsSetting {
  std::uint64_t seed = 1;
  double gravitationalConstant = 1;
  std::optional<double> softening;  // for the systems that state none
  double gramsPerMass = 0;          // see Provenance
};

std::int64_t bodyCountOf(std::span<const SystemRecipe> systems);

// Shares out `bodies` in all among the generated ones. Throws InputError if there is no way.
void resizeSystems(std::span<SystemRecipe> systems, int bodies);

// Where the setting has no softening, each system's bodies bring lengths that suit it. Throws
// InputError, also if the host has no room.
World makeSystems(std::span<const SystemRecipe> systems, const SystemsSetting& setting);

}  // namespace lockstep
