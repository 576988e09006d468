#include "engine/kept_states.hpp"

#include <fmt/format.h>

#include <set>

#include "sim/core/memory.hpp"

namespace lockstep {

KeptStates::KeptStates(double mostBytes)
    : mostBytes_(std::min(mostBytes, usableHostMemory() / 4)) {}

double KeptStates::bytesWith(WorldKeeper::Cost next, std::span<const State> states) {
  std::size_t bytes = next.ownBytes + next.sharedBytes;
  std::set<const World*> counted{next.shared};
  for (const State& state : states) {
    const World& shared = state.run->world.shared();
    bytes += state.ownBytes + (counted.insert(&shared).second ? bytesOf(shared) : 0);
  }
  return static_cast<double>(bytes);
}

void KeptStates::keep(Engine& engine, std::size_t entriesMade, std::int64_t last) {
  constexpr std::size_t mostStates = 200;
  constexpr double leastPauseMs = 250;
  constexpr double pausePerCost = 100;
  const std::int64_t step = engine.step();
  if (mostBytes_ == 0 || std::ranges::count(states_, step, &State::step) > 0) return;
  engine.finish();
  Stopwatch stopwatch;
  const WorldKeeper::Cost cost = engine.savingCost();
  if (bytesWith(cost, std::span(states_).first(states_.empty() ? 0 : 1)) <= mostBytes_) {
    while (bytesWith(cost, states_) > mostBytes_ || states_.size() >= mostStates)
      dropLeastMissed(step, last);
    states_.insert(
        std::ranges::upper_bound(states_, step, {}, &State::step),
        {std::make_shared<const SavedRun>(engine.save()), step, entriesMade, cost.ownBytes});
    bytes_ = bytesWith({}, states_);
  }
  // The first after loading also copies the bodies, and so says little about the next.
  const double ms = stopwatch.lap();
  const double usualMs = std::min(ms, std::exchange(lastCostMs_, ms));
  dueAtMs_ = hostClockMs() + std::max(leastPauseMs, pausePerCost * usualMs);
}

// The first always stays. Of the others, the one goes that leaves the smallest gap for its age.
void KeptStates::dropLeastMissed(std::int64_t now, std::int64_t last) {
  const auto loss = [&](const State& state) {
    const std::int64_t next = &state == &states_.back() ? last : (&state + 1)->step;
    return static_cast<double>(next - (&state - 1)->step) /
           std::sqrt(static_cast<double>(std::abs(now - state.step) + 1));
  };
  states_.erase(std::ranges::min_element(states_.begin() + 1, states_.end(), {}, loss));
}

void KeptStates::dropAfter(std::int64_t step) {
  if (std::erase_if(states_, [&](const State& state) { return state.step > step; }) > 0)
    bytes_ = bytesWith({}, states_);
}

std::optional<std::int64_t> KeptStates::firstStep() const {
  return states_.empty() ? std::nullopt : std::optional(states_.front().step);
}

const KeptStates::State& KeptStates::before(std::int64_t step) const {
  return *--std::ranges::upper_bound(states_, step, {}, &State::step);
}

void KeptStates::requireRoomFor(Engine& engine) const {
  const double bytes = bytesWith(engine.savingCost(), {});
  if (bytes <= mostBytes_) return;
  throw InputError(
      fmt::format("a state of this run takes {}, and rewinding may use {}: the lesser of "
                  "--rewind-memory and a quarter of the memory",
                  formatBytes(bytes), formatBytes(mostBytes_)));
}

}  // namespace lockstep
