// The edits of docs/editing.md, as `at`, the window and programs give them.
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

const std::string ballOnFloor = std::string(onEarth) + floorPlane +
                                "[[sphere]]\nposition = [0, 0, 0.1]\nradius = 0.1\nmass = 2\n";

class TextEdits : public WithScenes {
 protected:
  static void make(Engine& engine, std::string_view verb, std::string_view table) {
    engine.makeHappen(eventOf(verb, table));
  }
};

TEST_P(TextEdits, AHeldSolidGoesToTheHandAndFliesOnWhenItIsLetGo) {
  Engine engine = open(ballOnFloor, "dt=0.002");
  make(engine, "hold", "{ body = 0, position = [0, 0, 1], duration = 0.05 }");
  EXPECT_LT(length(goOnFor(1, engine).bodies[0].position - Vec3d{0, 0, 1}), 1e-3);
  make(engine, "hold", "{ body = 0, position = [1, 0, 1], duration = 0.5 }");
  const Body held = advanced(engine, 1).bodies[0];
  EXPECT_NEAR(held.velocity.x, 2, 1e-4);
  make(engine, "release", "{}");
  const Body thrown = goOnFor(0.2, engine).bodies[0];
  EXPECT_NEAR(thrown.position.x - held.position.x, 0.4, 1e-4);
  EXPECT_NEAR(thrown.velocity.z - held.velocity.z, -9.81 * 0.2, 1e-4);
}

TEST_P(TextEdits, TheHandCannotPullASolidThroughAWall) {
  Engine engine = open(ballOnFloor);
  make(engine, "hold", "{ body = 0, position = [0, 0, -5] }");
  EXPECT_GT(goOnFor(0.5, engine).bodies[0].position.z, 0.095);
}

TEST_P(TextEdits, StirringMovesOnlyTheFreeSolidsWithinReach) {
  Engine engine = open(ballOnFloor +
                       "[[sphere]]\nposition = [1, 0, 0.1]\nradius = 0.1\nmass = 2\n"
                       "[[sphere]]\nposition = [0, 0.3, 0.1]\nradius = 0.1\nfixed = true\n");
  make(engine, "stir", "{ position = [0, 0, 0], radius = 0.95, velocity = [0, -1, 0] }");
  const World& world = engine.currentWorld();
  EXPECT_EQ(world.bodies[0].velocity, (Vec3d{0, -1, 0}));
  EXPECT_EQ(world.bodies[1].velocity, Vec3d{});
  EXPECT_EQ(world.bodies[2].velocity, Vec3d{});
}

TEST_P(TextEdits, GravityAndFrictionChangeWhileItRuns) {
  Engine engine =
      open(std::string(onEarth) + floorPlane +
           "[[box]]\nposition = [0, 0, 0.1]\nhalf_extents = [0.3, 0.3, 0.1]\nmass = 1\n");
  make(engine, "change", "{ gravity = [3, 0, -10] }");
  EXPECT_NEAR(goOnFor(0.3, engine).bodies[0].velocity.x, 0, 1e-3);
  make(engine, "change", "{ friction = 0.1 }");
  const double start = engine.time();
  const World end = goOnFor(0.5, engine);
  EXPECT_NEAR(end.bodies[0].velocity.x, (3 - 0.1 * 10) * (end.time - start), 0.01);
}

TEST_P(TextEdits, WallsAreMovedAddedCopiedAndRemoved) {
  Engine engine = open(ballOnFloor);
  const auto height = [&] { return goOnFor(1, engine).bodies[0].position.z; };
  make(engine, "change", "{ wall = 0, point = [0, 0, -0.5] }");
  EXPECT_NEAR(height(), -0.4, 2e-3);
  make(engine, "copy", "{ wall = 0, point = [0, 0, -1] }");
  make(engine, "add", R"({ plane = { point = [0, 0, -2], normal = [0, 0, 1], name = "cellar" } })");
  make(engine, "remove", "{ wall = 0 }");
  EXPECT_NEAR(height(), -0.9, 2e-3);
  make(engine, "remove", "{ wall = 1 }");
  EXPECT_NEAR(height(), -1.9, 2e-3);
  make(engine, "remove", R"({ wall = "cellar" })");
  EXPECT_LT(height(), -6);
}

TEST_P(TextEdits, BodiesAreAddedCopiedGrownMovedAndRemoved) {
  Engine engine =
      open(ballOnFloor +
           "[[box]]\nposition = [2, 0, 0.5]\nhalf_extents = [0.5, 0.5, 0.5]\nfixed = true\n");
  make(engine, "add",
       "{ box = { position = [4, 0, 1], half_extents = [0.1, 0.2, 0.3], density = 1000, rotation = "
       "[90, 0, 0], friction = 0.9 } }");
  make(engine, "copy", "{ body = 2, position = [6, 0, 1] }");
  make(engine, "change", "{ body = 0, grow = 2, position = [0, 0, 3], mass = 5 }");
  make(engine, "change", "{ body = 1, position = [0, 0, 0.5] }");
  make(engine, "remove", "{ body = 2 }");
  const World end = goOnFor(2, engine);
  ASSERT_EQ(end.count(), 3);
  EXPECT_NEAR(end.bodies[0].position.z, 1.2, 5e-3);
  EXPECT_EQ(end.bodies[0].mass, 5);
  EXPECT_EQ(end.bodies[2].id, 3);
  EXPECT_NEAR(end.bodies[2].position.z, 0.2, 5e-3);
  EXPECT_DOUBLE_EQ(end.bodies[2].mass, 48);
  EXPECT_EQ(end.material(end.rigidBodies[2].material).surface.friction, 0.9);
}

TEST_P(TextEdits, AGalaxyIsAddedWithItsMassAndMomentum) {
  Engine engine(platforms(),
                loadScene("plummer", parse("bodies=200 backend=" + GetParam()), platforms()));
  make(
      engine, "add",
      R"({ system = { scene = "plummer", bodies = 100, mass_scale = 0.5, offset = [8, 0, 0], velocity = [0, 2, 0] } })");
  EXPECT_EQ(engine.world().count(), 300);
  EXPECT_NEAR(totalMass(engine.world()), 1.5, 1e-12);
  advanced(engine, 10);
  EXPECT_LT(length(engine.measureDiagnostics().momentum - Vec3d{0, 1, 0}), 1e-5);
}

TEST_P(TextEdits, KeepTheirMeaningInOtherUnits) {
  const auto endIn = [&](const std::string& units) {
    const Scene scene{.tables = ballOnFloor + R"([options]
units = "si"
dt = 0.002
at = ['5:change={ body = 0, position = [0, 0, 2], velocity = ["100 cm/s", 0, 0] }'])"};
    Engine engine(platforms(),
                  loadScene(scene, parse(units + " backend=" + GetParam()), platforms()));
    return advanced(engine, 50).bodies[0].position;
  };
  EXPECT_NEAR(endIn("").x, 0.09, 1e-6);
  EXPECT_LT(length(0.01 * endIn("units=1,1,1") - endIn("")), 1e-5);
}

TEST_P(TextEdits, ABadOneNamesItsCauseAndChangesNothing) {
  Engine engine = open(ballOnFloor);
  const World before = advanced(engine, 5);
  for (const auto& [verb, table, cause] : std::initializer_list<std::array<const char*, 3>>{
           {"remove", "{ body = 7 }", "no body has the id 7"},
           {"remove", "{ body = \"bal\" }", "no body is named 'bal'"},
           {"remove", "{ wall = 1 }", "wall must be"},
           {"remove", "{}", "needs a body"},
           {"remove", "7", "a table in braces"},
           {"delete", "{}", "no edit is named 'delete'"},
           {"change", "{ body = 0, mass = 0 }", "mass must be"},
           {"change", "{ body = 0, colour = 1 }", "colour"},
           {"change", "{ restitution = 2 }", "restitution must be"},
           {"change", "{ body = 0, position = [0, 0, nan] }", "position"},
           {"add", "{ system = { file = \"bodies.csv\" } }", "not a file"},
           {"add", "{}", "needs a sphere"},
           {"land", "{ until = 9 }", "within the next step"}}) {
    EXPECT_THAT(failureOf([&, verb = verb, table = table] { make(engine, verb, table); }),
                HasSubstr(cause));
  }
  EXPECT_TRUE(sameBits(engine.currentWorld(), before));
}

TEST_P(TextEdits, TheRivalOfVersusIsTheRunThatItsOptionsWouldGive) {
  const auto galaxy = [&](const std::string& options) {
    return Engine(
        platforms(),
        loadScene("disk", parse("bodies=600 substeps=3 backend=" + GetParam() + " " + options),
                  platforms()));
  };
  const auto play = [](Engine& engine) {
    advanced(engine, 6);
    make(engine, "remove", "{ body = 3 }");
    return advanced(engine, 6);
  };
  Engine both = galaxy("versus=kernel=tree,theta=1");
  Engine first = galaxy("");
  Engine second = galaxy("kernel=tree theta=1");
  EXPECT_TRUE(sameBits(play(both), play(first)));
  ASSERT_NE(both.rival(), nullptr);
  EXPECT_TRUE(sameBits(both.rival()->currentWorld(), play(second)));
  EXPECT_FALSE(sameBits(both.rival()->currentWorld(), both.currentWorld()));

  const double dt = both.options().settings.dt;
  both.change({"versus", fmt::format("dt={}", dt / 4)});
  advanced(both, 3);
  EXPECT_EQ(both.rival()->step(), 12);
  EXPECT_NEAR(both.rival()->time(), both.time(), 1e-12);
  EXPECT_THAT(failureOf([&] {
                both.change({"versus", fmt::format("dt={}", 2 * dt)});
              }),
              HasSubstr("whole number of times"));
  EXPECT_THAT(failureOf([&] { both.change({"versus", "bodies=3"}); }), HasSubstr("cannot differ"));
  both.change({"versus", "none"});
  EXPECT_EQ(both.rival(), nullptr);
}

LOCKSTEP_ON_BOTH_BACKENDS(TextEdits);

}  // namespace
}  // namespace lockstep::test
