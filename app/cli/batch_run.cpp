#include "app/cli/batch_run.hpp"

#include <fmt/core.h>

#include "app/cli/report.hpp"
#include "app/session/console.hpp"
#include "app/session/progress.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep::cli {
namespace {

// Ctrl-C takes back the step that is under way. A divided one ends first, so that the run can go on
// with the same bits.
void unlessInterrupted(const Simulation& simulation, const std::function<void()>& takeSteps) {
  const CancellationScope scope(interrupted);
  try {
    takeSteps();
  } catch (const Cancelled&) {
    throw std::runtime_error(fmt::format("interrupted after step {}", simulation.stepCount()));
  }
}

// Gives the run a length if it has none, and refuses it before any work if it cannot step.
void settleLength(RunSpec& scene) {
  Options& options = scene.options;
  Options atStart = options;
  for (const auto& [step, change] : options.schedule) {
    if (step == 0 && change.option->effect == Effect::live)
      atStart = optionsFrom({change}, atStart);
  }
  const std::optional<StepRefusal> refusal = refusalToStep(scene.unmodelled, atStart);
  const bool draws = !options.screenshot.empty() || !options.video.empty();
  if (!options.steps && !options.until && !options.frames) {
    options.steps = refusal && !options.screenshot.empty() ? 0 : 100;
    scene.notes.push_back(fmt::format(
        "taking {} steps, since neither --steps nor --until was given", *options.steps));
  }
  if (!refusal) return;
  const bool steps = options.steps != 0 && options.until != scene.world.time && options.frames != 0;
  // Without a G there is nothing to report, so the run has to be for a file or a picture.
  const bool pointless = refusal->value.empty() && options.out.empty() && !draws;
  if (steps || pointless) throw InputError(scene.input + ": " + refusal->message);
  if (refusal->value.empty()) scene.notes.push_back(scene.input + ": " + refusal->message);
}

}  // namespace

void requireBodies(const std::string& input) {
  if (kernelLanguageOf(input))
    throw InputError(input + " is a kernel, which needs a scene; give one, and --kernel " + input);
  if (looksLikeFclib(input))
    throw InputError(input + " is an FCLIB problem, which has no bodies; use `lockstep solve`");
}

BatchRun::BatchRun(Simulation& simulation, AutosavePlan saving)
    : simulation_(simulation),
      readout_(SimulationAccess::readoutOf(simulation)),
      options_(readout_.options()),
      outputWriter_(options_),
      autosave_(std::move(saving)),
      history_(options_) {}

void BatchRun::follow() {
  if (follows_) return;
  outputWriter_.follow(readout_);
  autosave_.follow(readout_);
  follows_ = true;
  tellNotes();
}

void BatchRun::advanceToEnd(std::optional<std::int64_t> frames, HeadlessRenderer* renderer) {
  const double startMs = hostClockMs();
  Progress progress(tellsToTerminal(), {{readout_.step(), readout_.time()}});
  Stopwatch stopwatch;
  const Cancellation cancellation;
  while (!simulation_.atEnd() && frames_ < frames.value_or(INT64_MAX)) {
    ++frames_;
    if (cancellation.wanted()) {
      readout_.finish();
      throw Cancelled();
    }
    readout_.numberNextFrame(history_.nextFrame());
    const bool countsFrames =
        frames || !options_.video.empty() || !options_.timings.empty() || !options_.trace.empty();
    const int substeps = readout_.options().settings.substeps;
    const int steps = !countsFrames         ? readout_.unseenFrameSteps()
                      : renderer != nullptr ? renderer->beginFrame(substeps)
                                            : substeps;
    simulation_.queueSteps(steps);
    if (renderer != nullptr) {
      renderer->takeFrame(readout_, steps > 0);
    } else {
      history_.beginFrame(readout_, notUsed);
    }
    history_.credit(readout_.takeTimeReports());
    reportSnapshots(outputWriter_);
    autosave_.noteFrame();
    if (autosave_.takeDue()) autosave_.keep(readout_);
    tellNotes();
    const double seconds = (hostClockMs() - startMs) / 1e3;
    if (const auto line = progress.update(readout_, frames_, seconds)) tellInPassing(*line);
    const double frameMs = stopwatch.lap();
    if (steps > 0) history_.endFrame(frameMs);
  }
  readout_.finish();
}

void BatchRun::runToEnd(std::optional<std::int64_t> frames, const std::function<void()>& starting) {
  // First, since following may remove an older series.
  const std::unique_ptr<HeadlessRenderer> renderer =
      draws() ? openHeadlessRenderer(readout_, options_, history_) : nullptr;
  follow();
  starting();

  Ending ending;
  ending.attempt([&] { advanceToEnd(frames, renderer.get()); });
  const CancellationScope toTheEnd;
  endPassingLine();
  ending.writeTables(options_, readout_, history_, outputWriter_);
  if (renderer) {
    renderer->finish(readout_, ending);
    transfer_ = renderer->transfer();
    options_.video.clear();
  }
  outputWriter_.keepReceipts(readout_);
  ending.attempt([&] { autosave_.keepIfLong(readout_); });
  autosave_.finish();
  tellNotes();
  ending.throwIfFailed();
}

void BatchRun::runIn(const std::function<void()>& window) {
  follow();
  window();
  options_.video.clear();
  Ending ending;
  ending.writeFilesOfRun(readout_, outputWriter_);
  outputWriter_.keepReceipts(readout_);
  ending.throwIfFailed();
}

void BatchRun::tellNotes() {
  for (const std::string& note : readout_.takeNotes()) tell(note);
  for (const Notice& notice : autosave_.takeNotices()) tell(notice.text);
}

Summary BatchRun::summary() { return summarize(readout_, history_.medianMsPerStep(), transfer_); }

Summary runBatch(const std::string& input, Layer user) {
  requireBodies(input);
  Platforms platforms(tellOfLongWork);
  RunSpec scene = loadAsTyped(input, user, platforms);
  settleLength(scene);
  requireWritableOutputs(scene);
  AutosavePlan saving = usersAutosavePlan();
  Simulation simulation = SimulationAccess::start(platforms, std::move(scene));
  for (const std::string& note : openingNotes(SimulationAccess::readoutOf(simulation), platforms))
    tell(note);

  BatchRun run(simulation, std::move(saving));
  unlessInterrupted(simulation, [&] { run.runToEnd(run.options().frames, catchInterrupts); });
  Summary summary = run.summary();
  for (const std::string& doubt : doubtsAbout(summary)) tell(doubt);
  return summary;
}

}  // namespace lockstep::cli
