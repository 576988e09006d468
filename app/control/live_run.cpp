// The turns that the two threads take.
#include "app/control/live_run.hpp"

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

bool needsScene(const Command& command) {
  if (const auto* cycle = std::get_if<command::Cycle>(&command)) return !bearsOnRace(cycle->option);
  return !(std::holds_alternative<command::Open>(command) ||
           std::holds_alternative<command::Change>(command) ||
           std::holds_alternative<command::TogglePause>(command) ||
           std::holds_alternative<command::RaceSolvers>(command) ||
           std::holds_alternative<command::StopMeasuring>(command));
}

}  // namespace

LiveRun::LiveRun(Platforms& platforms, Scene scene, Assignments user)
    : platforms_(platforms), user_(std::move(user)), journal_(scene.options) {
  takeUp(std::make_unique<Simulation>(platforms, std::move(scene)));
  pauseToShow();
  refreshChoices();
  refreshStatus();
}

void LiveRun::post(Command command) {
  foreseePause(command);
  Command* const last = queue_.empty() ? nullptr : &queue_.back();
  const auto* const seek = std::get_if<command::Seek>(&command);
  auto* const lastSeek = std::get_if<command::Seek>(last);
  const auto* const change = std::get_if<command::Change>(&command);
  auto* const lastChange = std::get_if<command::Change>(last);
  if (seek != nullptr && lastSeek != nullptr) {
    *lastSeek =
        seek->relative ? command::Seek{lastSeek->place + seek->place, lastSeek->relative} : *seek;
  } else if (change != nullptr && lastChange != nullptr && change->option == lastChange->option) {
    *lastChange = *change;
  } else {
    queue_.push_back(std::move(command));
  }
}

bool LiveRun::idle() const {
  return !busy() && paused_ && singleSteps_ == 0 && queue_.empty() && !comparing() && !racing();
}

std::optional<Turn> LiveRun::takeTurn(std::int64_t frame, std::chrono::milliseconds patience,
                                      bool finished) {
  if (idle()) return std::nullopt;
  if (!busy()) {
    worker_.start(
        std::packaged_task<void()>([this, frame, finished, commands = std::exchange(queue_, {})] {
          work(commands, frame, finished);
        }));
  }
  if (!worker_.waitFor(patience)) return std::nullopt;
  refreshStatus();
  return std::exchange(turn_, {});
}

void LiveRun::work(const std::vector<Command>& commands, std::int64_t frame, bool finished) {
  const auto succeeds = [&](const auto& action) {
    try {
      action();
      return true;
    } catch (const std::exception& error) {
      if (dynamic_cast<const InputError*>(&error) != nullptr) ++turn_.refusals;
      turn_.notices.push_back({error.what(), true});
      return false;
    }
  };
  const std::size_t changesBefore = simulation_->changeCount();
  const int contactsBefore = simulation_->workload().contacts;
  for (const Command& command : commands) {
    succeeds([&] {
      if (problem_ && needsScene(command)) throw InputError(onlyForScenes);
      std::visit([&](const auto& each) { obey(each); }, command);
    });
  }
  if (!succeeds([&] { advance(frame, finished); })) paused_ = true;
  for (std::string& note : simulation_->takeNotes()) turn_.notices.push_back({std::move(note)});

  // Whether a dense solver fits depends on the contacts, which drift.
  const bool drifted = frame % 32 == 0 && simulation_->workload().contacts != contactsBefore;
  if (!commands.empty() || drifted || simulation_->changeCount() != changesBefore) refreshChoices();
}

void LiveRun::advance(std::int64_t frame, bool finished) {
  // A new scene is shown as it starts.
  if (restarted_) return;
  // A comparison or a race is shown before its first value is measured.
  if (std::exchange(beganMeasuring_, false)) return;
  if (comparison_ && comparing()) {
    comparison_->measureNext();
    if (!comparing()) turn_.notices.push_back({summaryOf(comparison_->report())});
    return;
  }
  if (race_ && racing()) {
    race_->runNext();
    if (!racing()) turn_.notices.push_back({summaryOf(race_->report())});
    return;
  }
  const int steps =
      !paused_ ? simulation_->options().settings.substeps : std::exchange(singleSteps_, 0);
  turn_.advanced = steps > 0 && !simulation_->atEnd();
  simulation_->advance(steps, frame);
  const Options& options = simulation_->options();
  if (finished || options.cells || options.overlay != render::Overlay::bodies)
    simulation_->finish();
  if (simulation_->atEnd()) {
    paused_ = true;
    turn_.notices.push_back({"The run has reached its end. R starts it again."});
  }
  if (paused_) simulation_->settle();
}

}  // namespace lockstep
