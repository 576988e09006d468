#include "sim/scene/particles/generators.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

class Adaptive : public OnBackend {
 protected:
  Engine startAdaptive(World world, const std::string& options) {
    return start(std::move(world), "integrator=adaptive " + options);
  }
};

// From the far end of an orbit with a semi-major axis of 1, and so a period of 2π.
World keplerOrbit(double eccentricity, double planetMass) {
  World world;
  world.add({.mass = 1 - planetMass});
  world.add({.mass = planetMass,
             .position = {1 + eccentricity, 0, 0},
             .velocity = {0, std::sqrt((1 - eccentricity) / (1 + eccentricity)), 0}});
  return world;
}

std::optional<World> realBodies(const std::string& name) {
  const char* folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr) return std::nullopt;
  return readInputFile(std::filesystem::path(folder) / "bodies" / name).world;
}

TEST_P(Adaptive, AnEccentricOrbitClosesInOneStepOrInMany) {
  for (const double planetMass : {0.0, 0.3}) {
    for (const char* dt : {"100", "0.1"}) {
      Engine simulation = startAdaptive(keplerOrbit(0.99, planetMass),
                                        std::string("until=18.84955592153876 dt=") + dt);
      EXPECT_EQ(simulation.plan().settings.precision, Precision::float64);
      const World end = advanced(simulation, 1000);
      EXPECT_LT(length(end.bodies[1].position - end.bodies[0].position - Vec3d{1.99, 0, 0}), 1e-11)
          << planetMass << " " << dt;
    }
  }
}

TEST_P(Adaptive, ANegativeStepRetracesThePath) {
  const World begin = makePlummerSphere(8, 1);
  Engine simulation = startAdaptive(begin, "dt=0.5");
  ASSERT_GT(largestDistance(advanced(simulation, 2), begin, &Body::position), 0.3);
  simulation.change({"dt", "-0.5"});
  EXPECT_LT(largestDistance(advanced(simulation, 2), begin, &Body::position), 1e-11);
}

TEST_P(Adaptive, AHeadOnCollisionNamesABodyAndKeepsTheLastGoodState) {
  Engine simulation = startAdaptive(keplerOrbit(1, 0.5), "dt=1");
  const World good = advanced(simulation, 3);
  EXPECT_THAT(failureOf([&] { advanced(simulation, 1); }),
              HasSubstr("step 4 failed: body 0 came so close"));
  EXPECT_TRUE(sameBits(simulation.currentWorld(), good));
  simulation.change({"softening", "0.01"});
  advanced(simulation, 2);
  EXPECT_LT(std::abs(simulation.readingsOf(simulation.measureDiagnostics()).energyError), 1e-12);
}

TEST_P(Adaptive, IsSwitchedOnAndOffLiveAndRefusedWithItsReason) {
  Engine simulation = start(keplerOrbit(0.5, 0.1), "dt=0.01");
  simulation.change({"integrator", "adaptive"});
  EXPECT_FALSE(advanced(simulation, 2).adaptive.positionRemainders.empty());
  simulation.change({"integrator", "leapfrog"});
  EXPECT_EQ(simulation.plan().settings.precision, Precision::float32);
  EXPECT_TRUE(advanced(simulation, 2).adaptive.positionRemainders.empty());

  EXPECT_THAT(failureOf([&] { startAdaptive(makeCube(9, 1), "kernel=tree"); }),
              HasSubstr("exact forces"));
  EXPECT_THAT(failureOf([&] { startAdaptive(makePile(9, 1), ""); }),
              HasSubstr("only point masses"));
  EXPECT_THAT(failureOf([&] { startAdaptive(makeCube(9, 1), "backend=cuda"); }),
              HasSubstr("integrator adaptive needs the cpu back end"));
}

// Equal inner steps of a third round the same way each time, unless their products are exact.
TEST_P(Adaptive, ManyOutputsAddNoError) {
  Engine simulation = startAdaptive(sceneOfText(R"([[body]]
mass = 1
position = [0, 0, 0]
[[body]]
mass = 1e-3
orbit = { a = 1.53, e = 0.05 }
[[body]]
mass = 3e-4
orbit = { a = 2.82, e = 0.05, i = 1, mean_anomaly = 100 }
)")
                                        .world,
                                    "dt=1 substeps=1000");
  advanced(simulation, 50000);
  EXPECT_LT(std::abs(simulation.readingsOf(simulation.measureDiagnostics()).energyError), 3.5e-14);
}

TEST_P(Adaptive, ThePleiadesReachTheirReference) {
  const std::optional<World> begin = realBodies("pleiades_t0.csv");
  const std::optional<World> reference = realBodies("pleiades_t3_reference.csv");
  if (!begin || !reference) GTEST_SKIP() << "LOCKSTEP_TEST_DATA is not set";
  for (const char* dt : {"3", "0.002"}) {
    Engine simulation = startAdaptive(*begin, std::string("until=3 substeps=100 dt=") + dt);
    const World end = advanced(simulation, 10000);
    EXPECT_LT(largestDistance(end, *reference, &Body::position), 1e-11);
    EXPECT_LT(largestDistance(end, *reference, &Body::velocity), 1e-11);
  }
}

TEST_P(Adaptive, TheSolarSystemKeepsItsEnergyAndMissesTheEphemerisByRelativity) {
  const std::optional<World> begin = realBodies("solar_system_1969.csv");
  const std::optional<World> later = realBodies("solar_system_2000.csv");
  if (!begin || !later) GTEST_SKIP() << "LOCKSTEP_TEST_DATA is not set";
  Engine simulation = startAdaptive(*begin, "until=11144.5 dt=100");
  while (!simulation.atEnd()) {
    advanced(simulation, 1);
    ASSERT_LT(std::abs(simulation.readingsOf(simulation.measureDiagnostics()).energyError), 1e-13);
  }
  const auto fromSun = [](const World& world, int body) {
    return world.bodies[body].position - world.bodies[0].position;
  };
  constexpr double kilometresPerAu = 149597870.7;
  for (const auto& [body, miss] : {std::pair{1, 4610}, {2, 2727}, {3, 1656}, {5, 1234}, {6, 103}})
    EXPECT_NEAR(kilometresPerAu * length(fromSun(simulation.world(), body) - fromSun(*later, body)),
                miss, 1)
        << body;
}

INSTANTIATE_TEST_SUITE_P(Cpu, Adaptive, testing::Values("cpu"));

}  // namespace
}  // namespace lockstep::test
