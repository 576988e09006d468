// One page with no scripts and no links out, so that it can be mailed or archived as it is.
#include <fmt/core.h>

#include <algorithm>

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
#summary td, #summary th { text-align: left; }
#summary { width: 100%; }
figure { display: inline-block; margin: 0; vertical-align: top; }
figcaption, .download { font-size: 13px; }
a { color: #3b82d9; }
svg { max-width: 100%; margin: .5em 1em 0 0; }
dt { font-weight: 600; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .15em .55em; text-align: right; white-space: nowrap; border-bottom: 1px solid #8883; }
th:nth-child(-n+3), td:nth-child(-n+3), td.skipped { text-align: left; }
td.note { text-align: left; opacity: .7; }
td.skipped { white-space: normal; opacity: .7; }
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

// The file is in the link itself.
std::string downloadLink(std::string_view text, const std::string& name, std::string_view type,
                         std::string_view content) {
  std::string encoded;
  for (const char byte : content) {
    const auto code = static_cast<unsigned char>(byte);
    const bool plain = std::isalnum(code) != 0 ||
                       std::string_view(" .,=/:()-_").find(byte) != std::string_view::npos;
    encoded += plain ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return fmt::format(R"(<a class="download" download="{}" href="data:{};charset=utf-8,{}">{}</a>)",
                     name, type, encoded, text);
}

std::string timeAndName(const Result& row) {
  return fmt::format("{} ms, {}{}", format(metric::medianMs, row.timing.medianMs), row.variant,
                     row.settingsText());
}

// Its quickest and slowest rows, at the largest size on the first back end.
std::string summaryRow(const Experiment& experiment) {
  std::vector<const Result*> rows;
  int wrong = 0;
  int passed = 0;
  int measured = 0;
  for (const Result& row : experiment.results) {
    if (!row.skipped.empty()) continue;
    ++measured;
    wrong += row.correct ? 0 : 1;
    passed += row.correct && row.checked ? 1 : 0;
    if (!row.correct || !row.checked || (!rows.empty() && row.backend != rows[0]->backend))
      continue;
    if (!rows.empty() && row.size > rows[0]->size) rows.clear();
    if (rows.empty() || (row.size == rows[0]->size && row.precision == rows[0]->precision))
      rows.push_back(&row);
  }
  std::string html = fmt::format(R"(<tr><td><a href="#{}-{}">{}</a></td>)", experiment.suite,
                                 experiment.name, escapedForHtml(experiment.title));
  if (measured == 0) return html + R"(<td class="note" colspan="4">skipped</td></tr>)" + '\n';
  html += wrong > 0 ? fmt::format(R"(<td class="wrong">{} of {} wrong</td>)", wrong, measured)
                    : fmt::format("<td>{} passed</td>", passed);
  if (rows.empty()) return html + "</tr>\n";
  const auto [quickest, slowest] =
      std::ranges::minmax(rows, {}, [](const Result* row) { return row->timing.medianMs; });
  return html + fmt::format("<td>{}, {}, {}</td><td>{}</td><td>{}</td></tr>\n", quickest->backend,
                            quickest->size, escapedForHtml(quickest->precision),
                            escapedForHtml(timeAndName(*quickest)),
                            slowest != quickest ? escapedForHtml(timeAndName(*slowest)) : "");
}

std::string section(const Experiment& experiment) {
  const std::string name = fmt::format("{}-{}", experiment.suite, experiment.name);
  std::string html = fmt::format(
      "<h2 id=\"{}\">{}</h2>\n<p>{} <code>lockstep bench {}</code></p>\n", name,
      escapedForHtml(experiment.title), escapedForHtml(experiment.summary), experiment.suite);
  int pictures = 0;
  for (const Chart& chart : experiment.charts) {
    for (const std::string& svg : toSvgs(chart, experiment.results)) {
      html +=
          fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", svg,
                      downloadLink("Save this chart", fmt::format("{}-{}.svg", name, ++pictures),
                                   "image/svg+xml", svg));
    }
  }
  return html + htmlTable(tableOf(experiment, true)) +
         downloadLink("Save this table", name + ".csv", "text/csv",
                      toCsv({.experiments = {experiment}}));
}

}  // namespace

std::string toHtml(const Report& report) {
  std::string html(pageHead);
  html += "<p>" + escapedForHtml(report.date);
  for (const auto& [name, description] : report.hardware) {
    if (!name.ends_with("_ceilings")) html += "; " + escapedForHtml(description);
  }
  if (!report.cutShort.empty()) html += "; cut short: " + escapedForHtml(report.cutShort);
  html += R"(</p><div class="scroll"><table id="summary"><tr><th>Experiment</th><th>Checks</th>)"
          "<th>Largest size</th><th>Quickest there</th><th>Slowest there</th></tr>\n";
  for (const Experiment& each : report.experiments) html += summaryRow(each);
  html += "</table></div>\n";

  for (const Experiment& each : report.experiments) html += section(each);
  html += "<h2>About this run</h2>\n<dl>\n" + definition("command", report.command);
  for (const auto& [name, description] : report.hardware) html += definition(name, description);
  html += definition(unreliable,
                     "A time too noisy to compare. It has a hollow mark, and gives no speed-up.");
  return html + "</dl>\n</body></html>\n";
}

}  // namespace lockstep::bench
