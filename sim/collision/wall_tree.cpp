#include "sim/collision/wall_tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

namespace lockstep {
namespace {

Vec3d likenessOf(const Wall& wall) { return wall.kind == WallKind::plane ? wall.axis : wall.point; }

}  // namespace

std::vector<int> orderForTree(const std::vector<Wall>& walls) {
  const auto count = static_cast<int>(walls.size());
  std::vector<int> order(walls.size());
  std::iota(order.begin(), order.end(), 0);
  // Each range, of a power of two in length, is split in half along its bounding box's longest
  // axis.
  for (auto run = static_cast<int>(std::bit_ceil(walls.size())); run > WallTree::branches;
       run /= 2) {
    for (int first = 0; first + run / 2 < count; first += run) {
      const auto begin = order.begin() + first;
      const auto end = order.begin() + std::min(first + run, count);
      Box3d box;
      for (auto at = begin; at != end; ++at) box.add(likenessOf(walls[*at]));
      const Vec3d sides = box.high - box.low;
      const auto longest = sides.x >= std::max(sides.y, sides.z) ? &Vec3d::x
                           : sides.y >= sides.z                  ? &Vec3d::y
                                                                 : &Vec3d::z;
      // A full sort, so that the order is the same with any standard library.
      std::ranges::sort(begin, end, {}, [&](int wall) {
        return std::tuple(walls[wall].kind, likenessOf(walls[wall]).*longest, wall);
      });
    }
  }
  return order;
}

}  // namespace lockstep
