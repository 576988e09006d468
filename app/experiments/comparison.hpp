// "Compare all": every value of one option, each timed and checked from the same state.
#pragma once

#include <array>

#include "app/experiments/statistics.hpp"
#include "engine/readout.hpp"

namespace lockstep {

inline constexpr std::array<std::string_view, 7> comparableOptions{
    "kernel", "sync", "solver", "reduce", "block-size", "precision", "backend"};

struct ComparisonReport {
  struct Row {
    std::string value;
    std::string unavailableReason;  // why it could not be measured, or empty
    Timing timing;
    double error = 0;
    bool checked = true;        // false if a small error proves nothing, as with a data race
    std::optional<bool> wrong;  // a recording's own verdict; otherwise the errors are compared
    std::optional<double> occupancy;
    std::optional<KernelFacts> facts;

    [[nodiscard]] bool measured() const { return unavailableReason.empty() && timing.samples > 0; }
  };

  std::string option;
  std::int64_t fromStep = 0;
  std::string_view timeOf;
  std::string_view errorOf;
  std::vector<Row> rows;
  bool running = false;
  // Of the run that it started from.
  const Platform* platform = nullptr;
  Precision precision{};
};

// A one-line summary with each value's time.
std::string summaryOf(const ComparisonReport& report);

// Runs on a copy of the world, so the simulation is not affected.
class Comparison {
 public:
  // Throws InputError if the option does not apply to this run.
  Comparison(Platforms& platforms, Readout& simulation, const std::string& option);

  // Measures one value per call, so that the window can show progress and stop in between.
  void measureNext();
  void stop() { report_.running = false; }
  [[nodiscard]] const ComparisonReport& report() const { return report_; }

 private:
  void measureSteps(const Plan& plan, ComparisonReport::Row& row) const;
  void measureReduction(ComparisonReport::Row& row) const;

  Platforms& platforms_;
  Options options_;
  Workload workload_;
  World start_;
  ComparisonReport report_;
  std::size_t next_ = 0;
};

}  // namespace lockstep
