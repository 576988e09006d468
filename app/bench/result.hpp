// Benchmark results: tables of rows, each with a timing, a correctness check and other metrics.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/bench/metrics.hpp"
#include "app/experiments/statistics.hpp"

namespace lockstep::bench {

using Value = std::variant<double, std::int64_t, bool, std::string>;

struct Figure {
  const Metric* metric;
  Value value;
};

struct Result {
  std::string backend;
  std::string variant;  // empty where a whole experiment was skipped
  std::int64_t size = 0;
  std::string precision;
  std::vector<Figure> figures;

  std::string skipped;  // why the row was skipped; if set, the fields below were not measured
  Timing timing;
  bool correct = false;  // whether the row passed its check
  bool checked = true;   // false if passing the check proves nothing, as with a data race
  std::vector<const Metric*> withheld;  // metrics that `compare` left out as unreliable
  std::string note;                     // why a figure is missing, or why the row failed

  Result& with(const Metric& metric, Value value);
  // Adds a metric that compares this row's time with others, or withholds it if any of those times
  // is unreliable.
  void compare(const Metric& metric, Value value, bool othersReliable);
  [[nodiscard]] const Value* find(const Metric& metric) const;
  // The value of any numeric metric, including the size and the median time.
  [[nodiscard]] std::optional<double> number(const Metric& metric) const;
  // Such as "cuda tiled, 1024, single, streams 2".
  [[nodiscard]] std::string title() const;
  // Such as ", streams 2".
  [[nodiscard]] std::string settingsText(const Metric* leftOut = nullptr) const;
};

// Lines over x, one for each variant and setting; or with no x, a bar for each row.
struct Chart {
  const Metric* y;
  const Metric* x = nullptr;
  bool logarithmicY = true;
  const Metric* along = x;  // the setting that changes along a line
};

struct Experiment {
  std::string_view suite;
  std::string_view name;
  std::string_view title;
  std::string_view summary;  // says what the size counts and what is timed
  std::vector<Chart> charts;
  std::vector<Result> results;
};

struct Report {
  std::vector<std::pair<std::string, std::string>> hardware;  // by back end
  std::string command;
  std::string date;
  std::string cutShort;  // why the run stopped early, or empty
  std::vector<Experiment> experiments;
};

// Shown in place of a speed-up or a verdict if the timings are too noisy.
inline constexpr const char* unreliable = "unreliable";

// Formats a value for people to read.
std::string format(const Metric& metric, const Value& value);
// The metrics that any of the rows has, in the order of their first appearance, settings first.
std::vector<const Metric*> metricsOf(const std::vector<Result>& results);

}  // namespace lockstep::bench
