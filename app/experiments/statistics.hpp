#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

// The value below which `share` of the values lie, interpolated linearly. 0 if there are none.
double quantile(std::vector<double> values, double share);
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

// The largest interquartile range, relative to the median, at which a time may still be compared.
inline constexpr double mostNoise = 0.2;

struct Timing {
  double medianMs = 0;
  double spread = 0;  // the range of the samples, over their median
  double noise = 0;   // their interquartile range, over their median
  int samples = 0;
  std::optional<double> waiting;  // the share of the time spent waiting for a CPU core

  // Why the timing is unreliable, such as "the samples spread by 240%". Empty if it is reliable.
  [[nodiscard]] std::string doubt() const;
  [[nodiscard]] bool reliable() const { return doubt().empty(); }
};

Timing timingOf(const std::vector<double>& samplesMs);

// Measures how long this thread waits for a CPU core, from the scheduler's statistics. A steady
// background load slows all samples equally, so their spread would not reveal it.
class CoreWait {
 public:
  CoreWait();
  // The share of the time since construction in which this thread was runnable but had no core.
  [[nodiscard]] double share() const;

 private:
  double startMs_;
  double waitedMs_;
};

struct Effort {
  double budgetMs;  // wall-clock time
  int leastSamples = 3;
  int mostSamples = 25;
};

// Something that takes this long needs no warm-up, and is not worth repeating.
inline constexpr double slowMs = 2000;

// Calls `sampleMs` once to warm up, and then samples until the effort is spent. A noisy set of
// samples is retaken while the budget lasts.
Timing sampleTimes(const Effort& effort, const std::function<double()>& sampleMs);

struct Point {
  double x;
  double y;
};

// Both fits are by least squares, and need at least two distinct x. This one finds k in y = c xᵏ.
std::optional<double> fitExponent(std::span<const Point> points);
// The s of Amdahl's law, time = s + (1 − s) / threads, from times relative to one thread's.
std::optional<double> fitSerialFraction(std::span<const Point> threadsAndTimes);

}  // namespace lockstep
