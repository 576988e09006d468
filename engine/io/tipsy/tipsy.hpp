// Tipsy: a header, then gas, dark and star records. Ids and units are in files beside it.
#pragma once

#include <array>

#include "engine/io/input_file.hpp"

namespace lockstep {

// After mass, position and velocity come `extras` more fields, the softening among them.
struct TipsyFamily {
  Component component;
  int extras;
  int softeningAt;
};
inline constexpr std::array<TipsyFamily, 3> tipsyFamilies{
    {{Component::gas, 5, 2}, {Component::dark, 2, 0}, {Component::star, 4, 2}}};

// Tipsy's spline is Newtonian beyond this many of its lengths.
inline constexpr double tipsyReach = 2;

// The extras of gas, under Gadget's names. Those with no name are not carried along.
inline constexpr std::array<std::string_view, 5> tipsyGasFields{"Density", "Temperature", "",
                                                                "Metallicity", ""};

// A further value for each body, such as "iord", is in a file of its own.
inline std::filesystem::path tipsyArrayPath(std::filesystem::path path, const std::string& name) {
  return path += "." + name;
}

bool looksLikeTipsy(std::string_view bytes);
// `bytes` are those of the file at `path`. Throws InputError with the cause alone.
InputFile readTipsy(const std::filesystem::path& path, std::string_view bytes);

}  // namespace lockstep
