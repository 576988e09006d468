// A change to the bodies of a running simulation. Units are as in scene.hpp.
#pragma once

#include <cstdint>

#include "lockstep/scene.hpp"

namespace lockstep {

// A body keeps its id while others are added and removed, and in the files that are saved.
using BodyId = std::int64_t;

// What is left out stays as it is.
struct BodyUpdate {
  BodyId id = 0;
  std::optional<double> mass{};
  std::optional<Vector3> position{};
  std::optional<Vector3> velocity{};
  std::optional<Rotation> orientation{};  // these two only for a solid
  std::optional<Vector3> angularVelocity{};
};

// The bodies that stay keep their order. New solids follow them, and then new point masses.
struct Edit {
  std::vector<BodyUpdate> updates{};  // at most one for a body
  std::vector<BodyId> removals{};
  std::vector<Solid> solids{};
  std::vector<PointMass> pointMasses{};
};

}  // namespace lockstep
