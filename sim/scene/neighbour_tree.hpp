// A k-d tree, to find each point's nearest others. It is only an order of the points: the middle
// one of each range splits it.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <vector>

#include "sim/device/vector.hpp"

namespace lockstep {

class NeighbourTree {
 public:
  struct Neighbour {
    double distance2 = HUGE_VAL;
    int point = -1;
  };

  // The points must outlive it.
  explicit NeighbourTree(std::span<const Vec3d> points)
      : points_(points), order_(points.size()), axes_(points.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    build(0, static_cast<int>(order_.size()));
  }

  // The nearest first.
  template <std::size_t count>
  [[nodiscard]] std::array<Neighbour, count> nearestTo(int point) const {
    std::array<Neighbour, count> found;
    search(point, 0, static_cast<int>(order_.size()), found);
    return found;
  }

 private:
  void build(int first, int end) {
    if (end - first < 2) return;
    Vec3d spread{};
    for (int i = first; i < end; ++i) {
      const Vec3d d = points_[order_[i]] - points_[order_[first]];
      spread += componentProduct(d, d);
    }
    const int middle = (first + end) / 2;
    axes_[middle] = spread.x >= std::max(spread.y, spread.z) ? &Vec3d::x
                    : spread.y >= spread.z                   ? &Vec3d::y
                                                             : &Vec3d::z;
    std::ranges::nth_element(order_.begin() + first, order_.begin() + middle, order_.begin() + end,
                             {}, [&](int point) { return points_[point].*axes_[middle]; });
    build(first, middle);
    build(middle + 1, end);
  }

  void search(int point, int first, int end, std::span<Neighbour> found) const {
    if (first == end) return;
    const int middle = (first + end) / 2;
    const Vec3d d = points_[point] - points_[order_[middle]];
    if (order_[middle] != point && dot(d, d) < found.back().distance2) {
      const auto place = std::ranges::upper_bound(found, dot(d, d), {}, &Neighbour::distance2);
      std::shift_right(place, found.end(), 1);
      *place = {dot(d, d), order_[middle]};
    }
    if (end - first == 1) return;
    const double beyond = d.*axes_[middle];
    for (const bool isOwnSide : {true, false}) {
      if (!isOwnSide && beyond * beyond >= found.back().distance2) return;
      (beyond < 0) == isOwnSide ? search(point, first, middle, found)
                                : search(point, middle + 1, end, found);
    }
  }

  std::span<const Vec3d> points_;
  std::vector<int> order_;
  std::vector<double Vec3d::*> axes_;
};

}  // namespace lockstep
