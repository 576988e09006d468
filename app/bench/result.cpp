#include "app/bench/result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lockstep::bench {
namespace {

// About four digits, and never an exponent.
std::string plainly(double value) {
  const double size = std::abs(value);
  const int decimals =
      size > 0 ? std::clamp(3 - static_cast<int>(std::floor(std::log10(size))), 0, 5) : 0;
  return fmt::format("{:.{}f}", value, decimals);
}

}  // namespace

Result& Result::with(const Metric& metric, Value value) {
  figures.push_back({&metric, std::move(value)});
  return *this;
}

void Result::compare(const Metric& metric, Value value, bool othersReliable) {
  if (othersReliable && timing.reliable()) {
    with(metric, std::move(value));
  } else {
    withheld.push_back(&metric);
  }
}

const Value* Result::find(const Metric& metric) const {
  for (const Figure& figure : figures) {
    if (figure.metric == &metric) return &figure.value;
  }
  return nullptr;
}

std::optional<double> Result::number(const Metric& metric) const {
  if (!skipped.empty()) return std::nullopt;
  if (&metric == &metric::size) return static_cast<double>(size);
  if (&metric == &metric::medianMs) return timing.medianMs;
  if (const auto* real = std::get_if<double>(find(metric))) return *real;
  if (const auto* whole = std::get_if<std::int64_t>(find(metric)))
    return static_cast<double>(*whole);
  return std::nullopt;
}

std::string Result::title() const {
  if (variant.empty()) return backend;
  return fmt::format("{} {}, {}, {}{}", backend, variant, size, precision, settingsText());
}

std::string Result::settingsText(const Metric* leftOut) const {
  std::string text;
  for (const auto& [metric, value] : figures) {
    if (metric->role == Metric::setting && metric != leftOut)
      text += fmt::format(", {} {}", metric->heading, format(*metric, value));
  }
  return text;
}

std::string format(const Metric& metric, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "yes" : "no";
  const double real = std::get<double>(value);
  if (!std::isfinite(real)) return fmt::format("{}", real);
  switch (metric.style) {
    case Metric::percent:
      return fmt::format("{:.1f}%", 100 * real);
    case Metric::scientific:
      return real == 0 ? "0" : fmt::format("{:.1e}", real);
    case Metric::billions:
      return plainly(real / 1e9);
    case Metric::times:
      return real < 10 ? fmt::format("{:.3f}", real) : plainly(real);
    case Metric::plain:
      break;
  }
  return plainly(real);
}

std::vector<const Metric*> metricsOf(const std::vector<Result>& results) {
  std::vector<const Metric*> metrics;
  const auto add = [&](const Metric* metric) {
    if (std::ranges::count(metrics, metric) == 0) metrics.push_back(metric);
  };
  for (const Result& result : results) {
    for (const Figure& figure : result.figures) add(figure.metric);
    for (const Metric* metric : result.withheld) add(metric);
  }
  std::stable_partition(metrics.begin(), metrics.end(),
                        [](const Metric* metric) { return metric->role == Metric::setting; });
  return metrics;
}

}  // namespace lockstep::bench
