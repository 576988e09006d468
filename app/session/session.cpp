// The turns that the two threads take.
#include "app/session/session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/cancellation.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

template <class... Kinds>
bool isOneOf(const Command& command) {
  return (std::holds_alternative<Kinds>(command) || ...);
}

bool needsScene(const Command& command) {
  using namespace command;
  if (const auto* cycle = std::get_if<Cycle>(&command)) return !bearsOnComparison(cycle->option);
  return !isOneOf<Open, BringBack, Undo, Change, Answer, TogglePause, CompareSolvers, StopMeasuring,
                  NoteKeyframes, Leave>(command);
}

bool writesFile(const Command& command) {
  return isOneOf<command::SaveBodies, command::SaveCheckpoint, command::ExportContacts,
                 command::Describe, command::NoteKeyframes>(command);
}

// Whether only the later of two commands in a row need be carried out.
bool supersedes(const Command& later, const Command& earlier) {
  if (later.index() != earlier.index()) return false;
  if (const auto* const change = std::get_if<command::Change>(&later))
    return change->option == std::get<command::Change>(earlier).option;
  if (const auto* const edit = std::get_if<command::Edit>(&later)) {
    const auto& before = std::get<command::Edit>(earlier);
    return edit->continues && before.continues && edit->verb == before.verb;
  }
  if (const auto* const rewind = std::get_if<command::Rewind>(&later)) return !rewind->relative;
  return isOneOf<command::Aim>(later);
}

}  // namespace

Session::Session(Platforms& platforms, RunSpec scene, Layer user, AutosavePlan saving)
    : platforms_(platforms),
      user_(std::move(user)),
      outputWriter_(scene.options),
      autosave_(std::move(saving)),
      ownSimulation_(SimulationAccess::load(platforms, std::move(scene))) {
  begin(*ownSimulation_);
}

Session::Session(Platforms& platforms, Simulation& borrowed, Layer user, AutosavePlan saving)
    : platforms_(platforms),
      user_(std::move(user)),
      outputWriter_(Options{}),
      autosave_(std::move(saving)) {
  // The viewer frames the bodies where the world has them.
  SimulationAccess::readoutOf(borrowed).currentWorld();
  begin(borrowed);
}

void Session::begin(Simulation& simulation) {
  takeUp(simulation);
  pauseToShow();
  takeReadings();
  refreshChoices();
  refreshStatus();
}

void Session::post(Command command) {
  if (isOneOf<command::StopMeasuring>(command) && status_.measuring()) cancel();
  if (isOneOf<command::Leave>(command)) std::erase_if(queue_, std::not_fn(writesFile));
  foresee(command);
  Command* const last = queue_.empty() ? nullptr : &queue_.back();
  const auto* const seek = std::get_if<command::Seek>(&command);
  auto* const lastSeek = std::get_if<command::Seek>(last);
  if (seek != nullptr && lastSeek != nullptr) {
    *lastSeek =
        seek->relative ? command::Seek{lastSeek->place + seek->place, lastSeek->relative} : *seek;
  } else if (last != nullptr && supersedes(command, *last)) {
    *last = std::move(command);
  } else {
    queue_.push_back(std::move(command));
  }
}

void Session::cancel() {
  if (idle() || cancelling()) return;
  cancelledAtMs_ = hostClockMs();
  // They would undo the pause.
  if (!status_.measuring()) std::erase_if(queue_, isOneOf<command::TogglePause, command::StepOnce>);
}

void Session::endCancelledTurn() {
  if (status_.measuring()) return execute(command::StopMeasuring{});
  paused_ = true;
  singleSteps_ = 0;
  history_->stopTravelling();
  if (left_ || std::ranges::any_of(queue_, isOneOf<command::Leave>)) return;
  turn_.notices.push_back(
      {fmt::format("cancelled, and paused at step {}", readout_->totalSteps())});
}

bool Session::owesFiles() const {
  return (busy() && turnWritesFiles_) || std::ranges::any_of(queue_, writesFile);
}

bool Session::idle() const {
  return !busy() && (paused_ || waitsForHand_) && singleSteps_ == 0 && queue_.empty() &&
         !experiments_.running() && !history_->goal() && !autosave_.isDue();
}

std::optional<Turn> Session::takeTurn(std::int64_t frame, std::chrono::milliseconds patience,
                                      bool finished, std::optional<int> steps,
                                      const std::function<ViewSettings()>& view) {
  if (idle()) return std::nullopt;
  if (!busy()) {
    turnWritesFiles_ = std::ranges::any_of(queue_, writesFile);
    const bool isOccupied = experiments_.running() || history_->goal();
    const Frame next{frame, finished, steps, !isOccupied && autosave_.takeDue()};
    if (view && (next.autosaves || !queue_.empty()))
      view_ = converted(view(), readout_->options().scale, startingOptions_.scale);
    worker_.start(std::packaged_task<void()>(
        [this, next, commands = std::exchange(queue_, {})] { work(commands, next); }));
  }
  if (!worker_.waitFor(patience)) return std::nullopt;
  if (cancelledAtMs_.exchange(0) != 0) endCancelledTurn();
  refreshStatus();
  return std::exchange(turn_, {});
}

void Session::work(const std::vector<Command>& commands, Frame frame) {
  constexpr double patienceMs = 500;
  const CancellationScope scope(
      [this] { return cancelling(); },
      [this] { return cancelling() && hostClockMs() > cancelledAtMs_ + patienceMs; });
  const auto succeeds = [&](const auto& action) {
    try {
      action();
      return true;
    } catch (const Cancelled&) {
      // endCancelledTurn sees to the rest.
      return true;
    } catch (const std::exception& error) {
      if (dynamic_cast<const InputError*>(&error) != nullptr) ++turn_.refusals;
      turn_.notices.push_back({error.what(), true});
      return false;
    }
  };
  const std::size_t changesBefore = readout_->changeCount();
  const int contactsBefore = readout_->workload().contacts;
  if (frame.autosaves && !succeeds([&] { keepWork(Keeping::anyRun); })) paused_ = true;
  for (const Command& command : commands) {
    succeeds([&] {
      if (problem_ && needsScene(command)) throw InputError(onlyForScenes);
      std::visit([&](const auto& each) { execute(each); }, command);
    });
  }
  if (!succeeds([&] { advance(frame); })) paused_ = true;
  // A drag posts a command in every frame.
  const bool onlyDrags = std::ranges::all_of(commands, [](const Command& command) {
    const auto* const edit = std::get_if<command::Edit>(&command);
    return (edit != nullptr && edit->continues) || isOneOf<command::Aim>(command);
  });
  const bool readingsAreDue =
      !onlyDrags || (turn_.advanced && (paused_ || hostClockMs() >= nextReadingsAtMs_));
  if (readingsAreDue && !left_ && !succeeds([&] { takeReadings(); })) paused_ = true;
  for (std::string& note : readout_->takeNotes()) turn_.notices.push_back({std::move(note)});

  // Whether a dense solver fits depends on the contacts, which drift.
  const bool drifted = frame.number % 32 == 0 && readout_->workload().contacts != contactsBefore;
  if (!onlyDrags || drifted || readout_->changeCount() != changesBefore) refreshChoices();
}

void Session::advance(Frame frame) {
  if (!std::exchange(running_, false)) autosave_.endPause();
  // A new scene is shown as it starts.
  if (restarted_) return;
  if (experiments_.running()) {
    if (const auto summary = experiments_.advance()) turn_.notices.push_back({*summary});
    return;
  }
  if (history_->goal()) {
    constexpr double msBetweenPictures = 30;
    return travelWith([&] { history_->travel(msBetweenPictures); });
  }
  const int steps = paused_         ? std::exchange(singleSteps_, 0)
                    : waitsForHand_ ? 0
                                    : frame.steps.value_or(readout_->options().settings.substeps);
  turn_.advanced = steps > 0 && !readout_->atEnd();
  Stopwatch stopwatch;
  if (steps > 0) placer_.reset();
  if (history_->isInThePast()) {
    travelWith([&] { history_->advance(steps, frame.number); });
  } else {
    history_->advance(steps, frame.number);
  }
  const Options& options = readout_->options();
  if (frame.finished || slowFrames_ || options.cells || options.overlay != Overlay::bodies)
    readout_->finish();
  constexpr double slowFrameMs = 400;
  if (turn_.advanced) {
    slowFrames_ = stopwatch.lap() > slowFrameMs;
    history_->isInThePast() ? autosave_.endPause() : autosave_.noteFrame();
  }
  if (readout_->atEnd() && steps > 0) {
    paused_ = true;
    turn_.notices.push_back({"The run has reached its end. Space goes on, and R starts it again."});
  }
  running_ = !paused_ && !waitsForHand_;
  if (paused_ && !left_) readout_->settle();
}

}  // namespace lockstep
