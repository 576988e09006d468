// The kernels that a user starts from. Each is in assets/kernels, in both languages.
#pragma once

#include <array>
#include <filesystem>

#include "sim/core/variant.hpp"

namespace lockstep {

inline constexpr std::array<Variant, 7> starterKernels{{
    {"naive", "The plain double loop. It works, and is the one to improve."},
    {"tiled", "The sources are read a tile at a time, and each tile serves many targets."},
    {"blocked", "Tiles, and several targets at once in registers."},
    {"exercise-sum", "An exercise: write the sum."},
    {"exercise-mass", "An exercise: this one runs, and its forces are wrong."},
    {"exercise-tile", "An exercise: this one is right only for some numbers of bodies."},
    {"exercise-barrier", "An exercise: this one is right only if its threads keep in step."},
}};
inline constexpr std::size_t workingStarters = 3;

// Writes it in the language of the file's ending. Throws InputError, and never replaces a file.
void writeStarter(const std::filesystem::path& file, std::string_view starter);

}  // namespace lockstep
