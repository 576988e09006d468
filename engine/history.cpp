#include "engine/history.hpp"

#include <fmt/format.h>

#include "sim/core/cancellation.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

bool isEdit(const Assignment& change) {
  return change.option->effect == Effect::event && change.name() != "refresh";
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
    : engine_(engine),
      mostBytes_(std::min(mostBytes, usableHostMemory() / 4)),
      startingScale_(engine.options().scale) {
  if (engine.step() > 0) whyIncomplete_ = "a program took its first steps";
  // A program may have just changed the kernel.
  if (engine.changeCount() == 0) keepState();
  makeDueChanges();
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
  dropAfter(made_, engine_.step());
  end_.reset();
  undone_.clear();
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
  if (hostClockMs() >= nextStateAtMs_) keepState();
  makeDueChanges();
}

void History::makeDueChanges() {
  if (engine_.makeScheduledEdits()) changedAtStep_ = engine_.step();
  for (; made_ < entries_.size() && entries_[made_].step <= engine_.step(); ++made_) {
    const Assignment& change = entries_[made_].change;
    changedAtStep_ = engine_.step();
    engine_.makeScheduledChanges();
    change.option->effect == Effect::event ? engine_.makeHappen(change) : engine_.change(change);
  }
}

void History::dropAfter(std::size_t entries, std::int64_t step) {
  lostMost_ = lostMost_ || 2 * step < last();
  entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(entries), entries_.end());
  std::erase_if(states_, [&](const KeptState& state) { return state.step > step; });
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
  states_.clear();
  undone_.clear();
  changedAtStep_ = engine_.step();
}

double History::bytesOfState() const {
  const auto contacts = static_cast<std::size_t>(engine_.workload().contacts);
  return static_cast<double>(bytesOf(engine_.world(), contacts));
}

void History::keepState() {
  constexpr std::size_t mostStates = 200;
  constexpr double leastPauseMs = 250;
  constexpr double pausePerCost = 100;
  const std::int64_t step = engine_.step();
  const auto isHere = [&](const KeptState& state) { return state.step == step; };
  const bool hasChanged = step > 0 && engine_.stepAtChange() == engine_.totalSteps();
  // An added force may remember things of its own, and so not repeat.
  if (step == changedAtStep_ || hasChanged || !engine_.forces().empty() ||
      std::ranges::any_of(states_, isHere))
    return;
  const double bytes = bytesOfState();
  nextStateAtMs_ = hostClockMs() + leastPauseMs;
  if (bytes + (states_.empty() ? 0 : states_.front().bytes) > mostBytes_) return;
  // The first always stays. Of the others, the one goes that leaves the smallest gap for its age.
  while (span().bytes + bytes > mostBytes_ || states_.size() >= mostStates) {
    const auto loss = [&](const KeptState& state) {
      const std::int64_t next = &state == &states_.back() ? last() : (&state + 1)->step;
      return static_cast<double>(next - (&state - 1)->step) /
             std::sqrt(static_cast<double>(std::abs(step - state.step) + 1));
    };
    states_.erase(std::ranges::min_element(states_.begin() + 1, states_.end(), {}, loss));
  }
  engine_.finish();
  Stopwatch stopwatch;
  states_.insert(std::ranges::upper_bound(states_, step, {}, &KeptState::step),
                 {std::make_shared<const SavedRun>(engine_.save()), step, made_, bytes});
  nextStateAtMs_ = hostClockMs() + std::max(leastPauseMs, pausePerCost * stopwatch.lap());
}

void History::requireStateBefore(std::int64_t step) const {
  if (!states_.empty() && states_.front().step <= step) return;
  if (!engine_.forces().empty()) throw InputError("a run with an added force cannot be taken back");
  const double bytes = bytesOfState();
  if (states_.empty() && bytes > mostBytes_) {
    throw InputError(
        fmt::format("a state of this run takes {}, and rewinding may use {}: the lesser of "
                    "--rewind-memory and a quarter of the memory",
                    formatBytes(bytes), formatBytes(mostBytes_)));
  }
  throw InputError("this run cannot be taken that far back, since " + whyIncomplete_);
}

void History::seek(std::int64_t step) {
  engine_.finish();
  requireStateBefore(last());
  goal_ = std::clamp(step, states_.front().step, last());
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
  undone_.push_back({first,
                     {entries_.begin() + static_cast<std::ptrdiff_t>(first), entries_.end()},
                     goal_.value_or(engine_.step())});
  dropAfter(first, step);
  restoreBefore(step);
  goal_ = step;
  return undone_.back().entries.front().change;
}

Assignment History::redo() {
  if (undone_.empty()) throw InputError("there is no edit to redo");
  Undone undone = std::move(undone_.back());
  undone_.pop_back();
  dropAfter(undone.entriesBefore, undone.entries.front().step);
  restoreBefore(undone.entries.front().step);
  end_ = std::max(undone.step, undone.entries.back().step);
  std::ranges::move(undone.entries, std::back_inserter(entries_));
  goal_ = undone.step;
  return entries_[undone.entriesBefore].change;
}

const History::KeptState& History::stateBefore(std::int64_t step) const {
  return *--std::ranges::upper_bound(states_, step, {}, &KeptState::step);
}

void History::restoreBefore(std::int64_t step) {
  const CancellationScope toTheEnd;
  const KeptState& state = stateBefore(step);
  end_ = last();
  // In case it fails, after the record has been changed.
  isAstray_ = true;
  made_ = std::min(made_, entries_.size());
  engine_.rewindTo(*state.run, withWatchingOf(engine_.options(), state.run->scene.options));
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
      engine_.step() < stateBefore(goal).step)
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
  HistorySpan span{.first = states_.empty() ? last() : states_.front().step,
                   .last = last(),
                   .rewinds = !states_.empty(),
                   .isEdited = std::ranges::any_of(entries_, &Entry::beginsEdit),
                   .canRedo = !undone_.empty()};
  for (const KeptState& state : states_) span.bytes += state.bytes;
  return span;
}

std::vector<ScheduledChange> History::script() const {
  if (!whyIncomplete_.empty()) {
    throw InputError(fmt::format(
        "this run cannot be repeated from its start, since {}; save it as .hdf5 instead",
        whyIncomplete_));
  }
  std::vector<ScheduledChange> changes;
  changes.reserve(entries_.size());
  for (const auto& [step, change, scale, beginsEdit] : entries_) {
    Layer one;
    one.setSchedule({{step, change}});
    changes.push_back(converted(std::move(one), scale, startingScale_).schedule()[0]);
  }
  return changes;
}

}  // namespace lockstep
