// Systems of physical units for a world, and conversions between them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sim/core/units/unit.hpp"
#include "sim/core/variant.hpp"

namespace lockstep {

// The base units in cgs, as Gadget states them. All are 0 for N-body units, which have no physical
// scale.
struct UnitSystem {
  double lengthCm = 0;
  double massGrams = 0;
  double velocityCmPerSecond = 0;

  [[nodiscard]] bool physical() const { return lengthCm > 0; }
  [[nodiscard]] double timeSeconds() const { return lengthCm / velocityCmPerSecond; }
};

std::span<const Variant> namedUnitSystems();

// Parses a system's name, or "LENGTH,MASS,VELOCITY" as units or as numbers in cgs. Throws an
// InputError that lists the accepted forms.
UnitSystem parseUnitSystem(std::string_view text);
// Text that parseUnitSystem accepts. It is the system's name if one matches to within rounding.
std::string nameOf(const UnitSystem& units);

double gravitationalConstantIn(const UnitSystem& units);

// The system's unit of this dimension, in cgs. Another code's rounded parsec or solar mass is
// replaced by the exact one, so that a mass of 1 in Gadget's units is 1e10 solar masses.
double unitOf(const UnitSystem& units, Dimension dimension);

// A number as the user gave it: plain, and so in the run's units, or with a unit, as in "100 Myr".
struct Measure {
  double number = 0;
  std::optional<Unit> unit{};
  std::string unitText{};

  // The value in `units`. Throws InputError if it has a unit but the system is not physical, or if
  // the result overflows or underflows.
  [[nodiscard]] double in(const UnitSystem& units) const;
  [[nodiscard]] std::string text() const;
};

// Throws an InputError that describes the accepted forms.
Measure parseMeasure(std::string_view text, Dimension dimension);

// The factors that take numbers from one system to another.
struct UnitConversion {
  double length = 1;
  double mass = 1;
  double velocity = 1;

  [[nodiscard]] double of(Dimension dimension) const;
  [[nodiscard]] bool changesNothing() const { return length == 1 && mass == 1 && velocity == 1; }
};
// The identity unless both systems are physical.
UnitConversion conversionBetween(const UnitSystem& from, const UnitSystem& to);

// For people, such as "kpc", "1e10 Msun", "km/s" and "0.978 Gyr". Empty in N-body units.
struct UnitLabels {
  std::string length, mass, velocity, time;
};
UnitLabels labelsOf(const UnitSystem& units);

// The largest familiar unit in which a value of this size is at least 1, and the factor that
// converts to it. In N-body units the name is empty.
struct ReadableUnit {
  double factor = 1;
  std::string_view name;
};
ReadableUnit readableLengthUnit(const UnitSystem& units, double length);
ReadableUnit readableTimeUnit(const UnitSystem& units, double time);

}  // namespace lockstep
