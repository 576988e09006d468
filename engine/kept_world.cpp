#include "engine/kept_world.hpp"

#include <utility>

namespace lockstep {
namespace {

void swapBodies(World& a, World& b) {
  std::swap(a.bodies, b.bodies);
  std::swap(a.rigidBodies, b.rigidBodies);
  std::swap(a.names, b.names);
}

}  // namespace

World KeptWorld::world() const {
  World edited = *base_;
  PendingEdits(edits_).applyTo(edited);
  World world = surroundings_;
  swapBodies(world, edited);
  state_.into(world);
  return world;
}

KeptWorld WorldKeeper::keep(World& world, double time, Backend& backend) {
  KeptWorld kept;
  kept.state_ = backend.prepareDownload(Download::When::later);
  // They are large, and each download gives them anew.
  world.contacts = std::vector<CachedContact>();
  world.adaptive = {};
  world.mapping = {};
  kept.base_ = base_.lock();
  if (!kept.base_) {
    base_ = kept.base_ = std::make_shared<const World>(world);
    edits_ = {};
  }
  kept.edits_ = edits_;
  const auto putBack = [&](World* aside) { swapBodies(world, *aside); };
  World aside;
  swapBodies(world, aside);
  const std::unique_ptr<World, decltype(putBack)> guard(&aside, putBack);
  kept.surroundings_ = world;
  kept.surroundings_.time = time;
  return kept;
}

WorldKeeper::Cost WorldKeeper::costOf(const World& world, Backend& backend) const {
  const std::shared_ptr<const World> base = base_.lock();
  return {bytesOfSurroundings(world) + (base ? edits_.bytes() : 0) + backend.downloadBytes(),
          base ? bytesOf(*base) : bytesOf(world) - world.contacts.size() * sizeof(CachedContact),
          base.get()};
}

void WorldKeeper::follow(const WorldEdit& edit) {
  const std::shared_ptr<const World> base = base_.lock();
  if (!base || !edit.changesScene()) return;
  // Each kept world has a copy of the edits.
  if (edits_.isTooLongFor(edit, *base) || 32 * edits_.bytes() > bytesOf(*base)) return forget();
  edits_.append(edit);
}

void WorldKeeper::resume(const KeptWorld& kept) {
  base_ = kept.base_;
  edits_ = kept.edits_;
}

}  // namespace lockstep
