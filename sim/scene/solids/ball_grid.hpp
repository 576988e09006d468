#pragma once

#include <algorithm>
#include <vector>

#include "sim/device/vector.hpp"

namespace lockstep {

// A uniform grid for finding the balls near a ball. Each is listed in every cell that its bounding
// cube overlaps, so that sizes may differ freely.
class BallGrid {
 public:
  // Cells are at least `cellWidth` wide, and wider if there would be far more cells than `balls`.
  BallGrid(Vec3d center, Vec3d halfExtents, double cellWidth, int balls)
      : low_(center - halfExtents), size_(2.0 * halfExtents), cellWidth_(cellWidth) {
    const auto along = [&](double size) { return std::floor(size / cellWidth_) + 1; };
    while (along(size_.x) * along(size_.y) * along(size_.z) > 2.0 * balls + 8) cellWidth_ *= 1.25;
    sides_ = Vec3d{along(size_.x), along(size_.y), along(size_.z)}.as<int>();
    newest_.assign(sides_.x * sides_.y * sides_.z, none);
  }

  void insert(int ball, Vec3d center, double radius) {
    anyCell(center, radius, [&](int cell) {
      entries_.push_back({ball, newest_[cell]});
      newest_[cell] = static_cast<int>(entries_.size()) - 1;
      return false;
    });
  }

  // Whether `test` holds for any ball that may overlap this one. A ball may be tested more than
  // once.
  template <class Test>
  bool anyNear(Vec3d center, double radius, Test test) const {
    return anyCell(center, radius, [&](int cell) {
      for (int entry = newest_[cell]; entry != none; entry = entries_[entry].older) {
        if (test(entries_[entry].ball)) return true;
      }
      return false;
    });
  }

  // Cells are numbered along x, then y, then z.
  [[nodiscard]] int cellAt(Vec3d point) const { return numberOf(indicesAt(point)); }

 private:
  static constexpr int none = -1;

  struct Entry {
    int ball;
    int older;  // the previous entry in the same cell
  };

  [[nodiscard]] int numberOf(Vec3<int> at) const {
    return (at.z * sides_.y + at.y) * sides_.x + at.x;
  }

  [[nodiscard]] Vec3<int> indicesAt(Vec3d point) const {
    const Vec3d at = (1 / cellWidth_) * (point - low_);
    const auto index = [](double v, int side) {
      return v > 0 ? static_cast<int>(std::min(v, side - 1.0)) : 0;
    };
    return {index(at.x, sides_.x), index(at.y, sides_.y), index(at.z, sides_.z)};
  }

  template <class Test>
  bool anyCell(Vec3d center, double radius, Test test) const {
    const Vec3d low = center - Vec3d{radius, radius, radius};
    const Vec3d high = center + Vec3d{radius, radius, radius};
    const Vec3d end = low_ + size_;
    if (high.x < low_.x || high.y < low_.y || high.z < low_.z) return false;
    if (low.x > end.x || low.y > end.y || low.z > end.z) return false;
    const Vec3<int> first = indicesAt(low);
    const Vec3<int> last = indicesAt(high);
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          if (test(numberOf({x, y, z}))) return true;
        }
      }
    }
    return false;
  }

  Vec3d low_;
  Vec3d size_;
  double cellWidth_;
  Vec3<int> sides_{};
  std::vector<int> newest_;  // each cell's last entry
  std::vector<Entry> entries_;
};

}  // namespace lockstep
