#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

// The value below which `share` of them lie, between neighbours if need be. 0 for none.
double quantile(std::vector<double> values, double share);
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

// The widest middle half, over the median, that a time may have and still be compared.
inline constexpr double mostNoise = 0.2;

struct Timing {
  double medianMs = 0;
  double spread = 0;  // the range of the samples, over their median
  double noise = 0;   // the range of their middle half, likewise
  int samples = 0;
  std::optional<double> waiting;  // the share of the time in which other work had the core

  // Why it is no ground for a speed-up, such as "the samples spread by 240%". Empty if it is.
  [[nodiscard]] std::string doubt() const;
  [[nodiscard]] bool reliable() const { return doubt().empty(); }
};

Timing timingOf(const std::vector<double>& samplesMs);

// A steady load slows all samples alike, so their spread cannot show it. The scheduler can.
class CoreWait {
 public:
  CoreWait();
  // Of the time since then, in which this thread was ready to run and had no core.
  [[nodiscard]] double share() const;

 private:
  double startMs_;
  double waitedMs_;
};

struct Effort {
  double budgetMs;  // of the clock on the wall
  int leastSamples = 3;
  int mostSamples = 25;
};

// Something that takes this long needs no warm-up, and is not worth repeating.
inline constexpr double slowMs = 2000;

// Calls `sampleMs` once to warm up, and then until the effort is spent. Samples that scatter are
// taken anew while the budget lasts.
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
