#include <numbers>

#include "sim/constraints/cpu_solvers.hpp"
#include "sim/core/machinery/wall_loads.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

using Spheres = WithContact;

TEST_P(Spheres, ASphereRollsOrSlidesDownAnIncline) {
  const double sine = 0.5;
  const double cosine = std::sqrt(0.75);
  forEachSolver([&](const std::string& options) {
    for (const double friction : {0.0, 1e-12, 0.1, 0.5, 10.0}) {
      World world = ground(friction);
      world.field = {g * sine, 0, -g * cosine};
      addBall(world, {0, 0, 0.5}, {}, 2);
      const World end = after(500, world, options);
      const bool rolls = sine / cosine <= 3.5 * friction;
      const double acceleration = rolls ? 5.0 / 7 * g * sine : g * (sine - friction * cosine);
      EXPECT_NEAR(end.bodies[0].velocity.x, acceleration / 2, 1e-8) << friction;
      EXPECT_NEAR(end.bodies[0].position.x, acceleration / 8, 1e-8) << friction;
      EXPECT_NEAR(end.rigidBodies[0].angularVelocity.y,
                  rolls ? acceleration : 2.5 * friction * g * cosine, 1e-8)
          << friction;
      // Sliding must not lift it off, as the convex relaxation of friction would.
      EXPECT_NEAR(end.bodies[0].position.z, 0.5, 1e-9) << friction;
    }
  });
}

TEST_P(Spheres, ASlidingSphereEndsRollingAtFiveSeventhsInAnyDirection) {
  forEachSolver([&](const std::string& options) {
    for (const Vec3d velocity : {Vec3d{2, 0, 0}, Vec3d{-1.2, 1.6, 0}}) {
      World world = ground(0.3);
      addBall(world, {0, 0, 0.5}, velocity);
      EXPECT_LT(length(after(400, world, options).bodies[0].velocity - (5.0 / 7) * velocity), 1e-9);
    }
  });
}

TEST_P(Spheres, AGrainOfSandRollsAsABoulderDoesAtALooseTolerance) {
  for (const std::string& solver : variants(Axis::solver)) {
    for (const double mass : {3e-7, 1e-3, 1e4}) {
      World world = ground(0.3);
      addBall(world, {0, 0, 3e-4}, {0.07, 0, 0}, mass, 3e-4);
      const World end = after(500, world, exactly(solver) + "dt=1e-4 tol=1e-3");
      EXPECT_NEAR(end.bodies[0].velocity.x, 0.05, 1e-4) << solver << " " << mass;
    }
  }
}

TEST_P(Spheres, ASpinningSphereTurnsByItsSpin) {
  World world;
  addBall(world, {});
  world.rigidBodies[0].angularVelocity = {0, 0, std::numbers::pi / 2};
  const Quaternion<double> q =
      after(1000, world, "precision=double dt=0.001 substeps=100").rigidBodies[0].orientation;
  EXPECT_NEAR(q.z, std::sqrt(0.5), 1e-6);
  EXPECT_NEAR(q.w, std::sqrt(0.5), 1e-6);
}

TEST_P(Spheres, ABounceReachesTheSquareOfTheRestitution) {
  forEachSolver([&](const std::string& options) {
    for (const double restitution : {0.0, 0.5, 0.8, 1.0}) {
      World world = ground(0.5, restitution);
      addBall(world, {0, 0, 1.5});
      // Between the first bounce and the second, the energy tells the apex.
      const Body ball = after(600, world, options).bodies[0];
      EXPECT_NEAR(ball.position.z - 0.5 + ball.velocity.z * ball.velocity.z / (2 * g),
                  restitution * restitution, 0.005);
    }
  });
}

TEST_P(Spheres, AnElasticBallKeepsItsHeightForAHundredBounces) {
  World world = ground(0.5, 1);
  addBall(world, {0, 0, 0.07}, {}, 1, 0.02);
  Engine simulation = start(world, "precision=double dt=0.001 substeps=100");
  advanced(simulation, 20500);
  EXPECT_NEAR(simulation.readingsOf(simulation.measureDiagnostics()).energyError, 0, 1e-9);
}

TEST_P(Spheres, FiveTouchingBallsFollowMoreausLaw) {
  World world = space(0.5, 1);
  for (int i = 0; i < 5; ++i) addBall(world, {1.0 * i, 0, 0}, {i == 0 ? 1.0 : 0.0, 0, 0});
  forEachSolver([&](const std::string& options) {
    const World end = after(1, world, options);
    for (int i = 0; i < 5; ++i) EXPECT_NEAR(end.bodies[i].velocity.x, i == 0 ? -0.6 : 0.4, 1e-9);
  });
}

TEST_P(Spheres, AColumnCarriesItsWeightAndTheWarmStartSurvivesASwitch) {
  constexpr int height = 6;
  World world = ground(0.5);
  for (int i = 0; i < height; ++i) addBall(world, {0, 0, height - 0.5 - i}, {}, 2);
  forEachSolver([&](const std::string& options) {
    Engine simulation = start(world, options);
    advanced(simulation, 1);
    // Newton's steps are fewer than sweeps, but still more than the warm start needs below.
    const bool isNewton = options == exactly("newton");
    EXPECT_GT(simulation.backend().contactReport().solver.iterations, isNewton ? 5 : 10);
    simulation.change({"tol", "1e-9"});
    simulation.change({"solver", "jor"});
    const World end = advanced(simulation, 1);
    EXPECT_LE(simulation.backend().contactReport().solver.iterations, 5);
    ASSERT_EQ(end.contacts.size(), height);
    for (int k = 0; k < height; ++k) EXPECT_NEAR(end.contacts[k].force.z, (k + 1) * 2 * g, 1e-6);
  });
}

TEST_P(Spheres, ThreeSpheresCarryAFourthOnlyWithEnoughFriction) {
  const double threshold = std::sqrt(3) - std::sqrt(2);
  forEachSolver([&](const std::string& options) {
    for (const double friction : {threshold + 0.02, threshold - 0.02}) {
      World world = ground(friction);
      for (const double turn : {0.0, 1.0 / 3, 2.0 / 3}) {
        const double angle = 2 * std::numbers::pi * turn;
        addBall(world, {std::cos(angle) / std::sqrt(3), std::sin(angle) / std::sqrt(3), 0.5});
      }
      addBall(world, {0, 0, 0.5 + std::sqrt(2.0 / 3)});
      const double drop =
          world.bodies[3].position.z - after(300, world, options).bodies[3].position.z;
      EXPECT_TRUE(friction > threshold ? drop < 1e-7 : drop > 1e-3)
          << friction << " drops " << drop;
    }
  });
}

TEST_P(Spheres, AHeavySphereRestsOnALightOneAtTheDefaults) {
  World world = ground(0.5);
  addBall(world, {0, 0, 0.5});
  addBall(world, {0, 0, 1.5}, {}, 1000);
  EXPECT_LT(largestDistance(after(2000, world, "precision=double dt=0.001 substeps=50"), world,
                            &Body::position),
            0.005);
}

TEST_P(Spheres, TenThousandTimesHeavierItHoldsOrShowsThatItHasNotConverged) {
  World world = ground(0.5);
  addBall(world, {0, 0, 0.5});
  addBall(world, {0, 0, 1.5}, {}, 1e4);
  for (const std::string& solver : variants(Axis::solver)) {
    Engine simulation = start(world, "precision=double substeps=50 solver=" + solver);
    const double sunk = largestDistance(advanced(simulation, 500), world, &Body::position);
    EXPECT_TRUE(sunk < 1e-6 || simulation.contactReport().unconvergedSteps > 0) << solver;
    EXPECT_LT(sunk, 0.01) << solver;
  }
}

TEST_P(Spheres, BallsWithGapsBetweenThemPassTheBlowOnAsTheDeskToyDoes) {
  World world = space(0.5, 1);
  for (int i = 0; i < 5; ++i) addBall(world, {1.003 * i, 0, 0}, {i == 0 ? 1.0 : 0.0, 0, 0});
  forEachSolver([&](const std::string& options) {
    const World end = after(50, world, options);
    for (int i = 0; i < 5; ++i) EXPECT_NEAR(end.bodies[i].velocity.x, i == 4 ? 1 : 0, 1e-9);
  });
}

TEST_P(Spheres, APlateOnMoreBallsThanThereAreColorsPressesOnThemAll) {
  World world = ground(0.5);
  for (int i = 0; i < 100; ++i) {
    const int row = i / 10;
    addBall(world, {0.3 * (i % 10), 0.3 * row, 0.1}, {}, 1, 0.1);
  }
  addBox(world, {1.35, 1.35, 0.3}, {1.5, 1.5, 0.1}, {}, 50);
  for (const char* solver : {"jor-sparse", "sor-colored", "accelerated", "apgd"}) {
    const World end = after(20, world, exactly(solver) + "tol=1e-9");
    ASSERT_EQ(end.contacts.size(), 200);
    EXPECT_LT(largestDistance(end, world, &Body::position), 1e-9) << solver;
    EXPECT_NEAR(wallLoads(end)[0].force.z, -150 * g, 1e-4) << solver;
  }
}

TEST_P(Spheres, ContactsAreMarkedOpenStickingOrSliding) {
  World world = ground(0.5);
  addBall(world, {0, 0, 0.5}, {0, 0, 0.1});
  addBall(world, {2, 0, 0.5});
  addBall(world, {4, 0, 0.5}, {1, 0, 0}, 3);
  Engine simulation = start(world, exactly());
  const World end = advanced(simulation, 1);
  const std::vector<ContactMark> marks = simulation.backend().contactMarks({{0, 0, -1}, 2});
  ASSERT_EQ(marks.size(), 3);
  for (const ContactMark& mark : marks) {
    EXPECT_EQ(mark.state, mark.body);
    EXPECT_EQ(end.contacts.at(mark.body).state, ContactState(mark.body));
    EXPECT_NEAR(mark.normalForce, g * (std::array{0, 1, 3}).at(mark.body), 1e-4);
    EXPECT_LT(length(mark.point - Vec3<float>{4.0F * mark.body, 0, 2}), 3e-3);
  }
}

TEST_P(Spheres, ObliqueCollisionsConserveMomentumAndAngularMomentum) {
  World world = space(0.4, 0.5);
  addBall(world, {0, 0, 0}, {1, 0, 0.1}, 3, 0.3);
  addBall(world, {0.9, 0.3, 0}, {-1, 0, 0}, 1, 0.5);
  const auto momenta = [](const World& w) {
    std::pair<Vec3d, Vec3d> sum{};
    for (int i = 0; i < w.count(); ++i) {
      const Body& body = w.bodies[i];
      sum.first += body.mass * body.velocity;
      sum.second += body.mass * (cross(body.position, body.velocity) +
                                 0.4 * std::pow(w.rigidBodies[i].shape.radius, 2) *
                                     w.rigidBodies[i].angularVelocity);
    }
    return sum;
  };
  forEachSolver([&](const std::string& options) {
    const World end = after(200, world, options);
    EXPECT_GT(length(end.rigidBodies[1].angularVelocity), 0.1);
    EXPECT_LT(length(momenta(end).first - momenta(world).first), 1e-12);
    EXPECT_LT(length(momenta(end).second - momenta(world).second), 1e-12);
  });
}

TEST_P(Spheres, OverlappedBodiesPartWithoutGainingSpeed) {
  World world;
  addBall(world, {1, 1, 1});
  addBall(world, {1, 1, 1});
  forEachSolver([&](const std::string& options) {
    const World end = after(100, world, options);
    EXPECT_NEAR(length(end.bodies[0].position - end.bodies[1].position), 1, 0.005);
    EXPECT_EQ(kineticEnergy(end), 0);
  });
}

TEST_P(Spheres, TheBroadPhaseFindsWhatBruteForceFindsAndGrowsToHoldIt) {
  // Far more contacts a body than the buffers start with, on both sides of the origin.
  World world = ground(0.5);
  world.walls.push_back({{0.7, 0, 0}, {-0.6, 0, 0.8}});
  for (const Body& body : makeCube(700, 9).bodies)
    addBall(world, body.position, {}, 1, 0.05 + 100 * body.mass);
  // On other levels of the grid, and with more contacts than there are colours.
  for (const Body& body : makeCube(300, 4).bodies) addBall(world, body.position, {}, 1, 0.004);
  addBall(world, {0.2, 0, 0.1}, {}, 1, 0.7);
  addBall(world, {0, 31, 0}, {}, 1, 30.2);
  const auto expected = touchingPairs(world);
  ASSERT_GT(expected.size(), 6 * world.bodies.size());

  std::vector<std::pair<int, int>> found;
  for (const CachedContact& contact : after(1, world, "precision=double iterations=5").contacts)
    found.emplace_back(contact.body, contact.partner);
  EXPECT_EQ(found, expected);
}

TEST_P(Spheres, OneWhoseRadiusRoundsToNothingIsRefusedInSinglePrecisionAlone) {
  World world = space(0.5);
  addBall(world, {0, 0, 0});
  addBall(world, {2, 0, 0}, {1, 0, 0}, 1, 1e-46);
  EXPECT_THAT(failureOf([&] { start(world, ""); }), HasSubstr("is too small for single precision"));
  Engine simulation = start(world, "precision=double dt=0.5");
  EXPECT_THAT(failureOf([&] {
                simulation.change({"precision", "single"});
              }),
              HasSubstr("too small"));
  EXPECT_EQ(advanced(simulation, 2).bodies[1].position.x, 3);
}

// Counting all of these pairs would take the CPU minutes.
TEST_P(Spheres, MoreContactsThanCanBeHeldFailTheStepAndKeepTheState) {
  World world = space(0.5);
  for (const Body& body : makeCube(40'000, 9).bodies) {
    addBall(world, body.position, {}, 1, 1e-4);
    addBall(world, -body.position, {}, 1, 10);
    fixLastBody(world);
  }
  Engine simulation = start(world, "");
  EXPECT_THAT(failureOf([&] { advanced(simulation, 1); }),
              testing::ContainsRegex("contacts (are past the limit|would take)"));
  EXPECT_EQ(simulation.step(), 0);
  EXPECT_LT(largestDistance(simulation.currentWorld(), world, &Body::position), 1e-6);
}

TEST_P(Spheres, SparseAndDenseJacobiTakeTheSameIterates) {
  const auto run = [&](const char* solver) {
    return after(4, stirredPile(90),
                 std::string("precision=double dt=0.004 tol=0 iterations=23 solver=") + solver);
  };
  const World dense = run("jor");
  EXPECT_LT(largestDistance(dense, run("jor-sparse"), &Body::velocity), 1e-12);
  EXPECT_GT(largestDistance(dense, run("sor"), &Body::velocity), 1e-6);
}

TEST_P(Spheres, APileStaysAtRestThroughLiveSwitches) {
  const World begin = makePile(100, 1);
  Engine simulation = start(begin, "dt=0.004 iterations=60 tol=1e-3 substeps=5");
  advanced(simulation, 300);
  for (const std::string& solver : variants(Axis::solver)) {
    simulation.change({"solver", solver});
    const World world = advanced(simulation, 25);
    EXPECT_LT(simulation.backend().contactReport().maxPenetration, 0.02) << solver;
    EXPECT_LT(std::sqrt(2 * kineticEnergy(world) / totalMass(world)), 0.02) << solver;
    double carried = 0;
    for (const CachedContact& contact : world.contacts)
      carried += contact.partner >= world.count() ? contact.force.z : 0;
    EXPECT_NEAR(carried / (g * totalMass(world)), 1, 0.03) << solver;
  }
  EXPECT_NEAR(centerOfMass(simulation.currentWorld()).z / centerOfMass(begin).z, 1, 0.05);
}

TEST_P(Spheres, DivergenceIsReportedAndTheLastGoodStateKept) {
  for (const std::string& solver : variants(Axis::solver)) {
    Engine simulation = start(stirredPile(40), "dt=0.004 iterations=30 solver=" + solver);
    const World good = advanced(simulation, 3);
    simulation.change({"relaxation", "5"});
    EXPECT_THAT(failureOf([&] { advanced(simulation, 4); }),
                HasSubstr("step 4 failed: the contact solver diverged"))
        << solver;
    EXPECT_TRUE(sameBits(simulation.currentWorld(), good)) << solver;
    simulation.change({"relaxation", "1"});
    EXPECT_TRUE(sameBits(advanced(simulation, 2),
                         after(5, stirredPile(40), "dt=0.004 iterations=30 solver=" + solver)))
        << solver;
  }
}

TEST_P(Spheres, GravityAndContactActTogether) {
  World world;
  addBall(world, {0, 0, 0}, {}, 2);
  addBall(world, {1, 0, 0}, {}, 3);
  const World end = after(100, world, "precision=double dt=0.001 G=1 tol=1e-12");
  EXPECT_LT(largestDistance(end, world, &Body::position), 1e-12);
  ASSERT_EQ(end.contacts.size(), 1);
  EXPECT_NEAR(end.contacts[0].force.x, -6, 1e-9);
  EXPECT_LT(forceError(end, 1, 0), 1e-12);
}

TEST_P(Spheres, ADenseSolverThatWouldNotFitIsRefusedWithBothSizes) {
  const auto resolve = [&](const char* solver) {
    return failureOf([&] {
      static_cast<void>(platform().resolve({{}, {.solver = solver}}, {200000, true, 600000}));
    });
  };
  EXPECT_THAT(resolve("jor"),
              testing::ContainsRegex("matrix .* would take 20.4 TB, but .* has .*B"));
  EXPECT_EQ(resolve("jor-sparse"), "nothing was thrown");
}

LOCKSTEP_ON_BOTH_BACKENDS(Spheres);

using SolverReplica = WithContact;

TEST_P(SolverReplica, GpuIteratesEqualTheCpusUpToRounding) {
  for (const std::string& solver : variants(Axis::solver)) {
    for (const auto& [precision, tolerance] : {std::pair{"double", 1e-12}, {"single", 1e-4}}) {
      const std::string options =
          "dt=0.004 tol=0 iterations=17 solver=" + solver + " precision=" + precision;
      // The last takes more than one block, and is too large for a quick dense replica.
      for (const World& world : {stirredPile(150), mixedPile(150), stirredPile(3000)}) {
        if (world.count() > 150 && rowNamed(cpuSolvers(), solver).needs.matrix) continue;
        const World onCpu = after(2, world, options + " backend=cpu");
        EXPECT_LT(largestDistance(after(2, world, options), onCpu, &Body::velocity), tolerance)
            << options << " " << world.count();
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cuda, SolverReplica, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
