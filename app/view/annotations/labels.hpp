// The words and numbers that are written into pictures.
#pragma once

#include <string>
#include <vector>

#include "engine/readout.hpp"
#include "render/color_map.hpp"

namespace lockstep {

// Such as "1.25 Gyr". The unit and the digits suit a clock that advances by `perFrame` in each
// frame, and are chosen so that they rarely change.
std::string timeLabel(double time, double perFrame, const UnitSystem& units);

struct RoundLength {
  double length;  // in the world's units
  std::string label;
};
// The largest length up to `most` that is 1, 2 or 5 times a power of ten in a readable unit.
RoundLength roundLength(double most, const UnitSystem& units);

// Such as "speed, km/s", in the world's own units.
std::string quantityLabel(Quantity quantity, const UnitSystem& units);
// Empty in N-body units.
std::string accelerationUnit(const UnitLabels& units);
// Such as "0.031 N".
std::string forceLabel(double force, const UnitSystem& units);
// To two or three digits, with no padding in the exponent.
std::string shortNumber(double value);

// With commas between the thousands.
std::string countLabel(std::int64_t count);

struct Tick {
  float place;  // from 0 to 1
  std::string label;
};
// A few round values along a colour scale.
std::vector<Tick> ticksOf(const render::ColorScale& scale);

// To three digits, in µs, ms or s.
std::string durationLabel(double ms);

// The kernel, solver, sync strategy and precision in use.
std::string variantsLabel(const Plan& plan);
std::string chipLabel(const Platform& platform);
std::string workLabel(const Plan& plan, int bodies);

}  // namespace lockstep
