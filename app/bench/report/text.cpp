#include "engine/io/file/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/bench/report/files.hpp"

namespace lockstep::bench {
namespace {

std::string outcomeOf(const Result& result) {
  if (!result.correct) return "WRONG";
  if (result.checked) return result.timing.reliable() ? "ok" : unreliable;
  return result.timing.reliable() ? "not checked" : fmt::format("not checked, {}", unreliable);
}

}  // namespace

Table tableOf(const Experiment& experiment, bool withDetails) {
  Table table{.headings = {"", "variant", "precision", "size"}};
  std::vector<const Metric*> metrics = metricsOf(experiment.results);
  if (!withDetails)
    std::erase_if(metrics, [](const Metric* each) { return each->role == Metric::detail; });
  const auto findings = std::find_if(metrics.begin(), metrics.end(), [](const Metric* each) {
    return each->role != Metric::setting;
  });
  metrics.insert(findings, {&metric::medianMs, &metric::spread});
  for (const Metric* each : metrics) table.headings.push_back(each->heading);
  table.headings.emplace_back("check");
  table.metrics = metrics;

  for (Result result : experiment.results) {
    Table::Row& row = table.rows.emplace_back(Table::Row{{result.backend}, result.skipped});
    if (result.variant.empty()) continue;
    const Value* const picked = result.find(metric::pickedByAuto);
    const bool starred = picked != nullptr && *picked == Value{true};
    row.cells.insert(row.cells.end(), {result.variant + (starred ? " *" : ""), result.precision,
                                       std::to_string(result.size)});
    result.with(metric::medianMs, result.timing.medianMs);
    if (result.timing.samples > 1) result.with(metric::spread, result.timing.spread);
    for (const Metric* each : metrics) {
      if (!result.skipped.empty() && each->role != Metric::setting) break;
      const Value* const value = result.find(*each);
      const bool withheld = std::ranges::count(result.withheld, each) > 0;
      row.cells.push_back(value != nullptr ? format(*each, *value) : withheld ? unreliable : "-");
    }
    if (!result.skipped.empty()) continue;
    row.wrong = !result.correct;
    row.note = result.timing.doubt();
    row.note += (row.note.empty() || result.note.empty() ? "" : "; ") + result.note;
    row.cells.push_back(outcomeOf(result));
  }
  return table;
}

std::string toText(const Experiment& experiment) {
  Table table = tableOf(experiment, false);
  const auto measured = [](const Table::Row& row) { return row.skipped.empty(); };
  const bool hasFigures = std::any_of(table.rows.begin(), table.rows.end(), measured);
  if (hasFigures)
    table.rows.insert(table.rows.begin(), {{table.headings.begin(), table.headings.end()}});
  std::vector<std::size_t> widths(table.headings.size());
  bool starred = false;
  for (const Table::Row& row : table.rows) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      widths[i] = std::max(widths[i], row.cells[i].size());
      starred = starred || row.cells[i].ends_with('*');
    }
  }

  std::string text =
      fmt::format("{}: {}\n{}\n", experiment.suite, experiment.name, experiment.summary);
  for (const Table::Row& row : table.rows) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      text += i < wordColumns ? fmt::format("  {:<{}}", row.cells[i], widths[i])
                              : fmt::format("  {:>{}}", row.cells[i], widths[i]);
    }
    if (!row.note.empty()) text += "  " + row.note;
    text += measured(row) ? "\n" : fmt::format("  skipped: {}\n", row.skipped);
  }
  return printable(starred ? text + "  * is what auto picks.\n" : text);
}

}  // namespace lockstep::bench
