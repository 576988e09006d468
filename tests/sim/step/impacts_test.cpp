// Fast bodies and walls, and the inner steps that follow them.
#include <fmt/core.h>

#include "sim/integrate/inner_steps.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

using Impacts = WithContact;
LOCKSTEP_ON_BOTH_BACKENDS(Impacts);

constexpr std::array<Shape<double>, 3> bullets{
    {{{{0, 0, 0}, 0.02}}, {{{0, 0, 0.03}, 0.02}}, {{{0.02, 0.02, 0.03}, 0}}}};

TEST_P(Impacts, NoBulletPassesAThinPlateOrAShell) {
  for (const Shape<double>& shape : bullets) {
    for (const char* step : {"dt=0.001", "dt=1"}) {
      for (const double speed : {7.0, 200.0, 3e4}) {
        World plate = space(0.5);
        plate.add({.mass = 1, .position = {-0.0634, 0, 0}, .velocity = {speed, 0, 0}},
                  {.shape = shape});
        World shell = plate;
        shell.walls.push_back(
            {.axis = {1, 0, 0}, .kind = WallKind::vessel, .profile = {{0, 0}, {1, 0}}});
        addBox(plate, {0.005, 0, 0}, {0.005, 1, 1});
        fixLastBody(plate);
        for (const World& world : {plate, shell}) {
          SCOPED_TRACE(fmt::format("{} {} {} {}", step, speed, int(shape.kind()), world.count()));
          const Body bullet = after(10, world, step).bodies[0];
          EXPECT_LT(bullet.position.x, -0.02 + 2e-4);
          EXPECT_LT(length(bullet.velocity), 1e-5 * speed);
        }
      }
    }
  }
}

TEST_P(Impacts, AFastPlateSweepsABallAlongFromWheneverItStarts) {
  for (const double begin : {0.0, 0.0007}) {
    World world = space(0.5);
    addBox(world, {0, 0, 0}, {0.005, 1, 1});
    fixLastBody(world, {.velocity = {-100, 0, 0}, .start = begin});
    addBall(world, {-0.04, 0, 0}, {}, 1, 0.02);
    const World end = after(5, world, "dt=0.001");
    EXPECT_NEAR(end.bodies[1].position.x, end.bodies[0].position.x - 0.025, 1e-4) << begin;
    EXPECT_NEAR(end.bodies[1].velocity.x, -100, 1e-3) << begin;
  }
}

TEST_P(Impacts, ABallThatIsKickedDoesNotPassThePlateBehindIt) {
  World world = space(0, 1);
  addBall(world, {-0.3, 0, 0}, {100, 0, 0}, 1, 0.02);
  addBall(world, {-0.03, 0, 0}, {}, 1, 0.02);
  addBox(world, {0, 0, 0}, {0.001, 1, 1});
  fixLastBody(world);
  const World end = after(1, world, "dt=0.01");
  EXPECT_NEAR(end.bodies[0].velocity.x, -100, 1e-3);
  EXPECT_LT(length(end.bodies[1].velocity), 1e-3);
  EXPECT_NEAR(end.bodies[1].position.x, -0.03, 1e-4);
}

TEST_P(Impacts, ANearMissIsLeftAloneAndSoIsABallThatCrossesASeam) {
  World miss = space(0.5);
  addBall(miss, {-3.3, 1.002, 0}, {400, 0, 0});
  addBall(miss, {});
  EXPECT_EQ(after(20, miss, "").bodies[1].velocity, Vec3d{});

  World tiles = space(0);
  tiles.field = {0, 0, -g};
  for (int i = 0; i < 4; ++i) {
    addBox(tiles, {1.0 * i, 0, -0.1}, {0.5, 0.5, 0.1});
    fixLastBody(tiles);
  }
  addBall(tiles, {0, -0.2, 0.05}, {7, 0, 0}, 1, 0.05);
  addBox(tiles, {0, 0.2, 0.05}, {0.05, 0.05, 0.05}, {7, 0, 0});
  const World end = after(400, tiles, "");
  for (const int body : {4, 5})
    EXPECT_LT(length(end.bodies[body].position - tiles.bodies[body].position - Vec3d{2.8, 0, 0}),
              1e-3)
        << body;
}

TEST_P(Impacts, ABoxThatLandsFlatAndSticksDoesNotBounceBackwards) {
  World world = space(0.5, 0.5);
  world.walls.emplace_back();
  addBox(world, {0, 0, 0.11}, {0.5, 0.5, 0.1}, {0.2, 0, -1});
  EXPECT_LT(length(after(20, world, "").bodies[0].velocity - Vec3d{0, 0, 0.5}), 1e-4);
}

TEST_P(Impacts, InnerStepsGiveTheSameBitsInAnyFramesAndThroughARestart) {
  World world = stirredPile(30);
  addBall(world, {0, 0, 0.8}, {0, 0, -20}, 5, 0.08);
  const std::string options = "dt=0.01 iterations=20 ";
  const World middle = after(3, world, options);
  ASSERT_GT(middle.subdivision.halvings, 1);
  const World end = after(9, world, options + "substeps=9");
  EXPECT_TRUE(sameBits(after(9, world, options), end));
  EXPECT_TRUE(sameBits(after(6, middle, options + "substeps=4"), end));
  EXPECT_LT(after(60, end, options).subdivision.halvings, middle.subdivision.halvings);
}

TEST_P(Impacts, WhatNoInnerStepCanFollowIsRefusedAndTheClockKeepsToTheState) {
  World world = space(0.5);
  addBall(world, {-5e11, 0, 0}, {1e12, 0, 0});
  addBall(world, {});
  Engine simulation = start(world, "dt=1 precision=double");
  EXPECT_THAT(failureOf([&] { advanced(simulation, 1); }), HasSubstr("give a smaller dt"));
  const World kept = simulation.currentWorld();
  EXPECT_NEAR(kept.time, 0.5, 1e-6);
  EXPECT_NEAR(kept.bodies[0].position.x, -5e11 + 1e12 * kept.time, 1);
}

TEST(InnerSteps, CoverEachStepExactlyAsTheyShortenAndLengthen) {
  InnerSteps inner({});
  double time = 0;
  int most = 0;
  std::int64_t taken = 0;
  for (std::int64_t step = 1; step <= 12; ++step) {
    while (taken < inner.takenAfter(step)) {
      const auto excess = [&] { return inner.lengthFor(time > 1.3 && time < 1.4 ? 1000 : 0.5); };
      if (excess() > 1 || (time == 1 && inner.halvings() < 4)) {
        ASSERT_TRUE(inner.shorten(taken, excess()));
        continue;
      }
      time += inner.lengthFor(1);
      most = std::max(most, inner.halvings());
      if (inner.isDueForReview(++taken)) inner.review(taken, excess());
    }
    ASSERT_EQ(time, step);
    ASSERT_EQ(inner.stepsWithin(taken), step);
  }
  EXPECT_EQ(most, 10);
  EXPECT_EQ(inner.halvings(), 0);
}

}  // namespace
}  // namespace lockstep::test
