// What the [[measure]] tables of a scene have measured. See docs/experiments.md.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep {

struct MeasureSeries {
  std::string name;              // of its table
  std::string quantity;          // such as "fz" or "packing_fraction"
  double average;                // from the table's `start` until now, across restarts
  std::vector<double> values{};  // each the average over the steps since the row before
};

struct Measures {
  // At the end of each row.
  std::vector<std::int64_t> steps;
  std::vector<double> times;
  std::vector<MeasureSeries> series;
};

}  // namespace lockstep
