#include "app/bench/gravity_suite.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::cli {
namespace {

constexpr int formatVersion = 1;
constexpr std::string_view rowFormat = "{:<6}{:<13}{:>9}  {:<10}{:>11}{:>8}{:>16}{:>13}  {}\n";

Json toJson(const GravityResult& result) {
  Json row{{"suite", "gravity"}, {"backend", result.backend}};
  if (result.bodies > 0) {
    row.update({{"variant", result.settings.kernel},
                {"size", result.bodies},
                {"precision", nameOf(result.settings.precision)}});
  }
  if (!result.skipped.empty()) {
    row["skipped"] = result.skipped;
    return row;
  }
  row.update({{"median_ms", result.medianMs},
              {"correct", result.correct()},
              {"spread", result.spread},
              {"interactions_per_second", result.interactionsPerSecond()},
              {"force_error", result.forceError},
              {"repeatable", result.repeatable},
              {"auto", result.pickedByAuto},
              {"sync", result.settings.sync}});
  return row;
}

std::string toText(const GravityResult& r) {
  if (!r.skipped.empty()) return fmt::format("{:<6}skipped: {}\n", r.backend, r.skipped);
  const char* const verdict = r.correct() ? "ok" : r.repeatable ? "WRONG" : "NOT REPEATABLE";
  return fmt::format(rowFormat, r.backend, r.settings.kernel + (r.pickedByAuto ? " *" : ""),
                     r.bodies, nameOf(r.settings.precision), fmt::format("{:.4f}", r.medianMs),
                     fmt::format("{:.1f}%", 100 * r.spread),
                     fmt::format("{:.3e}", r.interactionsPerSecond()),
                     fmt::format("{:.1e}", r.forceError), verdict);
}

}  // namespace

void bench(const Request& request) {
  for (const std::string& suite : request.suites) {
    if (suite != "gravity")
      throw InputError(fmt::format("no suite is named '{}'; there is gravity", suite));
  }
  Platforms platforms;
  const Options options = optionsFrom(request.options);
  choosePlatform(platforms, options);
  // Beside JSON, the table is the progress report.
  std::FILE* const table = request.json ? stderr : stdout;
  Json hardware = Json::object();
  for (const Platform* platform : platforms.all(options.device)) {
    if (!platform->obstacle().empty()) continue;
    hardware[std::string(platform->name())] = platform->hardware();
    fmt::print(table, "{:<6}{}\n", platform->name(), platform->hardware());
  }
  fmt::print(table, "\n");
  fmt::print(table, rowFormat, "", "kernel", "bodies", "precision", "ms a step", "spread",
             "interactions/s", "force error", "");

  Json results = Json::array();
  bool allCorrect = true;
  runGravitySuite(platforms, request.options, request.quick, [&](const GravityResult& result) {
    results.push_back(toJson(result));
    allCorrect = allCorrect && (!result.skipped.empty() || result.correct());
    fmt::print(table, "{}", toText(result));
    std::fflush(table);
  });
  fmt::print(table, "\n* is what --kernel auto picks.\n");
  if (request.json)
    printJson({{"version", formatVersion}, {"hardware", hardware}, {"results", results}});
  if (!allCorrect) throw std::runtime_error("a kernel gave a wrong result");
}

}  // namespace lockstep::cli
