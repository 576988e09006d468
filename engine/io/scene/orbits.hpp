// The key `orbit` of a [[body]] or a [[system]].
#pragma once

#include "engine/io/toml/section.hpp"
#include "sim/scene/particles/systems.hpp"

namespace lockstep {

// The [[body]] and [[system]] tables so far, which are what an orbit may be around.
struct EarlierSystems {
  int count = 0;
  std::map<std::string, int> named;  // −1 for a name that several have

  void add(const TomlValue& table);
};

// `placeKey` is the owner's key that it replaces, along with `velocity`.
std::optional<OrbitRecipe> readOrbit(const Section& owner, std::string_view placeKey,
                                     const EarlierSystems& earlier);

}  // namespace lockstep
