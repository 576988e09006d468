// Real stars under `hermite`, and the clusters that they are made into.
#include <numbers>

#include "sim/core/kepler.hpp"
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

std::string clusterOf(int stars, const std::string& keys = "", const char* model = "plummer") {
  return fmt::format("[[system]]\nscene = \"{}\"\nbodies = {}\n{}\n", model, stars, keys);
}

class RealStars : public WithScenes {
 protected:
  static double energyErrorAtEnd(Engine& engine) {
    advanced(engine, INT32_MAX);
    return std::abs(engine.measure().readings.energyError);
  }
  World byAdaptive(const std::string& text, const std::string& options) {
    Engine engine(platforms(), loadScene(Scene{.tables = text},
                                         parse("integrator=adaptive " + options), platforms()));
    return advanced(engine, INT32_MAX);
  }
};

TEST_P(RealStars, GetHermiteAndFollowTheAdaptiveIntegrator) {
  const std::string options = "softening=0 until=0.5";
  Engine engine = open(clusterOf(100), options);
  EXPECT_EQ(engine.plan().settings.integrator, Integrator::hermite);
  EXPECT_THAT(engine.takeNotes(), testing::Contains(HasSubstr("needs a step of its own")));
  EXPECT_LT(energyErrorAtEnd(engine), 1e-6);
  EXPECT_LT(largestDistance(engine.world(), byAdaptive(clusterOf(100), options), &Body::position),
            1e-4);
}

TEST_P(RealStars, FewRunOnTheCpuUnlessAsked) {
  const auto backendFor = [&](int stars) {
    const Engine engine(platforms(), loadScene(Scene{.tables = clusterOf(stars)},
                                               parse("softening=0"), platforms()));
    return std::string(engine.plan().platform->name());
  };
  EXPECT_EQ(backendFor(100), "cpu");
  if (GetParam() == "cuda") {
    EXPECT_EQ(backendFor(1000), "cuda");
  }
}

TEST_P(RealStars, TheErrorFallsWithEta) {
  const auto errorAt = [&](double eta) {
    Engine engine = open(clusterOf(64),
                         fmt::format("softening=0.05 integrator=hermite until=1 dt=1 eta={}", eta));
    return energyErrorAtEnd(engine);
  };
  // Order 4 would give 256 times.
  EXPECT_GT(errorAt(0.32), 30 * errorAt(0.02));
}

TEST_P(RealStars, AHardBinaryDoesNotSetTheSteps) {
  // It turns about 100,000 times in the run.
  const std::string text = clusterOf(100) + R"(
[[body]]
name = "one"
mass = 0.01
position = [0.5, 0, 0]
velocity = [0, 0.5, 0]
[[body]]
mass = 0.01
orbit = { around = "one", a = 4e-5, e = 0.9 })";
  Engine engine = open(text, "softening=0 until=1 dt=1");
  EXPECT_LT(energyErrorAtEnd(engine), 1e-7);
  const BlockReport report = engine.backend().blockReport().value();
  EXPECT_GE(report.pairs, 1);
  EXPECT_LT(report.blocks, 20000);
  const HardBinary binary = engine.clusterCensus().binaries.at(0);
  EXPECT_NEAR(binary.semiMajorAxis, 4e-5, 1e-10);
  EXPECT_NEAR(binary.eccentricity, 0.9, 1e-4);
}

// It is chaotic, so only `adaptive` reaches its famous end.
TEST_P(RealStars, ThePythagoreanProblemPassesItsClosestEncounter) {
  // Two of the bodies come within 4e-4 at t = 15.83.
  Engine engine(platforms(),
                loadScene("pythagorean", parse("integrator=hermite until=20 backend=" + GetParam()),
                          platforms()));
  Engine exact(platforms(), loadScene("pythagorean", parse("until=20"), platforms()));
  EXPECT_LT(energyErrorAtEnd(engine), 1e-4);
  EXPECT_LT(largestDistance(engine.world(), advanced(exact, INT32_MAX), &Body::position), 0.01);
}

TEST_P(RealStars, PrimordialBinariesAreFoundAndKeepTheEnergy) {
  Engine engine = open(clusterOf(200, "binaries = 0.2\nhardness = [30, 300]"), "until=0.5");
  EXPECT_EQ(engine.plan().settings.integrator, Integrator::hermite);
  EXPECT_EQ(engine.clusterCensus().binaries.size(), 20);
  EXPECT_LT(energyErrorAtEnd(engine), 1e-6);
}

TEST_P(RealStars, ASmallClusterGoesThroughCoreCollapse) {
  Engine engine = open(clusterOf(128), "softening=0 escape-radius=30 until=120");
  const ClusterCensus before = engine.clusterCensus();
  EXPECT_TRUE(before.binaries.empty());
  EXPECT_LT(energyErrorAtEnd(engine), 1e-4);
  const ClusterCensus after = engine.clusterCensus();
  EXPECT_GT(after.binaries.at(0).hardness, 10);
  EXPECT_LT(after.boundMass, 0.99);
}

TEST_P(RealStars, EscapersLeaveAndTheErrorGoesOn) {
  const std::string text =
      clusterOf(100) + "[[body]]\nmass = 0.01\nposition = [40, 0, 0]\nvelocity = [20, 0, 0]\n";
  Engine engine = open(text, "softening=0 escape-radius=50 dt=0.03125 until=2");
  EXPECT_LT(energyErrorAtEnd(engine), 1e-6);
  EXPECT_EQ(engine.world().count(), 100);
  EXPECT_EQ(engine.world().bodies.back().id, 99);
}

TEST_P(RealStars, NeitherFramesNorThreadsChangeABit) {
  const std::string text = clusterOf(300, "binaries = 0.1");
  Engine one = open(text, "threads=1 substeps=1");
  Engine other = open(text, "threads=3 substeps=3");
  EXPECT_TRUE(sameBits(advanced(one, 3), advanced(other, 3)));
}

TEST_P(RealStars, TheCensusOfAPlummerSphereIsThatOfItsModel) {
  Engine engine = open(clusterOf(3000), "softening=0");
  const ClusterCensus census = engine.clusterCensus();
  EXPECT_NEAR(census.halfMassRadius, 0.769, 0.03);
  EXPECT_NEAR(census.boundMass, 1, 0.005);
  // The root of ∫ ρ³ r² dV / ∫ ρ³ dV is a / 2, with a = 3π / 16.
  EXPECT_NEAR(census.coreRadius, 0.295, 0.06);
  EXPECT_NEAR(census.relaxationTime, 0.138 * 3000 * std::pow(0.769, 1.5) / std::log(330), 3);
}

TEST_P(RealStars, KingModelsHaveTheirPublishedEdgesAndAreInEquilibrium) {
  // The models' tidal and half-mass radii, over the virial radius.
  for (const auto& [w0, edge, half] :
       {std::tuple{3, 3.13, 0.84}, std::tuple{6, 5.46, 0.80}, std::tuple{9, 8.35, 0.98}}) {
    Engine engine = open(clusterOf(4000, fmt::format("w0 = {}", w0), "king"), "softening=0");
    const Diagnostics now = engine.measureDiagnostics();
    EXPECT_NEAR(now.energy.total(), -0.25, 0.015) << w0;
    EXPECT_NEAR(now.virialRatio(), 1, 0.04) << w0;
    EXPECT_NEAR(engine.clusterCensus().halfMassRadius, half, 0.05 * half) << w0;
    const double farthest = length(std::ranges::max(engine.world().bodies, {}, [](const Body& b) {
                                     return length(b.position);
                                   }).position);
    EXPECT_NEAR(farthest, 0.9 * edge, 0.12 * edge) << w0;
  }
}

TEST_P(RealStars, AMassFunctionGivesSolarMasses) {
  // The means from 0.08 to 100 solar masses.
  for (const auto& [name, mean] : {std::pair{"kroupa", 0.574}, {"salpeter", 0.283}}) {
    const World world =
        open(clusterOf(20000, fmt::format("mass_function = \"{}\"\nsize_scale = 1", name)),
             "units=pc")
            .world();
    EXPECT_NEAR(totalMass(world) / world.count(), mean, 0.08 * mean) << name;
    EXPECT_NEAR(std::ranges::min(world.bodies, {}, &Body::mass).mass, 0.08, 1e-3) << name;
  }
}

TEST_P(RealStars, BlockStepsUnderTheTreeSaveForcesAndFollowSharedSteps) {
  const std::string text = clusterOf(1500, "w0 = 9", "king");
  const std::string options = "kernel=tree softening=0.02 until=0.5 ";
  Engine blocks = open(text, options + "integrator=block dt=0.125");
  Engine shared = open(text, options + "integrator=leapfrog dt=0.00390625");
  EXPECT_LT(energyErrorAtEnd(blocks), 2e-3);
  advanced(shared, INT32_MAX);
  const BlockReport report = blocks.backend().blockReport().value();
  EXPECT_LT(report.bodySteps, report.blocks * 1500 / 2);
  std::vector<double> misses;
  misses.reserve(1500);
  for (int i = 0; i < 1500; ++i)
    misses.push_back(length(blocks.world().bodies[i].position - shared.world().bodies[i].position));
  std::ranges::sort(misses);
  EXPECT_LT(misses[750], 0.002);
}

LOCKSTEP_ON_BOTH_BACKENDS(RealStars);

}  // namespace
}  // namespace lockstep::test
