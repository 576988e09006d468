#pragma once

#include <optional>
#include <string>

#include "engine/readout.hpp"

namespace lockstep {

// How far a long run has got, and how long it has left. A terminal hears of it all the time, a log
// ever more rarely, and neither in a short run.
class Progress {
 public:
  // Where the stretch of the run begins that is to be followed.
  struct Start {
    std::int64_t step;
    double time;
  };

  explicit Progress(bool onTerminal, std::optional<Start> start = {})
      : onTerminal_(onTerminal), start_(start) {}

  // A note, if one is due. `seconds` count from the first step.
  std::optional<std::string> update(const Readout& simulation, std::int64_t frames, double seconds);

 private:
  bool onTerminal_;
  std::optional<Start> start_;  // or else that of the run
  double dueSeconds_ = onTerminal_ ? 2 : 5;
  // The pace is taken over the last stretch, since a run slows as its bodies cluster or pile up.
  struct Mark {
    double seconds = 0;
    double share = 0;
  };
  Mark older_;
  Mark newer_;
};

}  // namespace lockstep
