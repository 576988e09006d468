// Machine-readable results: writes JSON and CSV, and reads an earlier run's JSON for comparison.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/bench/report/files.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/file/text.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::bench {
namespace {

using ResultJson = nlohmann::ordered_json;

constexpr int resultsVersion = 1;

void put(const Figure& figure, ResultJson& row) {
  std::visit([&](const auto& value) { row[std::string(figure.metric->key)] = value; },
             figure.value);
}

std::string_view verdictOn(const Timing& now, const Timing& earlier) {
  if (!now.reliable() || !earlier.reliable()) return unreliable;
  const double margin = 1 + std::max(0.03, now.noise + earlier.noise);
  if (now.medianMs * margin < earlier.medianMs) return "faster";
  return now.medianMs > earlier.medianMs * margin ? "slower" : "tie";
}

// The keys that identify this row.
ResultJson identityOf(const Experiment& experiment, const Result& result) {
  ResultJson row{
      {"suite", experiment.suite}, {"experiment", experiment.name}, {"backend", result.backend}};
  if (result.variant.empty()) return row;
  row.update({{"variant", result.variant}, {"size", result.size}, {"precision", result.precision}});
  for (const Figure& figure : result.figures) {
    if (figure.metric->role == Metric::setting) put(figure, row);
  }
  return row;
}

ResultJson rowsOf(const Report& report) {
  ResultJson rows = ResultJson::array();
  for (const Experiment& experiment : report.experiments) {
    for (const Result& result : experiment.results) {
      ResultJson& row = rows.emplace_back(identityOf(experiment, result));
      if (!result.skipped.empty()) {
        row["skipped"] = result.skipped;
        continue;
      }
      row.update({{"median_ms", result.timing.medianMs},
                  {"spread", result.timing.spread},
                  {"noise", result.timing.noise},
                  {"samples", result.timing.samples},
                  {"correct", result.correct},
                  {"waiting", result.timing.waiting.value_or(0)},
                  {"reliable", result.timing.reliable()}});
      if (result.correct && !result.checked) row["correct"] = nullptr;
      if (!result.timing.reliable()) row[unreliable] = result.timing.doubt();
      if (!result.note.empty()) row["note"] = result.note;
      for (const Figure& figure : result.figures) put(figure, row);
    }
  }
  return rows;
}

std::string csvCell(const ResultJson& value) {
  if (value.is_null()) return {};
  return value.is_string() ? csvField(value.get<std::string>()) : value.dump();
}

// Limits the nesting, because the JSON library copies and prints values recursively.
bool requireShallow(int depth, ResultJson::parse_event_t /*event*/, ResultJson& /*value*/) {
  constexpr int deepest = 16;
  if (depth > deepest) throw InputError(fmt::format("it is nested more than {} deep", deepest));
  return true;
}

// Makes 1024 match 1024.0, in case another tool has rewritten the file.
std::string textForMatching(const ResultJson& value) {
  return value.is_number() ? fmt::format("{}", value.get<double>()) : value.dump();
}

}  // namespace

std::string toJson(const Report& report) {
  ResultJson hardware = ResultJson::object();
  for (const auto& [name, description] : report.hardware) hardware[name] = description;
  ResultJson whole{{"version", resultsVersion},
                   {"date", report.date},
                   {"command", report.command},
                   {"hardware", hardware},
                   {"results", rowsOf(report)}};
  if (!report.cutShort.empty()) whole["cut_short"] = report.cutShort;
  return whole.dump(2, ' ', true, ResultJson::error_handler_t::replace) + '\n';
}

std::string toCsv(const Report& report) {
  const ResultJson rows = rowsOf(report);
  std::vector<std::string> keys{"suite", "experiment", "backend",   "variant",
                                "size",  "precision",  "median_ms", "spread",
                                "noise", "samples",    "correct",   "skipped"};
  for (const ResultJson& row : rows) {
    for (const auto& item : row.items()) {
      if (std::find(keys.begin(), keys.end(), item.key()) == keys.end()) keys.push_back(item.key());
    }
  }
  std::string text;
  for (const std::string& key : keys) text += key + ',';
  text.back() = '\n';
  for (const ResultJson& row : rows) {
    for (const std::string& key : keys) text += (row.contains(key) ? csvCell(row[key]) : "") + ',';
    text.back() = '\n';
  }
  return text;
}

EarlierResults::EarlierResults(const std::filesystem::path& path) {
  try {
    const ResultJson file = ResultJson::parse(readFile(path), requireShallow);
    if (!file.contains("results") || !file["results"].is_array() || !file.contains("version"))
      throw InputError("it is not what `lockstep bench --json` writes");
    if (file["version"] != resultsVersion) {
      throw InputError(fmt::format("it has version {}, and this Lockstep reads {}",
                                   file["version"].dump(), resultsVersion));
    }
    command_ = file.value("command", "");
    const ResultJson hardware = file.value("hardware", ResultJson::object());
    for (const auto& item : hardware.items())
      hardware_.emplace_back(item.key(), item.value().get<std::string>());
    for (const ResultJson& result : file["results"]) {
      if (result.contains("skipped") || (!result.at("correct").is_null() && !result["correct"]) ||
          result.at("median_ms").get<double>() <= 0)
        continue;
      const double spread = result.value("spread", 0.0);
      Row& row = rows_.emplace_back(Row{
          {}, {result.at("median_ms").get<double>(), spread, result.value("noise", spread / 2)}});
      row.timing.waiting = result.value("waiting", 0.0);
      for (const auto& item : result.items())
        row.texts.emplace_back(item.key(), textForMatching(item.value()));
    }
  } catch (const ResultJson::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(fmt::format("{}: {}", path.string(), cause.substr(cause.find("] ") + 2)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::string EarlierResults::describe(const Report& now) const {
  std::string text = command_.empty() ? "" : fmt::format("That run was: {}\n", command_);
  for (const auto& part : hardware_) {
    // Skip the roofline limits: they are measured, so they always differ a little.
    const auto differs = [&](const auto& own) { return own.first == part.first && own != part; };
    if (!part.first.ends_with("_ceilings") &&
        std::any_of(now.hardware.begin(), now.hardware.end(), differs))
      text += fmt::format("Its {} was another: {}\n", part.first, part.second);
  }
  return printable(text);
}

void EarlierResults::judge(Experiment& experiment) const {
  for (Result& result : experiment.results) {
    if (!result.correct) continue;
    const ResultJson identity = identityOf(experiment, result);
    const auto earlier = std::find_if(rows_.begin(), rows_.end(), [&](const Row& row) {
      std::size_t matched = 0;
      for (const auto& [key, text] : row.texts) {
        if (!identity.contains(key)) continue;
        if (textForMatching(identity[key]) != text) return false;
        matched += key == "experiment" ? 0 : 1;
      }
      // "experiment" is not counted, because older files may lack that key.
      return matched + 1 == identity.size();
    });
    if (earlier == rows_.end()) continue;
    result.with(metric::earlierMs, earlier->timing.medianMs)
        .with(metric::verdict, std::string(verdictOn(result.timing, earlier->timing)));
  }
}

}  // namespace lockstep::bench
