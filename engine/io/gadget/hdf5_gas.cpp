#include "engine/io/gadget/hdf5_gas.hpp"

#include <algorithm>
#include <array>
#include <memory>

namespace lockstep {
namespace {

const std::string gasGroup = "/PartType0";

bool isOfEveryBody(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"Coordinates", "Velocities", "Velocity", "ParticleIDs", "Masses", "Mass", "DynamicalMasses",
       "Acceleration", "Softenings", "Softening_KernelRadius"});
  return std::ranges::count(names, name) > 0;
}

// Maps SWIFT's plural dataset names to Gadget's.
std::string gadgetsName(const std::string& name) {
  constexpr auto names = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"InternalEnergies", "InternalEnergy"},
       {"Densities", "Density"},
       {"SmoothingLengths", "SmoothingLength"},
       {"Temperatures", "Temperature"},
       {"Pressures", "Pressure"},
       {"Potentials", "Potential"}});
  for (const auto& [swifts, gadgets] : names) {
    if (name == swifts) return std::string(gadgets);
  }
  return name;
}

std::optional<Dimension> statedDimension(const Hdf5Reader& file, const std::string& dataset) {
  const auto power = [&](const char* name) { return file.number(dataset, name).value_or(NAN); };
  std::array powers{power("U_L exponent"), power("U_M exponent"), power("U_t exponent")};
  if (const double velocity = power("velocity_scaling"); !std::isnan(velocity))
    powers = {power("length_scaling") + velocity, power("mass_scaling"), -velocity};
  // Dimension holds only integer powers, and a magnetic field has half-integer ones.
  if (!std::ranges::all_of(powers, [](double x) { return x == std::floor(x) && std::abs(x) < 9; }))
    return std::nullopt;
  return Dimension{static_cast<int>(powers[0]), static_cast<int>(powers[1]),
                   static_cast<int>(powers[2])};
}

double factorToPhysical(const Hdf5Reader& file, const std::string& dataset,
                        const GadgetHeader& header, const GasField& field) {
  if (!header.isCosmological()) return 1;
  for (const auto& [ofA, ofH] : {std::pair{"a_scaling", "h_scaling"},
                                 {"a-scale exponent", "h-scale exponent"},
                                 {"aexp-scale-exponent", "h-scale-exponent"}}) {
    if (const std::optional<double> power = file.number(dataset, ofA)) {
      return std::pow(header.scaleFactor(), *power) *
             std::pow(header.littleH(), file.number(dataset, ofH).value_or(0));
    }
  }
  return header.gasFactor(field);
}

}  // namespace

void readGasFields(const Hdf5Reader& file, const GadgetHeader& header, Unmodelled& into) {
  constexpr std::size_t widest = 1024;
  Unmodelled part{.gasBodies = header.counts[0]};
  if (part.gasBodies == 0) return;
  for (const std::string& member : file.members(gasGroup)) {
    const std::string dataset = gasGroup + "/" + member;
    const std::vector<hsize_t> shape = file.shape(dataset);
    const std::size_t width = shape.size() == 2 ? shape[1] : 1;
    if (isOfEveryBody(member) || part.gasField(gadgetsName(member)) != nullptr || shape.empty() ||
        shape.size() > 2 || shape[0] != part.gasBodies || width == 0 || width > widest)
      continue;
    GasField& field = part.addGasField(gadgetsName(member), width);
    if (!field.dimension) field.dimension = statedDimension(file, dataset);
    field.values = file.numbers(dataset);
    const double factor = factorToPhysical(file, dataset, header, field);
    for (double& value : field.values) value *= factor;
  }
  append(into, part);
}

void addGasFields(Hdf5Writer& file, const Unmodelled& unmodelled, const UnitSystem& units,
                  std::size_t gasBodies) {
  const auto add = [&](const GasField& field, std::shared_ptr<const GasField> owner) {
    file.addRows({gasGroup + "/" + field.name, gasBodies, field.width}, Hdf5Number::float64,
                 [at = field.values.begin(), owner = std::move(owner)](auto block) mutable {
                   for (double& value : block) value = *at++;
                 });
  };
  for (const GasField& field : unmodelled.gasFields) add(field, nullptr);
  if (unmodelled.gasField("InternalEnergy") != nullptr) return;
  // Gadget requires this dataset. If it is 0, Gadget uses its parameter InitGasTemp instead.
  const auto energy = std::make_shared<GasField>(GasField{"InternalEnergy"});
  const GasField* const temperature = unmodelled.gasField("Temperature");
  if (temperature != nullptr) energy->values = temperature->values;
  energy->values.resize(gasBodies);
  for (double& value : energy->values) value *= internalEnergyPerKelvin(units);
  add(*energy, energy);
}

}  // namespace lockstep
