// The source code of each built-in variant. It is embedded when the program is built, so it is the
// code that runs.
#pragma once

#include <span>
#include <string>

#include "sim/core/backend.hpp"

namespace lockstep {

struct VariantSource {
  Axis axis;
  std::string_view backend;
  std::string_view name;
  std::array<std::string_view, 5> files;  // its own first, and then what it builds on
};

std::span<const VariantSource> variantSources();
// Null if there is none.
const VariantSource* findSource(Axis axis, std::string_view backend, std::string_view name);

// Its files, each under a line that starts with fileHeading and names it.
std::string textOf(const VariantSource& source);
inline constexpr std::string_view fileHeading = "// ==== ";

// Where the variant begins in a text that holds several, counted from 0.
int firstLineOf(const VariantSource& source);

}  // namespace lockstep
