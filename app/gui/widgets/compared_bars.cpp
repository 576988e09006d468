#include "app/gui/widgets/compared_bars.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/view/annotations/labels.hpp"

namespace lockstep::gui {

std::vector<ComparedBar> barsOf(const ComparisonReport& report) {
  double slowest = 0;
  double fastest = HUGE_VAL;
  double leastError = HUGE_VAL;
  for (const ComparisonReport::Row& row : report.rows) {
    if (!row.measured()) continue;
    slowest = std::max(slowest, row.timing.medianMs);
    fastest = std::min(fastest, row.timing.medianMs);
    leastError = std::min(leastError, row.error);
  }
  const bool ranks = std::ranges::any_of(report.rows, [&](const ComparisonReport::Row& row) {
    return row.measured() && row.timing.medianMs == fastest && row.timing.reliable();
  });

  std::vector<ComparedBar> bars;
  for (const ComparisonReport::Row& row : report.rows) {
    ComparedBar& bar = bars.emplace_back(ComparedBar{row.value});
    if (!row.measured()) {
      bar.time = !row.unavailableReason.empty() ? "cannot run"
                 : report.running               ? "\u2026"
                                                : "stopped";
      if (!row.unavailableReason.empty())
        bar.details = fmt::format("{}: {}.", row.value, row.unavailableReason);
      continue;
    }
    const Timing& timing = row.timing;
    // An error is wrong if it is far above both the smallest error and single-precision rounding.
    // The tree is an approximation, so it gets a looser limit.
    const double allowed = row.value == treeKernel ? 0.05 : std::max(1e-5, 10 * leastError);
    bar.wrong = row.wrong.value_or(!(row.error <= allowed));
    bar.unchecked = !row.checked && !bar.wrong;
    bar.unreliable = !timing.reliable();
    bar.fastest = ranks && timing.medianMs == fastest && row.checked;
    bar.time = durationLabel(timing.medianMs);
    bar.length = static_cast<float>(timing.medianMs / slowest);
    bar.spread = bar.unreliable ? "unreliable"
                 : timing.samples == 1
                     ? "once"
                     : fmt::format("\u00b1{:.0f}%", std::max(1.0, 50 * timing.spread));
    const bool hasError = !row.wrong || !std::isnan(row.error);
    bar.error = bar.unchecked ? "not checked"
                : hasError    ? fmt::format("{:.1e}", row.error)
                : bar.wrong   ? "wrong"
                              : "right";
    const std::string verdict =
        bar.unreliable ? ", unreliable: " + timing.doubt()
        : ranks        ? fmt::format(", {:.2f} times the fastest", timing.medianMs / fastest)
                       : "";
    bar.details =
        fmt::format("{}: {} {}{}\n{}{}\n{} samples, with a spread of {:.1f}%", row.value, bar.time,
                    report.timeOf, verdict,
                    hasError ? fmt::format("{} {:.2e}", report.errorOf, row.error) : bar.error,
                    bar.unchecked ? " this time; with a data race it varies" : "", timing.samples,
                    100 * timing.spread);
    if (row.occupancy) bar.details += fmt::format("\noccupancy {:.0f}%", 100 * *row.occupancy);
  }
  return bars;
}

}  // namespace lockstep::gui
