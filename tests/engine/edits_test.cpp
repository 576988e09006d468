// An edit in place must give the bits that loading the edited world does.
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/random.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

class Edits : public OnBackend {
 protected:
  // Makes each edit in the running engine, and in a new one that loads the edited world.
  void expectAsIfLoaded(World world, const std::string& options,
                        const std::function<WorldEdit(const World&, int)>& makeEdit,
                        int turns = 6) {
    SCOPED_TRACE(options);
    Engine engine = start(std::move(world), options);
    for (int turn = 0; turn < turns; ++turn) {
      World edited = advanced(engine, turn % 3);
      WorldEdit edit = makeEdit(edited, turn);
      ASSERT_TRUE(engine.backend().canEditInPlace(edit)) << turn;
      const std::vector<std::int64_t> ids = engine.edit(edit);
      for (std::size_t i = 0; i < ids.size(); ++i) edit.added[i].body.id = ids[i];
      applyEdit(edit, edited);
      ASSERT_TRUE(sameBits(advanced(engine, 3), after(3, edited, options))) << turn;
    }
  }

  static World cluster(int bodies) {
    return rowNamed(generators(), "plummer").make(bodies, 1, 0.05);
  }
};

// Changes, removes and adds bodies at random places, each alone and all together.
WorldEdit randomEdit(const World& world, int turn) {
  Random random(turn + 1);
  const auto anyBody = [&] { return static_cast<int>(random.uniform(0, world.count())); };
  WorldEdit edit;
  if (turn % 4 == 0 || turn % 4 == 3) {
    const int body = anyBody();
    edit.changes.push_back({.body = body, .velocity = 0.1 * random.normalVector()});
    if (turn > 0) edit.changes.back().mass = 1.5 * world.bodies[body].mass;
    if (turn > 3) edit.changes.back().position = Vec3d{0, 0, 5.0 + turn};
  }
  if (turn % 4 == 1 || turn % 4 == 3) edit.removed = {0, 1 + anyBody() / 2, world.count() - 1};
  if (turn % 4 >= 2) {
    NewBody added{world.bodies.back(), world.isRigid() ? world.rigidBodies.back() : RigidBody{}};
    added.body.position = {0.1, 0.1, 20.0 + turn};
    added.body.mass *= turn;
    edit.added = {added};
  }
  return edit;
}

TEST_P(Edits, OfPointMassesUnderEveryKernel) {
  for (const std::string& kernel : variants(Axis::kernel))
    expectAsIfLoaded(cluster(300), "softening=0.05 dt=0.01 kernel=" + kernel, randomEdit);
}

TEST_P(Edits, OfPointMassesUnderEveryStrategy) {
  for (const std::string& sync : variants(Axis::sync))
    expectAsIfLoaded(cluster(300), "softening=0.05 dt=0.01 substeps=2 sync=" + sync, randomEdit);
  expectAsIfLoaded(cluster(300), "softening=0.05 dt=0.01 precision=double", randomEdit);
}

TEST_P(Edits, BringAndTakeAwayMasslessBodiesAndOtherSoftenings) {
  for (const char* kernel : {"auto", "tree"}) {
    expectAsIfLoaded(
        cluster(200), std::string("softening=0.05 own-softening=on dt=0.01 kernel=") + kernel,
        [](const World& world, int turn) -> WorldEdit {
          if (turn == 0) return {.added = {{{.position = {1, 1, 1}}}}};
          if (turn == 1)
            return {.added = {{{.mass = 0.1, .position = {2, 1, 1}, .softening = 0.3}}}};
          return {.removed = {world.count() - 1}};
        },
        4);
  }
}

TEST_P(Edits, OfAFarAndFastCluster) {
  World world = cluster(200);
  for (Body& body : world.bodies) {
    body.position.x += 4096;
    body.velocity.y += 64;
  }
  Engine engine = start(world, "softening=0.05 dt=0.01");
  advanced(engine, 2);
  const Body star{.mass = 0.01, .position = {4096.5, 1.25, 0}, .velocity = {0, 64.5, 0}};
  engine.edit({.added = {{star}}});
  const Body& added = engine.currentWorld().bodies.back();
  EXPECT_LT(length(added.position - star.position), 1e-6);
  EXPECT_LT(length(added.velocity - star.velocity), 1e-6);
}

TEST_P(Edits, OfSolidsKeepTheWarmStart) {
  for (const std::string& solver : variants(Axis::solver))
    expectAsIfLoaded(mixedPile(60), "dt=0.002 iterations=5 solver=" + solver, randomEdit, 8);
  expectAsIfLoaded(stirredPile(400), "dt=0.002 iterations=5", randomEdit, 8);
  expectAsIfLoaded(stirredPile(60), "dt=0.002 iterations=5 G=0.01 step-tolerance=1", randomEdit, 8);
}

TEST_P(Edits, BringOtherShapesSizesAndMaterialsToSpheres) {
  expectAsIfLoaded(
      stirredPile(100), "dt=0.002 iterations=10", [](const World& world, int turn) -> WorldEdit {
        const Body falling{.mass = 3, .position = {0, 0, 3.0 + turn}, .velocity = {0, 0, -1}};
        if (turn == 0)
          return {.added = {{falling, {.shape = Shape<double>::box({0.2, 0.3, 0.4})}}}};
        if (turn == 1)
          return {.added = {{falling,
                             {.shape = Shape<double>::sphere(0.001),
                              .material = world.materialCount()}}},
                  .materials = {{world.materialCount(), {{0.2, 0.5}}}}};
        if (turn == 2) return {.added = {{falling}}};
        return {.removed = {world.count() - 1}};
      });
}

TEST_P(Edits, ChangeTheFieldTheMaterialsAndTheWalls) {
  expectAsIfLoaded(
      stirredPile(100), "dt=0.002 iterations=10", [](const World& world, int turn) -> WorldEdit {
        Wall wall = world.walls[turn % 2];
        wall.point += -0.01 * wall.axis;
        if (turn == 5) wall.until = 0;
        if (turn % 3 == 0) return {.field = Vec3d{1.0 + turn, 0, -5}};
        if (turn == 1) return {.materials = {{0, {{0, 0.5}}}}};
        if (turn == 4)
          return {.changes = {{.body = 5, .material = 1}}, .materials = {{1, {{0.9, 0}}}}};
        return {.walls = {{turn % 2, wall}}};
      });
}

TEST_P(Edits, RopesAndFixedBodiesFollowTheirBodies) {
  World world = ground(0.5);
  for (int i = 0; i < 5; ++i) addBall(world, {2.0 * i, 0, 3});
  fixLastBody(world);
  hang(world, 3, {6, 0, 5}, 2);
  world.names = {{0, "first"}, {3, "hung"}};
  Engine engine = start(world, "dt=0.002");
  advanced(engine, 10);
  engine.edit({.removed = {0}});
  engine.edit({.removed = {1}});
  World now = advanced(engine, 200);
  EXPECT_EQ(now.names, (std::map<int, std::string>{{1, "hung"}}));
  EXPECT_EQ(now.bodies[1].id, 3);
  EXPECT_NEAR(now.bodies[1].position.z, 3, 1e-4);
  EXPECT_EQ(now.bodies[2].position.z, 3);
  EXPECT_LT(now.bodies[0].position.z, 2.5);

  engine.edit({.removed = {1}});
  now = advanced(engine, 500);
  EXPECT_EQ(now.walls.size(), 1);
  EXPECT_NEAR(now.bodies[0].position.z, 0.5, 1e-3);
}

TEST_P(Edits, ManyInARowReachTheHostsCopyInOrder) {
  World expected = cluster(200);
  Engine engine = start(expected, "softening=0.05 dt=0.01 precision=double");
  // More are added than a back end has room for.
  for (int turn = 0; turn < 400; ++turn) {
    WorldEdit edit = randomEdit(expected, turn % 16);
    if (turn % 2 == 0) edit.added.resize(5, {{.mass = 0.001, .position = {1.0 * turn, 1, 1}}});
    const std::vector<std::int64_t> ids = engine.edit(edit);
    for (std::size_t i = 0; i < ids.size(); ++i) edit.added[i].body.id = ids[i];
    applyEdit(edit, expected);
  }
  const World& now = engine.currentWorld();
  ASSERT_EQ(now.count(), expected.count());
  for (int i = 0; i < now.count(); ++i) {
    EXPECT_EQ(now.bodies[i].id, expected.bodies[i].id);
    EXPECT_EQ(now.bodies[i].mass, expected.bodies[i].mass);
    EXPECT_LT(length(now.bodies[i].position - expected.bodies[i].position), 1e-12);
  }
}

TEST_P(Edits, ContactsOfARemovedSolidAreNotDrawn) {
  Engine engine = start(stirredPile(60), "dt=0.002");
  advanced(engine, 5);
  engine.edit({.removed = {3, 4, 5, 6, 7, 8}});
  const std::vector<ContactMark> marks = engine.backend().contactMarks({});
  EXPECT_EQ(marks.size(), engine.currentWorld().contacts.size());
  for (const ContactMark& mark : marks) EXPECT_LT(std::max(mark.body, mark.partner), 54);
}

TEST_P(Edits, AllBodiesCanGoAndOthersCome) {
  World world = ground(0.5);
  addBall(world, {0, 0, 1});
  Engine engine = start(world, "dt=0.002");
  engine.edit({.removed = {0}});
  EXPECT_EQ(advanced(engine, 2).count(), 0);
  EXPECT_EQ(engine.edit({.added = {{world.bodies[0], world.rigidBodies[0]}}}),
            std::vector<std::int64_t>{1});
  EXPECT_NEAR(advanced(engine, 400).bodies.at(0).position.z, 0.5, 1e-3);
}

LOCKSTEP_ON_BOTH_BACKENDS(Edits);

}  // namespace
}  // namespace lockstep::test
