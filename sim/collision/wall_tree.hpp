// A bounding volume hierarchy (BVH) over the walls, so that a body tests only those that it can
// reach. The walls are ordered once, with similar ones adjacent. Each step then refits the nodes,
// which bound 8, 64, 512, ... consecutive walls.
#pragma once

#include <vector>

#include "sim/core/rigid.hpp"
#include "sim/device/box.hpp"

namespace lockstep {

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
