// Changing what is simulated: the bodies, the walls' motions and the forces. And going back to an
// earlier state.
#include <algorithm>

#include "engine/engine.hpp"
#include "engine/load/physics_chooser.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// Ids from 2^63 on are held wrapped: see body_id.hpp.
std::uint64_t idAfter(const std::vector<std::int64_t>& ids) {
  std::uint64_t next = 0;
  for (const std::int64_t id : ids) next = std::max(next, static_cast<std::uint64_t>(id) + 1);
  return next;
}

}  // namespace

bool hasCuedMotion(const World& world) {
  const auto waits = [](const auto& each) { return each.motion.onCue; };
  return std::ranges::any_of(world.walls, waits) ||
         std::ranges::any_of(world.kinematicBodies, waits);
}

void requireCuedMotion(const World& world) {
  if (!hasCuedMotion(world))
    throw InputError("nothing in this scene turns: none of its motions has on_cue = true");
}

std::vector<std::int64_t> Engine::edit(BodyEdit edit) {
  finish();
  const int count = edit.renumbering(workload_.bodies).countAfter;
  if (count > maxBodies)
    throw InputError("a scene holds at most " + std::to_string(maxBodies) + " bodies");
  std::vector<std::int64_t> ids = giveIds(edit.added);
  if (!editInPlace(edit)) {
    World world = currentWorld();
    applyEdit(edit, world);
    Options next = options();
    std::string note;
    if (world.isRigid() && !workload_.rigid) note = suitStepsToNewPhysics(next, world);
    reload(std::move(world), std::move(next), forces());
    if (!note.empty()) scene_.notes.push_back(note);
  }
  sampler_.forgetBaseline();
  sampler_.startOver(totalSteps());
  stepAtSettling_.reset();
  noteEdit();
  return ids;
}

std::vector<std::int64_t> Engine::giveIds(std::vector<NewBody>& bodies) {
  // At the first edit, before any body is removed.
  if (!nextId_) nextId_ = idAfter(backend_->scene().ids);
  if (bodies.size() > UINT64_MAX - *nextId_)
    throw InputError("there is no id left above the highest in use");
  std::vector<std::int64_t> ids;
  ids.reserve(bodies.size());
  for (NewBody& each : bodies)
    ids.push_back(each.body.id = static_cast<std::int64_t>((*nextId_)++));
  return ids;
}

bool Engine::editInPlace(const BodyEdit& edit) {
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
  return true;
}

// If it fails, nothing has changed.
void Engine::reload(World world, Options options, std::vector<ForceFunction> forces) {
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
  advanceTwin(plan_.settings.dt);
}

void Engine::noteEdit() { scene_.provenance.branchOff({eventOption(), "edit"}, totalSteps()); }

void Engine::setForces(std::vector<ForceFunction> forces) {
  World world = currentWorld();
  Options next = options();
  const std::string note = forces.empty() ? "" : suitStepsToNewPhysics(next, world);
  reload(std::move(world), std::move(next), std::move(forces));
  if (!note.empty()) scene_.notes.push_back(note);
  sampler_.forgetBaseline();
  noteEdit();
}

void Engine::turn() {
  requireCuedMotion(world());
  World world = currentWorld();
  if (cueMotions(world) == 0) scene_.notes.emplace_back("the last turn has not ended yet");
  reload(std::move(world), options(), forces());
  noteEdit();
}

void Engine::refreshForces() {
  reload(currentWorld(), options(), forces());
  noteEdit();
}

SavedRun Engine::save() {
  if (!sampler_.hasBaseline()) measure();
  currentWorld();
  return {scene_, clock_, agenda_.changesMade(), sampler_.baseline(), contactReport(), forces()};
}

void Engine::restore(const SavedRun& saved) {
  finish();
  const Clock now = std::exchange(clock_, saved.clock);
  try {
    reload(saved.scene.world, saved.scene.options, saved.forces);
  } catch (...) {
    clock_ = now;
    throw;
  }
  clock_ = saved.clock;
  scene_.input = saved.scene.input;
  scene_.unmodelled = saved.scene.unmodelled;
  scene_.provenance = saved.scene.provenance;
  agenda_.rewind(saved.changesMade);
  sampler_.setBaseline(saved.baseline);
  earlierContact_ = saved.contact;
  // Ids that were given since stay used, and the state may be another run's.
  nextId_ = std::max(nextId_.value_or(0), idAfter(backend_->scene().ids));
  ++changeCount_;
  stepAtChange_ = totalSteps();
}

}  // namespace lockstep
