#include "app/session/autosave/autosave.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "app/session/outputs/snapshot_writer.hpp"
#include "engine/config/value_types.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

constexpr double savingShareOfTime = 0.01;
// Used until a save has been timed.
constexpr double assumedBytesPerSecond = 2e8;

std::string checkpointNameFor(const std::string& input) {
  const std::string stem = std::filesystem::path(input).stem();
  return (stem.empty() || stem.size() > 100 ? "run" : stem) + ".hdf5";
}

}  // namespace

double checkpointBytes(const World& world) {
  constexpr double forGroups = 1e5;
  return forGroups + static_cast<double>(bytesOf(world));
}

AutosavePlan usersAutosavePlan() {
  const std::filesystem::path folder = keptRunsFolder();
  const char* const given = std::getenv("LOCKSTEP_AUTOSAVE");
  const std::string_view text = given != nullptr && given[0] != '\0' ? given : "30";
  if (text == "off" || folder.empty()) return {folder};
  try {
    return {folder, parseReal(text, Sign::notNegative)};
  } catch (const InputError&) {
    throw InputError(
        fmt::format("LOCKSTEP_AUTOSAVE must be off or a number of seconds, not '{}'", text));
  }
}

void Autosave::follow(const Readout& simulation, Start start) {
  finish();
  snapshot_ = {};
  place_.reset();
  input_.reset();
  seconds_ = 0;
  const std::filesystem::path folder = std::filesystem::path(simulation.input()).parent_path();
  if (std::error_code ignored; equivalent(folder.parent_path(), all_, ignored)) {
    const std::optional<KeptRun> earlier = keptRunIn(folder);
    if (earlier) input_.emplace(folder);
    if (earlier && start == Start::goesOn) seconds_ = earlier->seconds;
  }
  unsavedSinceMs_.reset();
  savedStep_ = 0;
  costSeconds_ = static_cast<double>(bytesOf(simulation.world())) / assumedBytesPerSecond;
  clock_.lap();
}

void Autosave::branch() {
  finish();
  place_.reset();
  noteEdit();
}

void Autosave::noteFrame() {
  const double ms = clock_.lap();
  seconds_ += ms / 1e3;
  if (!unsavedSinceMs_) unsavedSinceMs_ = hostClockMs() - ms;
  if (isWritten_) snapshot_ = {};
}

void Autosave::noteEdit() {
  savedStep_.reset();
  if (!unsavedSinceMs_) unsavedSinceMs_ = hostClockMs();
}

bool Autosave::isDue() const {
  return interval_ && unsavedSinceMs_ &&
         (hostClockMs() - *unsavedSinceMs_) / 1e3 >=
             std::max(*interval_, costSeconds_ / savingShareOfTime);
}

bool Autosave::takeDue() {
  if (!isDue()) return false;
  unsavedSinceMs_.reset();
  return true;
}

void Autosave::keepIfLong(Readout& simulation) {
  if (place_) keep(simulation);
}

void Autosave::keep(Readout& simulation) {
  if (!interval_ || simulation.step() == savedStep_) return;
  // Outside the try block, so that a failed step is not reported as a failed save.
  simulation.finish();
  // Wait for the previous save, so that there is never more than one copy of the state.
  finish();
  const std::scoped_lock lock(copying_);
  snapshot_ = {};
  savedStep_ = simulation.step();
  try {
    if (3.0 * static_cast<double>(bytesOf(simulation.world())) > usableHostMemory())
      throw std::runtime_error("there is no memory for a copy of it");
    Stopwatch stopwatch;
    if (!place_) place_.emplace(makeRunFolder(all_));
    ownFolders_.insert(place_->folder());
    const KeptRun run{place_->folder() / checkpointNameFor(simulation.input()), seconds_,
                      simulation.totalSteps()};
    snapshot_ = simulation.laterSnapshot();
    isWritten_ = false;
    writer_.post(std::packaged_task<void()>([this, run, stopwatch]() mutable {
      write(run);
      costSeconds_ = stopwatch.lap() / 1e3;
      isWritten_ = true;
    }));
  } catch (const std::exception& error) {
    complain(error);
  }
}

void Autosave::keepRecord(const Readout& simulation, const std::function<Setup()>& played) {
  if (!place_) return;
  // A run that began from a kept one gets a copy of that.
  const double bytes = input_ ? checkpointBytes(simulation.world()) : 0;
  try {
    writer_.post(std::packaged_task<void()>(
        [this, folder = place_->folder(), setup = played(), bytes, seconds = seconds_] {
          writeRecord(folder, setup, bytes, seconds);
        }));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // It cannot be repeated from its start, and its state is kept.
  } catch (const std::exception& error) {
    complain(error);
  }
}

void Autosave::dropRecord() {
  if (!place_) return;
  writer_.post(std::packaged_task<void()>([folder = place_->folder()] {
    std::error_code ignored;
    if (const std::optional<KeptRun> run = keptRunIn(folder)) remove(run->record(), ignored);
  }));
}

void Autosave::writeRecord(const std::filesystem::path& folder, const Setup& played, double bytes,
                           double seconds) {
  const std::optional<KeptRun> run = keptRunIn(folder);
  if (!run) return;
  try {
    makeRoomToKeep(all_, bytes, seconds);
    writeSceneFile(run->record(), played);
  } catch (const std::exception& error) {
    complain(error);
  }
}

void Autosave::write(const KeptRun& run) {
  try {
    const Snapshot snapshot = snapshot_();
    makeRoomToKeep(all_, checkpointBytes(snapshot.world), run.seconds);
    writeSnapshot(run.checkpoint, snapshot);
    recordKeptRun(run);
  } catch (const std::exception& error) {
    complain(error);
  }
}

void Autosave::complain(const std::exception& error) {
  const auto* const ofFile = dynamic_cast<const std::filesystem::filesystem_error*>(&error);
  const std::string cause = ofFile != nullptr
                                ? fmt::format("{}: {}", all_.string(), ofFile->code().message())
                                : error.what();
  const std::scoped_lock lock(noticesMutex_);
  if (std::exchange(lastComplaint_, cause) != cause)
    notices_.push_back({"the run could not save itself: " + cause, true});
}

std::optional<KeptRun> Autosave::last() {
  finish();
  const std::vector<KeptRun> runs = keptRuns(all_);
  if (runs.empty()) return std::nullopt;
  const auto own = std::ranges::find_if(
      runs, [&](const KeptRun& run) { return ownFolders_.contains(run.folder()); });
  return own != runs.end() ? *own : runs.front();
}

void Autosave::finish() {
  const std::scoped_lock lock(copying_);
  writer_.post(std::packaged_task<void()>([] {})).wait();
}

std::vector<Notice> Autosave::takeNotices() {
  const std::scoped_lock lock(noticesMutex_);
  return std::exchange(notices_, {});
}

}  // namespace lockstep
