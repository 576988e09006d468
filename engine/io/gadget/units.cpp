#include "engine/io/gadget/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "engine/io/body_checks.hpp"
#include "engine/io/cosmology.hpp"
#include "engine/io/scene/units.hpp"
#include "sim/core/units/world_units.hpp"
#include "sim/scene/suggestions.hpp"

namespace lockstep {
namespace {

// Their values of G differ by a factor of 43 or more, so at most one gives a plausible virial
// ratio.
constexpr auto usualSystems =
    std::to_array<std::string_view>({"gadget", "gadget-mpc", "kpc", "pc", "nbody"});

double hubbleConstantIn(const UnitSystem& units, const GadgetHeader& header) {
  if (header.hubbleConstant > 0) return header.hubbleConstant;
  constexpr double hundredKmPerSecondPerMpc = 1e7 / (1e6 * cgs::parsec);
  return hundredKmPerSecondPerMpc * header.littleH() * unitOf(units, dimension::time);
}

// A whole cosmological box has the mean density of the universe.
bool fitsMeanDensity(const InputFile& file, const GadgetHeader& header, const UnitSystem& units) {
  if (!units.physical()) return false;
  const double critical = 3 * std::pow(hubbleConstantIn(units, header), 2) /
                          (8 * std::numbers::pi * gravitationalConstantIn(units));
  const double today =
      totalMass(file.world) * std::pow(header.scaleFactor() / file.unmodelled.periodicBox, 3);
  const double ratio = today / (critical * (header.omegaMatter > 0 ? header.omegaMatter : 0.3));
  return ratio > 0.25 && ratio < 2.5;
}

// A cold system can have an equilibrium virial ratio in the wrong units. Reject such units if the
// system would be lighter than a few stars, or too slow to have relaxed in the age of the universe.
bool couldHaveSettled(const World& world, const UnitSystem& units) {
  if (!units.physical()) return true;
  const double mass = totalMass(world);
  const double crossing =
      std::sqrt(std::pow(bulkOf(world, 0.5).radius, 3) / (gravitationalConstantIn(units) * mass));
  return mass * units.massGrams > 10 * cgs::solarMass &&
         crossing * units.timeSeconds() < 14e9 * cgs::year;
}

void guessUnits(InputFile& file, const GadgetHeader& header) {
  constexpr double furthestFromEquilibrium = 4;
  const bool wholeBox = header.isCosmological() && file.unmodelled.periodicBox > 0;
  const double ratioWithOne = wholeBox ? 0 : estimateVirialRatio(file.world, 1);
  for (const std::string_view name : usualSystems) {
    const UnitSystem units = parseUnitSystem(name);
    const double ratio = ratioWithOne / gravitationalConstantIn(units);
    const bool fits = wholeBox ? fitsMeanDensity(file, header, units)
                               : std::max(ratio, 1 / ratio) < furthestFromEquilibrium &&
                                     (units.physical() || !header.isCosmological()) &&
                                     couldHaveSettled(file.world, units);
    if (!fits) continue;
    file.options.add({optionNamed("units"), units, {Source::chosen, "guessed from its bodies"}});
    file.warnings.push_back(fmt::format(
        "it states no units; took {}, the only usual ones in which {}", name,
        wholeBox ? "its box has the density of the universe"
                 : fmt::format("it is near equilibrium, with a virial ratio of {:.2g}", ratio)));
    return;
  }
  file.unmodelled.unknownUnits = fmt::format(
      "it states no units, and {}",
      wholeBox ? "in none of the usual ones does its box have the density of the universe"
      : ratioWithOne == 0
          ? "its bodies have no motion that would show them"
          : fmt::format("is near equilibrium in none of the usual ones, which are {}",
                        fmt::join(usualSystems, ", ")));
}

void expand(InputFile& file, const GadgetHeader& header, const UnitSystem& units) {
  file.world.time = 0;
  file.unmodelled.needsUnitsToSave = true;
  if (!file.unmodelled.unknownUnits.empty()) return;
  // GADGET-4's binary header has no cosmological parameters, so fall back to standard values.
  const bool stated = header.omegaMatter > 0;
  const Cosmology cosmology{header.scaleFactor(), stated ? header.omegaMatter : 0.3,
                            stated ? header.omegaLambda : 0.7};
  if (!units.physical() && header.hubbleConstant == 0) {
    file.unmodelled.unknownUnits = "it is cosmological, and its expansion needs physical units";
    return;
  }
  addHubbleFlow(file.world, cosmology, hubbleConstantIn(units, header));
  requireSoundBodies(file.world);
  file.warnings.push_back(fmt::format(
      "converted its comoving numbers to physical ones, at a = {:.4g} with h = {:.4g}, and added "
      "the Hubble flow for Omega0 {:.4g} and OmegaLambda {:.4g}{}",
      cosmology.scaleFactor, header.littleH(), cosmology.omegaMatter, cosmology.omegaLambda,
      stated ? "" : ", since it states none"));
}

}  // namespace

void settleGadgetUnits(InputFile& file, const GadgetHeader& header, const ReadHints& hints) {
  if (header.periodic) unwrapPeriodicBox(file, header.boxSize);
  const UnitConversion toPhysical = header.toPhysical();
  convertUnits(file.world, toPhysical);
  file.unmodelled.periodicBox *= toPhysical.length;

  const bool needsNone = file.world.count() < 2 && !header.isCosmological();
  if (!hints.units && !statedGravity(file.options) && file.unmodelled.unknownUnits.empty() &&
      !needsNone)
    guessUnits(file, header);
  if (header.isCosmological()) expand(file, header, unitsOfScene(file.options, hints));
}

}  // namespace lockstep
