#include "engine/io/tipsy/units.hpp"

#include <fmt/format.h>

#include "engine/io/body_checks.hpp"
#include "engine/io/cosmology.hpp"
#include "engine/io/tipsy/param.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/units/world_units.hpp"

namespace lockstep {
namespace {

void convertTipsy(InputFile& file, const UnitConversion& conversion) {
  convertUnits(file.world, conversion);
  convertUnits(file.unmodelled, conversion);
}

// In a comoving file the time is the scale factor, and velocities are derivatives of comoving
// positions.
void makeTipsyPhysical(InputFile& file, const TipsyParameters& parameters) {
  const double a = file.world.time;
  const double hubbleConstant = parameters.number("dHubble0").value_or(0);
  if (!(a > 0 && hubbleConstant > 0)) {
    throw InputError(
        fmt::format("{} says that it is comoving, which needs a dHubble0 and a time "
                    "above 0",
                    parameters.path.filename().string()));
  }
  convertUnits(file.world, {a, 1, a});
  convertUnits(file.unmodelled, {a, 1, 1});
  addHubbleFlow(
      file.world,
      {a, parameters.number("dOmega0").value_or(1), parameters.number("dLambda").value_or(0)},
      hubbleConstant);
  file.warnings.push_back(fmt::format(
      "converted its comoving numbers to physical ones, at a = {:.4g}, and added the Hubble flow",
      a));
}

// Tipsy's mass unit is whatever makes G = 1. Prefer a named system that differs only in its mass
// unit.
UnitSystem plainestLike(const UnitSystem& units) {
  for (const char* name : {"kpc", "pc", "au-year", "au-day", "si", "cgs"}) {
    const UnitSystem named = parseUnitSystem(name);
    if (nameOf({units.lengthCm, named.massGrams, units.velocityCmPerSecond}) == name) return named;
  }
  return parseUnitSystem(nameOf(units));
}

}  // namespace

void restoreRun(InputFile& file, const TipsyInfo& info) {
  convertTipsy(file, {.mass = 1 / info.massFactor});
  file.world.names = info.names;
  file.unmodelled.periodicBox = info.periodicBox;
  file.unmodelled.lacksPotentials = info.inPotentials;
  if (!info.spline) file.options.add({"softening-law", "plummer", "its run"});
  if (info.units.physical()) file.options.add({"units", nameOf(info.units), "its run"});
  if (info.gravitationalConstant) {
    file.options.add({"G", fmt::to_string(*info.gravitationalConstant), "its run"});
  } else {
    file.unmodelled.unknownUnits = "it was made from a file that states no units";
  }
  if (info.isRigid) {
    file.unmodelled.incomplete =
        "it was made from solids, and lacks their shapes, spins and walls; go on from a "
        "checkpoint, which --out FILE.hdf5 writes";
  }
}

void applyTipsyParameters(InputFile& file, const std::filesystem::path& tipsy) {
  const std::optional<TipsyParameters> parameters = findTipsyParameters(tipsy);
  if (!parameters) return;
  if (parameters->number("bPeriodic").value_or(0) != 0)
    unwrapPeriodicBox(file, parameters->number("dPeriod").value_or(1));
  if (parameters->number("bComove").value_or(0) != 0) makeTipsyPhysical(file, *parameters);
  if (const UnitSystem own = parameters->units(); own.physical()) {
    const std::string origin = parameters->path.filename();
    const UnitSystem units = plainestLike(own);
    const UnitConversion conversion = conversionBetween(own, units);
    convertTipsy(file, conversion);
    file.options.add({"units", nameOf(units), origin});
    file.options.add(
        {"G", fmt::format("{:.15g}", conversion.of(dimension::gravitationalConstant)), origin});
    file.warnings.push_back("took its units from " + origin);
  }
  requireSoundBodies(file.world);
}

}  // namespace lockstep
