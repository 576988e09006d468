// [[potential]].
#pragma once

#include "engine/io/toml/section.hpp"
#include "sim/core/external_potential.hpp"
#include "sim/core/units/unit_system.hpp"

namespace lockstep {

// One table may have several parts.
std::vector<ExternalPotential> readPotential(const TomlValue& table, const UnitSystem& units,
                                             double gravitationalConstant);

}  // namespace lockstep
