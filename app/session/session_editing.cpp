// The commands that edit the run by hand, and that take it back and forth. They run on the worker's
// thread.
#include <fmt/format.h>

#include "app/session/outputs/setup.hpp"
#include "app/session/session.hpp"
#include "engine/library/access.hpp"
#include "sim/scene/solids/throw.hpp"

namespace lockstep {
namespace {

// The run may have changed since the window offered it.
void requireSuitable(Thing thing, const Readout& run) {
  if (std::ranges::count(thingsFor(run.workload(), run.plan().settings), thing) == 0)
    throw InputError(fmt::format("a {} does not suit this scene",
                                 things.at(static_cast<std::size_t>(thing)).name));
}

}  // namespace

void Session::makeEdit(const Assignment& event, History::Gesture gesture) {
  placer_.reset();
  const std::size_t walls = readout_->backend().scene().walls.size();
  history_->record(
      event, [&] { simulation_->edit(std::string(event.name()), event.text()); }, gesture);
  followHistory();
  wasTouched_ = true;
  autosave_.noteEdit();
  if (readout_->backend().scene().walls.size() <= walls) return;
  // It is drawn only where it bounds the room that the others leave.
  turn_.addedWall = static_cast<int>(walls);
  turn_.notices.push_back({fmt::format("added wall {}", walls)});
}

void Session::execute(const command::Edit& edit) {
  // If the first of a drag's edits was refused, the next begins it.
  const bool continues = edit.continues && std::exchange(editWasMade_, false);
  editWasMade_ = false;
  if (edit.verb == "release" && !readout_->holdsBody()) return;
  makeEdit(eventOf(edit.verb, edit.table),
           continues ? History::Gesture::continues : History::Gesture::begins);
  editWasMade_ = true;
}

void Session::execute(const command::Wait& wait) {
  waitsForHand_ = wait.waits;
  placer_.reset();
  path_.reset();
}

void Session::execute(const command::Aim& aim) {
  requireSuitable(aim.addition.thing, *readout_);
  waitsForHand_ = true;
  if (!placer_) placer_.emplace(*readout_);
  path_ = std::make_shared<const std::vector<Vec3d>>(placer_->path(aim.addition, platforms_.cpu()));
}

void Session::execute(const command::Place& place) {
  std::optional<Placer> placer = std::move(placer_);
  execute(command::Wait{false});
  requireSuitable(place.addition.thing, *readout_);
  if (!placer) placer.emplace(*readout_);
  makeEdit(placer->edit(place.addition));
}

void Session::execute(const command::ThrowBall& ball) {
  if (!readout_->workload().rigid)
    throw InputError("this scene has no solid bodies for a ball to hit");
  readout_->finish();
  const auto [radius, mass, position, velocity] =
      thrownBall(readout_->world(), readout_->backend(), ball.from, ball.target,
                 readout_->options().settings.dt);
  makeEdit(eventOf(
      "add",
      fmt::format("{{ sphere = {{ radius = {}, mass = {}, position = {}, velocity = {} }} }}",
                  radius, mass, vectorText(position), vectorText(velocity))));
}

void Session::execute(const command::TurnOver& /*turn*/) { makeEdit(eventOf("event", "turn")); }

// The window may be closed in the past, or the run be changed there.
void Session::keepPresent() {
  if (!history_->isInThePast()) keepWork(hasOwnWork() ? Keeping::anyRun : Keeping::longRun);
}

void Session::execute(const command::Rewind& rewind) {
  keepPresent();
  history_->seek(rewind.step + (rewind.relative ? history_->goal().value_or(readout_->step()) : 0));
  paused_ = true;
  singleSteps_ = 0;
}

void Session::execute(const command::Undo& /*undo*/) {
  const HistorySpan span = history_->span();
  if (!span.isEdited && !span.canRedo) return execute(command::BringBack{});
  keepPresent();
  travelWith([&] {
    const Assignment undone = history_->undo();
    const std::int64_t stepsBefore = readout_->totalSteps() - readout_->step();
    wasTouched_ = true;
    autosave_.noteEdit();
    turn_.notices.push_back(
        {fmt::format("undid {}, at step {}. Ctrl+Shift+Z does it again", undone.name(),
                     stepsBefore + history_->goal().value_or(0))});
  });
}

void Session::execute(const command::Redo& /*redo*/) {
  keepPresent();
  travelWith([&] {
    const std::optional<Assignment> edit = history_->redo();
    autosave_.noteEdit();
    turn_.notices.push_back({edit
                                 ? fmt::format("did {} again", edit->name())
                                 : "went back to the other run. Ctrl+Shift+Z swaps the two again"});
  });
}

// A restart should keep the options that the run then has, unless it will make those changes again.
void Session::travelWith(const std::function<void()>& move) {
  const Options before = readout_->options();
  const std::size_t changes = readout_->changeCount();
  placer_.reset();
  move();
  followHistory();
  if (readout_->changeCount() == changes || history_->repeatsSchedule()) return;
  if (nameOf(before.units) != readout_->options().text("units"))
    keepForRestart(readout_->options().assignment("units"), before);
  keepChangedOptions(before);
}

void Session::followHistory() {
  if (history_->takeLoss()) autosave_.branch();
}

Setup Session::playedSetup(const ViewSettings& viewSettings) const {
  const std::filesystem::path& root = readout_->scene().provenance.root;
  if (std::error_code ignored; last_write_time(root, ignored) != rootWrittenAt_)
    throw InputError(root.string() +
                     " has changed since this run started from it; save the run as .hdf5 instead");
  Layer given = startingUser_;
  for (const Assignment& each : user_) {
    if (!each.option->steers()) given.add(each);
  }
  std::vector<ScheduledChange> changes;
  std::ranges::copy_if(
      startingOptions_.schedule, std::back_inserter(changes),
      [](const ScheduledChange& each) { return each.change.origin.source != Source::input; });
  std::ranges::move(history_->script(), std::back_inserter(changes));
  given.setSchedule(std::move(changes));
  if (const std::int64_t steps = history_->span().last; steps > 0)
    given.add({"steps", std::to_string(steps)});
  return setupOf(readout_->input(), given, startingOptions_, viewSettings, Exactness::toTheBit);
}

// Edits or keyframes that no file has. A played scene that is only shown has none.
bool Session::hasOwnWork() const {
  const Option& keyframes = optionNamed("keyframe");
  return (wasTouched_ && history_->span().isPlayedWith) || user_.has("keyframe") ||
         keyframes.textIn({.viewSettings = view_}) != keyframes.textIn(startingOptions_);
}

void Session::keepWork(Keeping keeping) {
  if (!history_->isInThePast() || !autosave_.hasSaved())
    keeping == Keeping::anyRun ? autosave_.keep(*readout_) : autosave_.keepIfLong(*readout_);
  // A checkpoint has only the last state, and not what the hand did.
  if (!hasOwnWork()) return autosave_.dropRecord();
  autosave_.keepRecord(*readout_, [&] { return playedSetup(view_); });
}

void Session::execute(const command::NoteKeyframes& /*note*/) { autosave_.noteEdit(); }

void Session::execute(const command::Describe& describe) {
  const Setup setup = playedSetup(
      converted(*describe.viewSettings, readout_->options().scale, startingOptions_.scale));
  if (describe.path.empty()) {
    turn_.clipboard = commandLineOf(setup);
    return;
  }
  writeSceneFile(describe.path, setup);
  turn_.files.push_back(describe.path);
  turn_.notices.push_back({"saved " + describe.path.string()});
}

void Session::execute(const command::ResetOptions& /*reset*/) {
  // What the program was started with to read the input and to write its outputs stays.
  load(std::string(readout_->input()), user_.only([](const Assignment& each) {
    return each.option->effect == Effect::launch && each.name() != "at";
  }));
  turn_.replacedScene = turn_.openedInput = true;
  turn_.notices.push_back({"all options are back at the scene's own"});
  pauseToShow();
}

}  // namespace lockstep
