// Predicts the time of a step under other variants, without taking a full step.
#pragma once

#include "engine/config/plan.hpp"

namespace lockstep {

// Whether the plans differ in any setting that affects the time of the force computation.
bool differInForceCost(const Plan& a, const Plan& b);

// Extrapolates from steps with a subset of the bodies, which take a few tenths of a second. Only
// gravity is counted. Empty without gravity, or with so few bodies that every kernel is fast.
std::optional<double> forecastStepMs(const Plan& plan, const World& world);

// Such as "about 35 s". It has two significant digits, since a forecast is no more accurate.
std::string roughDuration(double ms);

}  // namespace lockstep
