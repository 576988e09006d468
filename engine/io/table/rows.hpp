// Lines the fields of a row up with the columns, so that no value lands in the wrong one.
#pragma once

#include <span>

#include "engine/io/table/columns.hpp"

namespace lockstep {

class RowFitter {
 public:
  RowFitter(const TableOutline& outline, const TableColumns& columns,
            std::vector<std::string>& warnings);

  // In a space-separated table with a header, joins the words of a name into one field.
  void joinWords(const TableLine& line, TableFields& fields) const;
  // Throws unless the row fits the columns. With a header, rows may omit trailing columns of notes.
  void requireFit(const TableLine& line, const TableFields& fields);

 private:
  // Statistics of one column, over the rows that have the most fields.
  struct Content {
    std::size_t numbers = 0;
    std::size_t words = 0;
    std::size_t fewestDigits = SIZE_MAX;  // 0 if any field has other characters than digits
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
  TableFields headings_;           // each column's label and unit, as views into the header
  std::vector<Content> contents_;  // filled on first use
  bool hasWarned_ = false;
};

}  // namespace lockstep
