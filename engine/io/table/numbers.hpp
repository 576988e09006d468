// The numbers of a text table, as people and programs really write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

// Accepts a decimal point or comma, unambiguous thousands separators, a leading plus, a typographic
// minus and Fortran's 1.0D-3.
std::optional<double> parseTableNumber(std::string_view field);

inline bool isNumber(std::string_view field) { return parseTableNumber(field).has_value(); }
inline bool isText(std::string_view field) { return !field.empty() && !isNumber(field); }

// Also accepts 7.000e+00, which is how NumPy saves a column of ids. Values from 2^63 wrap to
// negative, as ids do.
std::optional<std::int64_t> parseTableInteger(std::string_view field);

// Empty, or a word for a value that is not there, such as NA.
bool isMissingValue(std::string_view field);

// Rejects a table in which a decimal mark could also be a thousands separator.
class DecimalMarks {
 public:
  void see(std::string_view number, int line);
  void requireUnambiguous(char separator) const;

 private:
  struct Use {
    std::string number;  // the first number with this mark
    int line;
    bool isSurelyDecimal = false;
  };

  std::optional<Use> point_;
  std::optional<Use> comma_;
};

}  // namespace lockstep
