// What a step would cost under other variants, without taking one.
#pragma once

#include "engine/config/plan.hpp"

namespace lockstep {

// Whether the two differ in what decides the time of a force pass.
bool sumsGravityOtherwise(const Plan& a, const Plan& b);

// Scaled up from steps with a sample of the bodies, which take a few tenths of a second. It
// counts gravity alone. Nothing without gravity, or for so few bodies that every kernel is quick.
std::optional<double> forecastStepMs(const Plan& plan, const World& world);

// Such as "about 35 s". It has the two digits that a forecast is good for.
std::string roughDuration(double ms);

}  // namespace lockstep
