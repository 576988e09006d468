// Builds the list of closed contacts: sort the bodies into cells, count for each, scan, then fill.
#pragma once

#include "sim/collide/narrow_phase.hpp"
#include "sim/rigid/system.hpp"

namespace lockstep {

template <class Real, class Executor>
void sortIntoCells(Executor& executor, RigidSystem<Real> system) {
  const StateView<Real> state = system.state;
  const CellGrid<Real> grid = system.grid;
  const BodyTraits* const traits = system.traits;
  executor.forEach(state.count, [=] LOCKSTEP_TASK(int body) {
    const GridLevel level = grid.levels[traits[body].level];
    grid.cellOfBody[body] = level.cellAt(level.coordinatesOf(state.now.position[body].xyz()));
  });
  executor.sort(grid.cellOfBody, grid.cellOfSlot, grid.bodyOfSlot, state.count,
                static_cast<int>(std::bit_width(static_cast<unsigned>(grid.cellCount - 1))));
  executor.forEach(grid.cellCount + 1, [=] LOCKSTEP_TASK(int i) {
    grid.cellStart[i] = lowerBound(grid.cellOfSlot, 0, state.count, static_cast<std::uint32_t>(i));
    if (i >= state.count) return;
    const int body = grid.bodyOfSlot[i];
    grid.bounds[i] = extend(state.now.position[body].xyz(), state.shape[body].outerRadius());
  });
}

// Finds the touches that one slot owns, and calls found(end, partner, point) for each. A world of
// spheres gets a kernel without the other shapes' code, which would take most of its registers.
template <class Real, bool onlySpheres>
class TouchFinder {
 public:
  LOCKSTEP_TASK TouchFinder(const RigidSystem<Real>& system, int slot)
      : system_(system),
        slot_(slot),
        body_(system.grid.bodyOfSlot[slot]),
        traits_(system.traits[body_]),
        bounds_(system.grid.bounds[slot]) {}

  [[nodiscard]] LOCKSTEP_TASK int body() const { return body_; }
  [[nodiscard]] LOCKSTEP_TASK int end() const { return traits_.fixed != 0 ? ~slot_ : slot_; }

  // Between spheres the search is most of the work, so this keeps what it finds for forEach.
  [[nodiscard]] LOCKSTEP_TASK int count() const {
    int touches = 0;
    const auto counted = [&](int, int, const ContactPoint<Real>&) { ++touches; };
    forEachNeighbour([&](int slot) {
      withNeighbour(slot, counted);
      if (onlySpheres && touches <= keptNeighbours) kept(touches) = slot;
    });
    if (onlySpheres) kept(0) = touches;
    withWalls(counted);
    return touches;
  }

  template <class Found>
  LOCKSTEP_TASK void forEach(Found found) const {
    if (onlySpheres && kept(0) <= keptNeighbours) {
      for (int i = 1, last = kept(0); i <= last; ++i) withNeighbour(kept(i), found);
    } else {
      forEachNeighbour([&](int slot) { withNeighbour(slot, found); });
    }
    withWalls(found);
  }

 private:
  [[nodiscard]] LOCKSTEP_TASK int& kept(int row) const {
    return system_.neighbours[static_cast<std::size_t>(row) * system_.state.count + slot_];
  }

  [[nodiscard]] LOCKSTEP_TASK bool isFixed(int body) const {
    return system_.fixedCount > 0 && system_.traits[body].fixed != 0;
  }

  // The slots whose bounds touch this one's, and whose touches it owns.
  template <class Visit>
  LOCKSTEP_TASK void forEachNeighbour(Visit visit) const {
    for (int level = traits_.level; level < system_.grid.levelCount; ++level) {
      system_.grid.forEachSlotNear(bounds_.xyz(), level, [&](int slot) {
        const Vec4<Real> other = system_.grid.bounds[slot];
        if (!spheresTouch(bounds_.xyz(), bounds_.w, other.xyz(), other.w)) return;
        const int partner = system_.grid.bodyOfSlot[slot];
        if (level == traits_.level && partner <= body_) return;
        if (traits_.fixed == 0 || !isFixed(partner)) visit(slot);
      });
    }
  }

  template <class Found>
  LOCKSTEP_TASK void withNeighbour(int slot, Found found) const {
    const int partner = system_.grid.bodyOfSlot[slot];
    const int end = isFixed(partner) ? ~slot : slot;
    const auto emit = [&](const ContactPoint<Real>& point) { found(end, partner, point); };
    if constexpr (onlySpheres) {
      const Vec4<Real> other = system_.grid.bounds[slot];
      emit(pointBetweenSpheres(bounds_.xyz(), bounds_.w, other.xyz(), other.w));
    } else {
      emitAll(collide(placed(body_), placed(partner)), emit);
    }
  }

  template <class Found>
  LOCKSTEP_TASK void withWalls(Found found) const {
    for (int wall = 0; wall < system_.wallCount && traits_.fixed == 0; ++wall) {
      const int partner = system_.state.count + wall;
      withWall(system_.walls[wall],
               [&](const ContactPoint<Real>& point) { found(~partner, partner, point); });
    }
  }

  [[nodiscard]] LOCKSTEP_TASK Placed<Real> placed(int body) const {
    const StateView<Real>& state = system_.state;
    return {state.now.position[body].xyz(), state.now.orientation[body], state.shape[body]};
  }

  template <class Emit>
  static LOCKSTEP_TASK void emitAll(const Manifold<Real>& manifold, Emit emit) {
    for (int i = 0; i < manifold.count; ++i) emit(manifold.points[i]);
  }

  template <class Emit>
  LOCKSTEP_TASK void withWall(const WallState<Real>& wall, Emit emit) const {
    const Vec3<Real> fromWall = bounds_.xyz() - wall.point;
    const Real margin = Real(closedGap) * bounds_.w;
    if (wall.kind == WallKind::plane) {
      const Real gap = dot(fromWall, wall.axis) - bounds_.w;
      if (gap > margin) return;
      if constexpr (onlySpheres) {
        emit({-bounds_.w * wall.axis, wall.axis, gap});
      } else {
        emitAll(collideWithPlane(placed(body_), wall.point, wall.axis), emit);
      }
    } else if (wall.kind == WallKind::rope) {
      if (wall.body != body_) return;
      const Real distance = length(fromWall);
      if (wall.length - distance <= margin && distance > 0)
        emit({{}, (-1 / distance) * fromWall, wall.length - distance});
    } else if constexpr (!onlySpheres) {
      const Vessel<Real> vessel{wall.point, wall.axis, wall.profile, wall.corners, wall.thickness};
      for (int segment = 0; segment + 1 < wall.corners; ++segment)
        emitAll(collideWithVessel(placed(body_), vessel, segment), emit);
    }
  }

  const RigidSystem<Real>& system_;
  int slot_;
  int body_;
  BodyTraits traits_;
  Vec4<Real> bounds_;
};

// Radii in the wrong units make every pair touch, and counting a million bodies' pairs would take
// hours. So the count ends once it is past what could be held, and the step is then sure to fail.
template <bool onlySpheres, class Real>
LOCKSTEP_TASK int countTouches(const RigidSystem<Real>& system, int slot) {
  constexpr int crowd = 64;
  std::uint64_t& inCrowds = system.status().touchesInCrowds;
  if (system.halted() || readAtomically(inCrowds) > system.mostTouches) return 0;
  const int touches = TouchFinder<Real, onlySpheres>(system, slot).count();
  if (touches > crowd) addAtomically(inCrowds, touches);
  return touches;
}

template <bool onlySpheres, class Real, class Executor>
void listTouches(Executor& executor, RigidSystem<Real> system) {
  const int bodies = system.state.count;
  executor.forEach(bodies + 1, [=] LOCKSTEP_TASK(int slot) {
    system.touchStart[slot] = slot < bodies ? countTouches<onlySpheres>(system, slot) : 0;
  });
  executor.exclusiveScan(system.touchStart, bodies + 1);

  // No contact is ever dropped: the host grows the buffers and takes the step again.
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    StepStatus& status = system.status();
    status.touchesInCrowds = 0;
    if (system.touchStart[bodies] > system.problem.capacity) {
      status.contactsFound = system.touchStart[bodies];
      status.raise(Fault::contactsOverflow);
      status.halted = 1;
    }
    status.contact.contacts = system.halted() ? 0 : static_cast<int>(system.touchStart[bodies]);
  });

  executor.forEach(bodies, [=] LOCKSTEP_TASK(int slot) {
    system.colorsTaken[slot] = 0;
    system.claim[slot] = ~std::uint64_t{0};
    system.uncolored[slot] = 0;
    if (system.halted()) return;
    const TouchFinder<Real, onlySpheres> finder(system, slot);
    const TouchList<Real> list = system.list();
    int next = static_cast<int>(system.touchStart[slot]);
    const int end = static_cast<int>(system.touchStart[slot + 1]);
    list.ofBody[finder.body()] = {next, end};
    if (next == end) return;
    finder.forEach([&](int partnerEnd, int partner, const ContactPoint<Real>& point) {
      system.ends[next] = {finder.end(), partnerEnd};
      list.touches[next++] = {point.lever, partner,    point.normal,      point.gap,
                              {},          notColored, ContactState::open};
    });
  });
}

template <class Real, class Executor>
void findTouches(Executor& executor, const RigidSystem<Real>& system) {
  sortIntoCells(executor, system);
  if (system.onlySpheres) {
    listTouches<true>(executor, system);
  } else {
    listTouches<false>(executor, system);
  }
}

}  // namespace lockstep
