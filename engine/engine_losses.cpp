// Point masses that leave a run: those that mergers absorb, and escapers. What they take along is
// entered in the ledger, so that the errors go on counting from the start.
#include <algorithm>

#include "engine/engine.hpp"
#include "sim/core/cancellation.hpp"
#include "sim/step/density_center.hpp"

namespace lockstep {

void Engine::removeAbsorbed() {
  if (plan_.settings.collisions != Collisions::merge) return;
  const CancellationScope toTheEnd;
  Mergers mergers = backend_->takeMergers();
  if (mergers.absorbed.empty()) return;
  WorldEdit edit{.removed = std::move(mergers.absorbed)};
  std::ranges::sort(edit.removed);
  prepareEdit(edit);
  RunSpec next = present();
  lockstep::removeAbsorbed(edit, next.world);
  reload(std::move(next), forces());
  sampler_.allowFor(mergers.ledger);
  ++editCount_;
}

// The search costs about as much as a step of leapfrog.
std::int64_t Engine::escapeInterval() const { return plan_.settings.escapeRadius > 0 ? 32 : 0; }

void Engine::removeEscapers() {
  const CancellationScope toTheEnd;
  const World& world = currentWorld();
  const MassSample sample = sampleByMass(backend_->scene().masses);
  std::vector<Vec3d> places;
  places.reserve(sample.bodies.size());
  for (const int body : sample.bodies) places.push_back(world.bodies[body].position);
  const Vec3d center = densityCenter(places, sample.shares);
  WorldEdit edit;
  for (int body = 0; body < world.count(); ++body) {
    if (length(world.bodies[body].position - center) > plan_.settings.escapeRadius)
      edit.removed.push_back(body);
  }
  if (edit.removed.empty()) return;
  if (std::ssize(edit.removed) == world.count())
    note(fmt::format("no body is left within the escape-radius at time {:.6g}", time()));

  const Diagnostics before = backend_->measureDiagnostics();
  prepareEdit(edit);
  RunSpec next = present();
  applyEdit(edit, next.world);
  reload(std::move(next), forces());
  const Diagnostics after = backend_->measureDiagnostics();
  Ledger taken{.work = after.internalEnergy() - before.internalEnergy()};
  taken.addImpulse(after.momentum - before.momentum,
                   after.internal.angularMomentum - before.internal.angularMomentum);
  sampler_.allowFor(taken);
  ++editCount_;
}

}  // namespace lockstep
