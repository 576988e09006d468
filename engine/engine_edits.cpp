// Changing what is simulated: the bodies, the walls' motions and the forces. And going back to an
// earlier state.
#include <fmt/core.h>

#include <algorithm>

#include "engine/engine.hpp"
#include "engine/load/physics_chooser.hpp"
#include "engine/load/solid_chooser.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/softening.hpp"
#include "sim/step/frame_change.hpp"
#include "sim/step/single_precision.hpp"

namespace lockstep {
namespace {

// Ids from 2^63 on are held wrapped: see body_id.hpp.
std::uint64_t idAfter(const std::vector<std::int64_t>& ids) {
  std::uint64_t next = 0;
  for (const std::int64_t id : ids) next = std::max(next, static_cast<std::uint64_t>(id) + 1);
  return next;
}

// Solids may have been given a G of 0, which a point mass can change: see self_gravity.hpp.
bool needsGravityFor(const WorldEdit& edit, const Options& options) {
  return options.settings.gravitationalConstant == 0 && options.sourceOf("G") == Source::chosen &&
         std::ranges::any_of(edit.added, [](const NewBody& each) {
           return each.rigidBody.shape.isPoint() && each.body.mass > 0;
         });
}

// Whether a new body has a softening that the settings would pass over.
bool needsOwnSofteningFor(const WorldEdit& edit, const Settings& settings) {
  return std::ranges::any_of(edit.added, [&](const NewBody& each) {
    return each.body.bringsSoftening() && softeningOf(each.body, settings) != each.body.softening;
  });
}

// Throws InputError if that would change the softening of the bodies that are there.
void turnOwnSofteningOn(const WorldEdit& edit, const World& before, Options& options) {
  const Settings earlier = options.settings;
  options = optionsFrom({{"own-softening", "on"}}, options);
  if (needsOwnSofteningFor(edit, options.settings))
    throw InputError(
        "type-softening would override the softening of a new body; leave one of the two out");
  const auto changes = [&](const Body& body) {
    return softeningOf(body, earlier) != softeningOf(body, options.settings);
  };
  if (std::ranges::any_of(before.bodies, changes)) {
    throw InputError(
        "a new body has a softening of its own, but own-softening is off, and other bodies have "
        "lengths that it would bring into use; turn it on, or leave the softening out");
  }
}

// The frame and the units that suited the bodies before may cost them their digits now.
void chooseNumbersAnew(RunSpec& scene) {
  scene.world.frame.reset();
  // Found once, for the test below and for loading.
  scene.world.frame = restFrameOf(scene.world);
  scene.world.computingLength = 0;
  Options& options = scene.options;
  if (options.settings.precision == Precision::float64 || options.isOverridden("precision") ||
      floatsResolve(scene.world, options.settings))
    return;
  options.settings.precision = Precision::float64;
  options.markChosen("precision", "for a clump that lies far out");
  scene.notes.emplace_back("took double precision, for a clump that lies far out");
}

void chooseForFirstBodies(RunSpec& scene, Platforms& platforms) {
  if (scene.world.bodies.empty()) return;
  Options& options = scene.options;
  if (scene.world.isRigid()) {
    suitGravityToSolids(options, scene.world);
    return chooseMissingForSolids(scene);
  }
  if (options.sourceOf("G") == Source::chosen) {
    options.settings.gravitationalConstant = gravitationalConstantIn(options.units);
    options.origins.erase("G");
  }
  chooseMissingPhysics(scene, false, platforms);
}

}  // namespace

std::vector<std::int64_t> Engine::edit(WorldEdit edit) {
  finish();
  std::vector<std::int64_t> ids = makeEdit(std::move(edit));
  noteEdit();
  return ids;
}

std::vector<std::int64_t> Engine::makeEdit(WorldEdit edit) {
  std::vector<std::int64_t> ids = prepareEdit(edit);
  const bool needsOptions =
      needsGravityFor(edit, options()) || needsOwnSofteningFor(edit, options().settings);
  if (needsOptions || !editInPlace(edit)) reload(edited(edit), forces());
  countEdit(edit);
  return ids;
}

void Engine::countEdit(const WorldEdit& edit) {
  if (edit.changesScene()) ++editCount_;
  if (!edit.walls.empty()) ++rebuildCount_;
  sampler_.forgetBaseline();
  sampler_.startOver(totalSteps());
  stepAtSettling_.reset();
}

// The world after the edit, with what its options then need.
RunSpec Engine::edited(const WorldEdit& edit) {
  RunSpec next = present();
  if (needsOwnSofteningFor(edit, options().settings))
    turnOwnSofteningOn(edit, next.world, next.options);
  applyEdit(edit, next.world);
  if (!next.world.isRigid()) chooseNumbersAnew(next);
  // What was chosen for a scene with no bodies means nothing.
  if (workload_.bodies == 0) {
    chooseForFirstBodies(next, platforms_);
    if (!forces().empty()) suitStepsToNewPhysics(next);
    return next;
  }
  if (needsGravityFor(edit, options())) suitGravityToSolids(next.options, next.world);
  const double gravity = next.options.settings.gravitationalConstant;
  const bool gainsGravity = gravity != options().settings.gravitationalConstant;
  if (gainsGravity)
    next.notes.push_back(
        fmt::format("all bodies attract each other from here, with G = {:.6g}, since a point mass "
                    "has come; G = 0 turns that off",
                    gravity));
  if (gainsGravity || (next.world.isRigid() && !workload_.rigid)) suitStepsToNewPhysics(next);
  return next;
}

// Gives the new bodies their ids.
std::vector<std::int64_t> Engine::prepareEdit(WorldEdit& edit) {
  if (edit.renumbering(workload_.bodies).countAfter > maxBodies)
    throw InputError("a scene holds at most " + std::to_string(maxBodies) + " bodies");
  std::vector<NewBody>& bodies = edit.added;
  // At the first edit, before any body is removed.
  if (!nextId_)
    nextId_ =
        std::max(idAfter(backend_->scene().ids), scene_.progress ? scene_.progress->nextId : 0);
  if (bodies.size() > UINT64_MAX - *nextId_)
    throw InputError("there is no id left above the highest in use");
  std::vector<std::int64_t> ids;
  ids.reserve(bodies.size());
  for (NewBody& each : bodies)
    ids.push_back(each.body.id = static_cast<std::int64_t>((*nextId_)++));
  return ids;
}

bool Engine::editInPlace(const WorldEdit& edit) {
  if (twin_ || !backend_->canEditInPlace(edit)) return false;
  Workload next = workload();
  Plan plan = plan_;
  if (edit.changesScene()) {
    copyEdited(backend_->scene(), edit, spareScene_);
    const int contacts = next.contacts;
    next = workloadOf(spareScene_);
    next.contacts = contacts;
    next.forces = forces();
    plan = makePlan(platforms_, options(), next);
  }
  backend_->edit(edit, spareScene_, plan.settings);
  plan_ = std::move(plan);
  workload_ = std::move(next);
  pendingEdits_.add(edit, scene_.world);
  keeper_.follow(edit);
  return true;
}

RunSpec Engine::present() { return {.world = currentWorld(), .options = options()}; }

// Takes the world, the options and the notes of `scene`. If it fails, nothing has changed.
void Engine::reload(RunSpec scene, std::vector<ForceFunction> forces) {
  World& world = scene.world;
  Options& options = scene.options;
  Workload workload = workloadOf(world);
  workload.contacts = static_cast<int>(world.contacts.size());
  workload.forces = std::move(forces);
  Plan plan = makePlan(platforms_, options, workload);
  std::unique_ptr<Backend> next = plan.platform->load(world, plan.settings);
  twin_ = options.twin ? std::make_unique<Twin>(plan, world, step()) : nullptr;
  const double now = time();
  const bool sameStep = options.settings.dt == scene_.options.settings.dt;
  replaceBackend(std::move(next));
  pendingEdits_ = {};
  scene_.world = std::move(world);
  scene_.options = std::move(options);
  workload_ = std::move(workload);
  plan_ = std::move(plan);
  if (!sameStep) clock_.reset(now);
  for (std::string& text : scene.notes) note(std::move(text));
  advanceTwin(plan_.settings.dt);
}

// For a change that a program has made, which the rival has not heard of.
void Engine::noteEdit() {
  scene_.provenance.branchOff({*findEvent("event"), "edit"}, totalSteps());
  restartRival();
}

void Engine::setForces(std::vector<ForceFunction> forces) {
  RunSpec next = present();
  forces.empty() ? leaveLeapfrog(next, platforms_) : suitStepsToNewPhysics(next);
  reload(std::move(next), std::move(forces));
  sampler_.forgetBaseline();
  noteEdit();
}

void Engine::startCuedMotions() {
  requireCuedMotion(world());
  RunSpec next = present();
  if (cueMotions(next.world) == 0) note("the last turn has not ended yet");
  reload(std::move(next), forces());
}

SavedRun Engine::save() {
  // Within a step a force sees estimated velocities, which loading cannot give it again. So this
  // run goes on from a load as well, and a restored one has its bits.
  if (!forces().empty()) reload(present(), forces());
  if (!sampler_.hasBaseline()) measure();
  return {keepWorld(),
          input(),
          options(),
          scene_.unmodelled,
          scene_.provenance,
          clock_,
          agenda_.changesMade(),
          sampler_.baseline(),
          contactReport(),
          forces(),
          grip_,
          nextId_};
}

WorldKeeper::Cost Engine::savingCost() {
  WorldKeeper::Cost cost = keeper().costOf(scene_.world, *backend_);
  for (const GasField& field : scene_.unmodelled.gasFields)
    cost.ownBytes += field.values.size() * sizeof(double);
  return cost;
}

void Engine::restore(const SavedRun& saved) {
  goBackTo(saved, saved.options);
  agenda_.forgetVisits();
  // Ids that were given since stay used, and the state may be another run's.
  nextId_ = std::max(nextId_.value_or(0), idAfter(backend_->scene().ids));
  restartRival();
}

void Engine::rewindTo(const SavedRun& saved, Options options) {
  goBackTo(saved, std::move(options));
  nextId_ = saved.nextId;
  restartRival();
}

void Engine::dropVisitorsPast(std::int64_t step) {
  if (agenda_.dropVisitorsPast(step))
    note(
        "the outputs that are written during the run have stopped, since it was taken back and "
        "changed");
}

void Engine::goBackTo(const SavedRun& saved, Options options) {
  finish();
  const Clock now = std::exchange(clock_, saved.clock);
  try {
    reload({.world = saved.world.world(), .options = std::move(options)}, saved.forces);
  } catch (...) {
    clock_ = now;
    throw;
  }
  keeper_.resume(saved.world);
  clock_ = saved.clock;
  scene_.input = saved.input;
  scene_.unmodelled = saved.unmodelled;
  scene_.provenance = saved.provenance;
  agenda_.rewind(saved.changesMade);
  sampler_.setBaseline(saved.baseline);
  earlierContact_ = saved.contact;
  grip_ = saved.grip;
  landing_.reset();
  stoppedWithinStep_ = false;
  ++editCount_;
  ++rebuildCount_;
  countChange();
  logGauges();
}

}  // namespace lockstep
