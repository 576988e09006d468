// Inlets add grains to a running world, and outlets take them out.
#pragma once

#include <string>
#include <vector>

#include "sim/core/geometry/shape.hpp"
#include "sim/core/geometry/zone.hpp"

namespace lockstep {

// What random grains are drawn from.
struct GrainMix {
  // Taken in turn, and each scaled to the volume of a sphere with a random radius.
  std::vector<Shape<double>> shapes{Shape<double>::sphere(1)};
  double smallestRadius = 0;
  double largestRadius = 0;
  double density = 2500;
  int material = 0;

  [[nodiscard]] Shape<double> grain(std::int64_t turn, double radius) const {
    const Shape<double>& model = shapes[turn % std::ssize(shapes)];
    if (model.kind() == ShapeKind::sphere) return Shape<double>::sphere(radius);
    return model.scaled(radius * std::cbrt(Shape<double>::sphere(1).volume() / model.volume()));
  }
};

// Times are on the clock of the motions.
struct Inlet {
  Zone zone{};
  GrainMix grains{};
  Vec3d velocity{};
  double rate = 0;  // grains in a unit of time
  double start = 0;
  double until = HUGE_VAL;
  double count = HUGE_VAL;  // it stops after this many
  std::int64_t seed = 0;
  std::int64_t added = 0;
};

// It takes the free solids whose centres have entered its zone.
struct Outlet {
  Zone zone{};
  double start = 0;
  double until = HUGE_VAL;
  std::int64_t removed = 0;
};

}  // namespace lockstep
