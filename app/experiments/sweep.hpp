// A curve for each kernel, of its time over the number of bodies, the block size or the threads.
#pragma once

#include <array>

#include "app/experiments/statistics.hpp"
#include "engine/readout.hpp"

namespace lockstep {

inline constexpr std::array<std::string_view, 3> sweptOptions{"bodies", "block-size", "threads"};

bool canSweep(std::string_view option, const Plan& plan, const Workload& workload);

struct SweepReport {
  struct Sample {
    int value;
    int bodies;
    Timing timing;
    std::optional<double> forceError;
    bool wrong;

    [[nodiscard]] double interactionsPerSecond() const {
      return 1e3 * bodies * bodies / timing.medianMs;
    }
  };
  struct Curve {
    std::string name;  // the kernel's; among solids, the solver's
    std::vector<Sample> samples;
  };

  std::string option;
  bool ofGravity = false;
  std::vector<Curve> curves;
  bool running = false;
};

// A sweep of the bodies runs on cubes of its own. The others run on a copy of the present state.
class Sweep {
 public:
  // Throws InputError if the option does not apply to this run.
  Sweep(Platforms& platforms, Readout& simulation, const std::string& option);

  // Measures one point per call.
  void measureNext();
  void stop() { report_.running = false; }
  [[nodiscard]] const SweepReport& report() const { return report_; }

 private:
  SweepReport::Sample measure(const std::string& kernel, int value);

  Platforms& platforms_;
  Options options_;
  Workload workload_;
  World start_;
  std::vector<int> values_;
  SweepReport report_;
  std::size_t curve_ = 0;
  std::size_t next_ = 0;
};

}  // namespace lockstep
