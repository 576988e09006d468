#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <ostream>
#include <string_view>

namespace lockstep {

// A CSV file that a run adds rows to. It is replaced by the first rows, and is whole after each
// call.
class GrowingTable {
 public:
  explicit GrowingTable(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] bool hasBegun() const { return file_ != nullptr; }
  void add(std::string_view header, const std::function<void(std::ostream&)>& writeRows);

 private:
  std::filesystem::path path_;
  // It stays open, so that the rows follow a file that is moved.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace lockstep
