// Neither results nor diagnostics depend on where point masses are, or on how fast they all move.
#include <unistd.h>

#include "tests/support/default_runs.hpp"

namespace lockstep::test {
namespace {

class RestFrames : public OnBackend {
 protected:
  void TearDown() override { std::filesystem::remove(file_); }

  RunSpec chosen(World world, const std::string& options) {
    return withDefaults(platforms(), std::move(world), "backend=" + GetParam() + " " + options,
                        true);
  }
  Finished ran(World world, const std::string& options) {
    return finished(platforms(), chosen(std::move(world), options));
  }
  RunSpec reopened(Engine& simulation) {
    writeSnapshot(file_, simulation.snapshot());
    return loadScene(file_, {}, platforms());
  }

 private:
  std::string file_ = testing::TempDir() + "framed-" + std::to_string(getpid()) + ".hdf5";
};

const Placement farAndFast{.offset = {1e7, -2e7, 3e6}, .velocity = {300, 40, -1000}};

// 1e5 solar masses within some parsecs, in Gadget's units.
TEST_P(RestFrames, AClusterFarOutInABoxKeepsItsDispersion) {
  const World cluster = placed(makePlummerSphere(100, 1),
                               {.massScale = 1e-5, .sizeScale = 0.007, .gravityScale = 43007.1});
  const Finished far =
      ran(placed(cluster, {.offset = {5e4, 5e4, 5e4}}), "units=gadget until=0.004");
  const Finished home = ran(cluster, "units=gadget until=0.004 precision=double");
  EXPECT_EQ(far.settings.precision, Precision::float32);
  EXPECT_NEAR(std::sqrt(kineticEnergy(far.world) / kineticEnergy(home.world)), 1, 1e-3);
}

TEST_P(RestFrames, AFileThatIsOnlyConvertedKeepsEveryDigit) {
  for (const Placement& placement : {Placement{}, farAndFast}) {
    const World given = placed(makePlummerSphere(100, 1), placement);
    Engine simulation(platforms(), chosen(given, "steps=0"));
    const World written = reopened(simulation).world;
    EXPECT_EQ(largestDistance(written, given, &Body::position), 0);
    EXPECT_EQ(largestDistance(written, given, &Body::velocity), 0);
  }
}

TEST_P(RestFrames, ACheckpointGoesOnWithTheSameBits) {
  std::vector<std::string> numbers{"precision=single", "precision=double"};
  if (GetParam() == "cpu") numbers.emplace_back("integrator=adaptive");
  for (const std::string& options : numbers) {
    Engine first(platforms(), chosen(placed(makePlummerSphere(100, 1), farAndFast), options));
    advanced(first, 7);
    Engine second(platforms(), reopened(first));
    EXPECT_TRUE(sameBits(advanced(first, 9), advanced(second, 9))) << options;
    EXPECT_EQ(second.measure().readings.energyError, first.measure().readings.energyError);
  }
}

TEST_P(RestFrames, BulkMotionIsInTheTotalsAndNotInTheErrors) {
  const World cluster = makePlummerSphere(300, 1);
  const Finished home = ran(cluster, "until=0.5 dt=0.125");
  const Finished moving = ran(placed(cluster, farAndFast), "until=0.5 dt=0.125");
  const Diagnostics& measured = moving.last.diagnostics;
  EXPECT_NEAR(measured.virialRatio(), home.last.diagnostics.virialRatio(), 1e-4);
  ASSERT_GT(std::abs(home.last.readings.energyError), 1e-4);
  EXPECT_NEAR(moving.last.readings.energyError, home.last.readings.energyError, 1e-5);
  EXPECT_LT(moving.last.readings.angularMomentumError, 1e-5);

  Vec3d turning{};
  for (const Body& body : moving.world.bodies)
    turning += body.mass * cross(body.position, body.velocity);
  EXPECT_NEAR(measured.energy.kinetic, kineticEnergy(moving.world), 1e-4);
  EXPECT_LT(length(measured.momentum - farAndFast.velocity), 1e-6);
  EXPECT_LT(length(measured.angularMomentum - turning), 1e-9 * length(turning));
}

TEST_P(RestFrames, ThePictureShowsTheWorldsPlacesAndSpeeds) {
  Engine simulation(platforms(), chosen(placed(makePlummerSphere(100, 1), farAndFast), ""));
  const Body body = advanced(simulation, 3).bodies[5];
  const Vec4f drawn = simulation.backend().publishToHost(
      {.origin = farAndFast.offset, .quantity = Quantity::speed})[5];
  EXPECT_LT(length(drawn.xyz().as<double>() - (body.position - farAndFast.offset)), 1e-4);
  EXPECT_NEAR(drawn.w, std::log10(length(body.velocity)), 1e-5);
}

TEST_P(RestFrames, RadiiAreAboutTheClusterAndNotItsEscapers) {
  for (const int bodies : {2000, 20000}) {
    World world = makePlummerSphere(bodies, 2);
    for (int i = 0; i < bodies / 100; ++i) world.bodies[i].position.x += i % 2 == 0 ? 500 : 1e9;
    std::vector<double> radii;
    for (const Body& body : world.bodies) radii.push_back(length(body.position));
    std::ranges::sort(radii);
    const Diagnostics measured = start(world, "softening=0.01").measureDiagnostics();
    for (std::size_t k = 0; k < lagrangianShares.size(); ++k) {
      const double radius = radii[static_cast<std::size_t>(lagrangianShares.at(k) * bodies)];
      EXPECT_NEAR(measured.lagrangianRadii.at(k) / radius, 1, 0.03) << bodies << " " << k;
    }
  }
}

TEST_P(RestFrames, ClumpsThatFloatsCannotHoldGetDouble) {
  const auto precisionWith = [&](int bodies, const Placement& placement) {
    World world = makePlummerSphere(300, 1);
    addSystem(world, makePlummerSphere(bodies, 2), placement);
    return chosen(world, "").options.settings.precision;
  };
  EXPECT_EQ(precisionWith(200, {.offset = {30, 0, 0}}), Precision::float32);
  EXPECT_EQ(precisionWith(1, {.offset = {1e12, 0, 0}}), Precision::float32);
  EXPECT_EQ(precisionWith(200, {.offset = {1e5, 0, 0}}), Precision::float64);
  EXPECT_EQ(precisionWith(200, {.offset = {30, 0, 0}, .velocity = {1e3, 0, 0}}),
            Precision::float64);
}

LOCKSTEP_ON_BOTH_BACKENDS(RestFrames);

}  // namespace
}  // namespace lockstep::test
