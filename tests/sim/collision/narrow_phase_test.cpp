// The narrow phase against closed forms, under rounding noise, and against brute-force searches
// that know nothing of its methods. Every test runs in float and in double.
#include "sim/collision/narrow_phase.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <span>
#include <vector>

#include "sim/scene/random.hpp"

namespace lockstep::collide_test {
namespace {

using Body = PosedShape<double>;
using Point = ManifoldPoint<double>;
using Points = std::vector<Point>;
using Profile = std::vector<ProfilePoint<double>>;

constexpr double pi = std::numbers::pi;
constexpr Vec3d up{0, 0, 1};
constexpr Vec3d alongX{0, pi / 2, 0};  // turns a capsule
constexpr Vec3d alongY{pi / 2, 0, 0};
constexpr int trials = 1;  // scales the random tests

Body sphere(Vec3d center, double radius) {
  return {center, {0, 0, 0, 1}, Shape<double>::sphere(radius)};
}
Body capsule(Vec3d center, double radius, double halfLength, Vec3d turn = {}) {
  return {center, rotationBy(turn), Shape<double>::capsule(radius, halfLength)};
}
Body box(Vec3d center, Vec3d half = {1, 1, 1}, Vec3d turn = {}) {
  return {center, rotationBy(turn), Shape<double>::box(half)};
}

struct Shell {
  Profile profile;
  double thickness;
  Vec3d point{};
  Vec3d axis = up;
};

Shell drum(double thickness) { return {{{0, 0}, {5, 0}, {5, 8}, {0, 8}}, thickness}; }
Shell hourglass(double thickness) { return {{{5, -4}, {1, 0}, {5, 4}}, thickness}; }
Shell cone(double thickness) { return {{{0, 0}, {4, 4}}, thickness}; }
Shell tube(double radius, double thickness) { return {{{radius, -6}, {radius, 0}}, thickness}; }
Shell squareRing(double thickness) { return {{{3, 0}, {7, 0}, {7, 4}, {3, 4}, {3, 0}}, thickness}; }

// The narrow phase in one precision, taking and giving doubles.
template <class Real>
struct In {
  static PosedShape<Real> rounded(const Body& body) {
    return {body.center.as<Real>(), body.orientation.as<Real>(), body.shape.as<Real>()};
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

Quaternion<double> anyOrientation(Random& random) {
  return normalized(extend(random.normalVector(), random.normal()));
}

Body anyBody(Random& random, int kind) {
  const auto size = [&] { return random.uniform(0.3, 1.5); };
  const Shape<double> shapes[] = {Shape<double>::sphere(size()),
                                  {{0, 0, 1.5 * size()}, size() / 2},
                                  Shape<double>::box({size(), size(), size()})};
  return {{}, anyOrientation(random), shapes[kind]};
}

// Turned about the origin, and then disturbed by about float's rounding.
Body shaken(Body body, Quaternion<double> turn, Random& random) {
  body.center = rotated(body.center, turn) + 1e-7 * random.normalVector();
  body.orientation =
      composed(composed(body.orientation, turn), rotationBy(1e-7 * random.normalVector()));
  return body;
}

Point deepestOf(const Points& points) { return std::ranges::min(points, {}, &Point::gap); }

testing::AssertionResult same(const Points& found, const Points& expected, double tolerance) {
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

Points turnedBy(Points points, Quaternion<double> turn) {
  for (Point& point : points) {
    point = {rotated(point.leverArm, turn), rotated(point.normal, turn), point.gap};
  }
  return points;
}

Points seenFromA(Points pointsOfB, const Body& a, const Body& b) {
  for (Point& point : pointsOfB) {
    point = {point.leverArm + b.center - a.center, -point.normal, point.gap};
  }
  return pointsOfB;
}

// In either order, however the pair is turned, and whatever rounding does.
testing::AssertionResult alwaysGives(const Body& a, const Body& b, const Points& expected) {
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

testing::AssertionResult alwaysGives(const Body& a, const Shell& shell, const Points& expected) {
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

Points rectangle(double left, double right, double front, double back, double z, double gap) {
  return {{{left, front, z}, up, gap},
          {{right, front, z}, up, gap},
          {{left, back, z}, up, gap},
          {{right, back, z}, up, gap}};
}

// The references.

// Negative inside.
double distanceTo(const Body& body, Vec3d point) {
  const Vec3d p = rotated(point - body.center, inverse(body.orientation));
  const Vec3d d = Vec3d{std::abs(p.x), std::abs(p.y), std::abs(p.z)} - body.shape.halfExtents;
  return length(Vec3d{std::max(d.x, 0.0), std::max(d.y, 0.0), std::max(d.z, 0.0)}) +
         std::min(std::max({d.x, d.y, d.z}), 0.0) - body.shape.radius;
}

double distanceTo(const Shell& shell, Vec3d point) {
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
double distanceBetween(const Body& a, const Body& b) {
  return std::min(distanceFromEdges(a, b, 2), distanceFromEdges(b, a, 2));
}

double distanceBetween(const Body& a, const Shell& shell) {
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

double gapAlong(Vec3d direction, const Body& a, const Body& b) {
  double gap = dot(a.center - b.center, direction);
  for (const Body* body : {&a, &b}) {
    const Vec3d p =
        componentProduct(rotated(direction, inverse(body->orientation)), body->shape.halfExtents);
    gap -= std::abs(p.x) + std::abs(p.y) + std::abs(p.z) + body->shape.radius;
  }
  return gap;
}

// The signed distance is the widest gap in any direction. A search can only fall short of it.
double widestGapFound(const Body& a, const Body& b, Random& random) {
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

TEST(Collide, SpheresMeetAtOnePointThatDividesTheirDistance) {
  EXPECT_EQ(collide(sphere({3.0009, 0, 0}, 1), sphere({}, 2)).count, 1);
  EXPECT_EQ(collide(sphere({3.0011, 0, 0}, 1), sphere({}, 2)).count, 0);
  EXPECT_EQ(collide(sphere({3.1009, 0, 0}, 1), sphere({}, 2), 0.1).count, 1);
  EXPECT_EQ(pointBetweenSpheres(up, 1.0, up, 2.0).normal, up);
  EXPECT_TRUE(alwaysGives(sphere({0, 0, 2.7}, 1), sphere({}, 2), {{{0, 0, -0.9}, up, -0.3}}));
}

TEST(Collide, SpheresMeetTheNearestPartOfCapsulesAndBoxes) {
  const Vec3d slant{0.6, 0, 0.8};
  const Body rod = capsule({}, 1, 2, alongX);
  EXPECT_TRUE(alwaysGives(sphere({1, 0, 2}, 1), rod, {{-up, up, 0}}));
  EXPECT_TRUE(alwaysGives(sphere({3.2, 0, 1.6}, 1), rod, {{-slant, slant, 0}}));
  EXPECT_TRUE(alwaysGives(sphere({1.6, 0, 1.8}, 1), box({}), {{-slant, slant, 0}}));
  EXPECT_TRUE(alwaysGives(sphere({0.2, 0, 0.7}, 1), box({}), {{-up, up, -1.3}}));
}

TEST(Collide, APlaneMeetsEndsAndCorners) {
  for (const Precision& in : precisions) {
    EXPECT_EQ(in.floor(sphere({7, 8, 0.4}, 0.5)).at(0).leverArm, -0.5 * up);
    EXPECT_EQ(in.floor(sphere({0, 0, 1.0009}, 1)).size(), 1U);
    EXPECT_TRUE(in.floor(sphere({0, 0, 1.0011}, 1)).empty());
    EXPECT_TRUE(same(in.floor(capsule(up, 1, 2, alongX)),
                     {{{-2, 0, -1}, up, 0}, {{2, 0, -1}, up, 0}}, 1e-5));
    EXPECT_TRUE(same(in.floor(box(0.9 * up, {3, 2, 1})), rectangle(-3, 3, -2, 2, -1, -0.1), 1e-5));
  }
}

TEST(Collide, BoxesFaceToFaceKeepTheCornersOfWhatTheyShare) {
  for (const double gap : {5e-4, 0.0, -1e-3, -0.3}) {
    SCOPED_TRACE(gap);
    const double z = 2 + gap;
    const double middle = -z / 2;
    const Points whole = rectangle(-1, 1, -1, 1, middle, gap);
    EXPECT_TRUE(alwaysGives(box({0, 0, z}), box({}), whole));
    EXPECT_TRUE(alwaysGives(box({0, 0, z}, {1, 1, 1}, pi / 2 * up), box({}), whole));
    EXPECT_TRUE(alwaysGives(box({9, 5, z}), box({}, {50, 50, 1}), whole));
    EXPECT_TRUE(alwaysGives(box({1, 0, z}), box({}), rectangle(-1, 0, -1, 1, middle, gap)));
    EXPECT_TRUE(alwaysGives(box({1, 0.5, z}), box({}), rectangle(-1, 0, -1, 0.5, middle, gap)));
    EXPECT_TRUE(alwaysGives(box({0, 0, z}, {4, 1, 1}), box({}, {1, 4, 1}), whole));
    EXPECT_TRUE(alwaysGives(box({z, 0, 0}), box({}), turnedBy(whole, rotationBy(alongX))));
  }
}

TEST(Collide, TwistedBoxesShareAnOctagonUnlessItIsNearlyASquare) {
  Points octagon;
  for (int i = 0; i < 8; ++i) {
    const Vec3d corner{1, std::tan(pi / 8), -1};
    octagon.push_back({rotated(corner, rotationBy(i * pi / 4 * up)), up, 0});
  }
  EXPECT_TRUE(alwaysGives(box(2 * up, {1, 1, 1}, pi / 4 * up), box({}), octagon));
  for (const Precision& in : precisions) {
    for (const double twist : {1e-6, 1e-5, 1e-4, 2.5e-4, 1e-3, 5e-3}) {
      EXPECT_TRUE(same(in.pair(box(2 * up, {1, 1, 1}, twist * up), box({})),
                       rectangle(-1, 1, -1, 1, -1, 0), 1e-2));
    }
  }
}

TEST(Collide, BoxesMeetEdgeOnFaceAndEdgeAcrossEdge) {
  const double reach = std::numbers::sqrt2;
  const Body onEdge = box({0, 0, 1 + reach}, {2, 1, 1}, 0.5 * alongY);
  EXPECT_TRUE(alwaysGives(onEdge, box({}), {{{-1, 0, -reach}, up, 0}, {{1, 0, -reach}, up, 0}}));
  EXPECT_TRUE(alwaysGives(onEdge, box({0.5, 0, 1.1 - reach}, {1, 1, 1}, 0.5 * alongX),
                          {{{0.5, 0, 0.05 - reach}, up, -0.1}}));
}

TEST(Collide, DiagonalNeighboursDoNotTouch) {
  for (const double apart : {2.0005, 2.0, 1.995}) {
    EXPECT_TRUE(alwaysGives(box({apart, 0, apart}), box({}), {}));
    EXPECT_TRUE(alwaysGives(box({apart, 1, apart}), box({}), {}));
    EXPECT_TRUE(alwaysGives(box({apart, apart, apart}), box({}), {}));
  }
}

TEST(Collide, ABoxSlidesOverASeam) {
  for (const Precision& in : precisions) {
    for (const double sunk : {0.0, 1e-3, 0.015}) {
      for (const Vec3d turn : {Vec3d{}, 0.4 * up, Vec3d{0, 1e-3, 0}, Vec3d{1e-3, 1e-3, 0.7}}) {
        for (int step = 0; step < 1200; ++step) {
          const Body slider = box({-1.6 + 7e-4 * step, 0.3, 2 - sunk}, {1, 1, 1}, turn);
          EXPECT_FALSE(in.pair(slider, box({-2, 0, 0}, {2, 1, 1})).empty());
          for (const Point& point : in.pair(slider, box({2, 0, 0}, {2, 1, 1}))) {
            ASSERT_GT(point.normal.z, 0.9999) << sunk << " " << step;
          }
        }
      }
    }
  }
}

TEST(Collide, ALyingCapsuleHasAPointAtEachEndOfItsSupport) {
  for (const double gap : {5e-4, 0.0, -0.2}) {
    SCOPED_TRACE(gap);
    const auto ends = [&](double left, double right, double z) {
      return Points{{{left, 0, z}, up, gap}, {{right, 0, z}, up, gap}};
    };
    const auto lying = [&](double x, double y) { return capsule({x, y, 2 + gap}, 1, 2, alongX); };
    EXPECT_TRUE(alwaysGives(lying(0, 0), box({}, {5, 5, 1}), ends(-2, 2, -1)));
    EXPECT_TRUE(alwaysGives(lying(4, 0), box({}, {5, 5, 1}), ends(-2, 1, -1)));
    EXPECT_TRUE(alwaysGives(lying(0, 0), box({}), ends(-1, 1, -1)));
    EXPECT_TRUE(alwaysGives(lying(0, 1), box({}), ends(-1, 1, -1)));
    EXPECT_TRUE(alwaysGives(lying(0, 0), capsule({}, 1, 2, alongX), ends(-2, 2, -1 - gap / 2)));
    EXPECT_TRUE(alwaysGives(lying(1, 0), capsule({}, 1, 2, -alongX), ends(-2, 1, -1 - gap / 2)));
    EXPECT_TRUE(alwaysGives(lying(0, 0), capsule({}, 1, 1, alongX), ends(-1, 1, -1 - gap / 2)));
  }
}

TEST(Collide, ACrossingCapsuleHasOnePoint) {
  EXPECT_TRUE(alwaysGives(capsule({0.5, 1, 2}, 1, 2, alongX), capsule({}, 1, 2, alongY),
                          {{{-0.5, 0, -1}, up, 0}}));
  EXPECT_TRUE(alwaysGives(capsule(6 * up, 1, 2), capsule({}, 1, 2), {{-3 * up, up, 0}}));
  for (const double tilt : {0.01, 0.2, pi / 4}) {
    const Vec3d normal{std::sin(tilt), 0, std::cos(tilt)};
    const Body leaning = capsule(Vec3d{1, 0, 1} + 0.499 * normal, 0.5, 2, {0, pi / 2 + tilt, 0});
    EXPECT_TRUE(alwaysGives(leaning, box({}), {{-0.5 * normal, normal, -0.001}}));
  }
}

TEST(Collide, CoincidentCentresHaveAWayOut) {
  Random random(3);
  for (int i = 0; i < 180 * trials; ++i) {
    Body a = anyBody(random, i % 3);
    Body b = anyBody(random, i / 3 % 3);
    if (i % 2 == 0) b.orientation = a.orientation;
    for (const Precision& in : precisions) {
      const Points points = in.pair(a, b);
      ASSERT_FALSE(points.empty()) << i;
      const Point deepest = deepestOf(points);
      EXPECT_LT(deepest.gap, -std::min(a.shape.innerRadius(), b.shape.innerRadius())) << i;
      EXPECT_GT(gapAlong(deepest.normal, a, b), widestGapFound(a, b, random) - 1e-3) << i;
    }
  }
}

TEST(Collide, PairsAgreeWithBruteForceInEitherOrder) {
  Random random(4);
  for (int i = 0; i < 900 * trials; ++i) {
    SCOPED_TRACE(i);
    Body a = anyBody(random, i % 3);
    Body b = anyBody(random, i / 3 % 3);
    if (i % 4 == 0)
      a.orientation = composed(rotationBy(0.02 * random.normalVector()), b.orientation);
    const double size = std::min(a.shape.innerRadius(), b.shape.innerRadius());
    const Vec3d direction = random.direction();
    a.center = -7.0 * direction;
    approach(a, direction, b, -0.005);
    const double deeper = i % 5 == 0 ? random.uniform(0, 2) : random.uniform(-0.02, 0.1);
    a.center += deeper * direction;
    const double distance = distanceBetween(a, b);
    const double widest = widestGapFound(a, b, random);
    const bool areBoxes = a.shape.radius + b.shape.radius == 0;

    for (const Precision& in : precisions) {
      const Points points = in.pair(a, b);
      EXPECT_TRUE(same(seenFromA(in.pair(b, a), a, b), points, 1e-4));
      if (points.empty()) {
        EXPECT_GT(distance, areBoxes ? -0.02 * size : 0.9e-3 * size);
        continue;
      }
      const Point deepest = deepestOf(points);
      EXPECT_LT(distance, 2e-3 * size);
      // The two points of a lying capsule each have their own normal.
      const double gap =
          areBoxes || points.size() == 1 ? gapAlong(deepest.normal, a, b) : deepest.gap;
      EXPECT_GT(gap, widest - 2e-3 * size);
      EXPECT_NEAR(deepest.gap, gap, 1e-2 * size + 0.1 * std::abs(deepest.gap));
      for (const Point& point : points) {
        const double reach = std::abs(deepest.gap) + 2e-3 * size;
        EXPECT_LE(point.gap, 1.001e-3 * size);
        EXPECT_LT(distanceTo(a, a.center + point.leverArm), reach);
        EXPECT_LT(distanceTo(b, a.center + point.leverArm), reach);
      }
    }
  }
}

TEST(Collide, FloatKeepsItsPrecisionFarFromTheOrigin) {
  const Vec3d far{4096, -8192, 2048};
  const Vec3d half{0.3, 0.7, 0.25};
  EXPECT_TRUE(same(In<float>::pair(box(far + 0.5 * up, half), box(far, half)),
                   rectangle(-0.3, 0.3, -0.7, 0.7, -0.25, 0), 1e-6));
}

TEST(Collide, ASphereHasOneContactAtAConvexCornerAndTwoInAConcaveOne) {
  const Vec3d x{1, 0, 0};
  EXPECT_TRUE(alwaysGives(sphere({3.9, 0, 1.1}, 1), drum(0.2), {{-up, up, 0}, {x, -x, 0}}));
  EXPECT_TRUE(alwaysGives(sphere({4, 0, 1}, 1), squareRing(0), {{-up, up, 0}, {-x, x, 0}}));
  for (int step = -4; step <= 20; ++step) {
    const double angle = step * pi / 32;
    const Vec3d offset{-std::cos(angle), 0, -std::sin(angle)};
    const Vec3d normal = step < 0 ? -x : (step > 16 ? -up : offset);
    EXPECT_TRUE(alwaysGives(sphere(3.0 * x + offset, 1), squareRing(0),
                            {{-normal, normal, dot(offset, normal) - 1}}));
  }
  const Vec3d normal{-0.6, 0, 0.8};
  EXPECT_TRUE(alwaysGives(sphere(Vec3d{4, 0, 3} + normal, 1), Shell{{{0, 0}, {4, 3}, {12, 9}}, 0},
                          {{-normal, normal, 0}}));
}

TEST(Collide, ASphereOnTheAxisRestsOnThreePointsOfARing) {
  const auto ring = [](Vec3d normal) {
    Points points;
    for (int i = 0; i < 3; ++i) {
      const Vec3d turned = rotated(normal, rotationBy(i * 2 * pi / 3 * up));
      points.push_back({-turned, turned, 0});
    }
    return points;
  };
  const double root = std::numbers::sqrt2;
  EXPECT_TRUE(alwaysGives(sphere(root * up, 1), cone(0), ring({0, -1 / root, 1 / root})));
  EXPECT_TRUE(alwaysGives(sphere(0.8 * up, 1), tube(0.6, 0), ring({0, -0.6, 0.8})));
  EXPECT_TRUE(alwaysGives(sphere(-up, 1), cone(0), {{up, -up, 0}}));
  EXPECT_TRUE(alwaysGives(sphere(up, 1), drum(0.2), {{-up, up, -0.1}}));
}

TEST(Collide, CapsulesAndBoxesRestOnAVesselsSurfacesAndRims) {
  EXPECT_TRUE(alwaysGives(box(1.1 * up), drum(0.2), rectangle(-1, 1, -1, 1, -1, 0)));
  EXPECT_TRUE(alwaysGives(box(up), drum(0), rectangle(-1, 1, -1, 1, -1, 0)));
  EXPECT_TRUE(
      alwaysGives(capsule(up, 1, 2, alongX), drum(0), {{{-2, 0, -1}, up, 0}, {{2, 0, -1}, up, 0}}));
  EXPECT_TRUE(alwaysGives(capsule({0, 3, 1}, 1, 6, alongX), tube(5, 0),
                          {{{-4, 0, -1}, up, 0}, {{4, 0, -1}, up, 0}}));
  EXPECT_TRUE(
      alwaysGives(capsule({1, 6, 4}, 1, 3, alongX), drum(0), {{{-1, -1, 0}, {0, 1, 0}, 0}}));
  EXPECT_TRUE(alwaysGives(box({0.3, 0, -1}), cone(0), {{{-0.3, 0, 1}, -up, 0}}));
  for (const double gap : {0.0, -0.1}) {
    const double z = -1;
    EXPECT_TRUE(alwaysGives(box((1 + gap) * up, {6, 3, 1}), tube(5, 0),
                            {{{-4, -3, z}, up, gap},
                             {{4, -3, z}, up, gap},
                             {{-4, 3, z}, up, gap},
                             {{4, 3, z}, up, gap},
                             {{-5, 0, z}, up, gap},
                             {{5, 0, z}, up, gap}}));
    EXPECT_TRUE(alwaysGives(box((1 + gap) * up, {3, 3, 1}), tube(2, 0),
                            {{{-2, 0, z}, up, gap},
                             {{2, 0, z}, up, gap},
                             {{0, -2, z}, up, gap},
                             {{0, 2, z}, up, gap}}));
  }
}

TEST(Collide, WhatPokesThroughAThinShellIsPushedBack) {
  EXPECT_TRUE(alwaysGives(box({2, 0, 0.7}), drum(0.02), rectangle(-1, 1, -1, 1, -1, -0.31)));
  EXPECT_TRUE(alwaysGives(capsule({2, 0, 1.8}, 0.1, 2), drum(0), {{-2.1 * up, up, -0.3}}));
  // Two corners are behind both the floor and the wall.
  for (const Precision& in : precisions) {
    EXPECT_EQ(in.vessel(box({4, 0, 0.9}), drum(0)).size(), 4U + 4U);
  }
}

TEST(Collide, SpheresAreExactAgainstVessels) {
  Random random(5);
  for (Shell shell : {drum(0.2), hourglass(0), cone(0.1), squareRing(0.3)}) {
    shell.point = random.normalVector();
    shell.axis = random.direction();
    for (int i = 0; i < 3000 * trials; ++i) {
      const Body ball = sphere(shell.point + 3.0 * random.normalVector(), 1.5);
      const double gap = distanceTo(shell, ball.center) - 1.5;
      if (std::abs(gap - 1.5e-3) < 1e-5) continue;
      for (const Precision& in : precisions) {
        const Points points = in.vessel(ball, shell);
        ASSERT_EQ(points.empty(), gap > 1.5e-3) << i;
        if (points.empty()) continue;
        const Point deepest = deepestOf(points);
        EXPECT_NEAR(deepest.gap, gap, 1e-4) << i;
        const Vec3d onProfile = ball.center - (1.5 + gap + shell.thickness / 2) * deepest.normal;
        EXPECT_NEAR(distanceTo(shell, onProfile), -shell.thickness / 2, 1e-3) << i;
      }
    }
  }
}

TEST(Collide, CapsulesAndBoxesAgreeWithBruteForceAgainstVessels) {
  Random random(6);
  int touching = 0;
  for (Shell shell : {drum(0.2), hourglass(0.2), cone(0.2), tube(0.8, 0.2), squareRing(0.2)}) {
    shell.axis = random.direction();
    for (int i = 0; i < 120 * trials; ++i) {
      SCOPED_TRACE(i);
      Body a = anyBody(random, 1 + i % 2);
      const ProfilePoint<double> aim = shell.profile[i / 2 % shell.profile.size()];
      const Vec3d outward = normalized(cross(shell.axis, random.direction()));
      const Vec3d direction = random.direction();
      a.center = aim.height * shell.axis + aim.radius * outward - 4.0 * direction;
      if (!approach(a, direction, shell, random.uniform(-0.04, 0.01))) continue;
      const double distance = distanceBetween(a, shell);
      for (const Precision& in : precisions) {
        const Points points = in.vessel(a, shell);
        if (points.empty()) {
          EXPECT_GT(distance, 0);
          continue;
        }
        ++touching;
        EXPECT_NEAR(deepestOf(points).gap, distance, 2e-3);
        for (const Point& point : points) {
          EXPECT_NEAR(distanceTo(a, a.center + point.leverArm), 0, 0.03);
          EXPECT_NEAR(distanceTo(shell, a.center + point.leverArm - point.gap * point.normal), 0,
                      0.01);
        }
      }
    }
  }
  EXPECT_GT(touching, 300 * trials);
}

TEST(Collide, AnImpactOnAThinShellIsNeitherMissedNorExaggerated) {
  Random random(7);
  for (const Shell& shell :
       {drum(0), hourglass(0), cone(0), tube(0.8, 0), tube(3, 0), squareRing(0)}) {
    for (int i = 0; i < 60 * trials; ++i) {
      SCOPED_TRACE(i);
      Body a = anyBody(random, i % 4 == 0 ? 1 : 2);
      if (i % 3 == 0) a.orientation = rotationBy(random.uniform(0, 0.1) * random.direction());
      const ProfilePoint<double> aim = shell.profile[i / 4 % shell.profile.size()];
      const Vec3d direction = random.direction();
      a.center = Vec3d{aim.radius, 0, aim.height} - 4.0 * direction;
      if (distanceTo(shell, a.center) < a.shape.outerRadius()) continue;
      if (!approach(a, direction, shell, 0.02)) continue;
      const double step = 0.3 * a.shape.innerRadius();
      for (const Precision& in : precisions) EXPECT_TRUE(same(in.vessel(a, shell), {}, 0));
      a.center += step * direction;
      const bool touches = distanceBetween(a, shell) < 1e-5;
      for (const Precision& in : precisions) {
        const Points points = in.vessel(a, shell);
        EXPECT_FALSE(touches && points.empty());
        for (const Point& point : points) EXPECT_GT(point.gap, -2 * step);
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::collide_test
