#pragma once

#include "sim/device/box.hpp"

namespace lockstep {

// Periodic sides: a body that leaves through one comes back through the opposite one, and meets the
// nearest image of each other body.
struct PeriodicBox {
  Vec3d low{};
  Vec3d period{};  // 0 along an axis that does not repeat

  [[nodiscard]] LOCKSTEP_HD bool repeats() const { return !(period == Vec3d{}); }

  // The whole periods by which an offset exceeds its shortest image.
  [[nodiscard]] LOCKSTEP_HD Vec3d periodsIn(Vec3d offset) const {
    const auto along = [](double d, double size) {
      return size > 0 ? size * std::rint(d / size) : 0;
    };
    return {along(offset.x, period.x), along(offset.y, period.y), along(offset.z, period.z)};
  }

  [[nodiscard]] LOCKSTEP_HD Vec3d shortest(Vec3d offset) const {
    return repeats() ? offset - periodsIn(offset) : offset;
  }

  // The image that lies between the sides.
  [[nodiscard]] LOCKSTEP_HD Vec3d wrapped(Vec3d position) const {
    return repeats() ? position - periodsIn(position - addScaled(low, 0.5, period)) : position;
  }

  // The box with the periodic sides in place of its own.
  [[nodiscard]] Box3d fitted(Box3d box) const {
    for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
      if (period.*axis == 0) continue;
      box.low.*axis = low.*axis;
      box.high.*axis = low.*axis + period.*axis;
    }
    return box;
  }

  // Calls visit(shift) with zero, and for each image across the sides within `reach` of a position.
  // Only the nearer side of each pair counts.
  template <class Visit>
  LOCKSTEP_HD void forEachImage(Vec3d position, double reach, Visit visit) const {
    Vec3d shift{};
    int axes = 0;
    if (repeats()) {
      const auto along = [&](double place, double size, int bit) {
        if (size == 0 || std::fmin(place, size - place) > reach) return 0.0;
        axes |= bit;
        return place < size / 2 ? size : -size;
      };
      const Vec3d own = position - low;
      shift = {along(own.x, period.x, 1), along(own.y, period.y, 2), along(own.z, period.z, 4)};
    }
    // Through all subsets of the axes.
    int image = 0;
    do {
      visit(Vec3d{(image & 1) != 0 ? shift.x : 0, (image & 2) != 0 ? shift.y : 0,
                  (image & 4) != 0 ? shift.z : 0});
      image = (image - axes) & axes;
    } while (image != 0);
  }
};

}  // namespace lockstep
