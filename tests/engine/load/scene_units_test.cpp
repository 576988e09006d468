// Units between a scene, the files that it includes, the command line and live changes.
#include "app/session/outputs/setup.hpp"
#include "app/session/session.hpp"
#include "tests/support/runs_from_files.hpp"

namespace lockstep::test {
namespace {

class SceneUnits : public RunsFromFiles {
 protected:
  void SetUp() override {
    RunsFromFiles::SetUp();
    write("pair.txt", "1 -0.5 0 0 0 -0.04637304 0\n1 0.5 0 0 0 0.04637304 0\n");
    writeSnapshot("pair.hdf5", run("pair.txt", "units=pc steps=0"));
  }
  RunSpec sceneOf(std::string_view text, const std::string& options = "") {
    write("s.toml", text);
    return load("s.toml", options);
  }
};

TEST_F(SceneUnits, ASceneConvertsTheFilesThatItIncludes) {
  for (const std::string system :
       {"file = 'pair.hdf5'", "file = 'pair.txt', units = 'pc'",
        "file = 'pair.txt', columns = 'm[Msun],x[pc],y,z,vx[km/s],vy,vz'"}) {
    const World world = sceneOf("options.units = 'gadget'\nsystem = [{" + system + "}]").world;
    EXPECT_EQ(world.bodies[1].mass, 1e-10);
    EXPECT_EQ(world.bodies[1].position.x - world.bodies[0].position.x, 0.001);
    EXPECT_EQ(world.bodies[1].velocity.y, 0.04637304);
  }
  // With none of its own it has the first file's, and a built-in solar system is converted too.
  const RunSpec scene = sceneOf(R"(system = [{ file = "pair.hdf5", offset = ["1 kpc", 0, 0] },
    { file = "pair.txt", units = "kpc" }, { scene = "solar", bodies = 4, offset = [0, 9, 0] }])");
  const std::vector<Body>& bodies = scene.world.bodies;
  EXPECT_EQ(nameOf(scene.options.units), "pc");
  EXPECT_EQ(bodies[1].position.x, 1000.5);
  EXPECT_EQ(bodies[3].position.x, 500);
  EXPECT_NEAR(length(bodies[7].position - bodies[4].position) * 206265, 0.9833, 1e-3);
  EXPECT_NEAR(length(bodies[7].velocity - bodies[4].velocity), 30.29, 0.01);
}

TEST_F(SceneUnits, QuantitiesTakeUnits) {
  const RunSpec scene = sceneOf(R"(
    options = { dt = "2 ms", until = "1 min", units = "cgs", at = ["5:dt=1ms"] }
    world = { gravity = [0, 0, "-9.81 m/s^2"], density = "1000 kg/m^3" }
    sphere = [{ position = [0, 0, "1 m"], radius = "10 mm", angular_velocity = [0, 0, "60 rpm"] }]
    [[plane]]
    point = [0, 0, 0]
    normal = [0, 0, 1]
    motion = { velocity = ["3.6 km/h", 0, 0], frequency = "2 Hz" })");
  EXPECT_EQ(scene.options.settings.dt, 0.002);
  EXPECT_EQ(scene.options.until, 60);
  EXPECT_DOUBLE_EQ(scene.world.field.z, -981);
  EXPECT_EQ(scene.world.bodies[0].position.z, 100);
  EXPECT_NEAR(scene.world.bodies[0].mass, 4.18879, 1e-5);
  EXPECT_NEAR(scene.world.rigidBodies[0].angularVelocity.z, 6.283185, 1e-6);
  EXPECT_DOUBLE_EQ(scene.world.walls[0].motion.velocity.x, 100);

  const Options given =
      load("pair.txt", "until=100Myr dt=2day softening=50au type-softening=stars=1kpc units=pc")
          .options;
  EXPECT_NEAR(given.until.value_or(0), 102.2712, 1e-4);
  EXPECT_NEAR(given.settings.dt, 5.60007e-9, 1e-14);
  EXPECT_NEAR(given.settings.softening, 2.424068e-4, 1e-10);
  EXPECT_EQ(given.settings.typeSoftening.at(4), 1000);
  EXPECT_NEAR(run("pair.hdf5", "steps=2 dt=1 at=1:dt=1Myr").world.time, 2.022712, 1e-6);
}

TEST_F(SceneUnits, AQuantityWithAUnitIsRefusedWhereTheRunHasNone) {
  for (const char* options : {"dt=2day", "softening=50pc", "at=0:dt=1s"})
    EXPECT_THAT(refusalToRun("pair.txt", options), HasSubstr("the run has no physical units"));
  const std::string body = "[[body]]\nposition = [0, 0, 0]\nmass = '2 Msun'";
  EXPECT_THAT(failureOf([&] { sceneOf(body); }), HasSubstr("line 3: mass is 2 Msun, but the run"));
  EXPECT_EQ(sceneOf(body, "units=gadget").world.bodies[0].mass, 2e-10);
  EXPECT_THAT(failureOf([&] { sceneOf("body = [{ mass = '2 pc' }]", "units=pc"); }),
              HasSubstr("line 1: mass must be a number, such as 0.25 or 1e-3, or a mass"));
}

TEST_F(SceneUnits, UnitsConvertAnInputThatStatesItsOwn) {
  const Snapshot inYears = run("solar", "bodies=4 until=0.25");
  const Snapshot inDays = run("solar", "bodies=4 until=0.25yr units=au-day");
  EXPECT_EQ(inDays.progress.steps, inYears.progress.steps);
  EXPECT_LT(largestDistance(inDays.world, inYears.world, &Body::position), 1e-12);
  // N-body units keep the lengths and the times, and put G into the masses.
  const Snapshot unitless = run("solar", "bodies=4 until=0.25 units=nbody");
  EXPECT_EQ(unitless.settings.gravitationalConstant, 1);
  EXPECT_LT(largestDistance(unitless.world, inYears.world, &Body::position), 1e-12);

  writeSnapshot("balls.hdf5", run("billiards", "steps=3 precision=double"));
  const World inMetres = run("balls.hdf5", "steps=20").world;
  const World inCentimetres = run("balls.hdf5", "steps=20 units=cgs").world;
  EXPECT_EQ(inCentimetres.time, inMetres.time);
  for (int i = 0; i < inMetres.count(); ++i) {
    EXPECT_LT(length(inCentimetres.bodies[i].position - 100.0 * inMetres.bodies[i].position), 1e-5);
    EXPECT_LT(length(inCentimetres.rigidBodies[i].angularVelocity -
                     inMetres.rigidBodies[i].angularVelocity),
              1e-3);
  }
}

TEST_F(SceneUnits, OfASceneWithABaseSayWhatTheBasesNumbersMean) {
  const RunSpec scene =
      sceneOf("base = 'pair.txt'\noptions = { units = 'pc', dt = 2 }", "units=kpc");
  EXPECT_EQ(scene.world.bodies[1].position.x, 0.0005);
  EXPECT_EQ(scene.options.settings.dt, 0.002);
  writeSceneFile("saved.toml", setupOf("s.toml", parse("units=kpc"), scene.options, {}));
  EXPECT_TRUE(sameBits(load("saved.toml").world, scene.world));
  EXPECT_TRUE(sameBits(load("pair.txt", "input-units=pc units=kpc").world, scene.world));
}

TEST_F(SceneUnits, SolidsAsLargeAsPlanetsAttractEachOther) {
  const std::string spheres =
      R"(sphere = [{ position = [0, 0, 0], radius = "1 Rsun", mass = "1 Msun" },
    { position = ["1 au", 0, 0], velocity = [0, "6.2831 au/yr", 0], radius = "6371 km", mass = "3e-6 Msun" }])";
  write("s.toml", "options.units = 'au-year'\n" + spheres);
  const Snapshot year = run("s.toml", "until=1");
  EXPECT_NEAR(year.settings.gravitationalConstant, 39.4769, 1e-4);
  EXPECT_LT(length(year.world.bodies[1].position - Vec3d{1, 0, 0}), 2e-3);
  EXPECT_EQ(sceneOf(spheres, "units=si").options.settings.gravitationalConstant, 6.6743e-11);
  EXPECT_EQ(sceneOf(spheres, "units=si G=0").options.settings.gravitationalConstant, 0);
  EXPECT_EQ(load("pile", "bodies=9 units=au-year").options.settings.gravitationalConstant, 0);
}

TEST_F(SceneUnits, ALiveChangeDoesWhatTheFlagDoes) {
  writeSnapshot("disk.tipsy", run("disk", "bodies=40 steps=0 softening-law=spline"));
  write("types.toml", "base = 'disk'\noptions = { bodies = 40, type-softening = 'halo=1' }");
  write("rocks.toml", "sphere = [{ position = [0, 0, 0], radius = 1, mass = 1 }]");
  for (const auto& [input, change] : std::initializer_list<std::pair<const char*, std::string>>{
           {"cradle", "units=nbody"},
           {"cradle", "units=cgs"},
           {"rocks.toml", "units=au-year"},
           {"pair.txt", "units=pc"},
           {"pair.hdf5", "units=kpc"},
           {"pair.hdf5", "units=nbody"},
           {"types.toml", "softening=0.3"},
           {"disk.tipsy", "softening=0.3"}}) {
    SCOPED_TRACE(std::string(input) + " " + change);
    const Snapshot flagged = run(input, "steps=0 " + change);
    Engine simulation(platforms_, load(input));
    simulation.change(*parse(change).begin());
    const Snapshot live = simulation.snapshot();
    EXPECT_EQ(live.settings.gravitationalConstant, flagged.settings.gravitationalConstant);
    EXPECT_EQ(live.settings.softening, flagged.settings.softening);
    EXPECT_EQ(live.settings.softeningLaw, flagged.settings.softeningLaw);
    EXPECT_EQ(live.settings.typeSoftening, flagged.settings.typeSoftening);
    EXPECT_EQ(totalMass(live.world), totalMass(flagged.world));
    EXPECT_LE(largestDistance(live.world, flagged.world, &Body::position),
              1e-6 * bulkOf(flagged.world, 1).radius);
  }
  EXPECT_EQ(run("pile", "bodies=20 steps=2 at=0:units=nbody").settings.gravitationalConstant, 0);
  EXPECT_TRUE(sameBits(run("pair.txt", "until=1Myr at=0:units=pc").world,
                       run("pair.txt", "until=1Myr units=pc").world));
}

TEST_F(SceneUnits, ARunGoesOnThroughAConversion) {
  const World world = run("pair.hdf5", "dt=0.1 until=0.5 at=2:units=kpc").world;
  EXPECT_DOUBLE_EQ(world.time, 0.0005);
  EXPECT_LT(length(world.bodies[1].position - Vec3d{0.49946e-3, 0.02318e-3, 0}), 1e-8);

  // And the window's restart has the new units throughout.
  const Layer user = parse("backend=cpu dt=0.1 until=0.5");
  Session window(platforms_, loadScene("pair.hdf5", user, platforms_), user);
  window.post(command::Change{"units", "kpc"});
  window.post(command::Restart{});
  while (!window.takeTurn(0, std::chrono::seconds(1))) continue;
  EXPECT_DOUBLE_EQ(window.status().options.settings.dt, 1e-4);
  EXPECT_DOUBLE_EQ(window.status().options.until.value_or(0), 0.0005);
  EXPECT_EQ(window.readout().world().bodies[1].position.x, 0.0005);
}

}  // namespace
}  // namespace lockstep::test
