#pragma once

#include <memory>
#include <span>

#include "sim/core/variant.hpp"

namespace lockstep::gpu {

class Strategy;
struct Lanes;

struct StrategyRow {
  Variant variant;
  std::unique_ptr<Strategy> (*make)(const Lanes& lanes);
  bool fusesSteps = false;  // so the whole step has to be device code in one kernel
};

std::span<const StrategyRow> syncStrategies();

std::unique_ptr<Strategy> makeDeviceSync(const Lanes& lanes);
std::unique_ptr<Strategy> makeStreamSync(const Lanes& lanes);
std::unique_ptr<Strategy> makeEventSync(const Lanes& lanes);
std::unique_ptr<Strategy> makeGraphSync(const Lanes& lanes);
std::unique_ptr<Strategy> makeGridSync(const Lanes& lanes);

}  // namespace lockstep::gpu
