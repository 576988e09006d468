#include "tests/support/orbit_texts.hpp"

namespace lockstep::test {
namespace {

using NemoFiles = InScratchFolder;

TEST_F(NemoFiles, GiveTheLastSnapshotWithTheMassesOfTheFirst) {
  for (int form = 0; form < 8; ++form) {
    NemoWriter nemo{{.bigEndian = (form & 1) != 0}};
    nemo.item('c', "History", {3});
    nemo.put('h', 'i', '\0');
    nemo.snapshot(0, 100, (form & 2) != 0, true, (form & 4) != 0);
    nemo.snapshot(1.5, 0, (form & 2) != 0, false, (form & 4) != 0);
    write("in", nemo.bytes);
    const InputFile file = readInputFile("in");
    ASSERT_EQ(file.world.count(), 2) << form;
    EXPECT_EQ(file.world.time, 1.5);
    EXPECT_EQ(file.world.bodies[1].mass, 0.75);
    EXPECT_EQ(file.world.bodies[1].position, (Vec3d{6, 7, 8}));
    EXPECT_EQ(file.world.bodies[0].velocity, (Vec3d{3, 4, 5}));
    EXPECT_THAT(file.warnings, testing::ElementsAre(HasSubstr("it has 2 snapshots")));
  }
}

TEST_F(NemoFiles, AreRefusedIfCutShortOrWithoutMasses) {
  NemoWriter whole;
  whole.snapshot(0, 0, true, true, true);
  for (std::size_t length = 5; length < whole.bytes.size(); ++length) {
    write("in", whole.bytes.substr(0, length));
    EXPECT_THAT(refusalOf("in"), HasSubstr("cut short")) << length;
  }
  NemoWriter massless;
  massless.snapshot(0, 0, true, false, true);
  write("in", massless.bytes);
  EXPECT_THAT(refusalOf("in"), HasSubstr("it has no masses"));
}

TEST(RealNemoFiles, HaveTheirKnownEnergy) {
  const char* const folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr)
    GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not name a folder of outside data";
  for (const auto& [name, energy] :
       {std::pair{"nemo_plum10", 0.289377824}, {"nemo_plummer128.nemo", 0.230214395}}) {
    const World world = readInputFile(std::filesystem::path(folder) / "bodies" / name).world;
    EXPECT_NEAR(totalMass(world), 1, 1e-12);
    EXPECT_NEAR(kineticEnergy(world), energy, 1e-9);
  }
}

}  // namespace
}  // namespace lockstep::test
