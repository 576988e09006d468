// The rows of --diagnostics. Each goes into the file itself at once, so that a kill loses none.
#pragma once

#include <fstream>

#include "engine/engine.hpp"

namespace lockstep {

class DiagnosticsFile {
 public:
  // A run that goes on keeps the rows from before its start. If those are another run's, it throws
  // InputError, or with `overwrite` drops them. The file is left as it is until the first new row.
  DiagnosticsFile(std::filesystem::path path, Engine& simulation, bool overwrite);

  // After a failure the file has only whole rows, and takes no more.
  void addRow(Engine& simulation);

 private:
  void begin();

  std::filesystem::path path_;
  std::int64_t keptBefore_;  // a step
  std::ofstream rows_;
  std::uintmax_t wholeBytes_ = 0;
};

}  // namespace lockstep
