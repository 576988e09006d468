#include "engine/io/scene/scene_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/scene/header.hpp"
#include "sim/scene/solids/region.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/overlap.hpp"

namespace lockstep::test {
namespace {

World worldOfText(std::string_view text) { return sceneOfText(text).world; }

TEST(SceneTables, NumberBodiesAndWallsInTheFilesOrder) {
  const World world = worldOfText(R"(
    [[rope]]
    body = "bob"
    anchor = [0, 0, 13]
    [[box]]
    position = [0, 0, 5]
    half_extents = [1, 2, 3]
    density = 0.5
    rotation = [0, 0, 90]
    [[fill]]
    count = 3
    radius = 0.1
    ball = { center = [9, 0, 5], radius = 1 }
    [[plane]]
    name = "floor"
    point = [0, 0, 0]
    normal = [0, 0, 2]
    [[sphere]]
    name = "bob"
    position = [0, 0, 10]
    radius = 1
    mass = 2
    [[vessel]]
    profile = [[20, 0], [20, 9]]
    [[capsule]]
    position = [5, 0, 5]
    radius = 1
    half_length = 2
    fixed = true
    [[box]]
    position = [-5, 0, 5]
    half_extents = [1, 1, 1]
    mass = 1)");
  ASSERT_EQ(world.count(), 7);
  EXPECT_EQ(world.bodies[0].mass, 24);
  EXPECT_LT(length(rotated({1, 0, 0}, world.rigidBodies[0].orientation) - Vec3d{0, 1, 0}), 1e-15);
  EXPECT_EQ(world.rigidBodies[3].shape.radius, 0.1);
  EXPECT_EQ(world.rigidBodies[5].shape.kind(), ShapeKind::capsule);
  EXPECT_EQ(world.bodies[5].mass, 0);
  EXPECT_EQ(world.kinematicBodies.at(0).body, 5);
  EXPECT_EQ(world.bodies[6].position.x, -5);
  ASSERT_EQ(world.walls.size(), 3);
  EXPECT_EQ(world.joints.at(0).body, 4);
  EXPECT_EQ(world.joints[0].highest, 3);
  EXPECT_EQ(world.walls[1].name, "floor");
  EXPECT_EQ(world.walls[2].kind, WallKind::vessel);
}

TEST(SceneTables, MaterialsTakeWhatTheyOmitFromTheWorld) {
  const World world = worldOfText(R"(
    world = { friction = 0.25, restitution = 0.5, density = 3 }
    material.rubber = { friction = 1, color = [1, 0, 0] }
    material.ice = { friction = 0, density = 2 }
    pair = [{ materials = ["rubber", "world"], friction = 0.75 }]
    box = [{ position = [0, 0, 0], half_extents = [1, 1, 1], material = "rubber" },
           { position = [3, 0, 0], half_extents = [1, 1, 1], material = "ice", restitution = 1 }])");
  EXPECT_EQ(world.bodies.at(0).mass, 24);
  EXPECT_EQ(world.bodies.at(1).mass, 16);
  EXPECT_EQ(world.rigidBodies[0].material, 1);
  EXPECT_EQ(world.materials.at(1).surface.restitution, 0.5);
  EXPECT_EQ(world.materials[1].color, (Vec3d{1, 0, 0}));
  EXPECT_EQ(world.materials.at(world.rigidBodies[1].material).surface.friction, 0);
  EXPECT_EQ(world.materials[world.rigidBodies[1].material].surface.restitution, 1);
  EXPECT_EQ(world.materialPairs.at(0).surface.friction, 0.75);
  EXPECT_EQ(world.materialPairs[0].surface.restitution, 0.5);
}

TEST(SceneTables, AMotionTurnsAboutItsOwnerAndMayWaitForACue) {
  const World world = worldOfText(R"(
    [[plane]]
    point = [1, 2, 3]
    normal = [0, 0, 1]
    motion = { angular_velocity = [0, 1, 0], duration = 2, eased = true, on_cue = true }
    [[sphere]]
    position = [0, 0, 9]
    radius = 1
    fixed = true
    motion = { velocity = [1, 0, 0], frequency = 5 }
    line = { count = 2, step = [0, 3, 0] })");
  EXPECT_EQ(world.walls.at(0).motion.pivot, (Vec3d{1, 2, 3}));
  EXPECT_EQ(world.walls[0].motion.start, HUGE_VAL);
  EXPECT_EQ(world.kinematicBodies.at(1).motion.pivot, (Vec3d{0, 3, 9}));
  EXPECT_EQ(world.kinematicBodies[1].motion.start, 0);
}

TEST(SceneTables, CopiesFollowASpiralAndPyramidsStandOnTheirPosition) {
  const World spiral = worldOfText(R"(
    [[box]]
    position = [2, 0, 0]
    half_extents = [0.1, 0.01, 0.2]
    mass = 1
    arc = { count = 150, center = [0, 0, 0], spacing = -0.1, widening = 1 })");
  EXPECT_LT(spiral.bodies.at(1).position.y, 0);
  EXPECT_GT(length(spiral.bodies.at(149).position), 2.9);
  for (int i = 1; i < spiral.count(); ++i) {
    const Vec3d position = spiral.bodies[i].position;
    EXPECT_NEAR(length(position - spiral.bodies[i - 1].position), 0.1, 1e-3);
    EXPECT_LT(length(rotated({1, 0, 0}, spiral.rigidBodies[i].orientation) - normalized(position)),
              1e-9);
  }
  const World pyramid = worldOfText(
      "pyramid = [{ position = [0, 0, 1], levels = 3, square = true, half_extents = [1, 1, 1], "
      "mass = 1 }]");
  ASSERT_EQ(pyramid.count(), 14);
  EXPECT_EQ(pyramid.bodies[0].position, (Vec3d{-2, -2, 2}));
  EXPECT_EQ(pyramid.bodies[13].position, (Vec3d{0, 0, 6}));
}

TEST(SceneTables, AFillStaysInItsRegionAndClearOfEverything) {
  struct Case {
    const char* region;
    bool (*holds)(Vec3d at);
  };
  for (const auto& [region, holds] : {
           Case{"box = { center = [0, 0, 0], half_extents = [2, 1, 1], rotation = [0, 0, 90] }",
                [](Vec3d at) { return std::abs(at.x) < 1 && std::abs(at.y) < 2; }},
           Case{"ball = { center = [0, 0, 0], radius = 1.5 }",
                [](Vec3d at) { return length(at) < 1.5; }},
           Case{"cylinder = { center = [0, 0, 0], axis = [1, 0, 0], radius = 1, half_length = 2 }",
                [](Vec3d at) { return std::hypot(at.y, at.z) < 1 && std::abs(at.x) < 2; }},
           Case{"vessel = { heights = [0, 4] }",
                [](Vec3d at) { return at.z < 1 && std::hypot(at.x, at.y) < 5 - at.z; }},
       }) {
    const World world = worldOfText(fmt::format(R"(
      [[box]]
      position = [0, 0, 0]
      half_extents = [0.5, 0.4, 0.3]
      rotation = [10, 20, 30]
      fixed = true
      [[fill]]
      count = 300
      shapes = ["sphere", "capsule", "box"]
      radius = [0.05, 0.12]
      angular_velocity = [0, 0, 2]
      {}
      [[vessel]]
      point = [0, 0, 1]
      axis = [0, 0, -1]
      profile = [[0, 0], [4, 0], [8, 4]]
      thickness = 0.1
      [[plane]]
      point = [0, 0, -0.8]
      normal = [0, 0, 1])",
                                                region));
    ASSERT_EQ(world.count(), 301);
    EXPECT_FALSE(anyBodiesOverlap(world)) << region;
    for (int i = 1; i < world.count(); ++i) {
      const Body& body = world.bodies[i];
      ASSERT_TRUE(holds(body.position)) << region;
      ASSERT_NEAR(body.velocity.y, 2 * body.position.x, 1e-12);
    }
  }
}

TEST(SceneTables, RubbleIsDenseAndHasItsMassAndCentre) {
  const World world =
      worldOfText("rubble = [{ count = 1500, center = [1, 2, 3], radius = 2, mass = 7 }]");
  double volume = 0;
  for (const RigidBody& rigidBody : world.rigidBodies) volume += rigidBody.shape.volume();
  EXPECT_GT(volume / Shape<double>::sphere(2).volume(), 0.56);
  EXPECT_NEAR(totalMass(world), 7, 1e-12);
  EXPECT_LT(length(centerOfMass(world) - Vec3d{1, 2, 3}), 1e-12);
  EXPECT_FALSE(anyBodiesOverlap(world));
}

TEST(SceneTables, MistakesSayWhereAndWhatWouldBeRight) {
  const std::string ball = "[[sphere]]\nposition = [0, 0, 0]\nradius = 1\n";
  const std::string plane = "[[plane]]\npoint = [0, 0, 0]\nnormal = [0, 0, 1]\n";
  const std::string fill = "[[fill]]\nradius = 0.4\nball = { center = [0, 0, 0], radius = 1 }\n";
  const std::string rope = "mass = 1\n[[rope]]\nanchor = [0, 0, 2]\n";
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {"\n[[cone]]", "line 2: a scene has no key 'cone'; it takes version, options"},
           {"box = [1]", "line 1: [[box]] must be a table"},
           {ball, "line 1: [[sphere]] needs a mass or a density"},
           {ball + "mass = 1\ndensity = 1", "line 5: [[sphere]] takes only one of mass, density"},
           {ball + "density = 1e308", "line 1: these numbers are too large"},
           {"[[capsule]]\nposition = [0, 0, 0]\nradius = 1\nhalf_length = 1e300\nmass = 1",
            "line 1: these numbers are too large"},
           {ball + "fixed = 1", "line 4: fixed must be true or false"},
           {ball + "fixed = true\nvelocity = [1, 0, 0]", "line 5: velocity must be within motion"},
           {ball + "mass = 1\nmotion = {}", "line 5: motion must go with fixed = true"},
           {ball + "material = 'tin'", "line 4: no material is named 'tin'; there are world"},
           {ball + "mass = 1\nline = { count = 1e12, step = [3, 0, 0] }",
            "line 5: count must be a whole number from 1 to"},
           {ball + "mass = 1\narc = { count = 2, center = [0, 0, 5], spacing = 1 }",
            "line 1: the arc reaches its axis"},
           {ball + rope + "body = 1", "line 5: there is no body 1; the scene has 1"},
           {ball + rope + "body = 'bob'", "line 7: no body is named 'bob'"},
           {ball + rope + "body = 0\nlength = 1", "line 5: length must be at least 2"},
           {ball + "mass = 1\n[[rope]]\nbody = 0\nanchor = [0, 1e300, 0]",
            "line 7: anchor must be of a moderate length"},
           {"[[sphere]]\nposition = [-1e154, 0, 0]\nradius = 1\nmass = 1\n[[rope]]\nbody = "
            "0\nanchor = [1e154, 0, 0]",
            "line 5: these numbers are too large"},
           {plane + "motion = { velocity = [1, 0, 0], on_cue = true }",
            "line 4: on_cue must go with a duration"},
           {plane + "motion = { speed = 1 }", "line 4: motion has no key 'speed'; it takes velo"},
           {plane + "name = 'a'\n" + plane + "name = 'a'", "line 8: name must be unique"},
           {"[[plane]]\npoint = [0, 0, 0]\nnormal = [0, 0, 3e-162]",
            "line 3: normal must be of a moderate length"},
           {ball + "orientation = [3e-162, 0, 0, 0]",
            "line 4: orientation must be of a moderate length"},
           {ball + "mass = '2 m'",
            "line 4: mass must be a number, such as 0.25 or 1e-3, or a mass"},
           {ball + "mass = 1\nfriction = '2'",
            "line 5: friction must be a finite number, with no quotes"},
           {ball + "mass = 1\nfriction = '0,5'",
            "line 5: friction must be a finite number, such as 0.25, not '0,5'"},
           {"[[vessel]]\nprofile = [[1, 0],\n[-1, 1]]", "line 3: a profile's radius must not be"},
           {"[material]\nfriction = 1", "line 1: material must be written [material.NAME]"},
           {"[[pair]]\nmaterials = ['world']", "line 2: materials must be a list of 2 names"},
           {"[[fill]]\ncount = 1", "line 1: [[fill]] needs a region"},
           {fill + "count = 99", "at most 29 of the 99 grains have room"},
           {fill + "count = 20", "of the 20 grains found room"},
           {fill + "count = 1\nshapes = ['cone']", "line 5: shapes must be a list of \"sphere\""},
           {"[[pile]]\ncount = 1\nradius = [2, 1]", "line 3: radius must be [smallest, largest]"},
           {"[[pile]]\ncount = 1e8\n[[pile]]\ncount = 1e8", "line 3: this makes 200000000 bodies"},
       }) {
    EXPECT_THAT(failureOf([content = text] { sceneOfText(content); }), HasSubstr(message));
  }
}

TEST(SceneKeys, OneOfVeryManyPartsIsRefusedButDotsElsewhereAreNot) {
  const std::string dots(40, '.');
  const std::string before = "# it's " + dots + "\n[material.\"a\\\"" + dots + "\"]\n";
  EXPECT_NO_THROW(sceneOfText(before + "friction = 0.5"));
  for (const char* part : {".a", ".'a,=#'", " . \"\""}) {
    std::string key = "a";
    for (int i = 0; i < 100'000; ++i) key += part;
    for (const std::string& line : {key + " = 1", "[" + key + "]", "b = {c = '''x'''', " + key}) {
      EXPECT_THAT(failureOf([&] { sceneOfText(before + line); }),
                  HasSubstr("line 3: a key can have at most 16 parts"));
    }
  }
}

TEST(SceneTables, ASavedOptionKeepsItsText) {
  for (const std::string value : {"-0", "0.5", "1e+300", "007", "a\"b"}) {
    const SceneHeader saved =
        readSceneHeader(parseToml(formatSceneHeader({"cube", {{"columns", value}}})));
    EXPECT_EQ(saved.options.get<std::string>("columns"), value);
  }
}

}  // namespace
}  // namespace lockstep::test
