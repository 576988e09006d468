// Cuts polygons into triangles. assimp's own way covers the notch of a polygon such as an L.
#pragma once

#include "sim/scene/shapes/meshes.hpp"

namespace lockstep {

// The corners are indices of the soup's vertices, in order around a polygon that need not be convex
// or quite flat. Throws InputError if it crosses itself too much to be cut.
void addPolygon(TriangleSoup& soup, std::vector<int> corners);

}  // namespace lockstep
