// The tables of a checkpoint for compounds, meshes, joints, periodic sides, inlets, outlets and
// gauges. Each is written only if the world has any.
#pragma once

#include "engine/io/hdf5/hdf5.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

void addGeometry(Hdf5Writer& file, const std::string& group, const World& world);
// It needs the walls, and gives the meshes among them their triangles.
void readGeometry(const Hdf5Reader& file, const std::string& group, World& world);

void addMachinery(Hdf5Writer& file, const std::string& group, const World& world);
// It needs all the other tables.
void readMachinery(const Hdf5Reader& file, const std::string& group, World& world);

}  // namespace lockstep
