// Finds one body's neighbours in the grid: the bodies on coarser levels, and those of higher index
// on its own level. So each pair is found once.
#pragma once

#include "sim/step/rigid/system.hpp"

namespace lockstep {

// The centre of the sphere that bounds a body from the step's start to the next midpoint. The
// velocity is relative to `drift`, so that a pile that moves as a whole keeps small bounds.
template <class Real>
LOCKSTEP_HD Vec3d sweptCenterOf(const RigidSystem<Real>& system, Vec3d midpoint, Vec3d velocity) {
  return system.periodic.wrapped(
      addScaled(midpoint, system.dt / 4, velocity - system.notes->drift));
}

// Only with `periodic` does it look across the sides, which takes registers.
template <class Real, bool periodic>
class Neighbours {
 public:
  LOCKSTEP_TASK Neighbours(const RigidSystem<Real>& system, int slot)
      : system_(system), slot_(slot) {}

  // Stores them, in a pass of its own to limit warp divergence. Threads find neighbours in
  // different iterations of the search, so a test inside that loop would run once for each of them.
  LOCKSTEP_TASK void find() const {
    int found = 0;
    forEachNeighbour([&](int slot) {
      if (++found <= keptNeighbours) kept(found) = slot;
      return found <= keptNeighbours;
    });
    kept(0) = found;
  }

  // Visits the stored neighbours. If there were too many to store, it repeats the search.
  template <class Visit>
  LOCKSTEP_TASK void forEachKept(Visit visit) const {
    const int last = kept(0);
    if (last <= keptNeighbours) {
      for (int i = 1; i <= last; ++i) visit(int{kept(i)});
      return;
    }
    forEachNeighbour([&](int slot) {
      visit(slot);
      return true;
    });
  }

  // Drops those that fail the test, and counts the rest.
  template <class Test>
  [[nodiscard]] LOCKSTEP_TASK int keepIf(Test test) const {
    int passed = 0;
    forEachKept([&](int slot) {
      if (test(slot) && ++passed <= keptNeighbours) kept(passed) = slot;
    });
    kept(0) = passed;
    return passed;
  }

  // Visits those that passed. Where there were too many to store, it needs the test again.
  template <class Test, class Visit>
  LOCKSTEP_TASK void forEachPassed(Test test, Visit visit) const {
    const bool stored = kept(0) <= keptNeighbours;
    forEachKept([&](int slot) {
      if (stored || test(slot)) visit(slot);
    });
  }

 private:
  [[nodiscard]] LOCKSTEP_TASK int& kept(int row) const {
    return system_.neighbours[static_cast<std::size_t>(row) * system_.state.count + slot_];
  }

  // A bit for each of these slots. With no branch in the loop, a GPU has several loads in flight.
  [[nodiscard]] LOCKSTEP_TASK std::uint32_t overlapping(Vec4<Real> bounds, int first,
                                                        int count) const {
    std::uint32_t hits = 0;
    for (int i = 0; i < count; ++i) {
      const Vec4<Real> other = system_.grid.bounds[first + i];
      const Vec3<Real> apart = bounds.xyz() - other.xyz();
      hits |= (dot(apart, apart) <= (bounds.w + other.w) * (bounds.w + other.w) ? 1U : 0U) << i;
    }
    return hits;
  }

  [[nodiscard]] LOCKSTEP_TASK bool isNearestImage(int slot, Vec3d shift) const {
    const Vec4<Real>* const bounds = system_.grid.bounds;
    return shift == system_.periodic.periodsIn(
                        (bounds[slot].xyz() - bounds[slot_].xyz()).template as<double>());
  }

  // Visits the slots whose bounding spheres overlap this body's and whose contacts it is to list,
  // until visit returns false.
  template <class Visit>
  LOCKSTEP_TASK void forEachNeighbour(Visit visit) const {
    // Among many fast bodies the search becomes quadratic, and shorter steps are cheaper than that.
    constexpr int mostFast = 4096;
    const CellGrid<Real>& grid = system_.grid;
    const MidpointState<Real>& own = system_.movers[slot_];
    if (own.innerRadius == 0) return;
    const int body = grid.bodyOfSlot[slot_];
    const bool fixed = system_.isFixed(body);
    const Vec4<Real> bounds = grid.bounds[slot_];
    const Vec3d center = sweptCenterOf(system_, own.position, own.velocity);
    const int ownLevel = grid.levelOfBody[body];
    int fast = 0;
    for (std::uint64_t levels = system_.notes->levelsInUse >> ownLevel << ownLevel; levels != 0;
         levels &= levels - 1) {
      const int level = countBits(~levels & (levels - 1));
      const int weight = grid.levels[level].forFast ? 1 : 0;
      const auto search = [&](Vec3d shift) {
        const Vec3d at = periodic ? center + shift : center;
        const Vec4<Real> image =
            periodic ? extend(bounds.xyz() + shift.template as<Real>(), bounds.w) : bounds;
        grid.forEachRunNear(at, level, [&](int first, int end) {
          for (; first < end && fast <= mostFast; first += 32) {
            const int count = lesser(end - first, 32);
            for (std::uint32_t hits = overlapping(image, first, count); hits != 0;
                 hits &= hits - 1) {
              const int slot = first + countBits(~hits & (hits - 1));
              const int partner = grid.bodyOfSlot[slot];
              if ((level != ownLevel || partner > body) && !(fixed && system_.isFixed(partner)) &&
                  (weight == 0 || grid.levelOfBody[partner] == level) &&
                  (!periodic || isNearestImage(slot, shift)) && !visit(slot))
                return false;
            }
            fast += weight * count;
          }
          return fast <= mostFast;
        });
      };
      if constexpr (periodic) {
        system_.periodic.forEachImage(center, bounds.w + 0.5 / grid.levelAt(level).cellsPerLength,
                                      search);
      } else {
        search({});
      }
    }
    if (fast > mostFast / 4) system_.status().limitStep(std::cbrt(1.0 * fast / mostFast));
  }

  const RigidSystem<Real>& system_;
  int slot_;
};

}  // namespace lockstep
