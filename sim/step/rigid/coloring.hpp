// Contact matching and incremental graph colouring. Each contact point inherits its force (the warm
// start) from the last step, and each patch its colour. New patches are coloured, and all are
// sorted into the groups of colors.hpp. A pile at rest has almost no new ones, so this costs
// little.
#pragma once

#include <utility>

#include "sim/device/atomics.hpp"
#include "sim/step/rigid/impacts.hpp"

namespace lockstep {

// The points that touched between two bodies, which may be listed under either.
template <class Real, class Visit>
LOCKSTEP_HD void forEachPointBetween(const ContactList<Real>& list, int bodyCount, int earlier,
                                     int later, Visit visit) {
  bool found = false;
  const auto search = [&](ContactRange range, int partner) {
    for (int i = range.first; i < range.end; ++i) {
      if (list.contactPoints[i].partner != partner || !list.contactPoints[i].touches) continue;
      found = true;
      visit(i, list.contactPoints[i]);
    }
  };
  search(list.ofBody[earlier], later);
  if (!found && later < bodyCount) search(list.ofBody[later], earlier);
}

// Of the contact points that it is shown, keeps the one nearest to a lever arm.
template <class Real>
struct NearestPoint {
  Vec3<Real> leverArm;
  int index = -1;
  Real least = 0;

  LOCKSTEP_HD void consider(int candidate, const ContactPoint<Real>& contactPoint) {
    const Vec3<Real> apart = contactPoint.leverArm - leverArm;
    if (index >= 0 && dot(apart, apart) >= least) return;
    index = candidate;
    least = dot(apart, apart);
  }
};

// A contact point matches an old one if each is the other's nearest. So no force is inherited
// twice, and the narrow phase needs no feature ids.
template <class Real>
LOCKSTEP_HD void inherit(const RigidSystem<Real>& system, int k) {
  const ContactList<Real> now = system.list();
  const ContactList<Real> last = system.lastList();
  const Ends ends = system.ends[k];
  const int earlier = system.bodyAt(ends.earlier);
  const int later = system.bodyAt(ends.later);
  NearestPoint<Real> before{now.contactPoints[k].leverArm};
  std::uint8_t color = notColored;
  forEachPointBetween(last, system.state.count, earlier, later,
                      [&](int i, const ContactPoint<Real>& old) {
                        before.consider(i, old);
                        color = lesser(color, old.color);
                      });
  bool matches = before.index >= 0;
  // A sphere has only one point on another, or on a plane.
  if (matches && (!system.onlySpheres || (system.hasMeshes && later >= system.state.count))) {
    NearestPoint<Real> back{last.contactPoints[before.index].leverArm};
    forEachPointBetween(now, system.state.count, earlier, later,
                        [&](int i, const ContactPoint<Real>& rival) { back.consider(i, rival); });
    matches = back.index == k;
  }
  if (matches) now.contactPoints[k].force = last.contactPoints[before.index].force;
  if (system.resistsTurning) now.torques[k] = matches ? last.torques[before.index] : Vec3<Real>{};

  PlaceInPatch& place = system.places[k];
  if (place.layer != 0) return;
  if (!place.inherits || color >= colorCount) {
    system.hashes[k] = system.hashOf(ends);
    system.waiting[0][takeTicket(system.tickets->waiting[0])] = k;
    return;
  }
  place.color = color;
  ends.forEachFree(
      [&](int slot) { setBitsAtomically(system.colorsTaken[slot], std::uint64_t{1} << color); });
}

template <class Real>
LOCKSTEP_HD std::uint64_t freeColors(const RigidSystem<Real>& system, Ends ends) {
  std::uint64_t taken = 0;
  ends.forEachFree([&](int slot) { taken |= system.colorsTaken[slot]; });
  return ~taken;
}

// Each colour costs a sweep a barrier. So a patch gives up a high one once a lower one is free, or
// a heap would keep all that it needed at its most crowded.
template <class Real>
LOCKSTEP_HD std::uint8_t colorToKeep(const RigidSystem<Real>& system, int k) {
  constexpr int alwaysInUse = 6;
  const std::uint8_t color = system.places[k - system.places[k].layer].color;
  if (color < alwaysInUse || color >= colorCount) return color;
  return (freeColors(system, system.ends[k]) & ((std::uint64_t{1} << color) - 1)) != 0 ? notColored
                                                                                       : color;
}

// Parallel colouring in the manner of Jones and Plassmann. In each round every waiting patch bids
// for its two bodies with an atomic minimum. One that wins both takes the lowest colour that
// neither uses, and the others wait for the next round. A bid is a hash of the patch's
// bodies, so the result does not depend on the order in which they wait.
template <class Real>
struct ColorNewPatches {
  RigidSystem<Real> system;

  // From the top: 13 bits that fall with the round, so that old bids need no clearing, 22 of the
  // hash, and the point's index, which breaks ties. A body runs out of colours in far fewer rounds.
  [[nodiscard]] LOCKSTEP_HD std::uint64_t bidOf(int k, std::uint32_t round) const {
    return std::uint64_t{~round - 1} << 51U | std::uint64_t{system.hashes[k] >> 10U} << 29U |
           static_cast<std::uint32_t>(k);
  }

  LOCKSTEP_HD void bid(int k, std::uint32_t round) const {
    const Ends ends = system.ends[k];
    if (freeColors(system, ends) == 0) {
      system.places[k].color = beyondColors;
      return;
    }
    const std::uint64_t own = bidOf(k, round);
    ends.forEachFree([&](int slot) { atomicMinimum(system.claim[slot], own); });
  }

  // Returns whether it has to wait.
  [[nodiscard]] LOCKSTEP_HD bool takeColor(int k, std::uint32_t round) const {
    const Ends ends = system.ends[k];
    bool won = true;
    ends.forEachFree([&](int slot) { won &= system.claim[slot] == bidOf(k, round); });
    if (!won) return system.places[k].color == notColored;
    const std::uint64_t free = freeColors(system, ends);
    const std::uint64_t lowest = free & (~free + 1);
    system.places[k].color = static_cast<std::uint8_t>(countBits(lowest - 1));
    ends.forEachFree([&](int slot) { system.colorsTaken[slot] |= lowest; });
    return false;
  }

  template <class Team>
  LOCKSTEP_TASK void operator()(Team& team) const {
    std::uint64_t* const counts = system.tickets->waiting;
    int* now = system.waiting[0];
    int* next = system.waiting[1];
    for (std::uint32_t round = 0; !system.halted() && counts[round % 2] > 0; ++round) {
      const auto count = static_cast<int>(counts[round % 2]);
      std::uint64_t& left = counts[1 - round % 2];
      team.forEach(count, [&](int i) {
        if (i == 0) left = 0;
        bid(now[i], round);
      });
      team.forEach(count, [&](int i) {
        if (const int k = now[i]; takeColor(k, round)) next[takeTicket(left)] = k;
      });
      now = std::exchange(next, now);
    }
  }
};

// By group, and within a group the largest patches first.
template <class Real>
LOCKSTEP_HD std::uint32_t sortKeyOf(const RigidSystem<Real>& system, int k) {
  constexpr int tileSize = itemsPerTile<BodyVelocity<Real>>;
  const Colors& colors = system.problem.colors;
  const Ends ends = system.ends[k];
  const int first = (ends.earlier >= 0 ? ends.earlier : ends.later) / tileSize;
  const int second = (ends.later >= 0 ? ends.later : ends.earlier) / tileSize;
  const PlaceInPatch place = system.places[k];
  const std::uint8_t color = system.places[k - place.layer].color;
  const int tile =
      first == second && color < colorCount && first < colors.tiles ? first : colors.tiles;
  return static_cast<std::uint32_t>(colors.groupOf(tile, color, place.layer) + 1) * colors.layers -
         place.size;
}

template <class Real, class Executor>
void colorContacts(Executor& executor, RigidSystem<Real> system) {
  const int capacity = system.capacity;
  const Colors colors = system.problem.colors;
  executor.forEach(capacity, [=] LOCKSTEP_TASK(int k) {
    if (k >= system.count()) return;
    inherit(system, k);
    noteSupport(system, k);
  });
  executor.runAsTeam(Colors::teamWidth(capacity / colors.layers), ColorNewPatches<Real>{system});

  // The host does not know the count, so the whole buffer is sorted, with unused entries last.
  const std::uint32_t unused = static_cast<std::uint32_t>(colors.groups()) * colors.layers;
  executor.forEach(capacity, [=] LOCKSTEP_TASK(int k) {
    system.sortKeys[k] = k < system.count() ? sortKeyOf(system, k) : unused;
  });
  executor.sort(system.sortKeys, system.sortedKeys, system.contactsByColor, capacity,
                static_cast<int>(std::bit_width(unused)));
  executor.forEach(colors.groups() + 1, [=] LOCKSTEP_TASK(int group) {
    colors.start[group] = lowerBound(system.sortedKeys, 0, system.count(),
                                     static_cast<std::uint32_t>(group) * colors.layers);
  });
}

}  // namespace lockstep
