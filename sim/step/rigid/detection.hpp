// Collision detection: sort the bodies into cells, list the pairs that may touch, and then list
// their contact points. Each list is made by counting, a prefix sum, and filling. The narrow phase
// has a thread for each pair, so that a body with many neighbours holds up no others.
#pragma once

#include "sim/step/rigid/contact_finder.hpp"
#include "sim/step/rigid/moreau.hpp"
#include "sim/step/rigid/neighbours.hpp"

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
  const GridLevel level = grid.levels[index];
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

  if (system.onlySpheres) return;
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
  if (!status.faulted() && found > system.problem.capacity) {
    status.contactsFound = found;
    status.raise(Fault::contactsOverflow);
  }
  if (status.faulted()) status.halted = 1;
  return system.halted() ? 0 : static_cast<int>(found);
}

// Radii in the wrong units make every pair touch, and counting a million bodies' pairs would take
// hours. So counting stops once the total exceeds what memory could hold, and the step then fails.
template <bool onlySpheres, class Real>
LOCKSTEP_TASK int countPairs(const RigidSystem<Real>& system, int slot) {
  constexpr int crowd = 64;
  std::uint64_t& inCrowds = system.notes->pairsInCrowds;
  if (system.halted() || readAtomically(inCrowds) > system.mostContactPoints) return 0;
  const ContactFinder<Real, onlySpheres> finder(system, slot);
  const int pairs =
      Neighbours(system, slot).keepIf([&](int other) { return finder.mayTouch(other); });
  if (pairs > crowd) addAtomically(inCrowds, pairs);
  return pairs;
}

template <bool onlySpheres, class Real, class Executor>
void listPairs(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.state.count;
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (!system.halted()) Neighbours(system, slot).find();
  });
  executor.forEach(bodies + 1, [=] LOCKSTEP_TASK(int slot) {
    system.pairStart[slot] = slot < bodies ? countPairs<onlySpheres>(system, slot) : 0;
  });
  executor.exclusiveScan(system.pairStart, bodies + 1);
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    system.notes->pairCount = admit(system, system.pairStart[bodies]);
  });
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (system.halted()) return;
    CandidatePair<Real>* next = system.pairs + system.pairStart[slot];
    Neighbours(system, slot)
        .forEachPassed(
            [&](int other) {
              return ContactFinder<Real, onlySpheres>(system, slot).mayTouch(other);
            },
            [&](int other) {
              *next++ = {slot, other, 0};
            });
  });
}

template <class Real>
LOCKSTEP_HD std::int64_t& wallPointStart(const RigidSystem<Real>& system, int slot) {
  return system.pointStart[system.pairStart[slot + 1] + slot];
}

// Stores a finder's points from `next` on, each described from the earlier body.
template <class Real, class Finder>
LOCKSTEP_TASK auto storingPoints(const RigidSystem<Real>& system, const Finder& finder,
                                 std::int64_t& next) {
  return [&](typename Finder::Found found) {
    Ends ends{finder.end(), found.partnerEnd};
    if (found.partner < finder.body()) {
      const Vec3<Real> leverArm = found.point.leverArm;
      found.point = {found.encounter.laterLeverArm, -found.point.normal, found.point.gap};
      found.encounter.laterLeverArm = leverArm;
      found.encounter.velocity = -found.encounter.velocity;
      ends = {ends.later, ends.earlier};
    }
    system.ends[next] = ends;
    system.encounters[next] = found.encounter;
    system.list().contactPoints[next++] = {
        found.point.leverArm, found.partner, found.point.normal, found.point.gap, {}, notColored,
        ContactState::open,   true};
  };
}

template <bool onlySpheres, class Real, class Executor>
void countPoints(Executor& executor, RigidSystem<Real> system) {
  using Finder = ContactFinder<Real, onlySpheres>;
  const int bodies = system.state.count;
  const int capacity = system.problem.capacity;
  executor.forEachUneven(capacity + 1, [=] LOCKSTEP_TASK(int index) {
    // The host does not know the count, so the prefix sum runs over the unused sources too.
    if (index >= system.notes->pairCount) {
      system.pointStart[index + bodies] = 0;
      return;
    }
    CandidatePair<Real>& pair = system.pairs[index];
    int points = 0;
    pair.time = Finder(system, pair.slot).withNeighbour(pair.partnerSlot, {}, [&](const auto&) {
      ++points;
    });
    system.pointStart[index + pair.slot] = points;
  });
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (system.halted()) {
      system.pointStart[slot] = 0;
      return;
    }
    int points = 0;
    Finder(system, slot).withWalls([&](const auto&) { ++points; });
    wallPointStart(system, slot) = points;
  });
  executor.exclusiveScan(system.pointStart, capacity + bodies + 1);
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    system.notes->contactCount = admit(system, system.pointStart[capacity + bodies]);
  });
}

template <bool onlySpheres, class Real, class Executor>
void listContacts(Executor& executor, RigidSystem<Real> system) {
  using Finder = ContactFinder<Real, onlySpheres>;
  listPairs<onlySpheres>(executor, system);
  countPoints<onlySpheres>(executor, system);
  executor.forEachUneven(system.problem.capacity, [=] LOCKSTEP_TASK(int index) {
    if (system.halted() || index >= system.notes->pairCount) return;
    const CandidatePair<Real> pair = system.pairs[index];
    std::int64_t next = system.pointStart[index + pair.slot];
    if (next == system.pointStart[index + pair.slot + 1]) return;
    const Finder finder(system, pair.slot);
    finder.withNeighbour(pair.partnerSlot, pair.time, storingPoints(system, finder, next));
  });
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int slot) {
    system.colorsTaken[slot] = 0;
    system.claim[slot] = ~std::uint64_t{0};
    system.uncolored[slot] = 0;
    if (system.halted()) return;
    const auto startOf = [&](int owner) {
      return static_cast<int>(system.pointStart[system.pairStart[owner] + owner]);
    };
    system.list().ofBody[system.grid.bodyOfSlot[slot]] = {startOf(slot), startOf(slot + 1)};
    std::int64_t next = wallPointStart(system, slot);
    if (next == startOf(slot + 1)) return;
    const Finder finder(system, slot);
    finder.withWalls(storingPoints(system, finder, next));
  });
}

template <class Real, class Executor>
void findContacts(Executor& executor, const RigidSystem<Real>& system) {
  sortIntoCells(executor, system);
  if (system.onlySpheres) {
    listContacts<true>(executor, system);
  } else {
    listContacts<false>(executor, system);
  }
}

}  // namespace lockstep
