// The Tipsy format: a header, then gas, dark and star records. Ids and units are in companion
// files.
#pragma once

#include <array>

#include "engine/io/input_file.hpp"

namespace lockstep {

// Mass, position and velocity are followed by `extras` more fields, one of which is the softening.
struct TipsyFamily {
  Component component;
  int extras;
  int softeningAt;
};
inline constexpr std::array<TipsyFamily, 3> tipsyFamilies{
    {{Component::gas, 5, 2}, {Component::dark, 2, 0}, {Component::star, 4, 2}}};

// Tipsy's spline softening is Newtonian beyond this many softening lengths.
inline constexpr double tipsyReach = 2;

// The extra fields of gas, under Gadget's names. Those with an empty name are not kept.
inline constexpr std::array<std::string_view, 5> tipsyGasFields{"Density", "Temperature", "",
                                                                "Metallicity", ""};

// Each additional per-body array, such as "iord", is in a file of its own.
inline std::filesystem::path tipsyArrayPath(std::filesystem::path path, const std::string& name) {
  return path += "." + name;
}

bool looksLikeTipsy(std::string_view bytes);
// `bytes` are the contents of the file at `path`. Throws InputError without the file's name.
InputFile readTipsy(const std::filesystem::path& path, std::string_view bytes);

}  // namespace lockstep
