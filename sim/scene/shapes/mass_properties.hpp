#pragma once

#include "sim/core/geometry/compound.hpp"

namespace lockstep {

// The integrals of 1, x and x xᵀ over a solid.
struct VolumeMoments {
  double volume = 0;
  Vec3d first{};
  Mat3<double> second{};

  [[nodiscard]] Vec3d centroid() const { return (1 / volume) * first; }
};

// Exact.
VolumeMoments momentsOf(const ConvexPart& part);
// Of their union. It is exact unless they overlap, and then within about 1e-4 of the overlap.
VolumeMoments momentsOf(const std::vector<ConvexPart>& parts);

struct AddedCompound {
  Shape<double> shape;
  Vec3d center;  // of mass, where the parts were given
};

// Adds the union of the parts to a world's compounds. Throws InputError if it is past the limits.
AddedCompound addCompound(Compounds& compounds, std::vector<ConvexPart> parts);

}  // namespace lockstep
