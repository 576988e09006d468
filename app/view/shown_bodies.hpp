#pragma once

#include <functional>

#include "sim/core/world.hpp"

namespace lockstep {

// The bodies of a run, or of a film, at the moment that is shown.
struct ShownBodies {
  const World& world;  // for what steps do not change
  double gravitationalConstant;
  std::function<Body(int body)> now;  // which may have to wait for a GPU
};

}  // namespace lockstep
