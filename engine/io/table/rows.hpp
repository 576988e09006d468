// Lines the fields of a row up with the columns, so that no value lands in the wrong one.
#pragma once

#include <span>

#include "engine/io/table/columns.hpp"

namespace lockstep {

class RowFitter {
 public:
  RowFitter(const TableOutline& outline, const TableColumns& columns,
            std::vector<std::string>& warnings);

  // Where spaces part the fields under a header, a name may be several words.
  void joinWords(const TableLine& line, TableFields& fields) const;
  // Under a header, the last columns may be notes that not every row has.
  void requireFit(const TableLine& line, const TableFields& fields);

 private:
  // What the widest rows have in a column.
  struct Content {
    std::size_t numbers = 0;
    std::size_t words = 0;
    std::size_t fewestDigits = SIZE_MAX;  // 0 if a number has more than digits
  };

  void requireNoShift(const TableLine& line, const TableFields& fields);
  [[nodiscard]] std::string signOfShift(const TableLine& line, const TableFields& fields);
  [[nodiscard]] bool standsOut(const TableFields& fields, std::size_t at);
  [[nodiscard]] bool mayEndName(const TableLine& line, const TableFields& fields, std::size_t at);
  [[nodiscard]] bool standUnder(const TableLine& line, std::span<const std::string_view> fields,
                                std::size_t firstColumn) const;
  [[nodiscard]] Content contentOf(std::size_t column);
  void surveyRows();
  [[nodiscard]] bool holdsNumbers(std::size_t column);

  const TableOutline& outline_;
  const TableColumns& columns_;
  std::vector<std::string>& warnings_;
  TableFields headings_;           // of each column, with its unit, in the header's text
  std::vector<Content> contents_;  // once they are needed
  bool hasWarned_ = false;
};

}  // namespace lockstep
