// The narrow phase against closed forms, under rounding noise, and against brute-force searches
// that know nothing of its methods. Every test runs in float and in double.
#include "tests/support/shape_fixtures.hpp"

namespace lockstep::collide_test {
namespace {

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

}  // namespace
}  // namespace lockstep::collide_test
