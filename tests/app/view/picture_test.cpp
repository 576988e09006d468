#include "engine/io/file/files.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/picture_fixture.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

using Picture = Photographing;

TEST_P(Picture, BodiesAreDrawnWhereTheyAreAndFollowTheSimulation) {
  for (const bool rigidBody : {false, true}) {
    World world;
    for (const double x : {-1.0, 0.0, 1.0}) {
      const Body body{.mass = 1e-9, .position = {x, 0, 0}, .velocity = {0, 0, x / 2}};
      rigidBody ? world.add(body, {.shape = Shape<double>::sphere(0.1)}) : world.add(body);
    }
    Engine simulation = start(world, "dt=0.1 trails=off");
    Viewer viewer(simulation);
    const Photo before = photograph(simulation, viewer);
    advanced(simulation, 10);
    const Photo later = photograph(simulation, viewer);
    EXPECT_GT(before.brightnessAt(pixelOf(viewer, {0.8, 0, 0})), 100) << rigidBody;
    EXPECT_LT(before.brightnessAt(pixelOf(viewer, {0.8, 0, 0.4})), 40) << rigidBody;
    EXPECT_LT(later.brightnessAt(pixelOf(viewer, {0.8, 0, 0})), 40) << rigidBody;
    EXPECT_GT(later.brightnessAt(pixelOf(viewer, {0.8, 0, 0.4})), 100) << rigidBody;
  }
}

TEST_P(Picture, CellsAreDrawnOverTheStarsAndOnlyAddLight) {
  Engine simulation = start(makePlummerSphere(2000, 1), "kernel=tree softening=0.02");
  Viewer viewer(simulation);
  const Photo plain = photograph(simulation, viewer);
  simulation.change({"cells", "on"});
  const Photo boxed = photograph(simulation, viewer);
  EXPECT_TRUE(std::ranges::equal(boxed.bytes, plain.bytes, std::greater_equal{}));
  int lit = 0;
  for (std::size_t green = 1; green < plain.bytes.size(); green += 3)
    lit += boxed.bytes[green] > plain.bytes[green] + 20 ? 1 : 0;
  EXPECT_GT(lit, 1000);
  simulation.change({"cells", "off"});
  EXPECT_TRUE(photograph(simulation, viewer) == plain);
}

LOCKSTEP_DRAWN_ON_BOTH_BACKENDS(Picture);

using Transfer = Picture;

TEST_P(Transfer, InteropAndCopyGiveTheSamePictureUnderEveryStrategy) {
  for (const World& world : {makeGalaxyCollision(20001, 1), makePile(300, 1)}) {
    Engine simulation = start(world, "softening=0.1 dt=0.004 substeps=3");
    Viewer viewer(simulation);
    Photo last = photograph(simulation, viewer);
    if (!viewer.interopUnavailableReason().empty())
      GTEST_SKIP() << viewer.interopUnavailableReason();
    for (const std::string& sync : variants(Axis::sync)) {
      if (world.isRigid() && sync == "grid") continue;
      simulation.change({"sync", sync});
      simulation.change({"transfer", "interop"});
      // Drawn while frames are still queued, which only the order of map and unmap makes right.
      for (int frame = 0; frame < 3; ++frame) simulation.advanceFrame();
      const Photo shared = photograph(simulation, viewer);
      EXPECT_EQ(viewer.transfer(), "interop");
      EXPECT_TRUE(shared != last) << sync;

      simulation.change({"transfer", "copy"});
      last = photograph(simulation, viewer);
      EXPECT_EQ(viewer.transfer(), "copy");
      EXPECT_TRUE(shared == last) << sync;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cuda, Transfer, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
