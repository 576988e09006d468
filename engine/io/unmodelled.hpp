// Data in a file that Lockstep has no physics for, and data that the file lacks. A run carries this
// along, so that its outputs keep the data, and so that it can refuse to step.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/core/units/unit_system.hpp"

namespace lockstep {

struct GasField {
  std::string name;  // Gadget's, such as InternalEnergy
  std::size_t width = 1;
  std::optional<Dimension> dimension;  // if it is known
  std::vector<double> values;          // for the gas bodies, in their order
};

struct Unmodelled {
  std::size_t gasBodies = 0;
  std::vector<GasField> gasFields;
  double periodicBox = 0;        // the side of the periodic box that the bodies fill, or 0
  bool lacksPotentials = false;  // its bodies were in external potentials that it does not hold
  // These two are empty, or else hold the reason to show to the user.
  std::string unknownUnits;
  std::string incomplete;         // if set, the bodies can be viewed but not simulated
  bool needsUnitsToSave = false;  // converting it to physical coordinates needs units

  [[nodiscard]] const GasField* gasField(std::string_view name) const;
  // Adds a field without values, with the dimension that Gadget and related codes give that name.
  GasField& addGasField(std::string name, std::size_t width = 1);
};

// For ionised primordial gas, as Gadget assumes above 1e4 K. It is 0 in N-body units.
double internalEnergyPerKelvin(const UnitSystem& units);

// Returns a warning for each field that is dropped because its dimension is unknown.
std::vector<std::string> convertUnits(Unmodelled& unmodelled, const UnitConversion& conversion);

// Appends the data for bodies that follow those of `whole`. A field that one side lacks is filled
// with 0.
void append(Unmodelled& whole, const Unmodelled& part);

// What remains valid once the bodies have moved. It drops the box and the position-dependent
// fields.
Unmodelled afterSteps(Unmodelled unmodelled);

}  // namespace lockstep
