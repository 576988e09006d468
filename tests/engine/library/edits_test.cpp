// Adding, changing and removing bodies through the public library.
#include <numbers>

#include "tests/support/library.hpp"

namespace lockstep::test {
namespace {

using LibraryEdits = InLibrary;

TEST_P(LibraryEdits, ASolidJoinsPointMasses) {
  Simulation simulation = open(orbit());
  simulation.runUntil(1.0);
  simulation.apply({.solids = {{.shape = SphereShape{0.01},
                                .mass = 1e-9,
                                .position = {0, 0, 1},
                                .velocity = {1, 0, 0}}}});
  simulation.runUntil(1 + 2 * std::numbers::pi);
  EXPECT_LT(distance(simulation.positions()[2], {0, 0, 1}), 1e-3);
  EXPECT_LT(distance(simulation.positions()[1], {std::cos(1), std::sin(1), 0}), 1e-3);
}

TEST_P(LibraryEdits, AnEmptySceneIsFilledBodyByBody) {
  Simulation simulation = open(Scene{});
  for (const PointMass& body : orbit().pointMasses) simulation.apply({.pointMasses = {body}});
  simulation.runUntil(2 * std::numbers::pi);
  EXPECT_LT(distance(simulation.positions()[1], {1, 0, 0}), 1e-3);
}

TEST_P(LibraryEdits, ANewBodyHasItsOwnSoftening) {
  Simulation simulation = plummer();
  simulation.apply({.pointMasses = {{.mass = 1, .position = {100, 0, 0}, .softening = 1},
                                    {.position = {100.5, 0, 0}}}});
  EXPECT_NEAR(simulation.accelerations().back()[0], -0.5 / std::pow(1.25, 1.5), 1e-3);
  simulation.set({{"type-softening", "stars=0.1"}});
  EXPECT_THAT(failureOf([&] { simulation.apply({.pointMasses = {{.softening = 2}}}); }),
              HasSubstr("type-softening would override"));
}

TEST_P(LibraryEdits, AClusterThatIsMovedFarAwayKeepsItsDigits) {
  Simulation simulation = plummer();
  Edit edit;
  for (Vector3 position : simulation.positions()) {
    position[0] += 1e5;
    edit.updates.push_back({.id = std::ssize(edit.updates), .position = position});
  }
  simulation.apply(edit);
  simulation.runUntil(1.0);
  EXPECT_LT(std::abs(simulation.measure().energyError), 1e-4);
}

TEST_P(LibraryEdits, IdsOutlastOtherBodies) {
  Simulation simulation = plummer();
  const Vector3 last = simulation.positions().back();
  EXPECT_EQ(
      simulation.apply({.removals = {199, 3}, .pointMasses = {{.mass = 0.01, .position = last}}}),
      std::vector<BodyId>{200});
  simulation.apply(
      {.updates = {{.id = 200, .mass = 0.02}, {.id = 4, .velocity = Vector3{1, 2, 3}}}});
  EXPECT_EQ(simulation.ids()[3], 4);
  EXPECT_EQ(simulation.velocities()[3], (Vector3{1, 2, 3}));
  EXPECT_EQ(simulation.masses().back(), 0.02);
  EXPECT_EQ(simulation.bodyCount(), 199);
  simulation.step(10);
  EXPECT_LT(std::abs(simulation.measure().energyError), 1e-3);
}

TEST_P(LibraryEdits, ABadEditOrSettingChangesNothing) {
  Simulation simulation = plummer();
  const std::vector<Vector3> before = simulation.positions();
  const auto refusal = [&](const Edit& edit) { return failureOf([&] { simulation.apply(edit); }); };
  EXPECT_THAT(refusal({.removals = {1, 777}}), HasSubstr("no body has the id 777"));
  EXPECT_THAT(refusal({.removals = {1, 1}}), HasSubstr("body 1 is removed twice"));
  EXPECT_THAT(refusal({.updates = {{.id = 1, .mass = -1}}}), HasSubstr("not negative"));
  EXPECT_THAT(refusal({.updates = {{.id = 1, .position = Vector3{NAN, 0, 0}}}}),
              HasSubstr("finite"));
  EXPECT_THAT(refusal({.updates = {{.id = 1, .orientation = Rotation{}}}}),
              HasSubstr("a point mass has no"));
  EXPECT_THAT(refusal({.removals = {1}, .solids = {{.shape = SphereShape{0}, .mass = 1}}}),
              HasSubstr("solid 0: its size"));
  EXPECT_THROW(simulation.set({{"theta", 0.1}, {"kernel", "nonesuch"}}), InputError);
  EXPECT_THAT(failureOf([&] {
                simulation.set({{"bodies", 5}});
              }),
              HasSubstr("cannot change during a run"));
  EXPECT_EQ(simulation.get("theta"), SettingValue(0.6));
  EXPECT_EQ(simulation.positions(), before);
  EXPECT_THAT(failureOf([&] {
                open(orbit(), {{"out", "a.csv"}});
              }),
              HasSubstr("out is for the program"));
}

LOCKSTEP_ON_BOTH_BACKENDS(LibraryEdits);

}  // namespace
}  // namespace lockstep::test
