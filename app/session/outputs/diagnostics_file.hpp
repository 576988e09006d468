// The CSV file of --diagnostics. Each row is flushed at once, so that none is lost if the process
// is killed.
#pragma once

#include "engine/io/file/growing_table.hpp"
#include "engine/readout.hpp"

namespace lockstep {

class DiagnosticsFile {
 public:
  // A resumed run keeps the rows from before its first step. If they belong to another run, this
  // throws InputError, or discards them if `overwrite`. The file is untouched until the first new
  // row.
  DiagnosticsFile(std::filesystem::path path, Readout& simulation, bool overwrite);

  // After a failed write, the file is cut back to whole rows, and further rows are ignored.
  void addRow(Readout& simulation);

 private:
  std::filesystem::path path_;
  GrowingTable table_;
  std::int64_t keptBefore_;  // existing rows before this step are kept
  bool hasFailed_ = false;
};

}  // namespace lockstep
