#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace lockstep {

// The value below which `share` of them lie, between neighbours if need be. 0 for none.
double quantile(std::vector<double> values, double share);
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

struct Timing {
  double medianMs = 0;
  double spread = 0;  // the range of the samples, over their median
  double noise = 0;   // the range of their middle half, likewise
  int samples = 0;
};

Timing timingOf(const std::vector<double>& samplesMs);

struct Effort {
  double budgetMs;  // of the clock on the wall
  int leastSamples = 3;
  int mostSamples = 25;
};

// Something that takes this long needs no warm-up, and is not worth repeating.
inline constexpr double slowMs = 2000;

// Calls `sampleMs` once to warm up, and then until the effort is spent.
Timing sampleTimes(const Effort& effort, const std::function<double()>& sampleMs);

struct Point {
  double x;
  double y;
};

// These are least-squares fits, and need two different x.
// The k of y = c xᵏ.
std::optional<double> fitExponent(std::span<const Point> points);
// The s of Amdahl's law, time = s + (1 − s) / threads, from times relative to one thread's.
std::optional<double> fitSerialFraction(std::span<const Point> threadsAndTimes);

}  // namespace lockstep
