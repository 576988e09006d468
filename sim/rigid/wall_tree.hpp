// With many walls, a body looks only at those that it can reach. Walls that are alike are put next
// to each other once, and in each step runs of 8, 64, 512, ... of them get new bounds.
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

  // Over all the box's points.
  [[nodiscard]] LOCKSTEP_HD double leastDot(Vec3d v) const {
    return std::fmin(low.x * v.x, high.x * v.x) + std::fmin(low.y * v.y, high.y * v.y) +
           std::fmin(low.z * v.z, high.z * v.z);
  }
};

// Where some walls can act within a step.
struct WallBounds {
  Box3d vessels{};
  // A plane's height at x is normal · (x − the tree's origin) − offset.
  Box3d normals{};
  double largestOffset = -HUGE_VAL;
  int firstTiedBody = INT32_MAX;
  int lastTiedBody = -1;

  LOCKSTEP_HD void add(const WallBounds& other) {
    vessels.add(other.vessels);
    normals.add(other.normals);
    largestOffset = std::fmax(largestOffset, other.largestOffset);
    if (other.firstTiedBody < firstTiedBody) firstTiedBody = other.firstTiedBody;
    if (other.lastTiedBody > lastTiedBody) lastTiedBody = other.lastTiedBody;
  }

  [[nodiscard]] LOCKSTEP_HD bool mayTouch(int body, Vec3d fromOrigin, double reach) const {
    return (firstTiedBody <= body && body <= lastTiedBody) ||
           vessels.meets(Box3d::around(fromOrigin, reach)) ||
           (!normals.isEmpty() && normals.leastDot(fromOrigin) - largestOffset <= reach);
  }
};

struct WallTree {
  static constexpr int fewestWalls = 65;  // fewer are all looked at
  static constexpr int branchBits = 3;
  static constexpr int branches = 1 << branchBits;

  int count;
  int levels;  // above the walls, or 0 without a tree
  const int* order;
  WallBounds* nodes;  // level by level, from the lowest
  Vec3d origin;       // among the bodies, since the planes' bounds loosen with the distance from it

  [[nodiscard]] LOCKSTEP_HD int sizeOf(int level) const {
    return ((count - 1) >> (branchBits * level)) + 1;
  }
  [[nodiscard]] LOCKSTEP_HD int startOf(int level) const {
    int start = 0;
    for (int below = 1; below < level; ++below) start += sizeOf(below);
    return start;
  }

  // The first place in `order`, from `place` on, whose wall a body may touch; or `count`.
  [[nodiscard]] LOCKSTEP_HD int next(int place, int body, Vec3d position, double reach) const {
    for (int level = levels; level > 0 && place < count; --level) {
      const int node = place >> (branchBits * level);
      if (node << (branchBits * level) != place ||
          nodes[startOf(level) + node].mayTouch(body, position - origin, reach))
        continue;
      place = (node + 1) << (branchBits * level);
      level = levels + 1;
    }
    return place < count ? place : count;
  }
};

// By kind, and then so that each of the tree's runs is compact.
std::vector<int> orderForTree(const std::vector<Wall>& walls);

}  // namespace lockstep
