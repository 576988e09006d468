#include "sim/constraints/prox.hpp"

#include <gtest/gtest.h>

#include "sim/scene/random.hpp"

namespace lockstep {
namespace {

TEST(Prox, ClampsTheNormalAndThenTheTangents) {
  EXPECT_EQ(prox<double>({-1, 3, 4}, 0.5), (Vec3d{0, 0, 0}));
  EXPECT_EQ(prox<double>({20, 3, 4}, 0.5), (Vec3d{20, 3, 4}));
  EXPECT_EQ(prox<double>({5, 3, 4}, 0.5), (Vec3d{5, 1.5, 2}));
  EXPECT_EQ(prox<double>({5, 0, 0}, 0), (Vec3d{5, 0, 0}));
  EXPECT_FALSE(isFinite(prox<double>({std::nan(""), 0, 0}, 0.5)));
}

// Moreau's decomposition: the projection is in the cone, the rest is in its polar, and they are
// orthogonal.
TEST(Prox, TheConeProjectionIsTheNearestPoint) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double friction = trial % 10 == 0 ? 0 : random.uniform(0, 3);
    const Vec3d z = random.normalVector();
    const double weight = trial % 2 == 0 ? 1 : random.uniform(0.1, 10);
    const Vec3d inside = projectOnCone(z, friction, weight);
    const Vec3d rest = componentProduct(z - inside, {1, weight, weight});
    ASSERT_GE(inside.x, 0);
    ASSERT_LE(std::hypot(inside.y, inside.z), friction * inside.x + 1e-12);
    ASSERT_LE(friction * std::hypot(rest.y, rest.z), -rest.x + 1e-12);
    ASSERT_NEAR(dot(inside, rest), 0, 1e-12);
  }
}

TEST(Prox, TheViolationVanishesOnlyWhereCoulombsLawHolds) {
  const auto violation = [](Vec3d percussion, Vec3d slip) {
    return length(naturalMap(percussion, slip, 0.5));
  };
  EXPECT_LT(violation({0, 0, 0}, {1, 2, 3}), 1e-15);     // open
  EXPECT_LT(violation({4, 1, 1}, {0, 0, 0}), 1e-15);     // sticking
  EXPECT_LT(violation({10, -3, -4}, {0, 6, 8}), 1e-14);  // sliding
  EXPECT_GT(violation({0, 0, 0}, {-1, 0, 0}), 0.1);      // sinking in
  EXPECT_GT(violation({10, 3, 4}, {0, 6, 8}), 0.1);      // friction the wrong way
  EXPECT_GT(violation({10, -3, -4}, {5, 6, 8}), 0.1);    // sliding while lifting off
}

}  // namespace
}  // namespace lockstep
