// Turns the equal bodies of a model cluster into stars, with a range of masses and with binaries.
#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

enum class MassFunction : std::uint8_t { equal, kroupa, salpeter };

struct Population {
  MassFunction massFunction = MassFunction::equal;
  std::pair<double, double> masses{0.08, 100};  // in solar masses
  double shareInBinaries = 0;                   // of the stars
  // Of the binding energies, over kT: two thirds of the mean kinetic energy in Hénon units.
  std::pair<double, double> hardness{3, 300};

  [[nodiscard]] int binariesAmong(int stars) const {
    return static_cast<int>(
        std::min(std::round(shareInBinaries * stars / 2), std::floor(stars / 2.0)));
  }
  [[nodiscard]] bool isOfStars() const {
    return massFunction != MassFunction::equal || shareInBinaries > 0;
  }
};

// `model` is in Hénon units, and has a body for each single star and each binary. The result has
// `stars` bodies and the same total mass, and the two of a binary follow each other. Returns what
// that mass is in solar masses, or 0 without a mass function.
double populate(World& model, int stars, const Population& population, std::uint64_t seed);

}  // namespace lockstep
