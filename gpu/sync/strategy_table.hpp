#pragma once

#include <memory>
#include <span>

#include "sim/core/variant.hpp"

namespace lockstep::gpu {

class Strategy;
struct StreamSet;

struct StrategyRow {
  Variant variant;
  std::unique_ptr<Strategy> (*make)(const StreamSet& lanes);
  bool callsHost = true;    // whether the host enqueues each step, and so can compute a force in it
  bool fusesSteps = false;  // so the whole step has to be device code in one kernel
};

std::span<const StrategyRow> syncStrategies();

std::unique_ptr<Strategy> makeDeviceSync(const StreamSet& lanes);
std::unique_ptr<Strategy> makeStreamSync(const StreamSet& lanes);
std::unique_ptr<Strategy> makeEventSync(const StreamSet& lanes);
std::unique_ptr<Strategy> makeGraphSync(const StreamSet& lanes);
std::unique_ptr<Strategy> makeGridSync(const StreamSet& lanes);

}  // namespace lockstep::gpu
