// Shapes for the narrow phase's tests, and their distances by brute force.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <span>
#include <vector>

#include "sim/collision/narrow_phase.hpp"
#include "sim/scene/random.hpp"

namespace lockstep::collide_test {

using Body = PosedShape<double>;
using Point = ManifoldPoint<double>;
using Points = std::vector<Point>;
using Profile = std::vector<ProfilePoint<double>>;

constexpr double pi = std::numbers::pi;
constexpr Vec3d up{0, 0, 1};
constexpr Vec3d alongX{0, pi / 2, 0};  // turns a capsule
constexpr Vec3d alongY{pi / 2, 0, 0};
constexpr int trials = 1;  // scales the random tests

inline Body sphere(Vec3d center, double radius) {
  return {center, {0, 0, 0, 1}, Shape<double>::sphere(radius)};
}
inline Body capsule(Vec3d center, double radius, double halfLength, Vec3d turn = {}) {
  return {center, rotationBy(turn), Shape<double>::capsule(radius, halfLength)};
}
inline Body box(Vec3d center, Vec3d half = {1, 1, 1}, Vec3d turn = {}) {
  return {center, rotationBy(turn), Shape<double>::box(half)};
}

struct Shell {
  Profile profile;
  double thickness;
  Vec3d point{};
  Vec3d axis = up;
};

inline Shell drum(double thickness) { return {{{0, 0}, {5, 0}, {5, 8}, {0, 8}}, thickness}; }
inline Shell hourglass(double thickness) { return {{{5, -4}, {1, 0}, {5, 4}}, thickness}; }
inline Shell cone(double thickness) { return {{{0, 0}, {4, 4}}, thickness}; }
inline Shell tube(double radius, double thickness) {
  return {{{radius, -6}, {radius, 0}}, thickness};
}
inline Shell squareRing(double thickness) {
  return {{{3, 0}, {7, 0}, {7, 4}, {3, 4}, {3, 0}}, thickness};
}

// The narrow phase in one precision, taking and giving doubles.
template <class Real>
struct In {
  static PosedShape<Real> rounded(const Body& body) {
    return {body.center.as<Real>(),
            body.orientation.as<Real>(),
            {body.shape.halfExtents.as<Real>(), static_cast<Real>(body.shape.radius)}};
  }
  static void append(Points& points, const Manifold<Real>& manifold) {
    for (const auto& [leverArm, normal, gap] : std::span(manifold.points, manifold.count)) {
      points.push_back({leverArm.template as<double>(), normal.template as<double>(), gap});
      EXPECT_TRUE(isFinite(leverArm) && std::isfinite(gap));
      EXPECT_NEAR(length(normal), 1, 1e-5);
    }
  }
  static Points pair(const Body& a, const Body& b) {
    Points points;
    append(points, collide(rounded(a), rounded(b)));
    return points;
  }
  static Points floor(const Body& a) {
    Points points;
    append(points, collideWithPlane(rounded(a), {}, up.as<Real>()));
    return points;
  }
  static Points vessel(const Body& a, const Shell& shell) {
    std::vector<ProfilePoint<Real>> profile;
    profile.reserve(shell.profile.size());
    for (const auto& [radius, height] : shell.profile) {
      profile.push_back({Real(radius), Real(height)});
    }
    const Vessel<Real> wall{shell.point.as<Real>(), shell.axis.as<Real>(), profile.data(),
                            int(profile.size()), Real(shell.thickness)};
    Points points;
    for (int segment = 0; segment < wall.corners - 1; ++segment) {
      append(points, collideWithVessel(rounded(a), wall, segment));
    }
    return points;
  }
};

struct Precision {
  Points (*pair)(const Body&, const Body&);
  Points (*floor)(const Body&);
  Points (*vessel)(const Body&, const Shell&);
};
constexpr Precision precisions[] = {{In<float>::pair, In<float>::floor, In<float>::vessel},
                                    {In<double>::pair, In<double>::floor, In<double>::vessel}};

inline Quaternion<double> anyOrientation(Random& random) {
  return normalized(extend(random.normalVector(), random.normal()));
}

inline Body anyBody(Random& random, int kind) {
  const auto size = [&] { return random.uniform(0.3, 1.5); };
  const Shape<double> shapes[] = {Shape<double>::sphere(size()),
                                  {{{0, 0, 1.5 * size()}, size() / 2}},
                                  Shape<double>::box({size(), size(), size()})};
  return {{}, anyOrientation(random), shapes[kind]};
}

// Turned about the origin, and then disturbed by about float's rounding.
inline Body shaken(Body body, Quaternion<double> turn, Random& random) {
  body.center = rotated(body.center, turn) + 1e-7 * random.normalVector();
  body.orientation =
      composed(composed(body.orientation, turn), rotationBy(1e-7 * random.normalVector()));
  return body;
}

inline Point deepestOf(const Points& points) { return std::ranges::min(points, {}, &Point::gap); }

inline testing::AssertionResult same(const Points& found, const Points& expected,
                                     double tolerance) {
  const auto isFound = [&](const Point& wanted) {
    return std::ranges::any_of(found, [&](const Point& point) {
      return length(point.leverArm - wanted.leverArm) < tolerance &&
             length(point.normal - wanted.normal) < tolerance &&
             std::abs(point.gap - wanted.gap) < tolerance;
    });
  };
  if (found.size() == expected.size() && std::ranges::all_of(expected, isFound)) {
    return testing::AssertionSuccess();
  }
  testing::AssertionResult failure = testing::AssertionFailure() << "found";
  for (const auto& [leverArm, normal, gap] : found) {
    failure << "\n  at " << leverArm.x << " " << leverArm.y << " " << leverArm.z << ", normal "
            << normal.x << " " << normal.y << " " << normal.z << ", gap " << gap;
  }
  return failure;
}

inline Points turnedBy(Points points, Quaternion<double> turn) {
  for (Point& point : points) {
    point = {rotated(point.leverArm, turn), rotated(point.normal, turn), point.gap};
  }
  return points;
}

inline Points seenFromA(Points pointsOfB, const Body& a, const Body& b) {
  for (Point& point : pointsOfB) {
    point = {point.leverArm + b.center - a.center, -point.normal, point.gap};
  }
  return pointsOfB;
}

// In either order, however the pair is turned, and whatever rounding does.
inline testing::AssertionResult alwaysGives(const Body& a, const Body& b, const Points& expected) {
  Random random(1);
  for (int i = 0; i < 40 * trials; ++i) {
    const Quaternion<double> turn = i % 2 == 0 ? rotationBy(Vec3d{}) : anyOrientation(random);
    const Body first = i == 0 ? a : shaken(a, turn, random);
    const Body second = i == 0 ? b : shaken(b, turn, random);
    for (const Precision& in : precisions) {
      for (const Points& found :
           {in.pair(first, second), seenFromA(in.pair(second, first), first, second)}) {
        const auto result = same(turnedBy(found, inverse(turn)), expected, 1e-3);
        if (!result) return result;
      }
    }
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult alwaysGives(const Body& a, const Shell& shell,
                                            const Points& expected) {
  Random random(2);
  for (int i = 0; i < 20 * trials; ++i) {
    const Body body = i == 0 ? a : shaken(a, {0, 0, 0, 1}, random);
    for (const Precision& in : precisions) {
      const auto result = same(in.vessel(body, shell), expected, 1e-3);
      if (!result) return result;
    }
  }
  return testing::AssertionSuccess();
}

inline Points rectangle(double left, double right, double front, double back, double z,
                        double gap) {
  return {{{left, front, z}, up, gap},
          {{right, front, z}, up, gap},
          {{left, back, z}, up, gap},
          {{right, back, z}, up, gap}};
}

// The references.

// Negative inside.
inline double distanceTo(const Body& body, Vec3d point) {
  const Vec3d p = rotated(point - body.center, inverse(body.orientation));
  const Vec3d d = Vec3d{std::abs(p.x), std::abs(p.y), std::abs(p.z)} - body.shape.halfExtents;
  return length(Vec3d{std::max(d.x, 0.0), std::max(d.y, 0.0), std::max(d.z, 0.0)}) +
         std::min(std::max({d.x, d.y, d.z}), 0.0) - body.shape.radius;
}

inline double distanceTo(const Shell& shell, Vec3d point) {
  const Vec3d offset = point - shell.point;
  const Vec3d flat{length(cross(offset, shell.axis)), dot(offset, shell.axis), 0};
  double least = INFINITY;
  for (std::size_t i = 1; i < shell.profile.size(); ++i) {
    const Vec3d from{shell.profile[i - 1].radius, shell.profile[i - 1].height, 0};
    const Vec3d step = Vec3d{shell.profile[i].radius, shell.profile[i].height, 0} - from;
    const double share = std::clamp(dot(flat - from, step) / dot(step, step), 0.0, 1.0);
    least = std::min(least, length(flat - from - share * step));
  }
  return least - shell.thickness / 2;
}

// Over [0, 1], by sampling ever closer around the best place.
template <class Function>
double leastOf(int samples, const Function& function) {
  double best = 0;
  double least = function(best);
  const auto visit = [&](double place) {
    const double value = function(std::clamp(place, 0.0, 1.0));
    if (value < least) std::tie(least, best) = std::pair(value, place);
  };
  for (int i = 1; i <= samples; ++i) visit(double(i) / samples);
  for (int i = 1; i <= 16; ++i) {
    const double step = 1.0 / (samples << i);
    for (const double place : {best - step, best + step}) visit(place);
  }
  return least;
}

// From the edges of a box, or from all of a round body.
template <class Other>
double distanceFromEdges(const Body& body, const Other& other, int samples) {
  double least = INFINITY;
  for (int edge = 0; edge < (body.shape.radius > 0 ? 1 : 12); ++edge) {
    least = std::min(least, leastOf(samples, [&](double share) {
                       Vec3d p{edge & 1 ? 1.0 : -1.0, edge & 2 ? 1.0 : -1.0, 2 * share - 1};
                       for (int i = 0; i < edge / 4; ++i) p = {p.y, p.z, p.x};
                       return distanceTo(
                           other, body.center + rotated(componentProduct(p, body.shape.halfExtents),
                                                        body.orientation));
                     }));
  }
  return least - body.shape.radius;
}

// Exact for bodies that are apart, and negative for those that are not.
inline double distanceBetween(const Body& a, const Body& b) {
  return std::min(distanceFromEdges(a, b, 2), distanceFromEdges(b, a, 2));
}

inline double distanceBetween(const Body& a, const Shell& shell) {
  double least = distanceFromEdges(a, shell, 24);
  if (a.shape.radius > 0) return least;
  const Vec3d u = normalized(cross(shell.axis, Vec3d{1, 2, 3}));
  for (const ProfilePoint<double>& corner : shell.profile) {
    least = std::min(
        least, leastOf(64, [&](double share) {
          const Vec3d outward = rotated(u, rotationBy(2.2 * pi * share * shell.axis));
          return distanceTo(a, shell.point + corner.height * shell.axis + corner.radius * outward) -
                 shell.thickness / 2;
        }));
  }
  return least;
}

inline double gapAlong(Vec3d direction, const Body& a, const Body& b) {
  double gap = dot(a.center - b.center, direction);
  for (const Body* body : {&a, &b}) {
    const Vec3d p =
        componentProduct(rotated(direction, inverse(body->orientation)), body->shape.halfExtents);
    gap -= std::abs(p.x) + std::abs(p.y) + std::abs(p.z) + body->shape.radius;
  }
  return gap;
}

// The signed distance is the widest gap in any direction. A search can only fall short of it.
inline double widestGapFound(const Body& a, const Body& b, Random& random) {
  Vec3d best = up;
  double widest = gapAlong(best, a, b);
  for (double spread = 4; spread > 1e-3; spread *= 0.97) {
    const Vec3d direction = normalized(best + spread * random.direction());
    const double gap = gapAlong(direction, a, b);
    if (gap > widest) std::tie(widest, best) = std::pair(gap, direction);
  }
  return widest;
}

// Moves `a` until it is `gap` from the other; false if it passes by.
template <class Other>
bool approach(Body& a, Vec3d direction, const Other& other, double gap) {
  for (int i = 0; i < 20; ++i) {
    const double excess = distanceBetween(a, other) - gap;
    if (std::abs(excess) < 0.01) return true;
    if (excess < 0 || excess > 20) return false;
    a.center += excess * direction;
  }
  return false;
}

}  // namespace lockstep::collide_test
