// The public library, at its defaults, against closed forms.
#include <numbers>

#include "tests/support/library.hpp"

namespace lockstep::test {
namespace {

using LibraryScenes = InLibrary;

TEST_P(LibraryScenes, AnOrbitCloses) {
  Simulation simulation = open(orbit());
  EXPECT_TRUE(simulation.runUntil(2 * std::numbers::pi));
  EXPECT_EQ(simulation.time(), 2 * std::numbers::pi);
  EXPECT_LT(distance(simulation.positions()[1], {1, 0, 0}), 1e-3);
  EXPECT_EQ(simulation.idOf("sun"), 0);
  EXPECT_THAT(simulation.takeNotes(), testing::Contains(HasSubstr("chose")));
  EXPECT_THAT(failureOf([&] { simulation.runUntil(1.0); }), HasSubstr("cannot be reached"));
  EXPECT_TRUE(simulation.step(2));
}

TEST_P(LibraryScenes, ABallComesToRollAtFiveSevenths) {
  Simulation simulation = open(Scene{
      .solids =
          {{.shape = SphereShape{0.5}, .mass = 2, .position = {0, 0, 0.5}, .velocity = {1, 0, 0}}},
      .planes = {{}},
      .gravity = Vector3{0, 0, -9.81}});
  simulation.runUntil(0.5);
  EXPECT_NEAR(simulation.velocities()[0][0], 5.0 / 7, 1e-4);
  EXPECT_NEAR(simulation.angularVelocities()[0][1], 10.0 / 7, 1e-3);
  EXPECT_GT(simulation.orientations()[0].y, 0.1);
}

TEST_P(LibraryScenes, ASolidAndAMasslessBodyOrbitAPointMass) {
  Scene scene{.pointMasses = {{.mass = 1}},
              .solids = {{.shape = BoxShape{{0.05, 0.05, 0.1}},
                          .mass = 1e-9,
                          .position = {1, 0, 0},
                          .velocity = {0, 1, 0}}}};
  scene.pointMasses.push_back({.position = {0, 0, 1}, .velocity = {1, 0, 0}});
  Simulation simulation = open(scene);
  simulation.runUntil(2 * std::numbers::pi);
  EXPECT_LT(distance(simulation.positions()[0], {1, 0, 0}), 1e-3);
  EXPECT_LT(distance(simulation.positions()[2], {0, 0, 1}), 1e-3);
  EXPECT_LT(std::abs(simulation.measure().energyError), 1e-6);
}

TEST_P(LibraryScenes, APointMassFallsThroughAPlaneAndABall) {
  Simulation simulation =
      open(Scene{.pointMasses = {{.mass = 1, .position = {0, 0, 2}}},
                 .solids = {{.shape = SphereShape{0.5}, .mass = 1, .position = {0, 0, 0.5}}},
                 .planes = {{}},
                 .gravity = Vector3{0, 0, -10}},
           {{"G", 0}});
  simulation.runUntil(1.0);
  EXPECT_NEAR(simulation.positions()[1][2], -3, 1e-6);
  EXPECT_NEAR(simulation.positions()[0][2], 0.5, 1e-6);
}

TEST_P(LibraryScenes, APileBesideAPlanetGetsAStepOfItsOwnScale) {
  const Simulation simulation = open(
      Scene{.pointMasses = {{.mass = 6e24}},
            .tables =
                "[[rubble]]\ncount = 100\nradius = 1000\ndensity = 1000\ncenter = [4e7, 0, 0]\n"},
      {{"units", "si"}});
  // The pile's own time of fall is about 4,000 s.
  EXPECT_THAT(std::get<double>(simulation.get("dt")),
              testing::AllOf(testing::Ge(1), testing::Le(100)));
}

TEST_P(LibraryScenes, ATracerOrALaboratorysPointMassLeavesSolidsAtRest) {
  for (const double mass : {0, 1}) {
    Scene scene{.pointMasses = {{.mass = mass, .position = {5, 5, 5}}},
                .planes = {{}},
                .gravity = Vector3{0, 0, -9.81}};
    for (const double x : {0.0, 0.5})
      scene.solids.push_back({.shape = SphereShape{0.1}, .mass = 4, .position = {x, 0, 0.1}});
    Simulation simulation = open(scene);
    simulation.apply({.pointMasses = {{.mass = mass, .position = {4, 4, 4}}}});
    simulation.runUntil(0.2);
    EXPECT_NEAR(simulation.positions()[1][0], 0.5, 1e-9);
    EXPECT_THAT(simulation.takeNotes(), testing::Contains(HasSubstr("G = 0")));
  }
}

LOCKSTEP_ON_BOTH_BACKENDS(LibraryScenes);

}  // namespace
}  // namespace lockstep::test
