// What a world's numbers mean, and how to get from one meaning to another.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sim/core/units/unit.hpp"
#include "sim/core/variant.hpp"

namespace lockstep {

// In cgs, as Gadget states them. All are 0 for N-body units, which have no physical scale.
struct UnitSystem {
  double lengthCm = 0;
  double massGrams = 0;
  double velocityCmPerSecond = 0;

  [[nodiscard]] bool physical() const { return lengthCm > 0; }
  [[nodiscard]] double timeSeconds() const { return lengthCm / velocityCmPerSecond; }
};

std::span<const Variant> namedUnitSystems();

// A name, or "LENGTH,MASS,VELOCITY" as units or as numbers in cgs. Throws an InputError that says
// what would be right.
UnitSystem parseUnitSystem(std::string_view text);
// What parseUnitSystem reads back: the name, where one fits to within a file's rounding.
std::string nameOf(const UnitSystem& units);

double gravitationalConstantIn(const UnitSystem& units);

// The system's unit of this dimension, in cgs. A code's rounded parsec or solar mass counts as the
// true one, so that a mass of 1 in Gadget's units is 1e10 solar masses.
double unitOf(const UnitSystem& units, Dimension dimension);

// A number as the user gave it: plain, and so in the run's units, or with a unit, as in "100 Myr".
struct Measure {
  double number = 0;
  std::optional<Unit> unit{};
  std::string unitText{};

  // Throws InputError if it has a unit and the system is not physical, or a double cannot hold it.
  [[nodiscard]] double in(const UnitSystem& units) const;
  [[nodiscard]] std::string text() const;
};

// Throws an InputError that says what would be right.
Measure parseMeasure(std::string_view text, Dimension dimension);

// The factors that take numbers from one system to another.
struct UnitConversion {
  double length = 1;
  double mass = 1;
  double velocity = 1;

  [[nodiscard]] double of(Dimension dimension) const;
  [[nodiscard]] bool changesNothing() const { return length == 1 && mass == 1 && velocity == 1; }
};
// It changes nothing unless both are physical.
UnitConversion conversionBetween(const UnitSystem& from, const UnitSystem& to);

// For people, such as "kpc", "1e10 Msun", "km/s" and "0.978 Gyr". Empty in N-body units.
struct UnitLabels {
  std::string length, mass, velocity, time;
};
UnitLabels labelsOf(const UnitSystem& units);

// The familiar unit in which a value of about this size is 1 or more, and what to multiply by to
// get there. In N-body units it has no name.
struct ReadableUnit {
  double factor = 1;
  std::string_view name;
};
ReadableUnit readableLengthUnit(const UnitSystem& units, double length);
ReadableUnit readableTimeUnit(const UnitSystem& units, double time);

}  // namespace lockstep
