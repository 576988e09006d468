#include "engine/io/snapshot.hpp"
#include "sim/core/softening.hpp"
#include "sim/scene/particles/center.hpp"
#include "sim/scene/suggestions.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class SystemScenes : public InScratchFolder {
 protected:
  RunSpec sceneOf(std::string_view text, const std::string& options = "") {
    std::filesystem::create_directory("scenes");
    write("scenes/s.toml", text);
    return loadScene("scenes/s.toml", parse("backend=cpu threads=1 " + options), platforms_);
  }

  static World systemOf(const RunSpec& scene, int system) {
    World world = scene.world;
    std::erase_if(world.bodies, [&](const Body& body) { return body.system != system; });
    return world;
  }

 private:
  Platforms platforms_;
};

TEST_F(SystemScenes, PlaceEachSystemInTheFilesOrder) {
  const RunSpec scene = sceneOf(R"(
    [[system]]
    scene = "disk"
    bodies = 1000
    offset = [10, 0, 0]
    velocity = [0, 2, 0]
    tilt = 90
    [[body]]
    mass = 0
    position = [1, 2, 3]
    [[system]]
    scene = "plummer"
    bodies = 200
    seed = 7)");
  ASSERT_EQ(scene.world.count(), 1201);
  for (int i = 0; i < scene.world.count(); ++i) ASSERT_EQ(scene.world.bodies[i].id, i);
  World disk = systemOf(scene, 0);
  EXPECT_LT(length(centerOfMass(disk) - Vec3d{10, 0, 0}), 1e-12);
  EXPECT_LT(length(driftOf(disk) - Vec3d{0, 2, 0}), 1e-12);
  moveToCenterOfMassFrame(disk);
  Vec3d angularVelocity{};
  for (const Body& body : disk.bodies) {
    if (body.type == 2) angularVelocity += cross(body.position, body.velocity);
  }
  EXPECT_LT(normalized(angularVelocity).y, -0.99);
  EXPECT_EQ(systemOf(scene, 1).bodies.at(0).position, (Vec3d{1, 2, 3}));
  EXPECT_EQ(largestDistance(systemOf(scene, 2), makePlummerSphere(200, 7), &Body::velocity), 0);
  EXPECT_EQ(scene.options.settings.gravitationalConstant, 1);
  EXPECT_THAT(scene.notes, testing::Contains(HasSubstr(" and dt ")));
  EXPECT_TRUE(sameBits(scene.world, readScene("scenes/s.toml").world));
}

TEST_F(SystemScenes, ScaleASystemAndKeepItInEquilibrium) {
  const RunSpec scene = sceneOf(R"(
    options = { units = "pc" }
    system = [{ scene = "plummer", bodies = 300, mass_scale = 1e4, size_scale = 3 }])");
  const World plain = makePlummerSphere(300, 1);
  EXPECT_NEAR(totalMass(scene.world), 1e4, 1e-8);
  EXPECT_NEAR(bulkOf(scene.world, 0.5).radius / bulkOf(plain, 0.5).radius, 3, 1e-12);
  EXPECT_NEAR(scene.options.settings.gravitationalConstant, 4.301e-3, 1e-6);
  EXPECT_NEAR(estimateVirialRatio(scene.world, scene.options.settings.gravitationalConstant),
              estimateVirialRatio(plain, 1), 1e-9);
  EXPECT_DOUBLE_EQ(scene.options.settings.softening, 0.06);
}

TEST_F(SystemScenes, LoadFilesFromBesideTheScene) {
  std::filesystem::create_directory("scenes");
  write("scenes/pair.csv", "id,m,x,y,z,vx,vy,vz\n5,1,4,0,0,0,1,0\n9,1,6,0,0,0,-1,0\n");
  const RunSpec scene = sceneOf(R"(system = [
    { file = "pair.csv" },
    { file = "pair.csv", offset = [0, 0, 9], tilt = [0, 0, 90], mass_scale = 4 }])");
  ASSERT_EQ(scene.world.count(), 4);
  EXPECT_EQ(scene.world.bodies[0].position, (Vec3d{4, 0, 0}));
  EXPECT_LT(length(scene.world.bodies[3].position - Vec3d{5, 1, 9}), 1e-14);
  EXPECT_LT(length(scene.world.bodies[3].velocity - Vec3d{2, 0, 0}), 1e-14);
  EXPECT_EQ(scene.world.bodies[3].id, 3);
  EXPECT_EQ(scene.options.settings.softening, 0);
  EXPECT_EQ(readScene("scenes/s.toml").world.count(), 4);
}

TEST_F(SystemScenes, KeepTheNamesOfTheirBodiesThroughARunAndItsCheckpoint) {
  write("moons.csv", "name,m,x,y,z\n,0,7,0,0\nIo,0,8,0,0\n");
  const RunSpec scene = sceneOf(R"(
    [[body]]
    name = "Nemesis"
    mass = 0.1
    position = [90, 0, 0]
    [[system]]
    scene = "solar"
    bodies = 4
    [[system]]
    file = "../moons.csv")");
  const std::map<int, std::string> names{{0, "Nemesis"}, {1, "Sun"},   {2, "Mercury"},
                                         {3, "Venus"},   {4, "Earth"}, {6, "Io"}};
  EXPECT_EQ(scene.world.names, names);
  ASSERT_EQ(shell("$L run scenes/s.toml --steps 2 --every 1 --out a.hdf5 && "
                  "$L run a-000002.hdf5 --steps 1 --out b.hdf5")
                .status,
            0);
  EXPECT_EQ(readInputFile("b.hdf5").world.names, names);
  EXPECT_EQ(makeSolarSystem(20, 1).names.rbegin()->second, "Neptune");
  EXPECT_EQ(makeSolarSystem(20, 1).names.size(), 9);
}

TEST_F(SystemScenes, TakeTheUnitsOfAFileUnlessTheyHaveTheirOwn) {
  World world;
  world.add({.mass = 1, .position = {1, 0, 0}, .velocity = {0, 3, 0}});
  world.add({.mass = 1, .position = {-1, 0, 0}, .velocity = {0, -3, 0}});
  writeSnapshot("saved.hdf5", {.world = world, .options = parse("units=si G=36")});
  const std::string text = "system = [{ file = '../saved.hdf5' }]\n";
  EXPECT_EQ(sceneOf(text).options.settings.gravitationalConstant, 36);
  EXPECT_EQ(nameOf(sceneOf(text).options.units), "si");
  EXPECT_EQ(sceneOf(text).world.bodies[0].velocity.y, 3);
  EXPECT_DOUBLE_EQ(sceneOf(text + "options = { G = 4 }").world.bodies[0].velocity.y, 1);
}

TEST_F(SystemScenes, SoftenByTheSystemThenTheSceneAndTheUserOverBoth) {
  const std::string text = R"(
    system = [{ scene = "cube", bodies = 1, softening = 0.5 }, { scene = "cube", bodies = 1 }]
    options = { softening = 0.25 })";
  const auto lengthOf = [](const RunSpec& scene, int body) {
    return softeningOf(scene.world.bodies.at(body), scene.options.settings);
  };
  EXPECT_EQ(lengthOf(sceneOf(text), 0), 0.5);
  EXPECT_EQ(lengthOf(sceneOf(text), 1), 0.25);
  EXPECT_EQ(lengthOf(sceneOf(text, "softening=2"), 0), 2);
}

TEST_F(SystemScenes, BodiesResizesTheGeneratedOnes) {
  const std::string text = R"(
    system = [{ scene = "plummer", bodies = 30 }, { scene = "plummer", bodies = 10 }]
    body = [{ mass = 1, position = [9, 0, 0] }])";
  for (const int bodies : {1, 2, 31, 257})
    EXPECT_EQ(sceneOf(text, "bodies=" + std::to_string(bodies)).world.count(), bodies);
  const RunSpec scene = sceneOf(text, "bodies=81");
  EXPECT_EQ(systemOf(scene, 1).count(), 20);
  EXPECT_NEAR(totalMass(scene.world), 3, 1e-12);
  EXPECT_FALSE(sameBits(scene.world, sceneOf(text, "bodies=81 seed=2").world));
  EXPECT_THAT(failureOf([&] { sceneOf(text, "bodies=0"); }), HasSubstr("must be at least 1"));
}

TEST_F(SystemScenes, MistakesAreRefusedWithTheirLine) {
  const std::string cube = "[[system]]\nscene = 'cube'\n";
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {cube + "ofset = 1", "line 3: [[system]] has no key 'ofset'"},
           {cube + "size_scale = 0", "line 3: size_scale must be above 0"},
           {cube + "tilt = [1, 2]", "line 3: tilt must be a list of 3 numbers"},
           {cube + "file = 'a'", "line 3: [[system]] takes only one of scene, file"},
           {cube + "mass_scale = 1e300\nsize_scale = 1e-300", "line 1: these numbers are too"},
           {cube + "[options]\nunits = 'feet'", "line 4: units must be one of"},
           {cube + "bodies = 1e8\n" + cube + "bodies = 1e8", "line 4: this makes 200000000"},
           {"[[system]]", "line 1: [[system]] needs a scene or a file"},
           {"[[system]]\nscene = 'pile'", "line 2: scene must be a built-in scene of point masses"},
           {"[[system]]\nfile = 's.toml'", "line 2: file must be a file of bodies, not another"},
           {"[[system]]\nfile = 'none.csv'", "line 2: scenes/none.csv: "},
           {"[[system]]\nfile = 'a'\nseed = 1", "line 3: seed must go with a scene"},
           {"[[body]]\nmass = -1", "line 2: mass must not be negative"},
           {"[[body]]\nmass = 1\nposition = [0, 0, 0]\nname = 3", "line 4: name must be"},
           {"[[body]]\nmass = 1", "line 1: [[body]] needs a position"},
       }) {
    EXPECT_THAT(failureOf([&, content = text] { sceneOf(content); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace lockstep::test
