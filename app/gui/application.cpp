// Settles what the window opens with, from the command line, the scene and the stored preferences.
#include "app/gui/application.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "app/gui/main_loop.hpp"
#include "app/session/console.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::gui {
namespace {

std::filesystem::path preferenceFileFor(const Options& options) {
  if (isScripted(options)) return {};
  return preferenceFile(std::getenv("XDG_CONFIG_HOME"), std::getenv("HOME"));
}

// The command line wins over what is stored, and so does a scene that asks for something.
Launch launchOf(Options options, Preferences& stored) {
  if (options.isGiven("size")) {
    stored.windowSize = {options.size.width, options.size.height};
    stored.maximized = false;
  }
  if (options.isGiven("panel")) {
    stored.panels.tab = options.panel;
    stored.panels.instrumentsOpen = true;
  }
  Layer viewSettings;
  for (const auto& [name, value] : stored.options) {
    if (options.isGiven(name)) continue;
    const Assignment preference(name, value);
    if (preference.option->effect == Effect::view) {
      viewSettings.add(preference);
    } else {
      options = optionsFrom({preference}, options);
    }
  }
  return {std::move(options), std::move(viewSettings)};
}

// A tab that was of use for the last scene may have nothing to show of this one.
bool suits(Panel tab, const Status& status) {
  if (tab == Panel::solver) return status.workload.rigid;
  const bool gravitates = status.plan.settings.kernel != notUsed;
  return gravitates || (tab != Panel::kernel && tab != Panel::race);
}

// For flags that a user could take to be the comparison's.
std::vector<std::string> notesBesideProblem(const Layer& user, bool wantsJson) {
  std::vector<std::string> notes;
  const auto note = [&](std::string_view flag) {
    notes.push_back(fmt::format(
        "--{} is of the pile that waits behind the problem; for the problem, use lockstep solve",
        flag));
  };
  if (wantsJson) note("json");
  for (const char* name :
       {"solver", "precision", "tol", "iterations", "out", "contacts", "wall-loads", "measures",
        "fclib", "diagnostics", "cluster", "elements"}) {
    if (user.has(name)) note(name);
  }
  return notes;
}

bool endsOrWrites(const Assignment& option) {
  return option.name() == "frames" || option.option->is(trait::output);
}

// A kernel as the input stands for --kernel. A recording is returned, once it is known to be good.
std::filesystem::path fileForWorkbench(const std::string& input, Layer& user) {
  if (kernelLanguageOf(input)) {
    if (user.has("kernel")) throw InputError(input + " is a kernel, and --kernel names another");
    user.add({"kernel", input});
  } else if (isForWorkbench(input)) {
    readRecording(input);
    return input;
  }
  return {};
}

// Before there is a window, so that a bad file is refused as any other input is.
Turn openProblem(Session& run, const std::string& problem) {
  run.post(command::Open{problem});
  std::optional<Turn> turn;
  while (!turn) turn = run.takeTurn(noFrame, std::chrono::seconds(1));
  if (!turn->beganSolverComparison)
    throw InputError(std::ranges::find_if(turn->notices, &Notice::isError)->text);
  return std::move(*turn);
}

}  // namespace

void runWindow(const std::string& given, Layer user,
               const std::function<void(const Summary&)>& report) {
  Platforms platforms(tellOfLongWork);
  const std::filesystem::path forWorkbench = fileForWorkbench(given, user);
  const std::string input = isForWorkbench(given) ? std::string(defaultScene) : given;
  // An FCLIB problem has no bodies. The pile waits unseen, for the user who leaves the problem.
  const bool isProblem = looksLikeFclib(input);
  std::optional<KeptRun> kept = keptRunIn(std::filesystem::path(input).parent_path());
  if (kept && kept->checkpoint != input) kept.reset();
  if (kept) user = merge(kept->view(), user);
  std::filesystem::path toMend;
  const auto load = [&] {
    return loadAsTyped(isProblem ? "pile" : inputToOpen(input), user, platforms);
  };
  RunSpec scene;
  try {
    scene = load();
  } catch (const WrongKernel& wrong) {
    // The window is the place to mend it, but a script would take another kernel's results for its
    // own.
    if (report || std::ranges::any_of(user, endsOrWrites) || !user.has("kernel")) throw;
    toMend = wrong.file;
    user.remove("kernel");
    scene = load();
  }
  requireWritableOutputs(scene);
  const Options options = scene.options;
  // A script cannot be asked, and its outputs would pass for those of the steps that it wanted.
  if (const auto refusal = refusalToStep(scene.unmodelled, options);
      refusal && options.frames && (options.steps > 0 || options.until))
    throw InputError(input + ": " + refusal->message);
  Session run(platforms, std::move(scene), user, usersAutosavePlan());

  PreferenceStore store(preferenceFileFor(options));
  Preferences& stored = store.current();
  if (!suits(stored.panels.tab, run.status())) stored.panels.tab = Panel::frames;
  Launch launch = launchOf(options, stored);
  if (!isBuiltInScene(input)) stored.addRecentFile(input);
  std::vector<std::string> notes = openingNotes(run.readout(), platforms);
  if (isProblem) {
    launch.opening = openProblem(run, input);
    std::ranges::move(notesBesideProblem(user, report != nullptr), std::back_inserter(notes));
  }
  if (kept && kept->hasRecord) notes.emplace_back(whereEditsAre);
  if (!isScripted(options)) run.offerLastRun(launch.opening.notices);
  launch.forWorkbench = toMend.empty() ? forWorkbench : toMend;
  launch.wantsSummary = report != nullptr;
  for (const std::string& note : notes) launch.opening.notices.push_back({note});

  MainLoop loop(run, store, std::move(launch));
  loop.runToEnd();
  if (report) report(loop.summary());
}

void runWindowOn(Simulation& simulation, Platforms& platforms, const Layer& user,
                 const Options& options) {
  const BorrowedInterrupts interrupts;
  Session run(platforms, simulation, user, usersAutosavePlan());
  PreferenceStore store(preferenceFileFor(options));
  Preferences& stored = store.current();
  if (!suits(stored.panels.tab, run.status())) stored.panels.tab = Panel::frames;
  Launch launch = launchOf(options, stored);
  launch.isGuest = true;
  MainLoop(run, store, std::move(launch)).runToEnd();
}

std::string inHiddenWindow(const std::function<std::string()>& probe) {
  const Window window({64, 64}, Window::Opening::hidden);
  return probe();
}

}  // namespace lockstep::gui
