#pragma once

#include "sim/core/timing.hpp"
#include "sim/core/trial.hpp"

namespace lockstep::bench {

// Wraps `work` in a function that runs it and returns its wall-clock time in milliseconds.
template <class Work>
std::function<double()> timed(Work work) {
  return [=] {
    Stopwatch stopwatch;
    work();
    return stopwatch.lap();
  };
}

template <class T, class Compute>
Trial<T> trialOf(Compute compute) {
  return {timed(compute), compute};
}

}  // namespace lockstep::bench
