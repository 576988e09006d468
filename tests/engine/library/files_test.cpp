// Saving and resuming through the public library.
#include "lockstep/lockstep.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using LibraryFiles = InScratchFolder;

TEST_F(LibraryFiles, AnEditedSceneOfSolidsAndPointMassesGoesOnFromItsCheckpoint) {
  write("mixed.toml",
        "[[body]]\nmass = 50\nposition = [5, 0, 0]\nname = 'planet'\n"
        "[[rubble]]\ncount = 30\ncenter = [0, 0, 0]\nradius = 0.5\ndensity = 1\n");
  Simulation simulation("mixed.toml", {{"backend", "cpu"}});
  EXPECT_EQ(simulation.idOf("planet"), 30);
  simulation.step(20);
  simulation.apply({.removals = {4}, .pointMasses = {{.position = {0, 3, 0}}}});
  simulation.step(5);
  simulation.save("run.hdf5");
  simulation.step(20);
  Simulation resumed("run.hdf5", {{"backend", "cpu"}});
  resumed.step(20);
  EXPECT_EQ(resumed.ids(), simulation.ids());
  EXPECT_EQ(resumed.positions(), simulation.positions());
}

TEST_F(LibraryFiles, TheIdOfARemovedBodyIsNotGivenAgainAfterACheckpoint) {
  Simulation simulation("plummer", {{"backend", "cpu"}, {"bodies", 10}});
  simulation.apply({.removals = {9}});
  simulation.save("run.hdf5");
  EXPECT_EQ(Simulation("run.hdf5", {{"backend", "cpu"}}).apply({.pointMasses = {{}}}),
            std::vector<BodyId>{10});
}

TEST_F(LibraryFiles, SavingNeverReplacesAnInput) {
  write("bodies.csv", "mass,x,y,z,vx,vy,vz,remark\n1,0,0,0,0,0,0,mine\n");
  Simulation simulation("bodies.csv", {{"backend", "cpu"}});
  EXPECT_THAT(failureOf([&] { simulation.save("./bodies.csv"); }), HasSubstr("is an input"));
  EXPECT_THAT(failureOf([&] { simulation.save("bodies.txt"); }), HasSubstr("ends in .csv"));
}

}  // namespace
}  // namespace lockstep::test
