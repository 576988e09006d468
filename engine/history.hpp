// What has been done to a run, and enough of its earlier states to go back to any step.
//
// Results repeat bit for bit, so a state is had by restoring the last one that was kept before it,
// and taking the same steps with the same changes among them. While the run is at an earlier step,
// its steps repeat what is recorded. A new change there drops all that came later.
#pragma once

#include "engine/kept_states.hpp"

namespace lockstep {

// How far a run can be taken back and forth, in steps since it was loaded.
struct HistorySpan {
  std::int64_t first = 0;
  std::int64_t last = 0;
  bool rewinds = false;  // whether any state is kept
  bool isEdited = false;
  bool isPlayedWith = false;  // edited, or taken back and changed
  bool canRedo = false;
  double bytes = 0;
};

class History {
 public:
  // The engine must outlive it, and from now on step only through it.
  // The edits that were scheduled on top of its input, as by a saved run, become its record.
  History(Engine& engine, double mostBytes);
  // Whether there were such edits after step 0. Loading the input again would make them again.
  [[nodiscard]] bool repeatsSchedule() const { return repeatsSchedule_; }
  // Makes those of step 0.
  void begin() { makeDueChanges(); }

  // Has `make` make the change in the engine, and records it unless that throws. A change that
  // `continues` is undone together with the one before.
  enum class Gesture { begins, continues };
  void record(const Assignment& change, const std::function<void()>& make,
              Gesture gesture = Gesture::begins);

  // As Engine::advance.
  void advance(int steps, std::int64_t frame);

  // These three only name a goal, which `travel` then works towards.
  void seek(std::int64_t step);
  // To just before the last edit, which is dropped with all that followed it. Each returns that
  // edit.
  Assignment undo();
  // Also brings back what a change in the past has dropped, in place of what followed it.
  std::optional<Assignment> redo();
  [[nodiscard]] std::optional<std::int64_t> goal() const { return goal_; }
  // For about that long, or until it is there.
  void travel(double ms);
  void stopTravelling() { goal_.reset(); }

  [[nodiscard]] HistorySpan span() const;
  [[nodiscard]] bool isInThePast() const { return engine_.step() < last(); }
  // Whether steps that are worth keeping have been dropped, since the last call.
  bool takeLoss() { return std::exchange(hasLost_, false); }

  // What should outlast a restart: the edits of step 0, and later ones of materials and the field
  // that the user made.
  [[nodiscard]] std::vector<ScheduledChange> building() const;

  // The values of `at` that repeat the run from its start. Throws InputError if none can.
  [[nodiscard]] std::vector<ScheduledChange> script() const;

 private:
  struct Entry {
    std::int64_t step;
    Assignment change;
    UnitSystem scale;  // of its numbers
    bool beginsEdit;
    bool wasScheduled = false;
  };

  // A part of the record that was dropped.
  struct Undone {
    std::size_t entriesBefore;
    std::vector<Entry> entries;
    std::int64_t from;
    std::int64_t to;
    bool isBranch;  // a change in the past dropped it, and not an undo
  };

  void adoptSchedule();
  [[nodiscard]] Undone recordFrom(std::size_t entry, std::int64_t step, bool isBranch) const;
  [[nodiscard]] ScheduledChange inStartingUnits(const Entry& entry) const;
  void takeSteps(std::int64_t steps, std::int64_t frame);
  void makeDueChanges();
  void dropAfter(std::size_t entries, std::int64_t step);
  void startOverIfAstray();
  void keepState();
  void restoreBefore(std::int64_t step);
  [[nodiscard]] std::int64_t last() const { return end_.value_or(engine_.step()); }
  void requireStateBefore(std::int64_t step) const;

  Engine& engine_;
  KeptStates states_;
  UnitSystem startingScale_;
  std::vector<Entry> entries_;
  std::size_t made_ = 0;
  std::optional<std::int64_t> end_;  // of the record, while the run is short of it
  std::vector<Undone> undone_;
  std::optional<std::int64_t> goal_;
  bool isAstray_ = false;  // the present state is none that the record leads to
  std::string whyIncomplete_;
  std::int64_t changedAtStep_ = -1;
  bool repeatsSchedule_ = false;
  bool hasLost_ = false;
  bool hasBranched_ = false;
};

}  // namespace lockstep
