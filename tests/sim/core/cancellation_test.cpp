#include "sim/core/cancellation.hpp"

#include <atomic>

#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class Cancelling : public testing::Test {
 protected:
  Engine open(const std::string& input, const std::string& options) {
    return {platforms_, loadScene(input, parse("backend=cpu " + options), platforms_)};
  }

  // Whether the work was cut short, by a wish that comes once it has been asked for so often.
  static bool cutShort(int asked, const std::function<void()>& work, bool overdue = false) {
    std::atomic<int> left = asked;
    const auto wanted = [&] { return left-- <= 0; };
    const CancellationScope scope(wanted, [&] { return overdue && wanted(); });
    try {
      work();
    } catch (const Cancelled&) {
      return true;
    }
    return false;
  }

  // Cancels again and again, at other places in a step each time.
  void expectNoTrace(const std::string& input, const std::string& options, int steps, int asked) {
    SCOPED_TRACE(input + " " + options);
    Engine calm = open(input, options);
    Engine troubled = open(input, options);
    int cuts = 0;
    for (int attempt = 0; troubled.step() < steps; ++attempt) {
      cuts += cutShort(attempt * 7 % asked, [&] { troubled.advance(1); }) ? 1 : 0;
      troubled.advance(1);
    }
    EXPECT_GT(cuts, 0);
    EXPECT_TRUE(sameBits(troubled.currentWorld(), advanced(calm, troubled.step())));
    EXPECT_EQ(troubled.time(), calm.time());
  }

  Platforms platforms_;
};

TEST_F(Cancelling, AStepLeavesNoTrace) {
  for (const std::string kernel : {"serial", "openmp", "simd", "tree"})
    expectNoTrace("plummer", "bodies=1100 kernel=" + kernel, 6, 9);
  expectNoTrace("pythagorean", "", 20, 30);
  expectNoTrace("rubble", "bodies=100", 20, 5);
  expectNoTrace("cradle", "", 200, 5);
  for (const std::string solver : {"sor", "jor-sparse", "accelerated"})
    expectNoTrace("pile", "bodies=30 solver=" + solver, 40, 20);
}

TEST_F(Cancelling, EachKernelAsksWithinAForcePass) {
  for (const std::string kernel : {"serial", "openmp", "simd", "tree"}) {
    Engine simulation = open("plummer", "bodies=16384 kernel=tree instruments=off theta=0.6");
    EXPECT_TRUE(cutShort(20, [&] {
      simulation.change({"kernel", kernel});
      simulation.advance(1);
    })) << kernel;
    EXPECT_EQ(simulation.step(), 0);
  }
}

TEST_F(Cancelling, ASwitchOfKernelChangesNothingAndStaysOnTheSchedule) {
  const std::string options = "bodies=1100 kernel=tree at=1:kernel=serial";
  Engine calm = open("plummer", options);
  Engine troubled = open("plummer", options);
  const World before = advanced(troubled, 1);
  EXPECT_TRUE(cutShort(500, [&] { troubled.advance(1); }));
  EXPECT_EQ(troubled.plan().settings.kernel, "tree");
  EXPECT_TRUE(sameBits(troubled.currentWorld(), before));
  EXPECT_TRUE(sameBits(advanced(troubled, 2), advanced(calm, 3)));
}

TEST_F(Cancelling, ADividedStepEndsUnlessThatIsOverdue) {
  const std::string options = "integrator=leapfrog dt=0.5 step-tolerance=0.01 instruments=off";
  Engine simulation = open("figure8", options);
  ASSERT_GT(advanced(simulation, 1).subdivision.halvings, 1);
  EXPECT_TRUE(cutShort(1, [&] { simulation.advance(5); }));
  EXPECT_EQ(simulation.time(), 1);
  EXPECT_TRUE(cutShort(
      2, [&] { simulation.advance(5); }, true));
  EXPECT_GT(simulation.time(), 1);
  EXPECT_LT(simulation.time(), 1.5);
}

}  // namespace
}  // namespace lockstep::test
