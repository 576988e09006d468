// Reports on work that can take any time, such as an adaptive step or the packing of a pile.
#pragma once

#include <string_view>

#include "sim/core/timing.hpp"

namespace lockstep {

// Takes what the work is, the share of it that is done, and the seconds that it has taken. Returns
// the time at which to report next.
using ProgressCallback = double (*)(std::string_view work, double share, double seconds);

class ProgressReport {
 public:
  // With no callback, it reports nothing.
  ProgressReport(ProgressCallback tell, std::string_view work) : tell_(tell), work_(work) {}

  void reach(double share) {
    const double seconds = (hostClockMs() - startMs_) / 1e3;
    if (tell_ != nullptr && seconds >= dueSeconds_) dueSeconds_ = tell_(work_, share, seconds);
  }

 private:
  ProgressCallback tell_;
  std::string_view work_;
  double startMs_ = hostClockMs();
  double dueSeconds_ = 0;
};

}  // namespace lockstep
