// One page with no scripts and no links out, so that it can be mailed or archived as it is.
#include <fmt/core.h>

#include "app/bench/report/files.hpp"
#include "app/bench/report/svg_chart.hpp"

namespace lockstep::bench {
namespace {

constexpr std::string_view pageHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Lockstep benchmarks</title>
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.45 Inter, system-ui, sans-serif; max-width: 1180px; margin: 2em auto; padding: 0 1em; }
h2 { margin: 2em 0 .2em; }
nav a { margin-right: 1em; white-space: nowrap; }
a { color: #3b82d9; }
svg { max-width: 100%; font-size: 12px; vertical-align: top; margin: .5em 1em .5em 0; }
svg text, circle { fill: currentColor; }
tspan, dt { font-weight: 600; }
polyline { fill: none; stroke: currentColor; stroke-width: 1.8; }
.grid { stroke: #8884; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .15em .55em; text-align: right; white-space: nowrap; border-bottom: 1px solid #8883; }
th:nth-child(-n+3), td:nth-child(-n+3), td.skipped { text-align: left; }
td.note { text-align: left; opacity: .7; }
td.skipped { white-space: normal; opacity: .7; }
.unreliable { fill-opacity: .15; stroke: currentColor; }
.wrong { color: #d64550; font-weight: 600; }
dl { display: grid; grid-template-columns: max-content auto; gap: .1em 1em; }
dd { margin: 0; }
details { font-size: 13px; margin-top: .5em; }
</style></head><body>
<h1>Lockstep benchmarks</h1>
)";

std::string definition(std::string_view term, std::string_view meaning) {
  return fmt::format("<dt>{}</dt><dd>{}</dd>\n", escapedForHtml(term), escapedForHtml(meaning));
}

std::string htmlTable(const Table& table) {
  std::string html = R"(<div class="scroll"><table><tr>)";
  for (const std::string_view heading : table.headings)
    html += fmt::format("<th>{}</th>", escapedForHtml(heading));
  for (const Table::Row& row : table.rows) {
    html += row.wrong ? "</tr>\n<tr class=\"wrong\">" : "</tr>\n<tr>";
    for (const std::string& cell : row.cells)
      html += fmt::format("<td>{}</td>", escapedForHtml(cell));
    if (!row.note.empty())
      html += fmt::format(R"(<td class="note">{}</td>)", escapedForHtml(row.note));
    if (row.skipped.empty()) continue;
    html += fmt::format(R"(<td class="skipped" colspan="{}">Skipped: {}</td>)",
                        table.headings.size() - row.cells.size(), escapedForHtml(row.skipped));
  }
  html += "</tr></table></div>\n<details><summary>What the columns mean</summary><dl>\n";
  for (const Metric* metric : table.metrics) html += definition(metric->heading, metric->meaning);
  return html + "</dl></details>\n";
}

}  // namespace

std::string toHtml(const Report& report) {
  std::string html(pageHead);
  html += "<dl>\n" + definition("date", report.date) + definition("command", report.command);
  if (!report.cutShort.empty()) html += definition("cut short", report.cutShort);
  for (const auto& [name, description] : report.hardware) html += definition(name, description);
  html += definition(unreliable,
                     "A time too noisy to compare. It has a hollow mark, and gives no speed-up.");
  html += "</dl>\n<nav>\n";
  for (const Experiment& each : report.experiments)
    html += fmt::format("<a href=\"#{0}-{1}\">{0}: {1}</a>\n", each.suite, each.name);
  html += "</nav>\n";

  for (const Experiment& each : report.experiments) {
    html += fmt::format("<h2 id=\"{0}-{1}\">{0}: {1}</h2>\n<p>{2}</p>\n", each.suite, each.name,
                        escapedForHtml(each.summary));
    for (const Chart& chart : each.charts) html += toSvg(chart, each.results);
    html += htmlTable(tableOf(each, true));
  }
  return html + "</body></html>\n";
}

}  // namespace lockstep::bench
