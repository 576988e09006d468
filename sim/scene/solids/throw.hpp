// Solids that the user brings into a running world. Only what no step changes is read from the
// `world`, and the bodies' places come from its back end.
#pragma once

#include "sim/core/backend.hpp"

namespace lockstep {

struct Grain {
  double radius;
  double density;
};

// Of about that radius, as far as the solver can mix it with the solids that are there.
Grain grainLikeThoseOf(const World& world, double radius);

// For a ball: that point, or else one in front of the planes and above the bodies that are there.
Vec3d freePlaceNear(const World& world, BackendReadout& backend, Vec3d point, double radius);

struct ThrownBall {
  double radius;
  double mass;
  Vec3d position;
  Vec3d velocity;
};

// It starts near `from`, and flies through `target` no faster than steps of dt can follow.
ThrownBall thrownBall(const World& world, BackendReadout& backend, Vec3d from, Vec3d target,
                      double dt);

}  // namespace lockstep
