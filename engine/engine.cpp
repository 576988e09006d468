// Starting a run, and changing it between steps.
#include "engine/engine.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/load/followed_body.hpp"
#include "engine/load/solid_chooser.hpp"
#include "sim/core/errors.hpp"
#include "sim/step/checks.hpp"

namespace lockstep {
namespace {

bool sameLaw(const Settings& a, const Settings& b) {
  return a.gravitationalConstant == b.gravitationalConstant && a.softening == b.softening &&
         a.softeningLaw == b.softeningLaw && a.ownSoftening == b.ownSoftening &&
         a.typeSoftening == b.typeSoftening && a.relativity == b.relativity &&
         a.speedOfLight == b.speedOfLight && a.collisions == b.collisions;
}

bool sameNumbers(const Settings& a, const Settings& b) {
  return a.precision == b.precision &&
         (a.integrator == b.integrator || (sharesKicks(a.integrator) && sharesKicks(b.integrator)));
}

}  // namespace

Engine::Engine(Platforms& platforms, RunSpec scene)
    : Readout(std::move(scene)), platforms_(platforms) {
  findFollowedBodies(scene_.options, scene_.world);
  takeUpProgress();
  stepAtChange_ = totalSteps();
  plan_ = makePlan(platforms, options(), workload());
  checkSchedule();
  Clock::requireReachableEnd(time(), options());
  try {
    backend_ = plan_.platform->load(scene_.world, plan_.settings);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", input(), error.what()));
  }
  sampler_.measure(*backend_, {totalSteps(), time()});
  noteChoiceOfTree();
  if (options().twin) twin_ = std::make_unique<Twin>(plan_, scene_.world, step());
  advanceTwin(options().settings.dt);
  logGauges();
  takeOn(rivalFor(options()));
}

void Engine::takeUpProgress() {
  if (!scene_.progress) return;
  const RunProgress& progress = *scene_.progress;
  if (progress.hasBalance && scene_.savedOptions &&
      sameLaw(scene_.savedOptions->settings, options().settings))
    sampler_.setBaseline(progress.baseline);
  clock_.resume(progress, options().settings.dt);
}

void Engine::noteChoiceOfTree() {
  if (options().settings.kernel != automatic || plan_.settings.kernel != treeKernel ||
      plan_.settings.integrator == Integrator::block || std::exchange(toldOfTree_, true))
    return;
  const char* const onGpu = hasSeveralSoftenings(plan_.settings, workload_) ? "general" : "tensor";
  scene_.notes.push_back(fmt::format(
      "kernel auto chose the tree for {} bodies, at theta {}; for exact sums, use --kernel {}",
      workload_.bodies, plan_.settings.theta,
      plan_.platform == &platforms_.cpu() ? "simd" : onGpu));
}

void Engine::checkSchedule() {
  Options later = options();
  bool told = false;
  for (const ScheduledChange& due : options().schedule) {
    // An edit is made as soon as its step is reached.
    const std::int64_t slack = due.change.option->effect == Effect::event ? 1 : 0;
    if (due.step - slack >= options().steps.value_or(INT64_MAX) && !std::exchange(told, true)) {
      scene_.notes.push_back(fmt::format("the run ends before its change of {} at step {}",
                                         due.change.name(), due.step));
    }
    try {
      if (due.change.option->effect == Effect::event) {
        requireWellFormedEdit(due.change, world());
        continue;
      }
      later = afterChange(platforms_, later, due.change);
      makePlan(platforms_, later, workload());
    } catch (const InputError& error) {
      if (due.change.option->effect == Effect::event)
        throw InputError(fmt::format("at {}:{}", due.step, error.what()));
      throw InputError(fmt::format("at {}: {}", due.text(), error.what()));
    }
  }
}

void Engine::changeAll(const Layer& changes) {
  finish();
  Options next = afterChanges(platforms_, options(), changes);
  const auto branchOff = [&] {
    for (const Assignment& change : changes) scene_.provenance.branchOff(change, totalSteps());
  };
  if (!conversionBetween(options().scale, next.scale).changesNothing()) {
    convertTo(std::move(next));
    restartRival();
    return branchOff();
  }
  if (changes.has("units")) suitGravityToSolids(next, world());
  // An end that the run has passed no longer binds it.
  if (changes.has("dt") && !Clock::hasPassedEnd(time(), options()))
    Clock::requireReachableEnd(time(), next);
  const double now = time();
  const bool sameStep = next.settings.dt == options().settings.dt;
  const Plan plan = makePlan(platforms_, next, workload());
  const bool keepsRival =
      !changes.has("versus") && std::ranges::none_of(changes, [](const Assignment& each) {
        return each.option->steers() || each.option->is(trait::ofMachine);
      });
  std::unique_ptr<Engine> rival = keepsRival ? nullptr : rivalFor(next);
  switchTo(plan, next.twin);
  scene_.options = std::move(next);
  if (!keepsRival) takeOn(std::move(rival));
  // It is drawn alike.
  if (rival_) {
    Options& drawn = rival_->scene_.options;
    std::tie(drawn.overlay, drawn.cells, drawn.cellChoice) =
        std::tie(options().overlay, options().cells, options().cellChoice);
  }
  countChange();
  branchOff();
  if (!sameStep) clock_.reset(now);
  noteChoiceOfTree();
}

void Engine::countChange() {
  ++changeCount_;
  stepAtChange_ = totalSteps();
}

// The same run goes on in other units. Its errors count anew.
void Engine::convertTo(Options next) {
  const UnitConversion conversion = conversionBetween(options().scale, next.scale);
  currentWorld();
  RunSpec scene = scene_;
  convertUnits(scene, conversion);
  scene.options = std::move(next);
  const Plan plan = makePlan(platforms_, scene.options, workload());
  std::unique_ptr<Backend> backend = plan.platform->load(scene.world, plan.settings);
  const Diagnostics baseline = backend->measureDiagnostics();
  if (twin_) twin_ = std::make_unique<Twin>(plan, scene.world, step());
  sampler_.setBaseline(baseline);
  replaceBackend(std::move(backend));
  plan_ = plan;
  scene_ = std::move(scene);
  countChange();
  clock_.convert(conversion.of(dimension::time), scene_.world.time);
  if (grip_) {
    grip_ = {grip_->body, conversion.length * grip_->target,
             conversion.of(dimension::time) * grip_->duration};
  }
  advanceTwin(plan.settings.dt);
  gaugeLog_.clear();
  logGauges();
}

// A twin starts again at every change, and both copies are loaded alike.
void Engine::switchTo(const Plan& plan, bool twinned) {
  const bool lawHolds = sameLaw(plan.settings, plan_.settings);
  std::unique_ptr<Twin> twin =
      twinned ? std::make_unique<Twin>(plan, currentWorld(), step()) : nullptr;
  if (lawHolds && !twinned && plan.platform == plan_.platform &&
      sameNumbers(plan.settings, plan_.settings)) {
    backend_->configure(plan.settings);
  } else {
    std::unique_ptr<Backend> next = plan.platform->load(currentWorld(), plan.settings);
    if (!lawHolds) sampler_.setBaseline(next->measureDiagnostics());
    replaceBackend(std::move(next));
  }
  plan_ = plan;
  twin_ = std::move(twin);
  advanceTwin(plan.settings.dt);
  // The next frame shows how right the new variants are.
  sampler_.startOver(totalSteps());
}

void Engine::replaceBackend(std::unique_ptr<Backend> next) {
  collectTimeReports();
  earlierContact_ = contactReport();
  backend_ = std::move(next);
  keeper_.forget();
  stepAtLoad_ = step();
  stepAtSettling_.reset();
  sampler_.startOver(totalSteps());
}

void Engine::setEnd(std::optional<std::int64_t> steps, std::optional<double> until) {
  scene_.options.steps = steps;
  scene_.options.until = until;
}

}  // namespace lockstep
