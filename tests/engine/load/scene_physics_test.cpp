#include "engine/io/snapshot.hpp"
#include "sim/core/softening.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using testing::Contains;

void writeAsTipsy(const std::filesystem::path& path) {
  World world = makePlummerSphere(150, 1);
  for (Body& body : world.bodies) body.softening = body.id < 50 ? 0.5 : 0.125;
  writeSnapshot(path, {.world = world,
                       .settings = {{.softeningLaw = SofteningLaw::spline, .ownSoftening = true}}});
}

class ChosenPhysics : public InScratchFolder {
 protected:
  RunSpec load(const std::string& input, const std::string& options = "") {
    return loadScene(input, parse("backend=cpu threads=1 " + options), platforms_);
  }
  Settings settingsOf(const std::string& input, const std::string& options = "") {
    return load(input, options).options.settings;
  }

  Platforms platforms_;
};

TEST_F(ChosenPhysics, ATipsyFileKeepsItsLengthsUnlessTheUserGivesOne) {
  writeAsTipsy("a.tipsy");
  const RunSpec scene = load("a.tipsy");
  EXPECT_TRUE(scene.options.settings.ownSoftening);
  EXPECT_EQ(scene.options.settings.softeningLaw, SofteningLaw::spline);
  EXPECT_NEAR(scene.options.settings.softening, 0.125, 1e-7);
  EXPECT_THAT(scene.notes, Contains(HasSubstr("chose softening 0.125 (the median of")));
  EXPECT_THAT(scene.notes, Contains(HasSubstr("with G = 1 in N-body units")));

  const Settings given = settingsOf("a.tipsy", "softening=0.3");
  EXPECT_FALSE(given.ownSoftening);
  EXPECT_EQ(given.softeningLaw, SofteningLaw::plummer);
  EXPECT_EQ(settingsOf("a.tipsy", "softening-law=spline softening=0.3").softeningLaw,
            SofteningLaw::spline);
  EXPECT_TRUE(settingsOf("a.tipsy", "own-softening=on softening=0.3").ownSoftening);
  EXPECT_TRUE(load("a.tipsy", "softening=0.3 dt=1").notes.empty());
}

TEST_F(ChosenPhysics, ALengthForATypeThatNoBodyHasIsPointedOut) {
  const auto notesWith = [&](const std::string& lengths) {
    write("typed.txt", "type m x y z\n1 1 0 0 0\n7 1 1 0 0\n");
    std::vector<std::string> notes = load("typed.txt", "type-softening=" + lengths).notes;
    std::erase_if(notes,
                  [](const std::string& note) { return !note.starts_with("type-softening"); });
    return notes;
  };
  EXPECT_THAT(notesWith("halo=1,7=2"), testing::IsEmpty());
  EXPECT_THAT(notesWith("gas=3,halo=1,9=2"),
              testing::ElementsAre(
                  "type-softening gas=3,9=2 applies to no body; the types here are: halo, 7"));
}

TEST_F(ChosenPhysics, AGivenGWinsOverUnitsInAnyOrder) {
  write("pair.txt", "1 0 0 0 0 0 0\n0 1 0 0 0 6.28 0\n");
  const RunSpec scene = load("pair.txt", "units=au-year");
  EXPECT_NEAR(scene.options.settings.gravitationalConstant, 39.4769, 1e-4);
  EXPECT_THAT(scene.notes, Contains(HasSubstr("G = 39.4769 in au, Msun and au/yr")));
  for (const char* options : {"G=2 units=si", "units=si G=2"}) {
    EXPECT_EQ(settingsOf("pair.txt", options).gravitationalConstant, 2);
    EXPECT_EQ(nameOf(load("plummer", std::string("bodies=2 ") + options).options.units), "si");
  }
  EXPECT_EQ(settingsOf("cradle", "units=si").gravitationalConstant, 0);
}

TEST_F(ChosenPhysics, AStoredVariantThatCannotRunGivesWayToAuto) {
  writeSnapshot("saved.hdf5", {.world = makeCube(20, 1),
                               .options = parse("backend=cuda kernel=tiled sync=graph threads=2 "
                                                "dt=0.25 at=3:kernel=naive at=4:theta=1")});
  const auto resumed = [&](const std::string& user) {
    return loadScene("saved.hdf5", parse(user), platforms_);
  };
  const RunSpec scene = resumed("backend=cpu");
  EXPECT_EQ(scene.options.settings.kernel, automatic);
  EXPECT_EQ(scene.options.settings.sync, automatic);
  EXPECT_EQ(scene.options.settings.threads, 2);
  EXPECT_EQ(scene.options.settings.dt, 0.25);
  EXPECT_THAT(scene.notes, Contains(HasSubstr("left out the saved kernel tiled")));
  EXPECT_THAT(scene.notes, Contains(HasSubstr("left out the saved at 3:kernel=naive")));
  EXPECT_EQ(scene.options.schedule.size(), 1);
  EXPECT_EQ(resumed("kernel=simd").options.backend, automatic);
}

TEST_F(ChosenPhysics, EveryRealFileStartsWell) {
  const char* const folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr)
    GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not name a folder of outside data";
  const auto real = [&](const char* name, const std::string& options = "") {
    return loadScene(std::filesystem::path(folder) / "bodies" / name,
                     parse("backend=cpu " + options), platforms_);
  };
  const RunSpec galaxies = real("galaxy_littleendian.dat");
  const Settings& settings = galaxies.options.settings;
  EXPECT_EQ(settings.gravitationalConstant, 43007.1);
  // Gadget's own run has 1 and 0.4.
  EXPECT_NEAR(softeningOf(galaxies.world.bodies.front(), settings), 1, 0.6);
  EXPECT_NEAR(softeningOf(galaxies.world.bodies.back(), settings), 0.4, 0.3);
  EXPECT_EQ(nameOf(real("pot_acc.format2.gadget2").options.units), "gadget");

  struct Run {
    const char* name;
    double until, energyError;
    const char* options = "";
  };
  for (const Run& run : {Run{"gassphere_bigendian.dat", 1.5, 2e-3, "units=nbody gas=collisionless"},
                         {"figure8.mpv", 6.3, 1e-12},
                         {"pleiades_t0.csv", 3, 1e-11},
                         {"solar_system_1969.csv", 365, 1e-12}}) {
    Engine simulation(platforms_, real(run.name, run.options));
    advanced(simulation, std::lround(run.until / simulation.options().settings.dt));
    EXPECT_NEAR(simulation.readingsOf(simulation.measureDiagnostics()).energyError, 0,
                run.energyError)
        << run.name;
  }
}

using NamedKernels = OnBackend;

TEST_P(NamedKernels, AllRunAFileWithLengthsOfItsOwn) {
  const std::filesystem::path path = testing::TempDir() + "lengths-" + GetParam() + ".tipsy";
  writeAsTipsy(path);
  for (const std::string& kernel : variants(Axis::kernel)) {
    for (const std::string& option : {"kernel=" + kernel, "at=1:kernel=" + kernel}) {
      const RunSpec scene =
          loadScene(path, parse("backend=" + GetParam() + " " + option), platforms());
      if (!scene.options.settings.ownSoftening) {
        EXPECT_THAT(scene.notes, Contains(HasSubstr("all bodies share the softening 0.125")));
      }
      Engine simulation(platforms(), scene);
      advanced(simulation, 2);
      EXPECT_EQ(simulation.plan().settings.kernel, kernel);
    }
  }
  std::filesystem::remove(path);
}

LOCKSTEP_ON_BOTH_BACKENDS(NamedKernels);

}  // namespace
}  // namespace lockstep::test
