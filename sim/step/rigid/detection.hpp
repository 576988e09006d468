// Collision detection: sort the bodies into cells, count each body's contact points, take a prefix
// sum, then fill the list.
#pragma once

#include "sim/step/rigid/contact_finder.hpp"
#include "sim/step/rigid/moreau.hpp"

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

// Radii in the wrong units make every pair touch, and counting a million bodies' pairs would take
// hours. So counting stops once the total exceeds what memory could hold, and the step then fails.
template <bool onlySpheres, class Real>
LOCKSTEP_TASK int countContacts(const RigidSystem<Real>& system, int slot) {
  constexpr int crowd = 64;
  std::uint64_t& inCrowds = system.notes->contactsInCrowds;
  if (system.halted() || readAtomically(inCrowds) > system.mostContactPoints) return 0;
  const int contactPoints = ContactFinder<Real, onlySpheres>(system, slot).count();
  if (contactPoints > crowd) addAtomically(inCrowds, contactPoints);
  return contactPoints;
}

template <bool onlySpheres, class Real>
LOCKSTEP_TASK void fillContacts(const RigidSystem<Real>& system, int slot) {
  using Finder = ContactFinder<Real, onlySpheres>;
  const ContactList<Real> list = system.list();
  int next = static_cast<int>(system.contactStart[slot]);
  const int end = static_cast<int>(system.contactStart[slot + 1]);
  list.ofBody[system.grid.bodyOfSlot[slot]] = {next, end};
  if (next == end) return;
  const Finder finder(system, slot);
  finder.forEach([&](typename Finder::Found found) {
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
    list.contactPoints[next++] = {
        found.point.leverArm, found.partner, found.point.normal, found.point.gap, {}, notColored,
        ContactState::open,   true};
  });
}

template <bool onlySpheres, class Real, class Executor>
void listContacts(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.state.count;
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    if (!system.halted()) ContactFinder<Real, onlySpheres>(system, slot).keepNeighbours();
  });
  executor.forEach(bodies + 1, [=] LOCKSTEP_TASK(int slot) {
    system.contactStart[slot] = slot < bodies ? countContacts<onlySpheres>(system, slot) : 0;
  });
  executor.exclusiveScan(system.contactStart, bodies + 1);

  // No contact is ever dropped: the host grows the buffers and takes the step again.
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    StepStatus& status = system.status();
    if (!status.faulted() && system.contactStart[bodies] > system.problem.capacity) {
      status.contactsFound = system.contactStart[bodies];
      status.raise(Fault::contactsOverflow);
    }
    if (status.faulted()) status.halted = 1;
    system.notes->contactCount =
        system.halted() ? 0 : static_cast<int>(system.contactStart[bodies]);
  });

  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    system.colorsTaken[slot] = 0;
    system.claim[slot] = ~std::uint64_t{0};
    system.uncolored[slot] = 0;
    if (!system.halted()) fillContacts<onlySpheres>(system, slot);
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
