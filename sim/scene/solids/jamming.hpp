#pragma once

#include <span>

#include "sim/core/geometry/periodic.hpp"
#include "sim/core/world_edit.hpp"

namespace lockstep {

// Soft spheres that are jammed in a box with all its sides periodic have no room to move apart, so
// they cannot become rigid. Returns the factor on their radii that would part them, or else 1.
double scaleToUnjam(std::span<const NewBody> solids, const PeriodicBox& box);

}  // namespace lockstep
