// A bounding volume hierarchy (BVH) over the walls, so that a body tests only those that it can
// reach. The walls are ordered once, with similar ones adjacent. Each step then refits the nodes,
// which bound 8, 64, 512, ... consecutive walls.
#pragma once

#include <vector>

#include "sim/core/rigid.hpp"

namespace lockstep {

struct Box3d {
  Vec3d low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3d high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  static LOCKSTEP_HD Box3d around(Vec3d center, double reach) {
    return {center - Vec3d{reach, reach, reach}, center + Vec3d{reach, reach, reach}};
  }

  LOCKSTEP_HD void add(const Box3d& other) {
    low = {std::fmin(low.x, other.low.x), std::fmin(low.y, other.low.y),
           std::fmin(low.z, other.low.z)};
    high = {std::fmax(high.x, other.high.x), std::fmax(high.y, other.high.y),
            std::fmax(high.z, other.high.z)};
  }

  [[nodiscard]] LOCKSTEP_HD bool isEmpty() const { return low.x > high.x; }

  [[nodiscard]] LOCKSTEP_HD bool meets(const Box3d& other) const {
    return low.x <= other.high.x && low.y <= other.high.y && low.z <= other.high.z &&
           other.low.x <= high.x && other.low.y <= high.y && other.low.z <= high.z;
  }

  // The minimum of dot(p, v) over all points p of the box.
  [[nodiscard]] LOCKSTEP_HD double leastDot(Vec3d v) const {
    return std::fmin(low.x * v.x, high.x * v.x) + std::fmin(low.y * v.y, high.y * v.y) +
           std::fmin(low.z * v.z, high.z * v.z);
  }
};

// Bounds on where a group of walls can act within a step.
struct WallBounds {
  Box3d vessels{};  // and meshes
  // A plane's height at x is normal · (x − the tree's origin) − offset.
  Box3d normals{};
  double largestOffset = -HUGE_VAL;

  LOCKSTEP_HD void add(const WallBounds& other) {
    vessels.add(other.vessels);
    normals.add(other.normals);
    largestOffset = std::fmax(largestOffset, other.largestOffset);
  }

  [[nodiscard]] LOCKSTEP_HD bool mayTouch(Vec3d fromOrigin, double reach) const {
    return vessels.meets(Box3d::around(fromOrigin, reach)) ||
           (!normals.isEmpty() && normals.leastDot(fromOrigin) - largestOffset <= reach);
  }
};

struct WallTree {
  static constexpr int fewestWalls = 65;  // with fewer, every wall is tested
  static constexpr int branchBits = 3;
  static constexpr int branches = 1 << branchBits;

  int count;
  int levels;  // above the walls, or 0 without a tree
  const int* order;
  WallBounds* nodes;  // level by level, from the lowest
  Vec3d origin;       // near the bodies, since the planes' bounds loosen with the distance from it

  [[nodiscard]] LOCKSTEP_HD int sizeOf(int level) const {
    return ((count - 1) >> (branchBits * level)) + 1;
  }
  [[nodiscard]] LOCKSTEP_HD int startOf(int level) const {
    int start = 0;
    for (int below = 1; below < level; ++below) start += sizeOf(below);
    return start;
  }

  // Stackless traversal: the first index in `order`, from `place` on, whose wall the body may
  // touch, or `count` if there is none.
  [[nodiscard]] LOCKSTEP_HD int next(int place, Vec3d position, double reach) const {
    for (int level = levels; level > 0 && place < count; --level) {
      const int node = place >> (branchBits * level);
      if (node << (branchBits * level) != place ||
          nodes[startOf(level) + node].mayTouch(position - origin, reach))
        continue;
      place = (node + 1) << (branchBits * level);
      level = levels + 1;
    }
    return place < count ? place : count;
  }
};

// Orders the walls by kind, and then so that each node of the tree has tight bounds.
std::vector<int> orderForTree(const std::vector<Wall>& walls);

}  // namespace lockstep
