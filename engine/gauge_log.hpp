// The time series of a run's gauges: the [[measure]] tables of its scene.
#pragma once

#include <vector>

#include "lockstep/measures.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// It keeps the gauges' integrals, so dropping every other sample loses no impulse and no grain.
class GaugeLog {
 public:
  struct Sample {
    std::int64_t step;
    double time;
    std::vector<GaugeState> states;
  };

  // The steps between samples, which doubles whenever the log is full.
  [[nodiscard]] std::int64_t intervalFor(std::int64_t wanted) const { return wanted << thinnings_; }

  // Drops the samples from this step on, and all if they are of other gauges.
  void add(Sample sample);
  void clear() { *this = {}; }

  // Up to `now`, in at most `mostRows` rows of about equal length.
  [[nodiscard]] Measures measures(const World& world, const Sample& now,
                                  std::size_t mostRows) const;

 private:
  std::vector<Sample> samples_;
  int thinnings_ = 0;
};

}  // namespace lockstep
