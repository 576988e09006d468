// Watches kernels' files, and builds each version that is saved, on a thread of its own.
#pragma once

#include <map>
#include <thread>

#include "engine/kernels/kernel_build.hpp"

namespace lockstep {

class KernelWatcher {
 public:
  // A new version is tried at this size too, so that the run need not wait for that.
  struct RunSize {
    int device = 0;
    int bodies = 0;
    int blockSize = 0;  // or 0 for the kernel's own
    int threads = 0;    // or 0 for all
  };

  struct Version {
    std::filesystem::path file;
    std::optional<std::string> source;         // if the file could be read
    std::shared_ptr<const KernelBuild> build;  // if there is a compiler
    std::string error;                         // that is none of the build's findings
    std::optional<double> msAtRunSize;
    std::optional<std::filesystem::file_time_type> savedAt;  // unless the file was only opened
  };

  // With `known`, that source is running already. Otherwise the file is built at once.
  void watch(const std::filesystem::path& file, std::optional<std::string> known = {});
  void setRunSize(RunSize size);

  // The file that is being built, or empty.
  [[nodiscard]] std::filesystem::path building() const;
  std::vector<Version> takeVersions();

 private:
  // An editor may write a file in several parts, so it is read once this has stood still.
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  struct Watched {
    std::optional<std::string> source;
    Stamp seen{};
    Stamp read{};
  };

  void work(const std::stop_token& stop);
  std::optional<Version> nextChange();

  mutable std::mutex mutex_;
  std::map<std::filesystem::path, Watched> files_;
  RunSize size_;
  std::filesystem::path building_;
  std::vector<Version> versions_;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace lockstep
