#pragma once

#include "engine/io/series.hpp"

namespace lockstep {

// What the window opens for an input: for a folder, the first member of the series in it.
std::string inputToOpen(const std::string& input);

// Moves among the snapshots of the series that the open input belongs to, if it does.
class SeriesPlayer {
 public:
  void open(const std::string& input);

  // 0 unless the input is one of several members.
  [[nodiscard]] int length() const { return static_cast<int>(series_.members.size()); }
  // The run may have added to its series since it was opened, so this looks again.
  bool exists();
  [[nodiscard]] int place() const { return series_.place; }

  // The member at that place, or that far from the last one sought, so that a member that cannot
  // be read is passed. Throws InputError if the input is in no series.
  std::filesystem::path seek(int place, bool relative);
  [[nodiscard]] bool soughtOpenMember() const { return placeSought_ == series_.place; }

 private:
  std::string root_;
  Series series_;
  int placeSought_ = 0;
};

}  // namespace lockstep
