// Saves the run among the kept runs, periodically and before it is discarded.
#pragma once

#include <atomic>
#include <set>

#include "app/session/autosave/kept_runs.hpp"
#include "app/session/job_queue.hpp"
#include "app/session/notice.hpp"
#include "engine/readout.hpp"

namespace lockstep {

struct AutosavePlan {
  std::filesystem::path folder;   // holds the kept runs
  std::optional<double> seconds;  // the interval between saves; empty turns autosave off
};

// Reads XDG_STATE_HOME and LOCKSTEP_AUTOSAVE. Throws InputError if the latter is neither "off" nor
// a number of seconds.
AutosavePlan usersAutosavePlan();

// An upper bound on the size of the world's checkpoint.
double checkpointBytes(const World& world);

// A failed save produces a notice, and never stops the run.
class Autosave {
 public:
  explicit Autosave(AutosavePlan plan) : all_(std::move(plan.folder)), interval_(plan.seconds) {}
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;
  ~Autosave() { finish(); }

  // Call for each new simulation. One that continues a kept run (goesOn) inherits that run's
  // running time. One that was restarted from it (anew) does not.
  enum class Start { goesOn, anew };
  void follow(const Readout& simulation, Start start = Start::goesOn);
  // Excludes the time since the last frame, which was a pause, from the running time.
  void endPause() { clock_.lap(); }
  // Saves if that is due. Large runs wait longer, so that saving takes about 1% of the time.
  void afterFrame(Readout& simulation);
  // Both save only if there are unsaved steps or edits. keepIfLong also requires that the run has
  // been saved before.
  void keep(Readout& simulation);
  void keepIfLong(Readout& simulation);
  // Calls `writeScene` with a path beside the run's checkpoint, for the scene that repeats the run.
  // It does nothing if there is no checkpoint.
  void keepRecord(const Readout& simulation,
                  const std::function<void(const std::filesystem::path&)>& writeScene);

  // The run to restore, preferring those that this object saved. Waits for any save in progress.
  std::optional<KeptRun> last();
  [[nodiscard]] bool saved(const KeptRun& run) const { return ownFolders_.contains(run.folder()); }
  // Of the present simulation.
  [[nodiscard]] bool hasSaved() const { return place_.has_value(); }
  [[nodiscard]] const std::filesystem::path& folder() const { return all_; }

  // Any thread may call these two.
  void finish();
  std::vector<Notice> takeNotices();

 private:
  void write(const KeptRun& run);
  void complain(const std::exception& error);

  std::filesystem::path all_;
  std::optional<double> interval_;
  std::set<std::filesystem::path> ownFolders_;

  // The state of the current simulation.
  std::optional<RunLock> input_;  // locks the kept run that was opened, since a restart rereads it
  std::optional<RunLock> place_;
  Stopwatch clock_;
  double seconds_ = 0;
  double secondsAtSave_ = 0;
  std::int64_t stepAtSave_ = 0;
  std::int64_t branchAtSave_ = 0;
  std::optional<std::pair<std::int64_t, std::int64_t>> recordedAt_;  // the branch and the step
  std::atomic<double> costSeconds_ = 0;                              // how long the last save took

  // The writer leaves it to be freed here, since freeing a GPU's memory waits for all of its work.
  std::function<Snapshot()> snapshot_;
  std::atomic<bool> isWritten_ = true;
  std::mutex copying_;
  std::mutex noticesMutex_;
  std::vector<Notice> notices_;
  std::string lastComplaint_;
  JobQueue writer_{1};
};

}  // namespace lockstep
