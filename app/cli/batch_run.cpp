#include "app/cli/batch_run.hpp"

#include <fmt/core.h>

#include "app/cli/drawing.hpp"
#include "app/session/autosave/autosave.hpp"
#include "app/session/console.hpp"
#include "app/session/progress.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep::cli {
namespace {

void advanceToEnd(Engine& simulation, TimingHistory& history, HeadlessRenderer* renderer,
                  OutputWriter& outputWriter, Autosave& autosave) {
  const std::int64_t frames = simulation.options().frames.value_or(INT64_MAX);
  const double startMs = hostClockMs();
  Progress progress(tellsToTerminal());
  Stopwatch stopwatch;
  while (!simulation.atEnd() && history.nextFrame() < frames) {
    if (interrupted()) {
      simulation.finish();
      throw Cancelled();
    }
    simulation.advanceFrame(history.nextFrame());
    if (renderer != nullptr) {
      renderer->takeFrame(simulation);
    } else {
      history.beginFrame(simulation, notUsed);
    }
    history.credit(simulation.takeTimeReports());
    for (const std::string& note : simulation.takeNotes()) tell(note);
    reportSnapshots(outputWriter);
    autosave.afterFrame(simulation);
    for (const Notice& notice : autosave.takeNotices()) tell(notice.text);
    const double seconds = (hostClockMs() - startMs) / 1e3;
    if (const auto line = progress.update(simulation, history.nextFrame(), seconds))
      tellInPassing(*line);
    history.endFrame(stopwatch.lap());
  }
  simulation.finish();
}

// Ctrl-C takes back the step that is under way. A divided one ends first, so that the run can go on
// with the same bits.
void unlessInterrupted(const Engine& simulation, const std::function<void()>& takeSteps) {
  const CancellationScope scope(interrupted);
  try {
    takeSteps();
  } catch (const Cancelled&) {
    throw std::runtime_error(fmt::format("interrupted after step {}", simulation.totalSteps()));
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

Summary runBatch(const std::string& input, const Layer& user) {
  if (looksLikeFclib(input))
    throw InputError(input + " is an FCLIB problem, which has no bodies; use `lockstep solve`");
  Platforms platforms(tellOfLongStep);
  RunSpec scene = loadScene(input, user, platforms);
  settleLength(scene);
  const Options options = scene.options;
  requireWritableOutputs(scene);
  OutputWriter outputWriter(options);
  Autosave autosave(usersAutosavePlan());
  Engine simulation(platforms, std::move(scene));
  for (const std::string& note : openingNotes(simulation, platforms)) tell(note);

  TimingHistory history(options);
  std::unique_ptr<HeadlessRenderer> renderer;
  if (!options.screenshot.empty() || !options.video.empty())
    renderer = openHeadlessRenderer(simulation, history);
  outputWriter.follow(simulation);
  autosave.follow(simulation);
  for (const std::string& note : simulation.takeNotes()) tell(note);
  catchInterrupts();

  Ending ending;
  ending.attempt([&] {
    unlessInterrupted(simulation, [&] {
      advanceToEnd(simulation, history, renderer.get(), outputWriter, autosave);
    });
  });
  endPassingLine();
  ending.writeTables(options, simulation, history, outputWriter);
  if (renderer) renderer->finish(simulation, ending);
  outputWriter.keepReceipts(simulation);
  ending.attempt([&] { autosave.keepIfLong(simulation); });
  autosave.finish();
  for (const Notice& notice : autosave.takeNotices()) tell(notice.text);
  for (const std::string& note : simulation.takeNotes()) tell(note);
  ending.throwIfFailed();
  Summary summary =
      summarize(simulation, history, renderer ? std::optional(renderer->transfer()) : std::nullopt);
  if (summary.contact && summary.contact->unconvergedSteps > 0) {
    const SolverLimits& limits = summary.settings.limits;
    tell(fmt::format(
        "the contact solver had not converged at its cap of {} iterations{} in {} of {} steps{}",
        limits.iterations, limits.mostMs > 0 ? ", or in time for the display's watchdog," : "",
        summary.contact->unconvergedSteps, summary.steps,
        unconvergedHint(summary.settings, summary.contact->solver)));
  }
  // Contact loses energy by design, and point masses only through too long a step.
  if (!summary.contact && std::abs(summary.readings.energyError) > 0.01) {
    tell(fmt::format("the energy changed by {:.3g}%, so use a smaller --{}",
                     100 * summary.readings.energyError,
                     summary.settings.stepTolerance > 0 ? "step-tolerance" : "dt"));
  }
  return summary;
}

}  // namespace lockstep::cli
