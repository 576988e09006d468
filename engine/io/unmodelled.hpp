// What a file holds that Lockstep has no physics for, and what it lacks. A run carries this along,
// so that its outputs keep it and its steps can be refused.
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
  double periodicBox = 0;  // the side of one that the bodies fill
  // Each is empty, or else a cause for the user to read.
  std::string unknownUnits;
  std::string incomplete;         // the bodies can only be looked at
  bool needsUnitsToSave = false;  // since making it physical does

  [[nodiscard]] const GasField* gasField(std::string_view name) const;
  // With the dimension that Gadget and its relatives give that name, and no values.
  GasField& addGasField(std::string name, std::size_t width = 1);
};

// Of ionised primordial gas, as Gadget takes it above 1e4 K. It is 0 in N-body units.
double internalEnergyPerKelvin(const UnitSystem& units);

// Returns what the user should hear of: a field of unknown dimension has to be left out.
std::vector<std::string> convertUnits(Unmodelled& unmodelled, const UnitConversion& conversion);

// For bodies that come after those of `whole`. A field that one side lacks is 0 there.
void append(Unmodelled& whole, const Unmodelled& part);

// Once the bodies have moved: without the box, and the fields that follow from their places.
Unmodelled afterSteps(Unmodelled unmodelled);

}  // namespace lockstep
