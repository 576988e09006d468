#include <fmt/chrono.h>

#include <map>

#include "app/bench/report/files.hpp"
#include "app/bench/suites.hpp"
#include "app/cli/commands.hpp"
#include "app/session/console.hpp"
#include "app/session/outputs/results.hpp"
#include "engine/config/value_types.hpp"
#include "engine/io/file/files.hpp"

namespace lockstep::cli {
namespace {

using bench::SuiteRow;

std::vector<const SuiteRow*> suitesNamed(const std::vector<std::string>& names) {
  const std::span<const SuiteRow> table = bench::suiteTable;
  for (const std::string& name : names) {
    if (contains(variantsOf(table), name)) continue;
    throw InputError(
        fmt::format("no suite is named '{}'; there are {}", name, listNames(variantsOf(table))));
  }
  std::vector<const SuiteRow*> suites;
  for (const SuiteRow& row : table) {
    if (names.empty() || std::find(names.begin(), names.end(), row.variant.name) != names.end())
      suites.push_back(&row);
  }
  return suites;
}

// Whatever is wrong with it shows now, and not after the run.
bench::Request checkedRequest(const Request& request) {
  const auto named = [](const char* flag, const auto& parse) {
    try {
      parse();
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}", flag, error.what()));
    }
  };
  bench::Request checked{request.options, request.bench.quick, std::nullopt,
                         request.bench.problemFolder};
  if (!request.bench.patience.empty())
    named("patience",
          [&] { checked.patienceSeconds = parseReal(request.bench.patience, Sign::positive); });
  for (const std::string& path : request.bench.outputs)
    named("out", [&] { parseOutputName(path, ".json,.csv,.html"); });
  requireDistinctOutputs({request.bench.outputs.begin(), request.bench.outputs.end()},
                         {request.bench.against});
  if (!checked.problemFolder.empty()) {
    std::error_code error;
    std::filesystem::create_directories(checked.problemFolder, error);
    if (error)
      throw InputError(
          fmt::format("cannot write {}: {}", request.bench.problemFolder, error.message()));
    requireWritable(checked.problemFolder / "contacts.json");
  }
  return checked;
}

void writeReport(const bench::Report& report, const std::string& path) {
  const std::string extension = extensionOf(path);
  const auto write = extension == ".json"  ? bench::toJson
                     : extension == ".csv" ? bench::toCsv
                                           : bench::toHtml;
  replaceFile(path, [&](std::ostream& out) { out << write(report); });
}

// How many rows have each outcome: wrong, noisy, or a verdict against the earlier run.
std::map<std::string, int> tally(const bench::Report& report) {
  std::map<std::string, int> counts;
  for (const bench::Experiment& experiment : report.experiments) {
    for (const bench::Result& row : experiment.results) {
      if (!row.skipped.empty()) continue;
      if (!row.correct) ++counts["wrong"];
      if (!row.timing.reliable()) ++counts["noisy"];
      const auto* const verdict = std::get_if<std::string>(row.find(bench::metric::verdict));
      ++counts[verdict != nullptr ? *verdict : "new"];
    }
  }
  return counts;
}

}  // namespace

void benchmark(const Request& request) {
  const std::vector<const SuiteRow*> suites = suitesNamed(request.bench.suites);
  std::optional<bench::EarlierResults> earlier;
  if (!request.bench.against.empty()) earlier.emplace(request.bench.against);
  bench::Runner runner(checkedRequest(request));
  bench::Report& report = runner.report();
  report.command = request.commandLine;
  report.date = fmt::format("{:%F %H:%M} UTC", fmt::gmtime(std::time(nullptr)));

  // Beside JSON, the tables are part of the progress report.
  std::FILE* const tables = request.json ? stderr : stdout;
  std::size_t printed = 0;
  const auto printNewTables = [&] {
    for (; printed < report.experiments.size(); ++printed) {
      if (earlier) earlier->judge(report.experiments[printed]);
      say(tables, fmt::format("\n{}\n", toText(report.experiments[printed])));
    }
  };

  // After a failure or Ctrl-C, what has been measured is still shown and written.
  catchInterrupts();
  Ending ending;
  ending.attempt([&] {
    for (const SuiteRow* suite : suites) {
      report.cutShort = fmt::format("the run ended in the {} suite", suite->variant.name);
      suite->run(runner);
      printNewTables();
    }
    report.cutShort.clear();
  });
  printNewTables();
  for (const auto& [name, description] : report.hardware)
    say(tables, fmt::format("{:<15}{}\n", name, description));
  std::map<std::string, int> counts = tally(report);
  if (counts["noisy"] > 0) {
    say(tables, fmt::format("\n{} of the times are unreliable. Measure again on a quiet machine.\n",
                            counts["noisy"]));
  }
  if (earlier) {
    say(tables,
        fmt::format(
            "\nAgainst {}: {} faster, {} slower, {} tied, {} unreliable, and {} that it does "
            "not have.\n",
            request.bench.against, counts["faster"], counts["slower"], counts["tie"],
            counts[bench::unreliable], counts["new"]));
    say(tables, earlier->describe(report));
  }
  for (const std::string& path : request.bench.outputs)
    ending.attempt([&] { writeReport(report, path); });
  if (request.json) fmt::print("{}", toJson(report));
  ending.throwIfFailed();
  if (counts["wrong"] > 0)
    throw std::runtime_error(fmt::format("{} of the results failed their check", counts["wrong"]));
}

}  // namespace lockstep::cli
