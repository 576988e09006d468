#include "app/view/body_metadata.hpp"

#include <algorithm>
#include <mutex>

#include "sim/core/parallel.hpp"

namespace lockstep {
namespace {

// Empty for bodies that need no legend entry: planets have names, and a cluster's old stars only
// reuse the bulge's colour.
std::optional<StarKind> kindOf(const Body& body) {
  constexpr int bulgeType = 3;
  if (body.component == Component::dark) return StarKind::dark;
  if (body.component == Component::gas) return StarKind::gas;
  if (body.mass == 0) return StarKind::massless;
  if (body.component == Component::bulge && typeOf(body) == bulgeType) return StarKind::bulge;
  if (body.component != Component::star) return std::nullopt;
  if (body.system == addedSystem) return StarKind::added;
  return body.system % 2 == 1 ? StarKind::second : StarKind::first;
}

}  // namespace

std::vector<int> notableBodies(const World& world) {
  std::vector<int> notable;
  if (world.isRigid()) return notable;
  // Names make bodies notable only if they are rare, since a catalogue may name every star.
  const bool fewNames = std::ssize(world.names) <= fewBodies;
  const auto isNotable = tabulate(world.count(), [&](int i) -> char {
    const Component kind = world.bodies[i].component;
    return static_cast<char>(world.count() <= fewBodies || kind == Component::sun ||
                             kind == Component::planet || (fewNames && world.names.contains(i)));
  });
  for (int i = 0; i < world.count() && std::ssize(notable) < fewBodies; ++i) {
    if (isNotable[i] != 0) notable.push_back(i);
  }
  return notable;
}

BodyMetadata::BodyMetadata(const World& world)
    : marks_(world.bodies.size()), names_(world.names), notable_(notableBodies(world)) {
  std::mutex merging;
  bool inOrder = true;
  forEachStretch(world.count(), [&](int first, int end) {
    decltype(kinds_) kinds;
    bool ordered = true;
    for (int i = first; i < end; ++i) {
      const Body& body = world.bodies[i];
      marks_[i] = {body.component == Component::dark,
                   world.isRigid() && !world.rigidBodies[i].shape.isPoint()};
      if (const std::optional<StarKind> kind = kindOf(body); kind && !world.isRigid())
        kinds.set(static_cast<std::size_t>(*kind));
      ordered = ordered && body.id == i;
    }
    const std::scoped_lock lock(merging);
    kinds_ |= kinds;
    inOrder = inOrder && ordered;
  });
  for (const KinematicBody& fixed : world.kinematicBodies) marks_[fixed.body].isFreeSolid = false;
  const auto darkCount = std::ranges::count_if(marks_, &Marks::isDark);
  mixesDarkMatter_ = darkCount > 0 && darkCount < count();
  if (!inOrder) ids_ = tabulate(world.count(), [&](int i) { return world.bodies[i].id; });
}

std::optional<int> BodyMetadata::find(std::int64_t id) const {
  if (ids_.empty()) return id >= 0 && id < count() ? std::optional<int>(id) : std::nullopt;
  const auto [known, isNew] = found_.try_emplace(id);
  if (isNew) known->second = static_cast<int>(std::ranges::find(ids_, id) - ids_.begin());
  return known->second < count() ? std::optional(known->second) : std::nullopt;
}

std::vector<int> BodyMetadata::sample(bool withDarkMatter) const {
  constexpr std::int64_t most = 4096;
  std::vector<int> bodies = count() > most ? notable_ : std::vector<int>();
  const std::int64_t taken = std::min<std::int64_t>(count(), most);
  for (std::int64_t i = 0; i < taken; ++i) bodies.push_back(static_cast<int>(i * count() / taken));
  if (!withDarkMatter) std::erase_if(bodies, [&](int body) { return isDark(body); });
  return bodies;
}

}  // namespace lockstep
