#include "engine/history.hpp"

#include <fmt/format.h>

#include "engine/load/edit_reader.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep {
namespace {

bool isEdit(const Assignment& change) {
  return change.option->effect == Effect::event && change.name() != "refresh" &&
         change.name() != "land";
}

// A saved run does not say which edits were of one drag.
bool continuesDrag(const Assignment& change, const Assignment& before) {
  const std::string dragged = draggedBy(change);
  return change.name() == "release" || (!dragged.empty() && dragged == draggedBy(before));
}

// The options of an earlier state, with the present ways of showing and pacing it.
Options withWatchingOf(const Options& present, Options earlier) {
  const Layer watching = layerOf(present).only([](const Assignment& each) {
    return each.option->effect == Effect::live && !each.option->steers();
  });
  earlier = optionsFrom(converted(watching, present.scale, earlier.scale), earlier);
  if (!present.steps) earlier.steps.reset();
  if (!present.until) earlier.until.reset();
  return earlier;
}

}  // namespace

History::History(Engine& engine, double mostBytes)
    : engine_(engine), states_(mostBytes), startingScale_(engine.options().scale) {
  if (engine.step() > 0) whyIncomplete_ = "a program took its first steps";
  // A program may have just changed the kernel.
  if (engine.changeCount() > 0) return;
  if (engine.step() == 0 && engine.editCount() == 0) adoptSchedule();
  keepState();
}

void History::adoptSchedule() {
  const Schedule schedule = engine_.options().schedule;
  const auto isRecorded = [](const ScheduledChange& each) {
    return each.change.origin.source != Source::input && each.change.option->steers();
  };
  const auto isRecordedEdit = [&](const ScheduledChange& each) {
    return isRecorded(each) && isEdit(each.change);
  };
  if (std::ranges::none_of(schedule, isRecordedEdit)) return;
  std::vector<ScheduledChange> others;
  for (const ScheduledChange& each : schedule) {
    if (!isRecorded(each)) {
      others.push_back(each);
      continue;
    }
    const bool continues = !entries_.empty() && continuesDrag(each.change, entries_.back().change);
    entries_.push_back(
        {each.step, each.change, startingScale_, isEdit(each.change) && !continues, true});
  }
  engine_.setSchedule(Schedule(std::move(others)));
  repeatsSchedule_ = entries_.back().step > 0;
  const std::int64_t end = std::max(entries_.back().step, engine_.options().steps.value_or(0));
  if (end > 0) end_ = end;
}

History::Undone History::recordFrom(std::size_t entry, std::int64_t step, bool isBranch) const {
  return {entry,
          {entries_.begin() + static_cast<std::ptrdiff_t>(entry), entries_.end()},
          step,
          last(),
          isBranch};
}

void History::record(const Assignment& change, const std::function<void()>& make, Gesture gesture) {
  if (!change.option->steers()) return make();
  goal_.reset();
  engine_.finish();
  startOverIfAstray();
  changedAtStep_ = engine_.step();
  engine_.makeScheduledChanges();
  // The hand that held it is in the part that is dropped.
  const bool dropsHand = isInThePast() && engine_.holdsBody();
  const UnitSystem scale = engine_.options().scale;
  make();
  std::erase_if(undone_, [&](const Undone& each) {
    return !each.isBranch || each.from > engine_.step() || each.entriesBefore > made_;
  });
  if (isInThePast()) {
    undone_.push_back(recordFrom(made_, engine_.step(), true));
    hasLost_ = hasBranched_ = true;
    engine_.note(
        fmt::format("a new run begins here, in place of the one that went on to step {}. "
                    "Ctrl+Shift+Z goes back to that",
                    last()));
  }
  dropAfter(made_, engine_.step());
  end_.reset();
  if (dropsHand && change.name() != "hold") {
    entries_.push_back({engine_.step(), eventOf("release", "{}"), scale, false});
    engine_.makeHappen(entries_.back().change);
  }
  entries_.push_back({engine_.step(), change, scale, isEdit(change) && gesture == Gesture::begins});
  made_ = entries_.size();
}

void History::advance(int steps, std::int64_t frame) {
  if (steps == 0) return;
  startOverIfAstray();
  takeSteps(steps, frame);
}

void History::takeSteps(std::int64_t steps, std::int64_t frame) {
  for (const std::int64_t end = engine_.step() + steps; engine_.step() < end && !engine_.atEnd();) {
    makeDueChanges();
    const std::int64_t stop = made_ < entries_.size() ? std::min(end, entries_[made_].step) : end;
    const std::int64_t branch = engine_.scene().provenance.mark.branch;
    const std::int64_t known = last();
    engine_.numberNextFrame(frame);
    engine_.advance(static_cast<int>(stop - engine_.step()));
    if (engine_.step() >= last()) end_.reset();
    if (engine_.scene().provenance.mark.branch != branch) {
      isAstray_ = true;
      whyIncomplete_ = "a program changed it";
      return;
    }
    // The run may go on past its `until`, and must then have that short step when it is repeated.
    if (const std::optional<double> time = engine_.takeShortLastStep();
        time && engine_.step() > known) {
      entries_.push_back({engine_.step() - 1,
                          eventOf("land", fmt::format("{{ until = {} }}", *time)),
                          engine_.options().scale, false});
      ++made_;
    }
  }
  if (states_.isDue()) keepState();
  makeDueChanges();
}

void History::makeDueChanges() {
  if (engine_.makeScheduledEdits()) changedAtStep_ = engine_.step();
  while (made_ < entries_.size() && entries_[made_].step <= engine_.step()) {
    engine_.finish();
    // One that is refused would only be refused again.
    const Assignment& change = entries_[made_++].change;
    const CancellationScope toTheEnd;
    changedAtStep_ = engine_.step();
    engine_.makeScheduledChanges();
    change.option->effect == Effect::event ? engine_.makeHappen(change) : engine_.change(change);
  }
}

void History::dropAfter(std::size_t entries, std::int64_t step) {
  hasLost_ = hasLost_ || 2 * step < last();
  entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(entries), entries_.end());
  states_.dropAfter(step);
  end_ = step;
  engine_.dropVisitorsPast(step);
}

// What went before cannot be reached from here by repeating it.
void History::startOverIfAstray() {
  if (engine_.takeStopWithinStep()) {
    isAstray_ = true;
    whyIncomplete_ = "it went on from the middle of a step that was cancelled, or that failed";
  }
  if (!std::exchange(isAstray_, false)) return;
  dropAfter(made_, engine_.step());
  end_.reset();
  states_.dropAfter(-1);
  undone_.clear();
  changedAtStep_ = engine_.step();
}

void History::keepState() {
  const std::int64_t step = engine_.step();
  const bool hasChanged = step > 0 && engine_.stepAtChange() == engine_.totalSteps();
  // An added force may remember things of its own, and so not repeat.
  if (step != changedAtStep_ && !hasChanged && engine_.forces().empty())
    states_.keep(engine_, made_, last());
}

void History::requireStateBefore(std::int64_t step) const {
  if (states_.firstStep().value_or(INT64_MAX) <= step) return;
  if (!engine_.forces().empty()) throw InputError("a run with an added force cannot be taken back");
  if (!states_.firstStep()) states_.requireRoomFor(engine_);
  throw InputError("this run cannot be taken that far back, since " + whyIncomplete_);
}

void History::seek(std::int64_t step) {
  engine_.finish();
  requireStateBefore(last());
  goal_ = std::clamp(step, span().first, last());
  // So that the way back to the present is quick.
  if (!isInThePast() && !isAstray_ && !engine_.stoppedWithinStep()) keepState();
}

Assignment History::undo() {
  engine_.finish();
  auto first = made_;
  while (first > 0 && !entries_[first - 1].beginsEdit) --first;
  if (first-- == 0) throw InputError("there is no edit to undo");
  const std::int64_t step = entries_[first].step;
  requireStateBefore(step);
  undone_.push_back(recordFrom(first, step, false));
  dropAfter(first, step);
  restoreBefore(step);
  goal_ = step;
  return undone_.back().entries.front().change;
}

std::optional<Assignment> History::redo() {
  if (undone_.empty()) throw InputError("there is no edit to redo");
  engine_.finish();
  requireStateBefore(undone_.back().from);
  Undone undone = std::move(undone_.back());
  undone_.pop_back();
  if (undone.isBranch) undone_.push_back(recordFrom(undone.entriesBefore, undone.from, true));
  dropAfter(undone.entriesBefore, undone.from);
  restoreBefore(undone.from);
  end_ = goal_ = undone.to;
  std::ranges::move(undone.entries, std::back_inserter(entries_));
  return undone.isBranch ? std::nullopt : std::optional(entries_[undone.entriesBefore].change);
}

void History::restoreBefore(std::int64_t step) {
  const CancellationScope toTheEnd;
  const KeptStates::State& state = states_.before(step);
  end_ = last();
  // In case it fails, after the record has been changed.
  isAstray_ = true;
  made_ = std::min(made_, entries_.size());
  engine_.rewindTo(*state.run, withWatchingOf(engine_.options(), state.run->options));
  made_ = state.entriesMade;
  isAstray_ = false;
  changedAtStep_ = -1;
}

void History::travel(double ms) {
  if (!goal_) return;
  const std::int64_t goal = *goal_;
  // Only a failed step leaves the goal unreached.
  goal_.reset();
  if (isAstray_ || engine_.stoppedWithinStep() || engine_.step() > goal ||
      engine_.step() < states_.before(goal).step)
    restoreBefore(goal);
  const double endMs = hostClockMs() + ms;
  makeDueChanges();
  if (engine_.step() >= last()) end_.reset();
  for (std::int64_t steps = 1; engine_.step() < goal && !engine_.atEnd(); steps *= 2) {
    takeSteps(std::min(steps, goal - engine_.step()), noFrame);
    engine_.finish();
    if (engine_.step() < goal && hostClockMs() > endMs) {
      goal_ = goal;
      break;
    }
  }
  // The user has heard them the first time.
  engine_.takeNotes();
  if (!goal_) engine_.restartRival();
}

HistorySpan History::span() const {
  const bool isEdited = std::ranges::any_of(entries_, &Entry::beginsEdit);
  return {.first = states_.firstStep().value_or(last()),
          .last = last(),
          .rewinds = states_.firstStep().has_value(),
          .isEdited = isEdited,
          .isPlayedWith = isEdited || hasBranched_,
          .canRedo = !undone_.empty(),
          .bytes = states_.bytes()};
}

std::vector<ScheduledChange> History::script() const {
  if (!whyIncomplete_.empty()) {
    throw InputError(fmt::format(
        "this run cannot be repeated from its start, since {}; save it as .hdf5 instead",
        whyIncomplete_));
  }
  std::vector<ScheduledChange> changes;
  changes.reserve(entries_.size());
  for (const Entry& entry : entries_) changes.push_back(inStartingUnits(entry));
  return changes;
}

std::vector<ScheduledChange> History::building() const {
  std::vector<ScheduledChange> changes;
  for (const Entry& entry : std::span(entries_).first(made_)) {
    if (entry.wasScheduled && entry.step > 0) continue;
    const std::string_view verb = entry.change.name();
    const bool builds = verb == "add" || verb == "change" || verb == "copy" || verb == "remove";
    if (changesWholeWorld(entry.change) || (entry.step == 0 && builds))
      changes.push_back({0, inStartingUnits(entry).change});
  }
  return changes;
}

ScheduledChange History::inStartingUnits(const Entry& entry) const {
  Layer one;
  one.setSchedule({{entry.step, entry.change}});
  return converted(std::move(one), entry.scale, startingScale_).schedule()[0];
}

}  // namespace lockstep
