// The narrow phase between a body and a vessel.

#include "tests/support/shape_fixtures.hpp"

namespace lockstep::collide_test {
namespace {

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
