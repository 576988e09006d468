// Has a run save itself among the kept runs: now and then, and when it is about to be dropped.
#pragma once

#include <atomic>
#include <set>

#include "app/session/autosave/kept_runs.hpp"
#include "app/session/job_queue.hpp"
#include "app/session/notice.hpp"
#include "engine/engine.hpp"

namespace lockstep {

struct AutosavePlan {
  std::filesystem::path folder;   // of the kept runs
  std::optional<double> seconds;  // between two saves; with none, it never saves
};

// From XDG_STATE_HOME and LOCKSTEP_AUTOSAVE. Throws InputError if that is neither off nor a time.
AutosavePlan usersAutosavePlan();

// At least as many as its checkpoint has.
double checkpointBytes(const World& world);

// A save that fails is a notice, and never stops the run.
class Autosave {
 public:
  explicit Autosave(AutosavePlan plan) : all_(std::move(plan.folder)), interval_(plan.seconds) {}
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;
  ~Autosave() { finish(); }

  // For each new simulation. One that goes on from a kept run counts that run's time as its own,
  // unless it has only been taken back there.
  enum class Start { goesOn, anew };
  void follow(const Engine& simulation, Start start = Start::goesOn);
  // The time since the last frame was a pause, and does not count.
  void endPause() { clock_.lap(); }
  // Saves if that is due. Large runs wait longer, so that saving takes about 1% of the time.
  void afterFrame(Engine& simulation);
  // These save unless there is no step to lose: any run, or one that has saved itself before.
  void keep(Engine& simulation);
  void keepIfLong(Engine& simulation);

  // The run to bring back: of those that this has saved if there is one. It waits for the writing.
  std::optional<KeptRun> last();
  [[nodiscard]] bool saved(const KeptRun& run) const { return ownFolders_.contains(run.folder()); }
  [[nodiscard]] const std::filesystem::path& folder() const { return all_; }

  // Any thread may call these two.
  void finish();
  std::vector<Notice> takeNotices();

 private:
  void write(const KeptRun& run, const Snapshot& snapshot);
  void complain(const std::exception& error);

  std::filesystem::path all_;
  std::optional<double> interval_;
  std::set<std::filesystem::path> ownFolders_;

  // Of the present simulation.
  std::optional<RunLock> input_;  // which a restart reads again
  std::optional<RunLock> place_;
  Stopwatch clock_;
  double seconds_ = 0;
  double secondsAtSave_ = 0;
  std::int64_t stepAtSave_ = 0;
  std::atomic<double> costSeconds_ = 0;  // of the last save

  std::mutex copying_;
  std::mutex noticesMutex_;
  std::vector<Notice> notices_;
  std::string lastComplaint_;
  JobQueue writer_{1};
};

}  // namespace lockstep
