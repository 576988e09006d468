#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <ostream>
#include <string_view>

namespace lockstep {

// A CSV file that a run adds rows to. It is replaced by the first rows, and is whole after each
// call.
class GrowingTable {
 public:
  explicit GrowingTable(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] bool hasBegun() const { return begun_; }
  void add(std::string_view header, const std::function<void(std::ostream&)>& writeRows);

 private:
  std::filesystem::path path_;
  std::ofstream out_;  // stays open, so that the rows follow a file that is moved
  bool begun_ = false;
};

}  // namespace lockstep
