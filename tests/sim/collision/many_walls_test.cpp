// Enough walls for sim/collision/wall_tree.hpp, which must hide none that a body reaches.
#include <numbers>

#include "sim/constraints/contact_problem.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

using ManyWalls = WithContact;
LOCKSTEP_ON_BOTH_BACKENDS(ManyWalls);

// In no order.
Vec3d siteOf(int index) { return {10.0 * (index * 7 % 23), 10.0 * (index * 11 % 29), 0}; }

TEST_P(ManyWalls, EachBallIsCarriedByItsOwnTrayOrRope) {
  World world = space(0.5);
  world.field = {0, 0, -g};
  for (int i = 0; i < 600; ++i) {
    addBall(world, siteOf(i) + Vec3d{0.5, 0, 0.6});
    const Motion rising{.velocity = {0, 0, 1.0 + i % 50}};
    if (i % 3 == 0) {
      hang(world, i, siteOf(i) + Vec3d{0.5, 0, 2.5}, 2, rising);
    } else {
      world.walls.push_back({.point = siteOf(i),
                             .kind = WallKind::vessel,
                             .motion = rising,
                             .profile = {{0, 0}, {1, 0}}});
    }
  }
  const World end = after(20, world, "dt=0.01");
  for (int i = 0; i < 600; ++i)
    EXPECT_NEAR(end.bodies[i].position.z, 0.5 + 0.2 * (1 + i % 50), 0.01) << i;
}

TEST_P(ManyWalls, BallsStayInsideAPolygonThatTurnsAndShrinks) {
  constexpr int sides = 700;
  const Vec3d center{300, -200, 0};
  const auto outward = [](double share) {
    return Vec3d{std::cos(2 * std::numbers::pi * share), std::sin(2 * std::numbers::pi * share), 0};
  };
  World world = space(0);
  for (int i = 0; i < sides; ++i) {
    const Vec3d out = outward(1.0 * (i * 13 % sides) / sides);
    world.walls.push_back(
        {.point = center + 50.0 * out,
         .axis = -out,
         .motion = {.velocity = -5.0 * out, .angularVelocity = {0, 0, 0.01}, .pivot = center}});
  }
  for (int i = 0; i < 100; ++i)
    addBall(world, center + 49.0 * outward(i / 100.0), 3.0 * i * outward(i / 100.0));
  for (const Body& ball : after(20, world, "dt=0.01").bodies)
    EXPECT_NEAR(length(ball.position - center), 48.5, 0.01) << ball.id;
}

TEST_P(ManyWalls, WallsOutOfReachHideNoContactOfAnyShape) {
  const World few = mixedPile(60);
  World many = few;
  for (int i = 0; i < 100; ++i) many.walls.push_back({.point = {0, 0, -1.0 - i}});
  const int contacts = start(few, "dt=0.004").nextProblem().count();
  EXPECT_GT(contacts, 100);
  EXPECT_EQ(start(many, "dt=0.004").nextProblem().count(), contacts);
}

}  // namespace
}  // namespace lockstep::test
