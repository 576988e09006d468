#include "engine/io/unmodelled.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lockstep {
namespace {

struct KnownField {
  std::string_view name;
  Dimension dimension;
  bool followsFromPlaces = false;
};

// Some fields have a fixed unit, such as kelvin or solar masses per year, and so are never
// converted.
constexpr auto knownFields = std::to_array<KnownField>({
    {"InternalEnergy", dimension::specificEnergy},
    {"Density", dimension::density, true},
    {"SmoothingLength", dimension::length, true},
    {"Volume", {3, 0, 0}, true},
    {"Pressure", {-1, 1, -2}, true},
    {"Potential", dimension::specificEnergy, true},
    {"CenterOfMass", dimension::length, true},
    {"Temperature", {}},
    {"StarFormationRate", {}},
    {"Metallicity", {}},
    {"GFM_Metallicity", {}},
    {"GFM_Metals", {}},
    {"MetalMassFractions", {}},
    {"ElementMassFractions", {}},
    {"ElectronAbundance", {}},
    {"NeutralHydrogenAbundance", {}},
});

const KnownField* knownField(std::string_view name) {
  const auto* const found = std::ranges::find(knownFields, name, &KnownField::name);
  return found == knownFields.end() ? nullptr : found;
}

}  // namespace

const GasField* Unmodelled::gasField(std::string_view name) const {
  const auto found = std::ranges::find(gasFields, name, &GasField::name);
  return found == gasFields.end() ? nullptr : &*found;
}

GasField& Unmodelled::addGasField(std::string name, std::size_t width) {
  const KnownField* const known = knownField(name);
  return gasFields.emplace_back(GasField{
      std::move(name), width, known != nullptr ? std::optional(known->dimension) : std::nullopt});
}

double internalEnergyPerKelvin(const UnitSystem& units) {
  constexpr double boltzmann = 1.380649e-16;
  constexpr double protonMass = 1.67262192e-24;
  constexpr double hydrogenShare = 0.76;
  constexpr double meanWeight = 4 / (3 + 5 * hydrogenShare);
  if (!units.physical()) return 0;
  return 1.5 * boltzmann / (meanWeight * protonMass) / unitOf(units, dimension::specificEnergy);
}

std::vector<std::string> convertUnits(Unmodelled& unmodelled, const UnitConversion& conversion) {
  std::vector<std::string> notes;
  if (conversion.changesNothing()) return notes;
  unmodelled.periodicBox *= conversion.length;
  for (GasField& field : unmodelled.gasFields) {
    if (!field.dimension) {
      notes.push_back(fmt::format(
          "the gas's {} cannot be converted, as its unit is not stated, and is left out",
          field.name));
      continue;
    }
    const double factor = conversion.of(*field.dimension);
    for (double& value : field.values) value *= factor;
  }
  std::erase_if(unmodelled.gasFields, [](const GasField& field) { return !field.dimension; });
  return notes;
}

void append(Unmodelled& whole, const Unmodelled& part) {
  for (const GasField& field : part.gasFields) {
    auto same = std::ranges::find(whole.gasFields, field.name, &GasField::name);
    if (same == whole.gasFields.end())
      same = whole.gasFields.insert(same, {field.name, field.width, field.dimension});
    if (same->width != field.width) continue;
    same->values.resize(whole.gasBodies * field.width);
    same->values.insert(same->values.end(), field.values.begin(), field.values.end());
  }
  whole.gasBodies += part.gasBodies;
  for (GasField& field : whole.gasFields) field.values.resize(whole.gasBodies * field.width);
  whole.periodicBox = std::max(whole.periodicBox, part.periodicBox);
  whole.lacksPotentials = whole.lacksPotentials || part.lacksPotentials;
}

Unmodelled afterSteps(Unmodelled unmodelled) {
  unmodelled.periodicBox = 0;
  unmodelled.lacksPotentials = false;
  std::erase_if(unmodelled.gasFields, [](const GasField& field) {
    const KnownField* const known = knownField(field.name);
    return known != nullptr && known->followsFromPlaces;
  });
  return unmodelled;
}

}  // namespace lockstep
