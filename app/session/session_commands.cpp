// What each command does, on the worker's thread.
#include <fmt/core.h>

#include <algorithm>

#include "app/session/outputs/results.hpp"
#include "app/session/session.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/table/write_contacts.hpp"
#include "engine/load/base_chain.hpp"
#include "sim/core/cancellation.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

bool namesVariant(const Assignment& option) { return option.option->type.axis.has_value(); }

bool namesWayToCompute(const Assignment& option) {
  return option.name() == "backend" || option.name() == "transfer" ||
         option.name() == "precision" || option.name() == "integrator";
}

SceneTraits traitsOf(const World& world) {
  return {std::ranges::any_of(world.bodies, &Body::bringsSoftening), hasCuedMotion(world)};
}

// However the queued steps end, there is then a good state to keep.
void finishToLeave(Readout& simulation, std::vector<Notice>& notices) {
  try {
    simulation.finish();
  } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch)
    // The user knows.
  } catch (const std::runtime_error& error) {
    notices.push_back({error.what(), true});
  }
}

}  // namespace

void Session::takeUp(Simulation& simulation, Kinship kinship) {
  simulation_ = &simulation;
  readout_ = &SimulationAccess::readoutOf(simulation);
  readout_->paceSamplesByCost();
  startingUser_ = user_;
  execute(command::Wait{false});
  editsSeen_ = SIZE_MAX;
  history_.emplace(SimulationAccess::engineOf(simulation),
                   1e6 * static_cast<double>(readout_->options().rewindMegabytes));
  startingOptions_ = readout_->options();
  view_ = startingOptions_.viewSettings;
  wasTouched_ = wasTouched_ && kinship == Kinship::sameRun;
  std::error_code ignored;
  rootWrittenAt_ = last_write_time(readout_->scene().provenance.root, ignored);
  try {
    history_->begin();
  } catch (const InputError& error) {
    turn_.notices.push_back({error.what(), true});
  }
  autosave_.follow(*readout_,
                   kinship == Kinship::sameRun ? Autosave::Start::anew : Autosave::Start::goesOn);
  outputWriter_.follow(*readout_);
  series_.open(readout_->input());
  traits_ = traitsOf(readout_->world());
}

// A series is opened to be looked through, unless a length says otherwise. What cannot step waits
// for an answer.
void Session::pauseToShow() {
  const Options& options = readout_->options();
  if (series_.length() > 0 && !options.steps && !options.until) paused_ = true;
  if (readout_->refusal()) paused_ = true;
}

// So that a run is not kept with a body in a hand that will never open.
void Session::letGo() {
  history_->stopTravelling();
  if (editWasMade_) execute(command::Edit{"release", "{}", true});
}

void Session::keepRun() {
  finishToLeave(*readout_, turn_.notices);
  letGo();
  keepWork(Keeping::anyRun);
  autosave_.finish();
}

void Session::offerLastRun(std::vector<Notice>& notices) {
  if (const std::optional<KeptRun> last = autosave_.last()) {
    notices.push_back(
        {(history_->span().isEdited ? "the list of scenes has " : "Ctrl+Z brings back ") +
         last->title()});
  }
}

void Session::load(const std::string& input, Layer user, Kinship kinship) {
  if (input == programsScene && !ownSimulation_)
    throw InputError("a program built this scene, so only that program can start it again");
  // The file may be one that is still being written.
  outputWriter_.finishSnapshots();
  // First, since the loading may be long, or may take the last of the memory.
  keepRun();
  Simulation next = SimulationAccess::load(platforms_, loadScene(input, user, platforms_));
  // Another member of a series must not land on the one that --out names either.
  const std::filesystem::path& out = outputWriter_.launch().out;
  const bool movesOverOut = kinship == Kinship::sameRun && input != readout_->input() &&
                            (readout_->scene().provenance.read(out) ||
                             SimulationAccess::readoutOf(next).scene().provenance.read(out));
  if (kinship == Kinship::otherRun || movesOverOut)
    std::ranges::move(Ending::leaveRun(*readout_, outputWriter_),
                      std::back_inserter(turn_.notices));
  const bool dropsSteps = readout_->step() > 0 || history_->span().isEdited;
  if (!ownSimulation_) {
    turn_.notices.push_back(
        {fmt::format("your program's simulation stays at step {}; this one is the window's own",
                     readout_->totalSteps())});
  }
  ownSimulation_ = std::move(next);
  user_ = std::move(user);
  takeUp(*ownSimulation_, kinship);
  if (dropsSteps) offerLastRun(turn_.notices);
  proposal_.reset();
  restarted_ = true;
  singleSteps_ = 0;
  experiments_.forgetComparisons();
  if (problem_) paused_ = problem_->sceneWasPaused;
  problem_.reset();
}

void Session::execute(const command::Open& open) {
  if (looksLikeFclib(open.input)) return openProblem(open.input);
  const std::string input = inputToOpen(open.input);
  Layer user = user_;
  user.removeIf([&](const Assignment& each) {
    return each.option->is(trait::ofScene) || (namesVariant(each) && !open.keepsVariants);
  });
  // What was picked for the last scene may not suit this one. The variants give way first.
  std::string notice;
  for (;;) {
    try {
      load(input, user, Kinship::otherRun);
      break;
    } catch (const InputError& reason) {
      if (user.removeIf(namesVariant)) {
        notice = fmt::format("Variants are back at auto: {}", reason.what());
      } else if (user.removeIf(namesWayToCompute)) {
        notice = fmt::format("Back end, precision and integrator are the scene's own: {}",
                             reason.what());
      } else {
        throw;
      }
    }
  }
  if (!notice.empty()) turn_.notices.push_back({notice});
  turn_.replacedScene = turn_.openedInput = true;
  if (!isBuiltInScene(input)) turn_.files.emplace_back(open.input);
  pauseToShow();
}

void Session::execute(const command::BringBack& bring) {
  const std::optional<KeptRun> run =
      bring.checkpoint.empty() ? autosave_.last() : keptRunIn(bring.checkpoint.parent_path());
  if (!run) throw InputError("there is no kept run to bring back");
  // Keeping the present run might otherwise drop it.
  const RunLock lock(run->folder());
  // It goes on under its own options.
  Layer user = user_;
  user.removeIf([](const Assignment& each) {
    const Option& option = *each.option;
    return option.is(trait::ofScene) ||
           (option.effect == Effect::live && !option.is(trait::ofMachine));
  });
  load(run->checkpoint.string(), merge(user, run->view()),
       autosave_.saved(*run) ? Kinship::ownKeptRun : Kinship::otherRun);
  turn_.replacedScene = turn_.openedInput = true;
  paused_ = true;
  turn_.notices.push_back({fmt::format("brought back {}. Space goes on", run->title())});
  if (run->hasRecord) turn_.notices.back().text += fmt::format(". {}", whereEditsAre);
}

void Session::execute(const command::Leave& leave) {
  execute(command::StopMeasuring{});
  paused_ = true;
  singleSteps_ = 0;
  finishToLeave(*readout_, turn_.notices);
  letGo();
  left_ = true;
  keepWork(leave.keepsAnyRun ? Keeping::anyRun : Keeping::longRun);
}

void Session::execute(const command::Seek& seek) {
  outputWriter_.finishSnapshots();
  if (seek.relative && (history_->span().last > 0 || !series_.exists())) {
    constexpr std::int64_t framesAtOnce = 10;
    return execute(
        command::Rewind{framesAtOnce * seek.place * readout_->options().settings.substeps, true});
  }
  const std::filesystem::path member = series_.seek(seek.place, seek.relative);
  paused_ = true;
  if (series_.soughtOpenMember() && readout_->step() == 0) return;
  // A scene that was saved from the series passes its options on, as far as they could be used.
  Layer saved = baseChainOf(readout_->input()).options;
  for (Assignment& each : saved) {
    if (each.option->effect == Effect::live) each.value = each.option->valueIn(readout_->options());
  }
  Layer user = onTopOf(saved, user_);
  // These count from the start that they were given for.
  for (const char* name : {"at", "steps", "until"}) user.remove(name);
  load(member.string(), user);
  // They are the same for each member.
  readout_->takeNotes();
  turn_.movedInSeries = true;
}

void Session::execute(const command::SaveCheckpoint& /*save*/) {
  outputWriter_.saveCheckpoint(*readout_);
}

void Session::execute(const command::SaveBodies& save) {
  requireSavable(save.path, readout_->scene());
  const Snapshot snapshot = readout_->snapshot();
  for (std::string& warning : writeSnapshot(save.path, snapshot))
    turn_.notices.push_back({std::move(warning)});
  turn_.notices.push_back({savedNote(save.path, snapshot)});
  turn_.files.push_back(save.path);
}

void Session::execute(const command::Restart& /*restart*/) {
  // Pinned, since a scene that sized itself would come back another size on another back end.
  Layer user = user_;
  if (readout_->options().bodies) user.add(readout_->options().assignment("bodies"));
  const bool wasAtEnd = readout_->atEnd();
  const Schedule given = user.schedule();
  Layer built;
  built.setSchedule(history_->building());
  load(std::string(readout_->input()),
       merge(user, converted(built, startingOptions_.scale, readout_->options().scale)));
  // The history has those edits now, and they would not suit another number of bodies.
  user_.setSchedule({given.begin(), given.end()});
  // A file may have changed on disk.
  turn_.replacedScene = turn_.replacedScene || !readout_->options().bodies;
  if (wasAtEnd) paused_ = false;
  if (readout_->refusal()) paused_ = true;
}

void Session::execute(const command::TogglePause& /*toggle*/) {
  paused_ = !paused_;
  if (!paused_) goOnPastEnd();
  problem_.reset();
  singleSteps_ = 0;
}

void Session::execute(const command::StepOnce& /*step*/) {
  paused_ = true;
  ++singleSteps_;
  goOnPastEnd();
}

void Session::goOnPastEnd() {
  if (simulation_->atEnd()) simulation_->removeEnd();
}

void Session::execute(const command::Compare& compare) {
  experiments_.compare(platforms_, *readout_, compare.option);
}

void Session::execute(const command::Sweep& sweep) {
  experiments_.sweep(platforms_, *readout_, sweep.option);
}

void Session::execute(const command::ReadCounters& /*read*/) {
  turn_.notices.push_back({experiments_.readCounters(*readout_)});
}

void Session::execute(const command::CompareSolvers& compare) {
  if (problem_) return compareSolversOn(*problem_);
  experiments_.compareSolvers(*readout_, compare.warm);
  turn_.beganSolverComparison = true;
}

void Session::openProblem(const std::string& file) {
  OpenProblem problem = problem_.value_or(OpenProblem{"", user_, paused_});
  problem.file = file;
  problem.given.removeIf([](const Assignment& each) { return !bearsOnComparison(each.name()); });
  compareSolversOn(std::move(problem));
  turn_.files.emplace_back(file);
}

void Session::compareSolversOn(OpenProblem problem) {
  for (std::string& warning :
       experiments_.compareSolvers(*readout_, problem.file, problem.limits()))
    turn_.notices.push_back({std::move(warning)});
  problem_ = std::move(problem);
  paused_ = true;
  singleSteps_ = 0;
  turn_.beganSolverComparison = true;
}

void Session::execute(const command::StopMeasuring& /*stop*/) { experiments_.stop(); }

void Session::execute(const command::ExportContacts& /*save*/) {
  const std::filesystem::path problem = unusedName("problem", ".hdf5");
  const std::filesystem::path contacts = unusedName("contacts", ".csv");
  const std::filesystem::path loads = unusedName("wall-loads", ".csv");
  writeNextProblem(problem, *readout_);
  const World& world = readout_->currentWorld();
  writeContactsCsv(contacts, world);
  writeWallLoadsCsv(loads, world);
  turn_.notices.push_back(
      {fmt::format("saved {}, {} and {}", contacts.string(), loads.string(), problem.string())});
}

void Session::execute(const command::MeasureRoofline& /*measure*/) {
  experiments_.measureRoofline(*readout_);
}

}  // namespace lockstep
