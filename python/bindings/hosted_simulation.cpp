#include "python/bindings/hosted_simulation.hpp"

#include <algorithm>

#include "app/cli/report.hpp"
#include "app/session/autosave/kept_runs.hpp"
#include "app/session/console.hpp"
#include "python/bindings/drawing_turn.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep::python {
namespace {

Simulation openInput(const std::variant<std::string, Scene>& input, Layer& user,
                     Platforms& platforms) {
  const auto* const name = std::get_if<std::string>(&input);
  if (name != nullptr) cli::requireBodies(*name);
  RunSpec scene = name != nullptr ? loadAsTyped(inputNamed(*name), user, platforms)
                                  : loadAsTyped(std::get<Scene>(input), user, platforms);
  requireWritableOutputs(scene);
  return SimulationAccess::start(platforms, std::move(scene));
}

bool isOneOf(const Assignment& option, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, option.name()) > 0;
}

bool isOfWindow(const Assignment& option) {
  return option.option->effect == Effect::capture ||
         isOneOf(option, {"size", "panel", "frames", "screenshot", "video", "timings", "trace"});
}

}  // namespace

HostedSimulation::HostedSimulation(const std::variant<std::string, Scene>& input,
                                   const std::vector<Setting>& settings)
    : user_(layerFrom(settings)),
      platforms_(tellOfLongWork),
      simulation_(openInput(input, user_, platforms_)) {
  for (const std::string& note : openingNotes(readout(), platforms_)) tell(note);
  if (outputsOf(readout().options()).empty() && !readout().options().frames) return;
  batch_ = std::make_unique<cli::BatchRun>(simulation_, usersAutosavePlan());
  SimulationAccess::stepWith(simulation_, [this] { runBatch(); });
}

void HostedSimulation::run(std::optional<std::int64_t> steps,
                           const std::optional<std::string>& until, const StopRequest& stop) {
  const Options& options = readout().options();
  const std::int64_t firstStep = readout().step();
  frameLimit_ = steps || until ? std::nullopt : options.frames;
  constexpr std::int64_t endless = std::int64_t{1} << 60;
  if (frameLimit_ && !options.steps && !options.until) steps = endless;
  const bool ended = until   ? simulation_.runUntil(*until, stop)
                     : steps ? simulation_.step(*steps, stop)
                             : simulation_.run(stop);
  // Measuring costs a few steps, which only a long call can spare.
  constexpr int manySteps = 100;
  if (ended && readout().step() - firstStep >= manySteps) tellDoubts();
}

void HostedSimulation::runBatch() {
  cli::BatchRun& batch = *batch_;
  std::optional<DrawingTurn> turn;
  if (batch.draws()) turn.emplace(DrawingTurn::For::pictures);
  const std::filesystem::path& video = readout().options().video;
  if (!video.empty() && batch.options().video.empty() && !std::exchange(toldOfVideo_, true))
    tell(video.string() + " is finished, so it does not get the steps from here on");
  batch.runToEnd(frameLimit_);
}

void HostedSimulation::tellDoubts() {
  // An added force changes the energy by design.
  if (toldDoubts_ || (!readout().forces().empty() && !readout().workload().rigid)) return;
  for (const std::string& doubt : cli::doubtsAbout(summary())) {
    tell(doubt);
    toldDoubts_ = true;
  }
}

void HostedSimulation::set(const std::vector<Setting>& settings) {
  adoptScheduledView();
  simulation_.set(settings);
  Layer changes = layerFrom(settings);
  // The name of the version that its file now holds.
  if (changes.has("kernel")) changes.add(readout().options().assignment("kernel"));
  user_ = merge(std::move(user_), changes);
}

std::vector<Setting> HostedSimulation::settingsInUse() {
  adoptScheduledView();
  Options inUse = optionsInUse(readout().options(), readout().plan());
  inUse.settings.kernel = typedNameOf(platforms_, inUse.settings.kernel);
  const Layer all = layerOf(inUse);
  std::vector<Setting> settings;
  for (const Assignment& each : all) {
    if (each.name() != "at") settings.push_back({std::string(each.name()), settingValueOf(each)});
  }
  for (const ScheduledChange& change : all.schedule()) settings.push_back({"at", change.text()});
  return settings;
}

void HostedSimulation::save(const std::filesystem::path& path) {
  layerFrom({{"out", path.string()}});  // checks its ending
  requireSavable(path, readout().scene());
  simulation_.save(path);
}

Summary HostedSimulation::summary() {
  return batch_ ? batch_->summary() : summarize(readout(), readout().msPerStep(), {});
}

KernelProfile HostedSimulation::profile() {
  // This waits for all queued work, which the profiler would otherwise see too.
  readout().measureDiagnostics();
  return profileKernel(readout().plan(), readout().currentWorld(), readout().options().device);
}

Picture HostedSimulation::picture(const std::vector<Setting>& settings) {
  const Layer given = layerFrom(settings);
  Layer view;
  adoptScheduledView();
  // The viewer finds a body by its name only when it is told of a change.
  if (!readout().options().viewSettings.follow.name.empty())
    view.add(readout().options().assignment("follow"));
  for (const Assignment& each : given) {
    if (each.option->effect == Effect::view) {
      view.add(each);
    } else if (!isOneOf(each, {"size", "supersample"})) {
      each.fail("is not an option of a single picture; give it to the simulation");
    }
  }
  const Options options = optionsFrom(given, readout().options());
  const PictureSize size =
      given.has("size") ? options.size : options.capture.size.value_or(options.size);
  const DrawingTurn turn(DrawingTurn::For::pictures);
  return {size, cli::drawPicture(readout(), view, size, options.capture.screenshotSupersample())};
}

void HostedSimulation::show(const std::vector<Setting>& settings) {
  const Layer given = layerFrom(settings);
  std::vector<Setting> live = settings;
  std::erase_if(live, [&](const Setting& each) {
    const Assignment* const option = given.find(each.name);
    return option != nullptr && isOfWindow(*option);
  });
  const DrawingTurn turn(DrawingTurn::For::window);
  adoptScheduledView();
  if (!live.empty()) set(live);

  Options options = readout().options();
  if (batch_) options.video = batch_->options().video;
  options = optionsFrom(given.only(isOfWindow), options);
  if (std::ranges::any_of(given, [](const auto& each) { return each.option->is(trait::output); })) {
    RunSpec scene = readout().scene();
    scene.options = options;
    requireWritableOutputs(scene);
  }
  const Layer forRestart = user_.only([](const Assignment& each) {
    return !each.option->is(trait::output) && each.name() != "every";
  });
  // The window has its own ways to stop, and must get to its end.
  const CancellationScope toTheEnd;
  const auto window = [&] { cli::showWindow(simulation_, platforms_, forRestart, options); };
  batch_ ? batch_->runIn(window) : window();
}

void HostedSimulation::tellNotes() {
  for (const std::string& note : simulation_.takeNotes()) tell(note);
}

// A viewer would use these up, and each picture has a new one.
void HostedSimulation::adoptScheduledView() {
  std::vector<Setting> due;
  for (const Assignment& change : readout().takeViewChanges()) due.push_back(settingOf(change));
  if (!due.empty()) simulation_.set(due);
}

}  // namespace lockstep::python
