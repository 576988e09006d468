#include "sim/scene/particles/generators.hpp"
#include "sim/step/density_center.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/reference.hpp"

namespace lockstep::test {
namespace {

class Gravity : public OnBackend {
 protected:
  // Calls check(options, tolerance) for each kernel in each precision. The tree sums every pair.
  void forEachKernel(const std::function<void(const std::string&, double)>& check) {
    for (const std::string& kernel : variants(Axis::kernel)) {
      for (const bool single : {true, false}) {
        const std::string options = "kernel=" + kernel +
                                    (single ? " precision=single " : " precision=double ") +
                                    "theta=0 ";
        SCOPED_TRACE(options);
        check(options, single ? 1e-5 : 1e-12);
      }
    }
  }
};

// Chenciner and Montgomery's periodic orbit, with Simó's starting values.
World figureEight() {
  const Vec3d position{0.97000436, -0.24308753, 0};
  const Vec3d velocity{-0.93240737, -0.86473146, 0};
  World world;
  world.add({.mass = 1, .position = position, .velocity = -0.5 * velocity});
  world.add({.mass = 1, .position = -position, .velocity = -0.5 * velocity});
  world.add({.mass = 1, .velocity = velocity});
  return world;
}

TEST_P(Gravity, ForcesMatchAnIndependentSumAtAwkwardSizes) {
  forEachKernel([&](const std::string& options, double tolerance) {
    for (const int bodies : {0, 1, 2, 31, 33, 255, 257, 513, 1025, 2049}) {
      const World world = after(2, makeCube(bodies, 7), options + "softening=0.01 G=3");
      ASSERT_EQ(world.count(), bodies);
      EXPECT_LE(forceError(world, 3, 0.01, 1 + bodies / 500), tolerance) << bodies << " bodies";
    }
  });
}

TEST_P(Gravity, ForcesMatchAtAHundredThousandBodies) {
  const bool onCpu = GetParam() == "cpu";
  forEachKernel([&](const std::string& options, double tolerance) {
    // The plain CPU loops would take minutes.
    if (onCpu && !options.starts_with("kernel=simd precision=single")) return;
    const World world = after(onCpu ? 0 : 1, makeCube(100000, 3), options + "softening=0.01");
    EXPECT_LE(forceError(world, 1, 0.01, onCpu ? 271 : 41), tolerance);
  });
}

TEST_P(Gravity, WithoutSofteningABodyDoesNotPullItself) {
  World start = makeCube(300, 2);
  start.bodies[5].position = {};  // where the padding bodies stand
  forEachKernel([&](const std::string& options, double tolerance) {
    EXPECT_LE(forceError(after(0, start, options), 1, 0), tolerance);
  });
}

TEST_P(Gravity, AFarBodyLeavesTheClusterAccurate) {
  World start = makePlummerSphere(600, 1);
  start.add({.mass = 1e-3, .position = {1e12, 0, 0}});
  forEachKernel([&](const std::string& options, double tolerance) {
    const World world = after(0, start, options + "softening=0.01");
    EXPECT_LE(forceError(world, 1, 0.01), tolerance);
    EXPECT_NEAR(world.bodies.back().acceleration.x / -1e-24, 1, 1e-3);
  });
}

TEST_P(Gravity, CgsValuesNeitherOverflowNorUnderflow) {
  World start = makePlummerSphere(600, 1);
  for (Body& body : start.bodies) {
    body.mass *= 2e44;
    body.position = 3e22 * body.position;
    body.velocity = 2e7 * body.velocity;
  }
  forEachKernel([&](const std::string& options, double tolerance) {
    const World world = after(2, start, options + "G=6.674e-8 softening=3e20 dt=1e12");
    EXPECT_LE(forceError(world, 6.674e-8, 3e20), tolerance);
  });
}

TEST_P(Gravity, BodiesAtOnePointNeedSoftening) {
  World start;
  while (start.count() < 1000) start.add({.mass = 1, .position = {1, 2, 3}});
  forEachKernel([&](const std::string& options, double /*tolerance*/) {
    EXPECT_EQ(largestDistance(after(2, start, options + "softening=0.1"), start, &Body::position),
              0);
  });
  EXPECT_THAT(failureOf([&] { after(1, start, ""); }),
              HasSubstr("bodies 0 and 1 are at the same point"));
}

TEST_P(Gravity, TheFigureEightReturnsAtExactlyItsPeriod) {
  Engine simulation =
      start(figureEight(), "precision=double dt=1e-4 until=6.32591398 substeps=500");
  EXPECT_NEAR(simulation.measureDiagnostics().energy.total(), -1.2871419918, 1e-9);
  const World end = advanced(simulation, 100000);
  EXPECT_EQ(end.time, 6.32591398);
  EXPECT_EQ(simulation.step(), 63260);
  EXPECT_LT(largestDistance(end, figureEight(), &Body::position), 1e-7);
}

TEST_P(Gravity, LeapfrogIsSecondOrderAndEulerFirst) {
  const std::string common = "precision=double until=1 substeps=100 ";
  const World exact = after(100000, figureEight(), common + "dt=1e-4");
  for (const auto& [integrator, ratio] : {std::pair{"leapfrog", 4.0}, {"euler", 2.0}}) {
    const auto error = [&, name = integrator](const char* dt) {
      return largestDistance(after(1000, figureEight(), common + dt + " integrator=" + name), exact,
                             &Body::position);
    };
    EXPECT_NEAR(error("dt=0.01") / error("dt=0.005"), ratio, 0.1) << integrator;
  }
}

TEST_P(Gravity, ANegativeStepRetracesThePath) {
  const World begin = makePlummerSphere(200, 4);
  Engine simulation = start(begin, "precision=double dt=0.01 softening=0.05");
  ASSERT_GT(largestDistance(advanced(simulation, 50), begin, &Body::position), 0.1);
  simulation.change({"dt", "-0.01"});
  const World end = advanced(simulation, 50);
  EXPECT_LT(largestDistance(end, begin, &Body::position), 1e-12);
  EXPECT_EQ(end.time, 0);
}

TEST_P(Gravity, EnergyMatchesAnIndependentSum) {
  for (const int bodies : {1, 33, 129, 1500}) {
    for (const auto& [precision, tolerance] : {std::pair{"single", 1e-6}, {"double", 1e-13}}) {
      Engine simulation = start(makePlummerSphere(bodies, 5),
                                std::string("G=2 softening=0.03 precision=") + precision);
      const World world = advanced(simulation, 3);
      const Energy energy = simulation.measureDiagnostics().energy;
      EXPECT_NEAR(energy.potential, potentialEnergy(world, 2, 0.03), tolerance) << bodies;
      EXPECT_NEAR(energy.kinetic, kineticEnergy(world), tolerance) << bodies;
    }
  }
}

TEST_P(Gravity, AngularMomentumAndLagrangianRadiiMatchTheBodies) {
  World world = makePlummerSphere(3000, 6);
  for (Body& body : world.bodies) {
    body.mass *= body.id % 2 == 0 ? 7e3 : 1e3;
    body.velocity += cross({0, 0, 0.3}, body.position);
    body.position = 50.0 * body.position + Vec3d{900, 0, 0};
  }
  const Diagnostics measured = start(world, "softening=1").measureDiagnostics();
  const MassSample sample = sampleByMass(sceneDataOf(world).masses);
  std::vector<Vec3d> places;
  places.reserve(sample.bodies.size());
  for (const int body : sample.bodies) places.push_back(world.bodies[body].position);
  const Vec3d center = densityCenter(places, sample.shares);
  EXPECT_LT(length(center - Vec3d{900, 0, 0}), 0.1 * measured.lagrangianRadii.at(2));
  Vec3d turning{};
  for (const Body& body : world.bodies) turning += body.mass * cross(body.position, body.velocity);
  EXPECT_LT(length(measured.angularMomentum - turning), 1e-5 * length(turning));
  for (std::size_t k = 0; k < lagrangianShares.size(); ++k) {
    double within = 0;
    for (const Body& body : world.bodies)
      within += length(body.position - center) < measured.lagrangianRadii.at(k) ? body.mass : 0;
    EXPECT_NEAR(within / totalMass(world), lagrangianShares.at(k), 2e-3);
  }

  World ball;
  ball.add({.mass = 5}, {.shape = Shape<double>::sphere(2), .angularVelocity = {0, 3, 0}});
  EXPECT_NEAR(start(ball, "").measureDiagnostics().angularMomentum.y, 0.4 * 5 * 2 * 2 * 3, 1e-5);
}

TEST_P(Gravity, ThreadCountDoesNotChangeABit) {
  for (const std::string& kernel : variants(Axis::kernel)) {
    const auto run = [&](const char* threads) {
      return after(3, makeCube(1100, 1), "softening=0.01 kernel=" + kernel + threads);
    };
    EXPECT_TRUE(sameBits(run(" threads=1"), run(" threads=3"))) << kernel;
  }
}

TEST_P(Gravity, AFailedStepNamesTheBodyAndKeepsTheLastGoodState) {
  World begin = makeCube(300, 1);
  begin.bodies[123].velocity = {1e36, 0, 0};
  // A long step then overflows a float.
  for (const std::string& kernel : variants(Axis::kernel)) {
    SCOPED_TRACE(kernel);
    Engine simulation = start(begin, "softening=0.1 dt=1e-18 substeps=2 kernel=" + kernel);
    const World good = advanced(simulation, 3);
    simulation.change({"dt", "1e4"});
    EXPECT_THAT(failureOf([&] { advanced(simulation, 6); }),
                HasSubstr("step 4 failed: the position of body 123"));
    EXPECT_EQ(simulation.step(), 3);
    EXPECT_TRUE(sameBits(simulation.currentWorld(), good));

    simulation.change({"dt", "1e-18"});
    EXPECT_TRUE(sameBits(advanced(simulation, 2),
                         after(5, begin, "softening=0.1 dt=1e-18 kernel=" + kernel)));
  }
}

LOCKSTEP_ON_BOTH_BACKENDS(Gravity);

}  // namespace
}  // namespace lockstep::test
