// What each command does, on the worker's thread.
#include <fmt/core.h>

#include <algorithm>

#include "app/control/live_run.hpp"
#include "app/control/results.hpp"
#include "app/control/scene_base.hpp"
#include "app/io/contacts_csv.hpp"
#include "app/io/fclib.hpp"
#include "app/io/files.hpp"
#include "sim/core/cancellation.hpp"
#include "sim/core/errors.hpp"
#include "sim/scene/throw.hpp"

namespace lockstep {
namespace {

// A built-in scene wins over a folder of its name.
Series seriesAt(const std::string& input) {
  return isBuiltInScene(input) ? Series{} : findSeries(input);
}

bool namesVariant(const Assignment& option) { return optionNamed(option.name).axis.has_value(); }

bool namesWayToCompute(const Assignment& option) {
  return option.name == "backend" || option.name == "transfer" || option.name == "precision" ||
         option.name == "integrator";
}

SceneTraits traitsOf(const World& world) {
  const auto bringsSoftening = [](const Body& body) { return body.softening >= 0; };
  return {std::ranges::any_of(world.bodies, bringsSoftening), hasCuedMotion(world)};
}

// However the queued steps end, there is then a good state to keep.
void finishToLeave(Simulation& simulation, std::vector<Notice>& notices) {
  try {
    simulation.finish();
  } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch)
    // The user knows.
  } catch (const std::runtime_error& error) {
    notices.push_back({error.what(), true});
  }
}

}  // namespace

std::string inputToOpen(const std::string& input) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(input, ignored)) return input;
  const Series series = seriesAt(input);
  return series.members.empty() ? input : series.members.front().string();
}

void LiveRun::takeUp(std::unique_ptr<Simulation> simulation, Kinship kinship) {
  simulation_ = std::move(simulation);
  simulation_->paceSamplesByCost();
  autosave_.follow(*simulation_,
                   kinship == Kinship::sameRun ? Autosave::Start::anew : Autosave::Start::goesOn);
  journal_.follow(*simulation_);
  series_ = seriesAt(lineageOf(simulation_->input()).root);
  if (series_.members.size() < 2) series_ = {};
  placeSought_ = series_.place;
  traits_ = traitsOf(simulation_->world());
}

// A series is opened to be looked through, unless a length says otherwise. What cannot step waits
// for an answer.
void LiveRun::pauseToShow() {
  const Options& options = simulation_->options();
  if (!series_.members.empty() && !options.steps && !options.until) paused_ = true;
  if (simulation_->refusal()) paused_ = true;
}

void LiveRun::keepRun() {
  finishToLeave(*simulation_, turn_.notices);
  autosave_.keep(*simulation_);
  autosave_.finish();
}

void LiveRun::offerLastRun(std::vector<Notice>& notices) {
  if (const std::optional<KeptRun> last = autosave_.last())
    notices.push_back({"Ctrl+Z brings back " + last->title()});
}

void LiveRun::load(const std::string& input, Assignments user, Kinship kinship) {
  // The file may be one that is still being written.
  journal_.finishSnapshots();
  // First, since the loading may be long, or may take the last of the memory.
  keepRun();
  auto next = std::make_unique<Simulation>(platforms_, loadScene(input, user, platforms_));
  // Another member of a series must not land on the one that --out names either.
  const std::filesystem::path& out = journal_.launch().out;
  const bool movesOverOut =
      kinship == Kinship::sameRun && input != simulation_->input() &&
      (simulation_->scene().pedigree.read(out) || next->scene().pedigree.read(out));
  if (kinship == Kinship::otherRun || movesOverOut)
    std::ranges::move(Ending::leaveRun(*simulation_, journal_), std::back_inserter(turn_.notices));
  const bool dropsSteps = simulation_->step() > 0;
  takeUp(std::move(next), kinship);
  if (dropsSteps) offerLastRun(turn_.notices);
  proposal_.reset();
  user_ = std::move(user);
  restarted_ = true;
  singleSteps_ = 0;
  comparison_.reset();
  race_.reset();
  if (problem_) paused_ = problem_->sceneWasPaused;
  problem_.reset();
}

void LiveRun::obey(const command::Open& open) {
  if (looksLikeFclib(open.input)) return openProblem(open.input);
  const std::string input = inputToOpen(open.input);
  Assignments user = user_;
  std::erase_if(user, [&](const Assignment& each) {
    const Option& option = optionNamed(each.name);
    return option.belongsToScene || (option.axis && !open.keepsVariants);
  });
  // What was picked for the last scene may not suit this one. The variants give way first.
  std::string notice;
  for (;;) {
    try {
      load(input, user, Kinship::otherRun);
      break;
    } catch (const InputError& obstacle) {
      if (std::erase_if(user, namesVariant) > 0) {
        notice = fmt::format("Variants are back at auto: {}", obstacle.what());
      } else if (std::erase_if(user, namesWayToCompute) > 0) {
        notice = fmt::format("Back end, precision and integrator are the scene's own: {}",
                             obstacle.what());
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

void LiveRun::obey(const command::BringBack& bring) {
  const std::optional<KeptRun> run =
      bring.checkpoint.empty() ? autosave_.last() : keptRunIn(bring.checkpoint.parent_path());
  if (!run) throw InputError("there is no kept run to bring back");
  // Keeping the present run might otherwise drop it.
  const RunLock lock(run->folder());
  // It goes on under its own options.
  Assignments user = user_;
  std::erase_if(user, [](const Assignment& each) {
    const Option& option = optionNamed(each.name);
    return option.belongsToScene || (option.effect == Effect::live && !suitsOneMachine(each.name));
  });
  load(run->checkpoint.string(), user,
       autosave_.saved(*run) ? Kinship::ownKeptRun : Kinship::otherRun);
  turn_.replacedScene = turn_.openedInput = true;
  paused_ = true;
  turn_.notices.push_back({fmt::format("brought back {}. Space goes on", run->title())});
}

void LiveRun::obey(const command::Leave& leave) {
  obey(command::StopMeasuring{});
  paused_ = true;
  singleSteps_ = 0;
  finishToLeave(*simulation_, turn_.notices);
  left_ = true;
  leave.keepsAnyRun ? autosave_.keep(*simulation_) : autosave_.keepIfLong(*simulation_);
}

void LiveRun::obey(const command::Seek& seek) {
  // The run may have added to its series since it was opened.
  journal_.finishSnapshots();
  const Lineage lineage = lineageOf(simulation_->input());
  const Series series = seriesAt(lineage.root);
  if (series.members.size() < 2)
    throw InputError("this is not one of a series of snapshots, such as --every writes");
  paused_ = true;
  placeSought_ = std::clamp(seek.place + (seek.relative ? placeSought_ : 0), 0,
                            static_cast<int>(series.members.size()) - 1);
  if (placeSought_ == series.place && simulation_->step() == 0) return;
  // A scene that was saved from the series passes its options on, as far as they could be used.
  Assignments saved = lineage.options;
  for (Assignment& each : saved) {
    const Option& option = optionNamed(each.name);
    if (option.effect == Effect::live) each.value = option.get(simulation_->options());
  }
  Assignments user = stacked(saved, user_);
  // These count from the start that they were given for.
  std::erase_if(user, [](const Assignment& each) {
    return each.name == "at" || each.name == "steps" || each.name == "until";
  });
  load(series.members.at(placeSought_).string(), user);
  // They are the same for each member.
  simulation_->takeNotes();
  turn_.movedInSeries = true;
}

void LiveRun::obey(const command::SaveCheckpoint& /*save*/) {
  journal_.saveCheckpoint(*simulation_);
}

void LiveRun::obey(const command::SaveBodies& save) {
  requireSavable(save.path, simulation_->scene());
  const Snapshot snapshot = simulation_->snapshot();
  for (std::string& warning : writeSnapshot(save.path, snapshot))
    turn_.notices.push_back({std::move(warning)});
  turn_.notices.push_back({savedNote(save.path, snapshot)});
  turn_.files.push_back(save.path);
}

void LiveRun::obey(const command::Restart& /*restart*/) {
  // Pinned, since a scene that sized itself would come back another size on another back end.
  Assignments user = user_;
  if (const auto bodies = simulation_->options().bodies)
    remember(user, {"bodies", std::to_string(*bodies)});
  const bool wasAtEnd = simulation_->atEnd();
  load(std::string(simulation_->input()), user);
  // A file may have changed on disk.
  turn_.replacedScene = turn_.replacedScene || !simulation_->options().bodies;
  if (wasAtEnd) paused_ = false;
  if (simulation_->refusal()) paused_ = true;
}

void LiveRun::obey(const command::TogglePause& /*toggle*/) {
  paused_ = !paused_;
  if (!paused_) goOnPastEnd();
  problem_.reset();
  singleSteps_ = 0;
}

void LiveRun::obey(const command::StepOnce& /*step*/) {
  paused_ = true;
  ++singleSteps_;
  goOnPastEnd();
}

void LiveRun::goOnPastEnd() {
  if (simulation_->atEnd()) simulation_->dropEnd();
}

void LiveRun::obey(const command::Compare& compare) {
  Comparison next(platforms_, *simulation_, compare.option);
  comparison_.emplace(std::move(next));
  beganMeasuring_ = true;
}

void LiveRun::obey(const command::RaceSolvers& race) {
  if (problem_) return raceOn(*problem_);
  ContactProblem problem = simulation_->nextProblem();
  if (!race.warm) problem.start.assign(problem.count(), {});
  const Plan& plan = simulation_->plan();
  race_ = SolverRace(*plan.platform, plan.settings, std::move(problem),
                     fmt::format("step {}", simulation_->step() + 1));
  beganMeasuring_ = turn_.beganRace = true;
}

void LiveRun::openProblem(const std::string& file) {
  OpenProblem problem = problem_.value_or(OpenProblem{"", user_, paused_});
  problem.file = file;
  std::erase_if(problem.given, [](const Assignment& each) { return !bearsOnRace(each.name); });
  raceOn(std::move(problem));
  turn_.files.emplace_back(file);
}

// In double, as `lockstep solve` takes it.
void LiveRun::raceOn(OpenProblem problem) {
  FclibFile file = readFclib(problem.file);
  for (std::string& warning : file.warnings) turn_.notices.push_back({std::move(warning)});
  Plan plan = simulation_->plan();
  plan.settings.precision = Precision::float64;
  plan.settings.limits = problem.limits();
  std::vector<Vec3d> start(file.problem.count());
  simulation_->finish();
  race_ = SolverRace(*plan.platform, plan.settings, {std::move(file.problem), std::move(start)},
                     std::filesystem::path(problem.file).filename().string());
  problem_ = std::move(problem);
  paused_ = true;
  singleSteps_ = 0;
  beganMeasuring_ = turn_.beganRace = true;
}

void LiveRun::obey(const command::StopMeasuring& /*stop*/) {
  if (comparison_) comparison_->stop();
  if (race_) race_->stop();
}

void LiveRun::obey(const command::ThrowBall& ball) {
  if (!simulation_->world().isRigid())
    throw InputError("this scene has no solid bodies for a ball to hit");
  const double dt = simulation_->options().settings.dt;
  simulation_->edit([&](World& world) { throwBall(world, ball.from, ball.target, dt); });
}

void LiveRun::obey(const command::TurnOver& /*turn*/) { simulation_->turn(); }

void LiveRun::obey(const command::ExportContacts& /*save*/) {
  const std::filesystem::path problem = unusedName("problem", ".hdf5");
  const std::filesystem::path contacts = unusedName("contacts", ".csv");
  const std::filesystem::path loads = unusedName("wall-loads", ".csv");
  writeNextProblem(problem, *simulation_);
  const World& world = simulation_->currentWorld();
  writeContactsCsv(contacts, world);
  writeWallLoadsCsv(loads, world);
  turn_.notices.push_back(
      {fmt::format("saved {}, {} and {}", contacts.string(), loads.string(), problem.string())});
}

std::pair<const Platform*, int> LiveRun::hardwareInUse() const {
  const Plan& plan = simulation_->plan();
  return {plan.platform, plan.platform == &platforms_.cpu() ? plan.settings.threads : 0};
}

void LiveRun::obey(const command::MeasureCeilings& /*measure*/) {
  const auto [known, isNew] = ceilings_.try_emplace(hardwareInUse());
  if (!isNew) return;
  // Nothing else may be running, the diagnostics included.
  simulation_->measureDiagnostics();
  known->second = known->first.first->measureCeilings(known->first.second);
}

}  // namespace lockstep
