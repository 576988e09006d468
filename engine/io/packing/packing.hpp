// Solids that a file gives to a scene: see docs/formats.md.
#pragma once

#include <filesystem>

#include "sim/core/units/unit_system.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// LAMMPS's box: a corner, and the sides from it.
struct PackingBox {
  Vec3d low{};
  Vec3d size{};
  Vec3d tilt{};  // xy, xz and yz
  std::array<bool, 3> periodic{};
};

struct Packing {
  std::string format;
  // Free solids, and their compounds. A solid's material is its type in the file. Masses and radii
  // are 0 if the file has none.
  World world{};
  bool hasRadii = true;
  bool hasMasses = true;
  UnitSystem units{};  // if the file states them
  std::size_t frames = 1;
  std::optional<PackingBox> box{};
};

struct PackingChoice {
  int frame = -1;         // a negative one counts from the end
  std::string columns{};  // their names, if the user gives them
};

// From a file of LAMMPS or LIGGGHTS, a table, a checkpoint or the folder of a series. It has at
// least one solid. Throws InputError "path: cause".
Packing readPacking(const std::filesystem::path& path, const PackingChoice& choice = {});

// Whether a file starts as one of LAMMPS does, or as a table with sizes but no masses.
bool holdsPacking(const std::filesystem::path& path);

// Throws InputError unless there is such a frame.
std::size_t indexOfFrame(int frame, std::size_t frames);

}  // namespace lockstep
