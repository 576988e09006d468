#pragma once

#include "sim/collision/convex/separation.hpp"
#include "sim/collision/geometry.hpp"

namespace lockstep {

// The contact points of a convex part, of which there may be any number. Of those with one normal
// it keeps the outline and the deepest, since the others add no support.
template <class Real>
struct PointSet {
  static constexpr int capacity = 16;

  Real size;    // the smaller inner radius
  Real margin;  // as in ManifoldBuilder
  int count;
  FeaturePoint<Real> points[capacity];

  [[nodiscard]] LOCKSTEP_HD Real closed() const { return Real(closedGap) * size; }
  [[nodiscard]] LOCKSTEP_HD Real reach() const { return closed() + margin; }
  [[nodiscard]] LOCKSTEP_HD Real tie() const { return closed() / 4; }

  // Of two that coincide and push alike, the deeper is kept.
  LOCKSTEP_HD_LARGE void add(const FeaturePoint<Real>& point) {
    if (!(point.gap <= reach())) return;
    const Real merged = Real(narrow::mergedDistance) * size;
    int rival = -1;
    for (int i = 0; i < count && rival < 0; ++i) {
      const Vec3<Real> apart = points[i].leverArm - point.leverArm;
      if (dot(apart, apart) < merged * merged && dot(points[i].normal, point.normal) > Real(0.9))
        rival = i;
    }
    if (rival < 0 && count == capacity) keepOutlines();
    if (rival < 0 && count < capacity) {
      points[count++] = point;
      return;
    }
    if (rival < 0) {
      rival = 0;
      for (int i = 1; i < count; ++i) rival = points[i].gap > points[rival].gap ? i : rival;
    }
    if (point.gap < points[rival].gap - tie()) points[rival] = point;
  }

  // Keeps the points that lie furthest in one of eight directions, among those that share their
  // normal. A finely faceted wheel rolls on others, which lie furthest only among those that are as
  // deep. It keeps the deepest of these too.
  LOCKSTEP_HD_LARGE void keepOutlines() {
    constexpr std::uint32_t allDirections = 255;
    std::uint32_t kept = 0;
    std::uint32_t low = 0;
    for (int i = 0; i < count; ++i) {
      // Turned, so that the edges of an upright box make no ties.
      const Vec3<Real> first = narrow::perpendicularTo(points[i].normal);
      const Vec3<Real> u =
          addScaled(Real(0.96) * first, Real(0.28), cross(points[i].normal, first));
      const Vec3<Real> v = cross(points[i].normal, u);
      std::uint32_t beaten = 0;
      std::uint32_t beatenAsDeep = 0;
      for (int j = 0; j < count; ++j) {
        if (j == i || dot(points[i].normal, points[j].normal) < Real(0.9999)) continue;
        const Vec3<Real> step = points[j].leverArm - points[i].leverArm;
        const Real x = dot(step, u);
        const Real y = dot(step, v);
        const std::uint32_t directions =
            (x > 0 ? 1U : 2U) | (y > 0 ? 4U : 8U) | (x > y ? 16U : 32U) | (x > -y ? 64U : 128U);
        beaten |= directions;
        if (points[j].gap < points[i].gap + tie() / 16) beatenAsDeep |= directions;
      }
      if (beatenAsDeep != allDirections) (beaten != allDirections ? kept : low) |= 1U << i;
    }
    while (low != 0 && countBits(kept) < capacity - 2) {
      int deepest = countBits(~low & (low - 1));
      for (int i = deepest + 1; i < count; ++i) {
        if ((low >> i & 1U) != 0 && points[i].gap < points[deepest].gap) deepest = i;
      }
      low ^= 1U << deepest;
      kept |= 1U << deepest;
    }
    const int before = count;
    count = 0;
    for (int i = 0; i < before; ++i) {
      if ((kept >> i & 1U) != 0) points[count++] = points[i];
    }
  }
};

}  // namespace lockstep
