// Collision detection: sort the bodies into cells, list the pairs that may touch, and then list
// their contact points. Each list is made by counting, a prefix sum, and filling. The narrow phase
// has a thread for each pair, so that a body with many neighbours holds up no others. It is too
// costly to run twice, so it sets its points aside as it counts them.
#pragma once

#include "sim/step/rigid/contact_finder.hpp"
#include "sim/step/rigid/joint_assembly.hpp"
#include "sim/step/rigid/neighbours.hpp"
#include "sim/step/rigid/part_finder.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_HD Real sweptRadiusOf(const RigidSystem<Real>& system, int body, Vec3d velocity) {
  const Shape<Real> shape = system.state.shape[body];
  const Real speed = length((velocity - system.notes->drift).template as<Real>());
  return shape.outerRadius() + Real(0.75) * speed * system.timeStep() +
         Real(closedGap / 2) * shape.innerRadius() +
         marginOf(system, shape.innerRadius(), fallOf(system, body));
}

template <class Real>
LOCKSTEP_HD void findCell(const RigidSystem<Real>& system, int body) {
  const CellGrid<Real>& grid = system.grid;
  if (system.state.shape[body].isPoint()) {
    grid.cellOfBody[body] = grid.cellCount - 1;
    return;
  }
  const RigidBodyState state = midpointOf(system, body);
  const Real radius = sweptRadiusOf(system, body, state.velocity);
  const int index = grid.levelFor(system.traits[body].levelAtRest, radius);
  const GridLevel level = grid.levelAt(index);
  if (!level.holds(radius)) system.status().limitStep(2 * radius * level.cellsPerLength);
  grid.levelOfBody[body] = static_cast<std::uint8_t>(index);
  grid.cellOfBody[body] =
      level.cellAt(level.coordinatesOf(sweptCenterOf(system, state.position, state.velocity)));
  setFlags(system.notes->levelsInUse, std::uint64_t{1} << index);
}

template <class Real>
LOCKSTEP_HD void fillSlot(const RigidSystem<Real>& system, int slot) {
  const int body = system.grid.bodyOfSlot[slot];
  const RigidBodyState state = midpointOf(system, body);
  const Shape<Real> shape = system.state.shape[body];
  system.grid.slotOfBody[body] = slot;
  system.colorsTaken[slot] = 0;
  system.claim[slot] = ~std::uint64_t{0};
  system.impactReports[slot] = {};
  system.agitation[slot] = {};
  system.movers[slot] = {state.position, state.velocity, state.angularVelocity.template as<Real>(),
                         shape.innerRadius()};

  // The bounding sphere is widened by the rounding error of its centre, which grows with the
  // distance from the origin.
  const Vec3<Real> center =
      sweptCenterOf(system, state.position, state.velocity).template as<Real>();
  const Real radius = sweptRadiusOf(system, body, state.velocity);
  const Real extent = radius + std::abs(center.x) + std::abs(center.y) + std::abs(center.z);
  system.grid.bounds[slot] =
      extend(center, radius + 2 * std::numeric_limits<Real>::epsilon() * extent);

  if (system.orientations == nullptr) return;
  const bool tumbles = shape.kind() != ShapeKind::sphere;
  const double time = tumbles && system.traits[body].fixed == 0 ? system.dt / 2 : 0;
  system.orientations[slot] =
      turned(state.orientation, state.angularVelocity, time).template as<Real>();
  if (tumbles) system.status().limitStep(length(state.angularVelocity) * system.dt / mostTurn);
}

template <class Real, class Executor>
void sortIntoCells(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.state.count;
  const CellGrid<Real> grid = system.grid;
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int body) {
    if (!system.halted()) findCell(system, body);
  });
  executor.sort(grid.cellOfBody, grid.cellOfSlot, grid.bodyOfSlot, bodies,
                static_cast<int>(std::bit_width(static_cast<unsigned>(grid.cellCount - 1))));
  // Each thread does one binary search and then scans a few cells, since cells hold few bodies.
  constexpr int run = 4;
  executor.forEach(grid.cellCount / run + 1, [=] LOCKSTEP_TASK(int i) {
    auto cell = static_cast<std::uint32_t>(run * i);
    int slot = lowerBound(grid.cellOfSlot, 0, bodies, cell);
    for (const std::uint32_t end = lesser(run * i + run, grid.cellCount + 1); cell < end; ++cell) {
      while (slot < bodies && grid.cellOfSlot[slot] < cell) ++slot;
      grid.cellStart[cell] = slot;
    }
  });
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (!system.halted()) fillSlot(system, slot);
  });
}

// Nothing is ever dropped: the host grows the buffers and takes the step again. Returns how many of
// the pairs or points the step goes on with.
template <class Real>
LOCKSTEP_HD int admit(const RigidSystem<Real>& system, std::int64_t found) {
  StepStatus& status = system.status();
  if (!status.faulted() && found > system.capacity) {
    status.contactsFound = found;
    status.raise(Fault::contactsOverflow);
  }
  if (status.faulted()) status.halted = 1;
  return system.halted() ? 0 : static_cast<int>(found);
}

// Radii in the wrong units make every pair touch, and counting a million bodies' pairs would take
// hours. So counting stops once the total exceeds what memory could hold, and the step then fails.
template <bool onlySpheres, bool periodic, class Real>
LOCKSTEP_TASK int countPairs(const RigidSystem<Real>& system, int slot) {
  constexpr int crowd = 64;
  std::uint64_t& inCrowds = system.notes->pairsInCrowds;
  if (system.halted() || readAtomically(inCrowds) > system.mostContactPoints) return 0;
  const SweptBody<Real, onlySpheres> own(system, slot);
  const int pairs = Neighbours<Real, periodic>(system, slot).keepIf([&](int other) {
    return own.mayTouch(other);
  });
  if (pairs > crowd) addAtomically(inCrowds, pairs);
  return pairs;
}

// See motion_limits.hpp. Walls are taken to be at rest.
template <bool onlySpheres, class Real, class Near>
LOCKSTEP_TASK void noteAgitation(const RigidSystem<Real>& system, int slot,
                                 const Near& neighbours) {
  const auto turning = [&](int at) -> Real {
    if constexpr (onlySpheres)
      return 0;
    else
      return length(system.movers[at].angularVelocity) *
             system.state.shape[system.grid.bodyOfSlot[at]].coreRadius();
  };
  const Vec3d velocity = system.movers[slot].velocity;
  const Real own = turning(slot);
  Real fastest = system.wallCount > 0 ? length(velocity.template as<Real>()) + own : 0;
  neighbours.forEachKept([&](int other) {
    const Real speed = length((velocity - system.movers[other].velocity).template as<Real>()) +
                       own + turning(other);
    system.agitation[other].offer(speed * system.timeStep());
    fastest = std::fmax(fastest, speed);
  });
  system.agitation[slot].offer(fastest * system.timeStep());
}

template <bool onlySpheres, bool periodic, class Real, class Executor>
void listPairs(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.state.count;
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (system.halted()) return;
    const Neighbours<Real, periodic> neighbours(system, slot);
    neighbours.find();
    noteAgitation<onlySpheres>(system, slot, neighbours);
  });
  executor.forEach(bodies + 1, [=] LOCKSTEP_TASK(int slot) {
    system.pairStart[slot] = slot < bodies ? countPairs<onlySpheres, periodic>(system, slot) : 0;
  });
  executor.exclusiveScan(system.pairStart, bodies + 1);
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    system.notes->pairCount = admit(system, system.pairStart[bodies]);
  });
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (system.halted()) return;
    CandidatePair* next = system.pairs + system.pairStart[slot];
    Neighbours<Real, periodic>(system, slot)
        .forEachPassed(
            [&](int other) { return SweptBody<Real, onlySpheres>(system, slot).mayTouch(other); },
            [&](int other) {
              *next++ = {slot, other};
            });
  });
}

// Calls find(take) for one source of points, counts them and sets them aside, each described from
// the earlier body. `points` are those that the source already has.
template <class Real, class Body, class Find>
LOCKSTEP_TASK void setPointsAside(const RigidSystem<Real>& system, const Body& own, int source,
                                  int points, Find find) {
  find([&](Found<Real> found) {
    Ends ends{own.end(), found.partnerEnd};
    if (found.partner < own.body()) {
      const Vec3<Real> leverArm = found.point.leverArm;
      found.point = {found.encounter.laterLeverArm, -found.point.normal, found.point.gap};
      found.encounter.laterLeverArm = leverArm;
      found.encounter.velocity = -found.encounter.velocity;
      ends = {ends.later, ends.earlier};
    }
    const int ordinal = points++;
    const std::uint64_t place = takeTicket(system.tickets->found);
    if (place >= static_cast<std::uint64_t>(system.capacity)) return;
    system.found[place] = {found.point.leverArm,
                           found.partner,
                           found.point.normal,
                           found.point.gap,
                           found.encounter,
                           ends,
                           source,
                           ordinal};
  });
  system.pointStart[source] = points;
}

template <class Real>
LOCKSTEP_HD int wallSourceOf(const RigidSystem<Real>& system, int slot) {
  return static_cast<int>(system.pairStart[slot + 1]) + slot;
}

template <bool onlySpheres, class Real, class Executor>
void findPoints(Executor& executor, RigidSystem<Real> system) {
  using Finder = ContactFinder<Real, onlySpheres>;
  const int bodies = system.state.count;
  const int capacity = system.capacity;
  executor.forEachUneven(capacity + 1, [=] LOCKSTEP_TASK(int index) {
    // The host does not know the count, so the prefix sum runs over the unused sources too.
    if (index >= system.notes->pairCount) {
      system.pointStart[index + bodies] = 0;
      return;
    }
    const CandidatePair pair = system.pairs[index];
    const Finder finder(system, pair.slot);
    setPointsAside(system, finder.own(), index + pair.slot, 0,
                   [&](auto take) { finder.withNeighbour(pair.partnerSlot, take); });
  });
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (system.halted()) {
      system.pointStart[slot] = 0;
      return;
    }
    const Finder finder(system, slot);
    setPointsAside(system, finder.own(), wallSourceOf(system, slot), 0,
                   [&](auto take) { finder.withWalls(take); });
  });
}

template <class Real, class Executor>
void findPointsOfParts(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.state.count;
  const int pairs = system.hasCompounds ? system.capacity : 0;
  // A GPU's warp takes as long as its slowest thread. Half of a heap's pairs turn out to be apart,
  // and a few in a hundred need a search in time. So the former are dropped first, and the latter
  // are put together.
  executor.forEachUneven(pairs, [=] LOCKSTEP_TASK(int index) {
    if (index >= system.notes->pairCount) return;
    const CandidatePair pair = system.pairs[index];
    NearPair<Real> near{index};
    if (!PartFinder<Real>(system, pair.slot).isNear(pair.partnerSlot, near)) return;
    system.nearPairs[near.isQuick ? takeTicket(system.tickets->quickPairs)
                                  : pairs - 1 - takeTicket(system.tickets->slowPairs)] = near;
  });
  executor.forEachLarge(pairs, [=] LOCKSTEP_TASK(int place) {
    const int slow = static_cast<int>(system.tickets->slowPairs);
    if (system.halted() || place - slow >= static_cast<int>(system.tickets->quickPairs)) return;
    const NearPair<Real>& near = system.nearPairs[place < slow ? pairs - 1 - place : place - slow];
    const CandidatePair pair = system.pairs[near.index];
    const PartFinder<Real> finder(system, pair.slot);
    const int source = near.index + pair.slot;
    setPointsAside(system, finder.own(), source, static_cast<int>(system.pointStart[source]),
                   [&](auto take) { finder.withNeighbour(pair.partnerSlot, near, take); });
  });
  executor.forEachUneven(system.hasCompounds ? bodies : 0, [=] LOCKSTEP_TASK(int slot) {
    if (system.halted()) return;
    const PartFinder<Real> finder(system, slot);
    const int source = wallSourceOf(system, slot);
    setPointsAside(system, finder.own(), source, static_cast<int>(system.pointStart[source]),
                   [&](auto take) { finder.withWalls(take); });
  });
  executor.forEachUneven(system.hasMeshes ? bodies : 0, [=] LOCKSTEP_TASK(int slot) {
    if (system.halted()) return;
    const PartFinder<Real> finder(system, slot);
    const int source = wallSourceOf(system, slot);
    setPointsAside(system, finder.own(), source, static_cast<int>(system.pointStart[source]),
                   [&](auto take) { finder.withMeshes(take); });
  });
}

// Each pair of bodies has its own first corner and direction around a patch. If all patches were
// swept alike, their errors would add up, and a wall of boxes would lean.
template <class Real>
LOCKSTEP_HD int layerOf(const RigidSystem<Real>& system, Ends ends, int corner, int size) {
  const std::uint32_t choice = system.hashOf(ends) >> 16U;
  return static_cast<int>(((choice % 2 == 0 ? corner : size - 1 - corner) + choice / 2) % size);
}

// A source's points all have the same free bodies, so they make up patches.
template <class Real>
LOCKSTEP_HD void listPoint(const RigidSystem<Real>& system, const FoundPoint<Real>& found) {
  const auto first = static_cast<int>(system.pointStart[found.source]);
  const int points = static_cast<int>(system.pointStart[found.source + 1]) - first;
  const int layers = system.problem.colors.layers;
  const int before = found.ordinal - found.ordinal % layers;
  const int size = lesser(layers, points - before);
  const int layer = size > 1 ? layerOf(system, found.ends, found.ordinal - before, size) : 0;
  const int k = first + before + layer;
  system.ends[k] = found.ends;
  system.encounters[k] = found.encounter;
  system.list().contactPoints[k] = {found.leverArm, found.partner,      found.normal, found.gap, {},
                                    notColored,     ContactState::open, true};
  system.places[k] = {static_cast<std::uint8_t>(layer), static_cast<std::uint8_t>(size), notColored,
                      k == first};
  noteImpact(system, k);
}

template <class Real, class Executor>
void listPoints(Executor& executor, RigidSystem<Real> system) {
  const int sources = system.capacity + system.state.count;
  executor.exclusiveScan(system.pointStart, sources + 1);
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    system.notes->contactCount = admit(system, system.pointStart[sources] + system.joints.points);
    system.notes->blockCount = system.blockOf(system.count());
  });
  executor.forEach(system.joints.count, [=] LOCKSTEP_TASK(int joint) {
    if (!system.halted()) JointAssembly<Real>(system, joint).list();
  });
  executor.forEach(greater(system.capacity, system.state.count), [=] LOCKSTEP_TASK(int i) {
    if (system.halted()) return;
    if (i < system.count() - system.joints.points)
      listPoint(system, FoundPoint<Real>(system.found[i]));
    if (i >= system.state.count) return;
    const auto startOf = [&](int slot) {
      return static_cast<int>(system.pointStart[system.pairStart[slot] + slot]);
    };
    system.list().ofBody[system.grid.bodyOfSlot[i]] = {startOf(i), startOf(i + 1)};
  });
}

template <class Real, class Executor>
void findContacts(Executor& executor, const RigidSystem<Real>& system) {
  sortIntoCells(executor, system);
  if (system.onlySpheres) {
    system.periodic.repeats() ? listPairs<true, true>(executor, system)
                              : listPairs<true, false>(executor, system);
    findPoints<true>(executor, system);
  } else {
    system.periodic.repeats() ? listPairs<false, true>(executor, system)
                              : listPairs<false, false>(executor, system);
    findPoints<false>(executor, system);
  }
  findPointsOfParts(executor, system);
  listPoints(executor, system);
}

}  // namespace lockstep
