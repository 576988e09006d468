#include "app/experiments/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "sim/core/timing.hpp"

namespace lockstep {
namespace {

constexpr double mostSpread = 1;
constexpr double mostWaiting = 0.2;

// The total since the thread began. 0 if Linux does not keep this statistic.
double msWaitedForCore() {
  double runningNs = 0;
  double waitingNs = 0;
  std::ifstream("/proc/thread-self/schedstat") >> runningNs >> waitingNs;
  return waitingNs / 1e6;
}

}  // namespace

double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(values.begin(), below, values.end());
  if (place == std::floor(place)) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), place - std::floor(place));
}

Timing timingOf(const std::vector<double>& samplesMs) {
  const double middle = median(samplesMs);
  const auto range = [&](double from, double to) {
    return middle > 0 ? (quantile(samplesMs, to) - quantile(samplesMs, from)) / middle : 0;
  };
  return {middle, range(0, 1), range(0.25, 0.75), static_cast<int>(samplesMs.size())};
}

std::string Timing::doubt() const {
  if (waiting && *waiting > mostWaiting)
    return fmt::format("other work had the core {:.0f}% of the time", 100 * *waiting);
  if (spread > mostSpread) return fmt::format("the samples spread by {:.0f}%", 100 * spread);
  if (noise > mostNoise)
    return fmt::format("the middle half of the samples spread by {:.0f}%", 100 * noise);
  return {};
}

CoreWait::CoreWait() : startMs_(hostClockMs()), waitedMs_(msWaitedForCore()) {}

double CoreWait::share() const {
  const double waitedMs = msWaitedForCore() - waitedMs_;
  return waitedMs > 0 ? waitedMs / (hostClockMs() - startMs_) : 0;
}

Timing sampleTimes(const Effort& effort, const std::function<double()>& sampleMs) {
  if (const double first = sampleMs(); first > slowMs) return timingOf({first, sampleMs()});
  const double deadlineMs = hostClockMs() + effort.budgetMs;
  std::vector<double> samples;
  const auto takeSamples = [&] {
    samples.clear();
    while (std::ssize(samples) < effort.leastSamples ||
           (std::ssize(samples) < effort.mostSamples && hostClockMs() < deadlineMs)) {
      samples.push_back(sampleMs());
    }
    return timingOf(samples);
  };
  Timing timing = takeSamples();
  // Only a full set may replace the last one, because fewer samples could spread less by chance.
  while (!timing.reliable() && hostClockMs() + effort.mostSamples * timing.medianMs < deadlineMs) {
    if (const Timing again = takeSamples(); again.samples == effort.mostSamples) timing = again;
  }
  return timing;
}

std::optional<double> fitExponent(std::span<const Point> points) {
  double meanX = 0;
  for (const Point& point : points) meanX += std::log(point.x) / static_cast<double>(points.size());
  double covariance = 0;
  double variance = 0;
  for (const Point& point : points) {
    const double x = std::log(point.x) - meanX;
    covariance += x * std::log(point.y);
    variance += x * x;
  }
  return variance > 1e-12 ? std::optional(covariance / variance) : std::nullopt;
}

// time − 1/threads = s (1 − 1/threads) is a line through the origin.
std::optional<double> fitSerialFraction(std::span<const Point> threadsAndTimes) {
  double product = 0;
  double square = 0;
  for (const auto& [threads, time] : threadsAndTimes) {
    const double x = 1 - 1 / threads;
    product += x * (time - 1 / threads);
    square += x * x;
  }
  return square > 0 ? std::optional(product / square) : std::nullopt;
}

}  // namespace lockstep
