// Contact matching and incremental graph colouring. Each contact point inherits its force (the warm
// start) and colour from the last step, new ones are coloured, and all are sorted into the groups
// of colors.hpp. A pile at rest has almost no new contacts, so this costs little.
#pragma once

#include "sim/device/atomics.hpp"
#include "sim/step/rigid/system.hpp"

namespace lockstep {

// The contact point between two bodies that is nearest to `leverArm`, or −1 if there is none. It
// may be listed under either body.
template <class Real>
LOCKSTEP_HD int nearestContact(const ContactList<Real>& list, int bodyCount, int earlier, int later,
                               Vec3<Real> leverArm) {
  int nearest = -1;
  Real least = 0;
  const auto search = [&](ContactRange range, int partner) {
    for (int i = range.first; i < range.end; ++i) {
      if (list.contactPoints[i].partner != partner || !list.contactPoints[i].touches) continue;
      const Vec3<Real> apart = list.contactPoints[i].leverArm - leverArm;
      if (nearest >= 0 && dot(apart, apart) >= least) continue;
      nearest = i;
      least = dot(apart, apart);
    }
  };
  search(list.ofBody[earlier], later);
  if (nearest < 0 && later < bodyCount) search(list.ofBody[later], earlier);
  return nearest;
}

// A contact point matches an old one if each is the other's nearest. So no force or colour is
// inherited twice, and the narrow phase needs no feature ids.
template <class Real>
LOCKSTEP_HD void inherit(const RigidSystem<Real>& system, int k) {
  const ContactList<Real> now = system.list();
  const ContactList<Real> last = system.lastList();
  const Ends ends = system.ends[k];
  const auto nearestIn = [&, earlier = system.bodyAt(ends.earlier),
                          later = system.bodyAt(ends.later)](const ContactList<Real>& list,
                                                             Vec3<Real> leverArm) {
    return nearestContact(list, system.state.count, earlier, later, leverArm);
  };
  ContactPoint<Real>& contactPoint = now.contactPoints[k];
  const int before = nearestIn(last, contactPoint.leverArm);
  std::uint8_t color = notColored;
  // Two spheres have only one point.
  if (before >= 0 &&
      (system.onlySpheres || nearestIn(now, last.contactPoints[before].leverArm) == k)) {
    contactPoint.force = last.contactPoints[before].force;
    if (last.contactPoints[before].color < colorCount) color = last.contactPoints[before].color;
  }
  system.colorOf[k] = color;
  if (color == notColored) return;
  ends.forEachFree(
      [&](int slot) { setBitsAtomically(system.colorsTaken[slot], std::uint64_t{1} << color); });
}

// Parallel colouring in the manner of Jones and Plassmann. In each round every uncoloured contact
// bids for its two bodies with an atomic minimum. One that wins both takes the lowest colour that
// neither uses. A bid is a hash of the contact's index, so the result is deterministic.
template <class Real>
struct ColorNewContacts {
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
    ends.forEachFree([&](int slot) { atomicMinimum(system.claim[slot], bidOf(k, round)); });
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
LOCKSTEP_HD int groupOfContact(const RigidSystem<Real>& system, int k) {
  constexpr int tileSize = itemsPerTile<BodyVelocity<Real>>;
  const Ends ends = system.ends[k];
  const int first = (ends.earlier >= 0 ? ends.earlier : ends.later) / tileSize;
  const int second = (ends.later >= 0 ? ends.later : ends.earlier) / tileSize;
  const int color = system.colorOf[k];
  const bool withinTile = first == second && color < colorCount;
  return (withinTile ? first * colorCount : system.problem.colors.firstBetweenTiles()) + color;
}

template <class Real, class Executor>
void colorContacts(Executor& executor, RigidSystem<Real> system) {
  const int capacity = system.problem.capacity;
  const Colors colors = system.problem.colors;
  executor.forEach(capacity, [=] LOCKSTEP_TASK(int k) {
    if (k < system.count()) inherit(system, k);
  });
  executor.runAsTeam(Colors::teamWidth(capacity), ColorNewContacts<Real>{system});

  // The host does not know the count, so the whole buffer is sorted, with unused entries last.
  executor.forEach(capacity, [=] LOCKSTEP_TASK(int k) {
    system.groupOf[k] = k < system.count() ? groupOfContact(system, k) : colors.groups();
  });
  executor.sort(system.groupOf, system.sortedGroups, system.contactsByColor, capacity,
                static_cast<int>(std::bit_width(static_cast<unsigned>(colors.groups()))));
  executor.forEach(colors.groups() + 1, [=] LOCKSTEP_TASK(int group) {
    colors.start[group] =
        lowerBound(system.sortedGroups, 0, system.count(), static_cast<std::uint32_t>(group));
  });
}

}  // namespace lockstep
