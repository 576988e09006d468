// Saves the run among the kept runs, periodically and before it is discarded.
#pragma once

#include <atomic>
#include <set>

#include "app/session/autosave/kept_runs.hpp"
#include "app/session/job_queue.hpp"
#include "app/session/notice.hpp"
#include "app/session/outputs/setup.hpp"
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
  // The run has dropped much of its past. What is saved of that stays, as a run of its own.
  void branch();

  // Excludes the time since the last frame, which was a pause, from the running time.
  void endPause() { clock_.lap(); }
  void noteFrame();
  // Of the bodies or the keyframes, which the run's step does not show.
  void noteEdit();
  // Whether frames or edits have gone unsaved for the interval. Large runs wait longer, so that
  // saving takes about 1% of the time. takeDue also starts the wait anew.
  [[nodiscard]] bool isDue() const;
  bool takeDue();

  // Both save only if there are unsaved steps or edits. keepIfLong also requires that the run has
  // been saved before.
  void keep(Readout& simulation);
  void keepIfLong(Readout& simulation);
  // Writes the scene that repeats the run beside its checkpoint, if it has one.
  void keepRecord(const Readout& simulation, const std::function<Setup()>& played);
  void dropRecord();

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
  void writeRecord(const std::filesystem::path& folder, const Setup& played, double bytes,
                   double seconds);
  void complain(const std::exception& error);

  std::filesystem::path all_;
  std::optional<double> interval_;
  std::set<std::filesystem::path> ownFolders_;

  // The state of the current simulation.
  std::optional<RunLock> input_;  // locks the kept run that was opened, since a restart rereads it
  std::optional<RunLock> place_;
  Stopwatch clock_;
  double seconds_ = 0;
  std::optional<double> unsavedSinceMs_;
  std::optional<std::int64_t> savedStep_;  // none after an edit
  std::atomic<double> costSeconds_ = 0;    // how long the last save took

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
