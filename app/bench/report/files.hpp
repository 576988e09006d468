// A report as text, in each format.
#pragma once

#include <filesystem>

#include "app/bench/result.hpp"

namespace lockstep::bench {

// An experiment's results, formatted for people. A skipped row has only its first cells and the
// reason.
struct Table {
  struct Row {
    std::vector<std::string> cells;
    std::string skipped;
    bool wrong = false;
    std::string note;
  };
  std::vector<std::string_view> headings;
  std::vector<const Metric*> metrics;  // those that have a column
  std::vector<Row> rows;
};

// The number of leading columns that hold words. They are left-aligned.
inline constexpr std::size_t wordColumns = 3;

Table tableOf(const Experiment& experiment, bool withDetails);
std::string toText(const Experiment& experiment);
std::string toJson(const Report& report);
std::string toCsv(const Report& report);
std::string toHtml(const Report& report);

// The rows of an earlier run's JSON.
class EarlierResults {
 public:
  // Throws InputError, with the cause, unless the file holds a benchmark's results.
  explicit EarlierResults(const std::filesystem::path& path);

  // Gives each row that was measured both times its earlier median and a verdict.
  void judge(Experiment& experiment) const;

  // Describes the earlier run's command, and how its hardware differs from this run's.
  [[nodiscard]] std::string describe(const Report& now) const;

 private:
  std::string command_;
  std::vector<std::pair<std::string, std::string>> hardware_;
  struct Row {
    std::vector<std::pair<std::string, std::string>> texts;  // each key and value, for matching
    Timing timing;
  };
  std::vector<Row> rows_;
};

}  // namespace lockstep::bench
