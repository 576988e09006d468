// The copy of a run that the panels read.
#include "app/session/session.hpp"

namespace lockstep {
namespace {

void keepRecent(std::vector<double>& samples, double sample) {
  constexpr std::size_t samplesKept = 240;
  if (samples.size() == samplesKept) samples.erase(samples.begin());
  samples.push_back(sample);
}

// Only a and e, since the angles of forEachOrbit would hold up the frame.
std::vector<Point> sampleOrbits(const World& world, double gravitationalConstant) {
  const Body& sun = *std::ranges::max_element(world.bodies, {}, &Body::mass);
  std::vector<Point> orbits;
  for (int i = 0; i < world.count(); i += world.count() / 50000 + 1) {
    const Body& body = world.bodies[i];
    const double attraction = gravitationalConstant * (sun.mass + body.mass);
    const KeplerOrbit orbit({body.position - sun.position, body.velocity - sun.velocity},
                            attraction);
    if (&body != &sun && orbit.binding() > 0)
      orbits.push_back({attraction / orbit.binding(), orbit.eccentricity()});
  }
  return orbits;
}

}  // namespace

void Session::takeReadings() {
  constexpr std::size_t mostRows = 400;
  constexpr double leastPauseMs = 100;
  constexpr double pausePerCost = 50;
  const SceneData& scene = readout_->backend().scene();
  // A rope acts as a contact does, and its error is not worth waiting for the GPU.
  const auto isRope = [](const JointDefinition& joint) { return joint.wall >= 0; };
  const bool judgesJoints =
      readout_->plan().settings.instruments && !std::ranges::all_of(scene.joints, isRope);
  const Settings& settings = readout_->plan().settings;
  const bool readsPopulation =
      settings.instruments && !sharesKicks(settings.integrator) && scene.count() > 0;
  if (judgesJoints || readsPopulation || !scene.gauges.empty()) readout_->finish();
  Stopwatch stopwatch;
  SceneReadings readings;
  if (!scene.gauges.empty())
    readings.measures = std::make_shared<const Measures>(readout_->measures(mostRows));
  if (judgesJoints) readings.jointError = largestJointError(readout_->currentWorld());
  if (readsPopulation) {
    readings.blocks = readout_->backend().blockReport();
    if (hasCensus(readout_->plan())) readings.cluster = readout_->clusterCensus();
    if (settings.integrator == Integrator::wisdomHolman)
      readings.orbits = std::make_shared<const std::vector<Point>>(
          sampleOrbits(readout_->currentWorld(), settings.gravitationalConstant));
  }
  readings_ = std::move(readings);
  nextReadingsAtMs_ = hostClockMs() + std::max(leastPauseMs, pausePerCost * stopwatch.lap());
}

void Session::refreshChoices() {
  kernelFacts_ = readout_->backend().kernelFacts();
  kernelSymbol_ = readout_->backend().kernelSymbol();
  for (const Option& option : optionTable()) {
    if (option.effect != Effect::live || (!option.type.axis && option.type.values.empty()))
      continue;
    choices_[option.name] =
        choicesFor(option, platforms_, readout_->options(), readout_->workload());
    if (option.type.axis) listMissing(*option.type.axis, choices_[option.name]);
  }
}

// With no GPU, its variants are listed all the same, with the reason.
void Session::listMissing(Axis axis, std::vector<Choice>& choices) {
  // Asking would start CUDA, which a run that has named the CPU need not wait for.
  if (readout_->options().backend == "cpu") return;
  const Platform& cuda = platforms_.cuda(readout_->options().device);
  if (cuda.unavailableReason().empty()) return;
  for (const Variant& variant : cuda.variants(axis)) {
    const auto isListed = [&](const Choice& each) { return each.variant.name == variant.name; };
    if (std::ranges::none_of(choices, isListed))
      choices.push_back({variant, "it needs CUDA, and " + cuda.unavailableReason()});
  }
}

void Session::foresee(const Command& command) {
  if (std::holds_alternative<command::TogglePause>(command))
    status_.pauseWanted = !status_.pauseWanted;
  if (std::holds_alternative<command::StepOnce>(command) ||
      std::holds_alternative<command::Rewind>(command))
    status_.pauseWanted = true;
  if (std::holds_alternative<command::Answer>(command)) status_.proposal.reset();
}

void Session::refreshStatus() {
  Readout& simulation = *readout_;
  Trends trends = restarted_ ? Trends{} : std::move(status_.trends);
  extendTrends(trends);
  restarted_ = false;
  if (std::exchange(editsSeen_, simulation.editCount()) != simulation.editCount())
    surroundings_ = simulation.workload().rigid
                        ? std::make_shared<const Surroundings>(simulation.world())
                        : nullptr;
  status_ = {simulation.input(),
             simulation.workload(),
             simulation.totalSteps(),
             simulation.time(),
             paused_,
             simulation.options(),
             simulation.plan(),
             choices_,
             simulation.contactReport(),
             kernelFacts_,
             experiments_.rooflineLimits(simulation.plan()),
             experiments_.comparison(),
             experiments_.solverComparison(),
             problem_,
             std::move(trends),
             series_.length(),
             series_.place(),
             traits_,
             user_,
             paused_,
             simulation.refusal(),
             proposal_,
             simulation.step() > 0,
             experiments_.sweepReport(),
             experiments_.profile(),
             platforms_.userKernels(),
             kernelSymbol_,
             simulation.options().backend != "cpu" &&
                 platforms_.cuda(simulation.options().device).unavailableReason().empty(),
             readings_,
             history_->span(),
             history_->goal().value_or(simulation.step()),
             history_->goal().has_value(),
             surroundings_,
             path_};
  if (problem_) status_.options.settings.limits = status_.plan.settings.limits = problem_->limits();
  for (const Command& command : queue_) foresee(command);
}

void Session::extendTrends(Trends& trends) {
  Readout& simulation = *readout_;
  if (std::exchange(changesSeen_, simulation.changeCount()) != simulation.changeCount())
    trends = {std::move(trends.wholeRun), std::move(trends.energyErrors)};
  trends.twinnedAtStep = simulation.stepAtChange();
  if (const std::optional<Sample> sample = simulation.takeSample()) {
    trends.latest = sample;
    trends.wholeRun.add(*sample);
    keepRecent(trends.energyErrors, sample->readings.energyError);
  }
  const std::optional<Difference>& difference = simulation.difference();
  if (difference && (turn_.advanced || trends.bodiesDiffering.empty())) {
    keepRecent(trends.bodiesDiffering, difference->bodies);
    keepRecent(trends.largestDifferences, difference->largest);
  }
}

}  // namespace lockstep
