// Whether two shapes touch, and where.
#pragma once

#include "sim/contact/contact.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// A gap under this share of the smaller radius counts as closed, so that rounding does not make
// resting contacts flicker.
inline constexpr double closedGap = 1e-3;

template <class Real>
struct Ball {
  int index;
  Vec3<Real> center;
  Real radius;
};

template <class Real>
LOCKSTEP_HD Vec3<Real> anyTangent(Vec3<Real> normal) {
  return normalized(cross(normal, unitVector<Real>(std::abs(normal.x) < Real(0.6) ? 0 : 1)));
}

// Gives the same answer for (a, b) and (b, a), which the lists of contacts rely on.
template <class Real>
LOCKSTEP_HD bool touches(const Ball<Real>& a, const Ball<Real>& b) {
  const Vec3<Real> d = a.center - b.center;
  const Real reach = a.radius + b.radius + Real(closedGap) * std::fmin(a.radius, b.radius);
  return dot(d, d) <= reach * reach;
}

template <class Real>
LOCKSTEP_HD Real gapBetween(const Ball<Real>& ball, const Plane<Real>& plane) {
  return dot(ball.center - plane.point, plane.normal) - ball.radius;
}

template <class Real>
LOCKSTEP_HD bool touches(const Ball<Real>& ball, const Plane<Real>& plane) {
  return gapBetween(ball, plane) <= Real(closedGap) * ball.radius;
}

template <class Real>
LOCKSTEP_HD Contact<Real> contactBetween(const Ball<Real>& a, const Ball<Real>& b) {
  const Vec3<Real> d = a.center - b.center;
  const Real distance = length(d);
  const Real size = std::fmin(a.radius, b.radius);
  // Coincident centres have no normal of their own, and any will part them.
  const Vec3<Real> normal = distance > Real(1e-6) * size ? (1 / distance) * d : unitVector<Real>(2);
  const Real radii = a.radius + b.radius;
  // Both levers end at one point, or friction would not conserve angular momentum.
  return {{a.index, b.index}, normal,
          anyTangent(normal), {(-a.radius / radii) * d, (b.radius / radii) * d},
          distance - radii,   size};
}

template <class Real>
LOCKSTEP_HD Contact<Real> contactBetween(const Ball<Real>& ball, const Plane<Real>& plane) {
  return {{ball.index, fixedBody},  plane.normal,
          anyTangent(plane.normal), {-ball.radius * plane.normal, {}},
          gapBetween(ball, plane),  ball.radius};
}

}  // namespace lockstep
