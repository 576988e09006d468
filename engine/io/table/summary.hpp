// Detects a spreadsheet's rows of sums and means, which would otherwise be read as bodies.
#pragma once

#include "engine/io/input_file.hpp"
#include "engine/io/table/header.hpp"
#include "engine/io/table/outline.hpp"

namespace lockstep {

// Whether its first field that is not empty starts with a word such as Total, Mean or Max.
bool hasLabelOfSummary(const TableFields& fields);

class SummaryFinder {
 public:
  SummaryFinder(const TableOutline& outline, const Layout& layout)
      : outline_(outline), layout_(layout), placeOfName_(layout.placeOf("name")) {}

  // Call for each row in order. `file` holds the bodies above it, and receives any warning. Throws
  // InputError if the row could be either a body or a summary.
  bool isSummary(const TableLine& line, const TableFields& fields, InputFile& file);

 private:
  [[nodiscard]] std::string_view labelOf(const TableFields& fields) const;

  const TableOutline& outline_;
  const Layout& layout_;
  std::optional<std::size_t> placeOfName_;
  int labelledRows_ = 0;
};

}  // namespace lockstep
