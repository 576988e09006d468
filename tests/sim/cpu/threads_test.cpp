#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

using SolidsOnThreads = WithScenes;

// Enough of them that every loop is shared, and that the sweeps have more than one tile.
TEST_P(SolidsOnThreads, GiveTheSameBitsOnAnyNumber) {
  const std::string scene = onEarth + std::string(R"(rolling_friction = 0.001
[[sphere]]
name = "bead"
position = [0.3, 0, 0.1]
radius = 0.01
mass = 0.01
line = { count = 4, step = [0.03, 0, 0] }
[[joint]]
kind = "ball"
bodies = ["bead"]
chain = true
[[mesh]]
profile = [[0, 0], [0.17, 0], [0.17, 0.5]]
segments = 12
[[fill]]
count = 520
radius = [0.008, 0.01]
shapes = ["hull", "box", "capsule", "sphere", "sphere", "sphere"]
cylinder = { center = [0, 0, 0.04], radius = 0.16, half_length = 0.04 }
velocity = [0, 0, -2]
)");
  const std::string options = "precision=double iterations=5 threads=";
  const World alone = runFor(0.025, scene, options + "1");
  EXPECT_GT(alone.contacts.size(), 320);
  EXPECT_TRUE(sameBits(alone, runFor(0.025, scene, options + "3")));
}

INSTANTIATE_TEST_SUITE_P(Cpu, SolidsOnThreads, testing::Values("cpu"));

}  // namespace
}  // namespace lockstep::test
