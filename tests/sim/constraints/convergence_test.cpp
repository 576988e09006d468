// How far the solvers with momentum get where plain sweeps are slow, and what they are built on.
#include <map>

#include "sim/constraints/crowding.hpp"
#include "sim/scene/solids/patterns.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

class Convergence : public WithContact {
 protected:
  static constexpr const char* step = "dt=0.004166666666666667 ";

  double residualAfter(const World& world, const std::string& solver, int iterations) {
    Engine simulation = start(world, step + ("tol=0 check-every=20 solver=" + solver) +
                                         " iterations=" + std::to_string(iterations));
    advanced(simulation, 1);
    return simulation.contactReport().solver.residual;
  }

  static World pyramidOf(int levels, bool square) {
    World world = ground(0.6);
    addPattern(world, {.body = {.mass = 40, .position = {0, 0, 0.2}},
                       .rigidBody = {.shape = Shape<double>::box({0.2, 0.2, 0.2})},
                       .pattern = PyramidPattern{levels, square, 0.02}});
    return world;
  }
};

// Sliding contacts make unchecked momentum unstable.
TEST_P(Convergence, MomentumConvergesInAFlowingPile) {
  World column = space(0.5);
  column.field = {0, 0, -g};
  addPile(column, {.count = 2000, .aspect = 2.5, .binWidth = 3.2}, 1);
  column = after(10, column, step + std::string("solver=sor-colored iterations=30"));
  EXPECT_GT(residualAfter(column, "sor-colored", 30), 1e-2);
  EXPECT_LT(residualAfter(column, "accelerated", 300), 1e-3);
  EXPECT_LT(residualAfter(column, "apgd", 600), 1e-3);
}

// In single precision, and with no help from frequent checks. Momentum would amplify rounding, or
// a bias in the order of the sweep.
TEST_P(Convergence, MomentumCarriesALoadDownATallPyramid) {
  const World pyramid = pyramidOf(25, false);
  EXPECT_GT(residualAfter(pyramid, "sor-colored", 400), 1e-3);
  EXPECT_LT(residualAfter(pyramid, "accelerated", 400), 5e-5);
  EXPECT_LT(residualAfter(pyramid, "apgd", 800), 1e-4);
}

TEST_P(Convergence, AutoGivesALargePileMomentumOnlyInLongSolves) {
  const World pile = makePile(2001, 1);
  EXPECT_EQ(start(pile, "iterations=99").plan().settings.solver, "sor-colored");
  EXPECT_EQ(start(pile, "iterations=100").plan().settings.solver, "accelerated");
}

// A box within a square pyramid has 32 contact points, with 8 others.
TEST_P(Convergence, OnlyThePointsOfOnePatchShareAColor) {
  const World pyramid = after(3, pyramidOf(5, true), step);
  std::map<std::pair<int, int>, std::vector<int>> partnersByBodyAndColor;
  for (const CachedContact& contact : pyramid.contacts) {
    EXPECT_LT(contact.color, 16);
    partnersByBodyAndColor[{contact.body, contact.color}].push_back(contact.partner);
    if (contact.partner < pyramid.count())
      partnersByBodyAndColor[{contact.partner, contact.color}].push_back(contact.body);
  }
  ASSERT_EQ(pyramid.contacts.size(), 4 * (25 + 4 * 30));
  for (const auto& [bodyAndColor, partners] : partnersByBodyAndColor)
    EXPECT_EQ(partners, std::vector(4, partners.front()));
}

LOCKSTEP_ON_BOTH_BACKENDS(Convergence);

TEST(Crowding, CountsOnlyTheContactsThatCompete) {
  const auto boundFor = [](std::initializer_list<Vec3d> normals) {
    constexpr double inverseMass = 0.25;
    Crowding<double> crowding;
    for (const Vec3d normal : normals) crowding.add({normal}, {inverseMass * normal}, inverseMass);
    return crowding.bound();
  };
  EXPECT_EQ(boundFor({}), 0);
  EXPECT_NEAR(boundFor({{1, 0, 0}}), 1, 1e-12);
  EXPECT_NEAR(boundFor({{0.6, 0.8, 0}, {-0.6, -0.8, 0}, {0.6, 0.8, 0}}), 3, 1e-12);
  EXPECT_NEAR(boundFor({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}), std::pow(3, 0.125), 1e-12);
}

}  // namespace
}  // namespace lockstep::test
