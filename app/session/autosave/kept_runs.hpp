// The store of autosaved ("kept") runs. Each has its own folder with an ordinary checkpoint, a
// short description, and a lock file that is held for as long as some process needs the run.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/config/layer.hpp"

namespace lockstep {

inline constexpr double mostKeptBytes = 4e9;

inline constexpr std::string_view whereEditsAre =
    "To undo, rewind or film its edits, pick \"played from its start\" in the list of scenes";

// In the XDG state folder. Empty if the environment names none.
std::filesystem::path keptRunsFolder();

struct KeptRun {
  std::filesystem::path checkpoint;
  double seconds = 0;  // wall-clock running time
  std::int64_t step = 0;
  bool hasRecord = false;
  double age = 0;  // in seconds since it was saved

  [[nodiscard]] std::filesystem::path folder() const { return checkpoint.parent_path(); }
  // The scene that repeats it, which exists only if it was played with or given keyframes.
  [[nodiscard]] std::filesystem::path record() const {
    return folder() / (checkpoint.stem().string() + "-played.toml");
  }
  // The camera and the keyframes of that scene, which a checkpoint does not hold.
  [[nodiscard]] Layer view() const;
  // Such as "pile at step 1200".
  [[nodiscard]] std::string title() const;
};

// The runs that no process has locked, newest first. Runs shorter than ten seconds come after all
// others, unless they have a record.
std::vector<KeptRun> keptRuns(const std::filesystem::path& all);
// Empty unless the folder holds a valid kept run.
std::optional<KeptRun> keptRunIn(const std::filesystem::path& folder);

// Resolves the input `last` to the first kept run, unless a file has that name. Throws InputError
// if there is no kept run. Other inputs are returned unchanged.
std::string inputNamed(const std::string& input);

// While this lock exists, no process deletes or lists the run in its folder.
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
// Writes the run's description. Call after its checkpoint is written.
void recordKeptRun(const KeptRun& run);

// Deletes the runs that are neither recent nor long, and then the shortest until `bytes` more fit.
// Throws rather than delete a run that ran longer than `seconds`, unless that run is a month old.
void makeRoomToKeep(const std::filesystem::path& all, double bytes, double seconds,
                    double mostBytes = mostKeptBytes);

}  // namespace lockstep
