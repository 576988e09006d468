// The earlier states of a run, as many as fit into a budget of memory and into 1% of the time.
#pragma once

#include "engine/engine.hpp"

namespace lockstep {

class KeptStates {
 public:
  // It is from before any change at its step. Loading computes the forces anew, which a change of
  // kernel does not, so a state from after one would not go on alike.
  struct State {
    std::shared_ptr<const SavedRun> run;
    std::int64_t step;
    std::size_t entriesMade;  // of the history's record
    std::size_t ownBytes;
  };

  explicit KeptStates(double mostBytes);

  [[nodiscard]] bool isDue() const { return hostClockMs() >= dueAtMs_; }
  // The engine's present one, if it fits. `last` is the last step that the run has reached.
  void keep(Engine& engine, std::size_t entriesMade, std::int64_t last);
  void dropAfter(std::int64_t step);

  [[nodiscard]] std::optional<std::int64_t> firstStep() const;
  // The last one at that step or before it, which must exist.
  [[nodiscard]] const State& before(std::int64_t step) const;
  [[nodiscard]] double bytes() const { return bytes_; }
  // Throws InputError if not even one state of that run would fit.
  void requireRoomFor(Engine& engine) const;

 private:
  [[nodiscard]] static double bytesWith(WorldKeeper::Cost next, std::span<const State> states);
  void dropLeastMissed(std::int64_t now, std::int64_t last);

  double mostBytes_;
  std::vector<State> states_;  // in order of step
  double bytes_ = 0;
  double dueAtMs_ = 0;
  double lastCostMs_ = 0;
};

}  // namespace lockstep
