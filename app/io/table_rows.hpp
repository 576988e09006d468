// Lines the fields of a row up with the columns, so that no value lands in the wrong one.
#pragma once

#include <span>

#include "app/io/table_columns.hpp"

namespace lockstep {

class RowFitter {
 public:
  RowFitter(const TableOutline& outline, const TableColumns& columns)
      : outline_(outline), columns_(columns) {}

  // Where spaces part the fields under a header, a name may be several words.
  void joinWords(const TableLine& line, TableFields& fields) const;
  // Under a header, the last columns may be notes that not every row has.
  void requireFit(const TableLine& line, const TableFields& fields);

 private:
  [[nodiscard]] bool standUnderHeader(const TableLine& line,
                                      std::span<const std::string_view> lastFields) const;
  [[nodiscard]] bool standsUnderOtherNames(const TableLine& line, const TableFields& fields);
  [[nodiscard]] bool mayEndAfter(const TableFields& fields);

  const TableOutline& outline_;
  const TableColumns& columns_;
  // Once they are needed.
  TableFields headerWords_;
  TableFields widestRow_;
};

}  // namespace lockstep
