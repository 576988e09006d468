// The runs that have saved themselves. Each has a folder of its own, with an ordinary checkpoint, a
// few lines about it, and a file that is locked for as long as some process needs the run.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

inline constexpr double mostKeptBytes = 4e9;

// In the XDG state folder. Empty if the environment names none.
std::filesystem::path keptRunsFolder();

struct KeptRun {
  std::filesystem::path checkpoint;
  double seconds = 0;  // for which it has run
  std::int64_t step = 0;
  double age = 0;  // in seconds since it was saved

  [[nodiscard]] std::filesystem::path folder() const { return checkpoint.parent_path(); }
  // Such as "pile at step 1200".
  [[nodiscard]] std::string title() const;
};

// Those that no process needs. The newest comes first, but runs of a few seconds come after all
// longer ones.
std::vector<KeptRun> keptRuns(const std::filesystem::path& all);
// Nothing unless the folder holds one.
std::optional<KeptRun> keptRunIn(const std::filesystem::path& folder);

// The input `last` stands for the first of the kept runs, unless a file has that name. Throws
// InputError if there is none.
std::string inputNamed(const std::string& input);

// While it lives, no process drops the run in this folder or offers it.
class RunLock {
 public:
  explicit RunLock(std::filesystem::path folder);
  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  ~RunLock();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path folder_;
  int descriptor_;
};

std::filesystem::path makeRunFolder(const std::filesystem::path& all);
// Once its checkpoint is written.
void recordKeptRun(const KeptRun& run);

// Drops the runs that are neither recent nor long, and then the shortest until `bytes` more fit. It
// throws sooner than drop one that has run for more than `seconds`, unless that is a month old.
void makeRoomToKeep(const std::filesystem::path& all, double bytes, double seconds,
                    double mostBytes = mostKeptBytes);

}  // namespace lockstep
