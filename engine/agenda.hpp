#pragma once

#include <functional>
#include <vector>

#include "engine/clock.hpp"

namespace lockstep {

class Readout;

// Whether the first and the last step of a run get a visit, whatever their numbers.
enum class Ends { ifDue, always };

using Visit = std::function<void(Readout&)>;

// What a run stops for between its steps: the changes of its schedule, and visits at intervals.
class Agenda {
 public:
  void every(std::int64_t interval, Ends ends, Visit visit);

  [[nodiscard]] std::int64_t stepsToNextStop(const Schedule& schedule, const Clock& clock) const;

  // Null if none is due. It stays due until `changeWasMade`.
  [[nodiscard]] const Assignment* dueChange(const Schedule& schedule, const Clock& clock) const;
  [[nodiscard]] bool hasDueEvent(const Schedule& schedule, const Clock& clock) const;
  void changeWasMade() { ++changesMade_; }
  [[nodiscard]] std::size_t changesMade() const { return changesMade_; }
  // For a run that is taken back to an earlier state. A step that has had its visit gets no other,
  // unless the visits are forgotten.
  void rewind(std::size_t changesMade) { changesMade_ = changesMade; }
  void forgetVisits();
  // Ends the visits of those that have seen a later step, and returns whether there were any.
  bool dropVisitorsPast(std::int64_t step);
  // With their steps counted from the present one.
  [[nodiscard]] std::vector<ScheduledChange> changesToCome(const Schedule& schedule,
                                                           const Clock& clock) const;

  // Makes each visit that is due and has not been made at this step.
  void makeVisits(Readout& simulation, const Clock& clock, bool atAnEnd);

 private:
  struct Visitor {
    std::int64_t interval;
    Ends ends;
    Visit visit;
    std::int64_t lastStep = -1;
  };

  std::size_t changesMade_ = 0;
  std::vector<Visitor> visitors_;
};

}  // namespace lockstep
