// Gives each touch the force and the colour that it had in the last step, colours the new ones, and
// sorts them into the groups of colors.hpp. In a pile at rest nearly none is new, so this costs
// little.
#pragma once

#include "sim/core/atomics.hpp"
#include "sim/rigid/system.hpp"

namespace lockstep {

// Among the touches between two bodies, the one nearest to `lever`; or −1. Either body may have
// listed them.
template <class Real>
LOCKSTEP_HD int nearestTouch(const TouchList<Real>& list, int bodyCount, int earlier, int later,
                             Vec3<Real> lever) {
  int nearest = -1;
  Real least = 0;
  const auto search = [&](TouchRange range, int partner) {
    for (int i = range.first; i < range.end; ++i) {
      if (list.touches[i].partner != partner || !list.touches[i].touches) continue;
      const Vec3<Real> apart = list.touches[i].lever - lever;
      if (nearest >= 0 && dot(apart, apart) >= least) continue;
      nearest = i;
      least = dot(apart, apart);
    }
  };
  search(list.ofBody[earlier], later);
  if (nearest < 0 && later < bodyCount) search(list.ofBody[later], earlier);
  return nearest;
}

// A touch continues an old one if each is the other's nearest. So no force or colour is inherited
// twice, and the narrow phase need not name its points.
template <class Real>
LOCKSTEP_HD void inherit(const RigidSystem<Real>& system, int k) {
  const TouchList<Real> now = system.list();
  const TouchList<Real> last = system.lastList();
  const Ends ends = system.ends[k];
  const auto nearestIn = [&, earlier = system.bodyAt(ends.earlier),
                          later = system.bodyAt(ends.later)](const TouchList<Real>& list,
                                                             Vec3<Real> lever) {
    return nearestTouch(list, system.state.count, earlier, later, lever);
  };
  Touch<Real>& touch = now.touches[k];
  const int before = nearestIn(last, touch.lever);
  std::uint8_t color = notColored;
  // Two spheres have only one point.
  if (before >= 0 && (system.onlySpheres || nearestIn(now, last.touches[before].lever) == k)) {
    touch.force = last.touches[before].force;
    if (last.touches[before].color < colorCount) color = last.touches[before].color;
  }
  system.colorOf[k] = color;
  if (color == notColored) return;
  ends.forEachFree(
      [&](int slot) { setBitsAtomically(system.colorsTaken[slot], std::uint64_t{1} << color); });
}

// In each round every new touch bids for its two bodies. One that wins both takes the lowest colour
// that neither has. The bids are a fixed shuffle of the touches, so the outcome repeats.
template <class Real>
struct ColorNewTouches {
  RigidSystem<Real> system;

  // A later round's bids are lower, so the old ones need no clearing.
  static LOCKSTEP_HD std::uint64_t bidOf(int k, std::uint32_t round) {
    std::uint32_t shuffled = static_cast<std::uint32_t>(k) * 0x9e3779b1U;
    shuffled = (shuffled ^ (shuffled >> 15U)) * 0x85ebca6bU;
    return std::uint64_t{~round} << 32U | shuffled;
  }

  [[nodiscard]] LOCKSTEP_HD std::uint64_t freeColors(Ends ends) const {
    std::uint64_t taken = 0;
    ends.forEachFree([&](int slot) { taken |= system.colorsTaken[slot]; });
    return ~taken;
  }

  [[nodiscard]] LOCKSTEP_HD bool bid(int k, std::uint32_t round) const {
    if (system.colorOf[k] != notColored) return false;
    const Ends ends = system.ends[k];
    if (freeColors(ends) == 0) {
      system.colorOf[k] = beyondColors;
      ends.forEachFree([&](int slot) { incrementAtomically(system.uncolored[slot]); });
      return false;
    }
    ends.forEachFree([&](int slot) { lowerAtomically(system.claim[slot], bidOf(k, round)); });
    return true;
  }

  LOCKSTEP_HD void takeColor(int k, std::uint32_t round) const {
    if (system.colorOf[k] != notColored) return;
    const Ends ends = system.ends[k];
    bool won = true;
    ends.forEachFree([&](int slot) { won = won && system.claim[slot] == bidOf(k, round); });
    if (!won) return;
    const std::uint64_t free = freeColors(ends);
    const std::uint64_t lowest = free & (~free + 1);
    system.colorOf[k] = static_cast<std::uint8_t>(countBits(lowest - 1));
    ends.forEachFree([&](int slot) { system.colorsTaken[slot] |= lowest; });
  }

  template <class Team>
  LOCKSTEP_TASK void operator()(Team& team) const {
    const int count = system.count();
    for (std::uint32_t round = 1;; ++round) {
      if (team.reduce(
              count, [&](int k) { return bid(k, round) ? 1.0 : 0.0; }, Larger{}) == 0)
        break;
      team.forEach(count, [&](int k) { takeColor(k, round); });
    }
  }
};

template <class Real>
LOCKSTEP_HD int groupOfTouch(const RigidSystem<Real>& system, int k) {
  constexpr int tileSize = itemsPerTile<BodyVelocity<Real>>;
  const Ends ends = system.ends[k];
  const int first = (ends.earlier >= 0 ? ends.earlier : ends.later) / tileSize;
  const int second = (ends.later >= 0 ? ends.later : ends.earlier) / tileSize;
  const int color = system.colorOf[k];
  const bool withinTile = first == second && color < colorCount;
  return (withinTile ? first * colorCount : system.problem.colors.firstBetweenTiles()) + color;
}

template <class Real, class Executor>
void colorTouches(Executor& executor, RigidSystem<Real> system) {
  const int capacity = system.problem.capacity;
  const Colors colors = system.problem.colors;
  executor.forEach(capacity, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count()) inherit(system, k);
  });
  executor.runAsTeam(Colors::teamWidth(capacity), ColorNewTouches<Real>{system});

  // The host does not know the count, so the unused places are sorted too, to the end.
  executor.forEach(capacity, [=] LOCKSTEP_TASK(int k) {
    system.groupOf[k] = k < system.count() ? groupOfTouch(system, k) : colors.groups();
  });
  executor.sort(system.groupOf, system.sortedGroups, system.touchesByColor, capacity,
                static_cast<int>(std::bit_width(static_cast<unsigned>(colors.groups()))));
  executor.forEach(colors.groups() + 1, [=] LOCKSTEP_TASK(int group) {
    colors.start[group] =
        lowerBound(system.sortedGroups, 0, system.count(), static_cast<std::uint32_t>(group));
  });
}

}  // namespace lockstep
