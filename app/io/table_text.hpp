// The lines, fields and numbers of a text table, as people and programs really write them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

inline constexpr std::array separators{';', ',', '\t', '|', ' '};

struct TableLine {
  int number;
  std::string_view text;  // trimmed, and without any comment marker or trailing comment
  bool isComment;
};

// Leaves out blank lines. Takes a byte-order mark and any kind of line ending.
std::vector<TableLine> splitLines(std::string_view text);

// A space as the separator stands for any run of spaces and tabs. Fields come trimmed and without
// their quotes, and empty ones at the end are dropped.
std::vector<std::string_view> splitFields(std::string_view line, char separator);

// With an ordinary space for each no-break one, which web pages and word processors leave.
std::string withPlainSpaces(std::string_view text);

// On one line, and with a doubled quote made single.
std::string parseTableText(std::string_view field);

// Takes a decimal point or comma, a leading plus, a typographic minus and Fortran's 1.0D-3.
std::optional<double> parseTableNumber(std::string_view field);

// Also as 7.000e+00, which is how NumPy saves a column of ids.
std::optional<std::int64_t> parseTableInteger(std::string_view field);

// Refuses a table in which a comma could as well be grouping thousands.
class DecimalMarks {
 public:
  void see(std::string_view number, int line);
  void requireUnambiguous(char separator) const;

 private:
  struct Example {
    std::string number;
    int line;
  };

  std::optional<Example> point_;
  std::optional<Example> comma_;
  bool commaIsSurelyDecimal_ = false;
};

}  // namespace lockstep
