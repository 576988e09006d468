#include "gpu/sync/strategy_table.hpp"

#include <array>

#include "gpu/runtime/device.hpp"

namespace lockstep::gpu {
namespace {

constexpr std::array<StrategyRow, 5> table{{
    {{"device", "The host waits for the whole device after each stage."},
     ifBuilt<&makeDeviceSync>()},
    {{"stream", "The host waits only for the streams that the next stage needs."},
     ifBuilt<&makeStreamSync>()},
    {{"event", "Streams wait for each other through events, and the host runs a frame ahead."},
     ifBuilt<&makeEventSync>()},
    {{"graph", "A frame's launches and events are captured once, then replayed with one call."},
     ifBuilt<&makeGraphSync>(),
     false},
    {{"grid",
      "One cooperative kernel runs all substeps, with grid barriers where positions change hands."},
     ifBuilt<&makeGridSync>(),
     false,
     true},
}};

}  // namespace

std::span<const StrategyRow> syncStrategies() { return table; }

}  // namespace lockstep::gpu
