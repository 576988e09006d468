#include <numeric>

#include "sim/scene/particles/generators.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/reference.hpp"

namespace lockstep::test {
namespace {

class TreeGravity : public OnBackend {
 protected:
  struct Errors {
    double median;
    double percentile99;
  };

  // Of about 200 bodies.
  Errors errorsOf(const World& begin, const std::string& options) {
    Engine simulation = start(begin, "kernel=tree " + options);
    const std::vector<double> errors =
        forceErrors(simulation.currentWorld(), simulation.plan().settings, begin.count() / 200);
    return {errors[errors.size() / 2], errors[errors.size() * 99 / 100]};
  }

  void expectDefaultAccuracy(const World& begin, const std::string& options) {
    const Errors errors = errorsOf(begin, options);
    EXPECT_LE(errors.median, 3e-4) << options;
    EXPECT_LE(errors.percentile99, 1.5e-3) << options;
    EXPECT_GT(errors.median, 1e-5) << "every pair was summed: " << options;
  }
};

TEST_P(TreeGravity, HasItsDefaultAccuracyInBothPrecisions) {
  expectDefaultAccuracy(makeCube(8000, 1), "softening=0");
  expectDefaultAccuracy(makePlummerSphere(8000, 1), "softening=0.02");
  expectDefaultAccuracy(makePlummerSphere(6000, 2), "softening=0.3 precision=double");
}

TEST_P(TreeGravity, KeepsItWithTheSplineSeveralLengthsAndTestParticles) {
  World world = makePlummerSphere(6000, 3);
  expectDefaultAccuracy(world, "softening=0.05 softening-law=spline");
  for (Body& body : world.bodies) {
    body.type = static_cast<std::int8_t>(body.id % 3);
    if (body.id % 7 == 0) body.mass = 0;
  }
  for (const std::string law : {"plummer", "spline"})
    expectDefaultAccuracy(world, "softening=0.01 type-softening=1=0.1,2=0.03 softening-law=" + law);
}

// A pair that is lost or counted twice, where lists are cut or handed on, would show here.
TEST_P(TreeGravity, SumsEveryPairOnceAtThetaZero) {
  for (const int bodies : {201, 1301}) {
    World world = makePlummerSphere(bodies, 9);
    for (Body& body : world.bodies) body.type = static_cast<std::int8_t>(body.id % 2);
    for (const char* softening : {"", "softening-law=spline", "type-softening=1=0.2",
                                  "type-softening=1=0.2 softening-law=spline"}) {
      const std::string options = std::string("theta=0 softening=0.05 ") + softening;
      EXPECT_LT(errorsOf(world, options).percentile99, 1e-5) << options;
      EXPECT_LT(errorsOf(world, options + " precision=double").percentile99, 1e-13) << options;
    }
  }
}

TEST_P(TreeGravity, TheErrorFallsAtLeastAsTheCubeOfTheta) {
  const World world = makeCube(8000, 2);
  const double ratio = errorsOf(world, "theta=0.8").median / errorsOf(world, "theta=0.4").median;
  EXPECT_THAT(ratio, testing::AllOf(testing::Gt(8), testing::Lt(32)));
}

TEST_P(TreeGravity, FarBodiesAndCgsValuesLeaveItAccurateAndItsCellsSmall) {
  World world = makePlummerSphere(6000, 4);
  world.bodies[0].position = {1e12, 0, 0};
  world.bodies[9].position = {-3e4, 5e7, 1};
  expectDefaultAccuracy(world, "softening=0.01");
  std::vector<float> widths;
  for (const CellMark& cell : start(world, "kernel=tree").backend().treeCells({}, {1000}))
    widths.push_back(cell.high.x - cell.low.x);
  std::sort(widths.begin(), widths.end());
  EXPECT_LT(widths.at(widths.size() / 2), 0.4);

  for (Body& body : world.bodies) {
    body.mass *= 2e44;
    body.position = 3e22 * body.position;
  }
  expectDefaultAccuracy(world, "G=6.674e-8 softening=3e20");
}

// Each clump is one body over a leaf, at the end of a chain of ever nearer single bodies.
TEST_P(TreeGravity, IsRightForBodiesThatMakeMoreLeavesThanThereIsRoomFor) {
  World world;
  for (const Body& seed : makeCube(200, 5).bodies) {
    for (int k = 0; k < 29; ++k) {
      const double away = k < 12 ? std::ldexp(0.2, -k / 3 * 2) : 0;
      world.add({.mass = 1, .position = seed.position + away * unitVector<double>(k % 3)});
    }
  }
  EXPECT_LE(errorsOf(world, "softening=0.01").percentile99, 1.5e-3);
  const std::vector<CellMark> leaves =
      start(world, "kernel=tree softening=0.01").backend().treeCells({}, {100000});
  EXPECT_THAT(leaves, testing::Contains(testing::Field(&CellMark::bodies, testing::Gt(16))));
}

TEST_P(TreeGravity, ItsCellsComeByLevelAndBySlice) {
  Engine simulation = start(makeCube(4000, 6), "kernel=tree softening=0.01");
  const auto bodiesIn = [](const std::vector<CellMark>& cells) {
    return std::accumulate(cells.begin(), cells.end(), 0,
                           [](int sum, const CellMark& cell) { return sum + cell.bodies; });
  };
  for (const int level : {1, 2, 3, 30}) {
    const std::vector<CellMark> cells = simulation.backend().treeCells({}, {.level = level});
    EXPECT_EQ(bodiesIn(cells), 4000);
    EXPECT_TRUE(level == 30 ? cells.size() > 100
                            : cells.size() <= 1U << level && std::ssize(cells) > level);
  }
  const std::vector<CellMark> slice =
      simulation.backend().treeCells({}, {.level = 30, .slice = CellChoice::Slice::y});
  EXPECT_GT(slice.size(), 4);
  EXPECT_LT(bodiesIn(slice), 2000);
  for (const CellMark& cell : slice) {
    EXPECT_EQ(cell.low.y, cell.high.y);
    EXPECT_NEAR(cell.low.y, 0, 0.05);
  }
}

TEST_P(TreeGravity, ItsCellsHoldEveryBodyOnce) {
  const World world = makePlummerSphere(3000, 6);
  Engine simulation = start(world, "kernel=tree precision=double softening=0.01");
  for (const int most : {1, 40, 5000}) {
    const std::vector<CellMark> cells = simulation.backend().treeCells({{1, 0, 0}, 2}, {most});
    EXPECT_LE(cells.size(), most);
    EXPECT_GE(cells.size(), std::min(most / 4, 3000 / 16));
    EXPECT_EQ(std::accumulate(cells.begin(), cells.end(), 0,
                              [](int sum, const CellMark& cell) { return sum + cell.bodies; }),
              3000);
    for (int body = 0; body < 3000; body += 29) {
      const auto p = (2.0 * (world.bodies[body].position - Vec3d{1, 0, 0})).as<float>();
      EXPECT_TRUE(std::any_of(cells.begin(), cells.end(), [&](const CellMark& cell) {
        return std::min({p.x - cell.low.x, p.y - cell.low.y, p.z - cell.low.z, cell.high.x - p.x,
                         cell.high.y - p.y, cell.high.z - p.z}) >= 0;
      }));
    }
  }
  simulation.change({"kernel", "auto"});
  EXPECT_THAT(simulation.backend().treeCells({}, {40}), testing::IsEmpty());
}

TEST_P(TreeGravity, AChangeOfThetaShowsAtOnceInTheMeasuredError) {
  Engine simulation = start(makeCube(5000, 7), "kernel=tree theta=0.9 softening=0.01");
  const auto error = [&] {
    return simulation.measureDiagnostics().forceError.value_or(ForceError{});
  };
  EXPECT_GT(error().median, 2e-4);
  EXPECT_GT(error().largest, error().median);
  simulation.change({"theta", "0"});
  EXPECT_LT(error().largest, 1e-5);
}

TEST_P(TreeGravity, GivesTheEnergyOfManyBodiesAndRepeatsItsBits) {
  World world = makePlummerSphere(67000, 8);
  world.bodies[3].position = world.bodies[4].position;
  world.bodies[5].mass = 0;
  for (const std::string law : {"plummer", "spline"}) {
    Engine simulation = start(world, "kernel=tree softening=1e-6 softening-law=" + law);
    const double fromTree = simulation.measureDiagnostics().energy.potential;
    // The two bodies at one point are 4e-4 of it.
    simulation.change({"kernel", GetParam() == "cpu" ? "simd" : "blocked"});
    const double exact = simulation.measureDiagnostics().energy.potential;
    EXPECT_NEAR(fromTree / exact, 1, 3e-5);
    EXPECT_NE(fromTree, exact);
    if (GetParam() == "cpu") break;  // where each exact sum takes a second
  }
  const std::string options = "kernel=tree softening=0.01 ";
  EXPECT_TRUE(sameBits(after(1, world, options + "threads=1 streams=1"),
                       after(1, world, options + "threads=3 streams=3")));
}

TEST_P(TreeGravity, AutoMovesToItForManyBodiesThatHaveMass) {
  const auto picked = [&](const Settings& settings, const Workload& workload) {
    return platform().resolve(settings, workload).kernel;
  };
  EXPECT_NE(picked({}, {.bodies = 16000}), treeKernel);
  EXPECT_EQ(picked({}, {.bodies = 2000000}), treeKernel);
  EXPECT_NE(picked({}, {.bodies = 2000000, .massless = 1999990}), treeKernel);
  if (GetParam() == "cpu") return;
  EXPECT_NE(picked({{}, {.sync = "grid"}}, {.bodies = 400000}), treeKernel);
  EXPECT_THAT(failureOf([&] {
                picked({{}, {.kernel = "tree", .sync = "grid"}}, {100});
              }),
              HasSubstr("sort"));
}

LOCKSTEP_ON_BOTH_BACKENDS(TreeGravity);

}  // namespace
}  // namespace lockstep::test
