#include "sim/scene/interpolation.hpp"

#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

// Around a body of mass 1, with G = 1.
World circling(double time, double centralMass) {
  World world{.time = time};
  world.add({.mass = centralMass});
  world.add({.position = {std::cos(time), std::sin(time), 0},
             .velocity = {-std::sin(time), std::cos(time), 0}});
  return world;
}

double missAt(double share, double span, double centralMass) {
  const World from = circling(0, centralMass);
  const World to = circling(span, centralMass);
  return length(Interpolation(from, to, 1, {}).bodyAt(1, share).position -
                circling(share * span, 0).bodies[1].position);
}

TEST(Interpolation, FollowsACurveFarBetterThanAChord) {
  // The chord would miss by 0.12.
  EXPECT_LT(missAt(0.5, 1, 0), 3e-3);
  EXPECT_EQ(missAt(0, 1, 0), 0);
  EXPECT_LT(missAt(1, 1, 0), 1e-15);
}

TEST(Interpolation, TakesAPlanetRoundAsOftenAsItWent) { EXPECT_LT(missAt(0.3, 40, 1), 1e-12); }

TEST(Interpolation, MatchesBodiesByIdAndCrossesPeriodicSides) {
  World from;
  from.add({.position = {0.9, 0.5, 0.5}, .velocity = {0.4, 0, 0}});
  from.add({.position = {0.2, 0.2, 0.2}, .velocity = {1, 0, 0}});
  from.add({.position = {0.5, 0.5, 0.5}});
  World to{.time = 1, .bodies = {from.bodies[2], from.bodies[0]}};
  to.bodies[1].position.x = 0.3;
  const Interpolation between(from, to, 0, {.period = {1, 1, 1}});
  EXPECT_NEAR(between.bodyAt(0, 0.5).position.x, 0.1, 1e-12);
  EXPECT_EQ(between.bodyAt(1, 0.5).position, from.bodies[1].position);
  EXPECT_EQ(between.bodyAt(2, 0.5).position, from.bodies[2].position);
}

TEST(Interpolation, KeepsALandingSolidAboveTheFloorAndTurnsItTheShortWay) {
  World from;
  from.add({.position = {0, 0, 0.1}, .velocity = {0, 0, -9}}, {.shape = Shape<double>::sphere(1)});
  World to = from;
  to.time = 1;
  to.bodies[0].position = to.bodies[0].velocity = {};
  to.rigidBodies[0].orientation = {0, 0, -std::sin(0.5), -std::cos(0.5)};
  const Interpolation between(from, to, 0, {});
  for (int tenth = 0; tenth <= 10; ++tenth)
    EXPECT_GE(between.bodyAt(0, tenth / 10.0).position.z, 0);
  std::vector<Vec4f> display;
  between.display(0.5, {}, display);
  EXPECT_NEAR(display[1].z, std::sin(0.25), 1e-6);
}

}  // namespace
}  // namespace lockstep::test
