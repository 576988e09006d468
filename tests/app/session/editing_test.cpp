// Editing, rewinding and undoing in a session, and the scene that repeats it all.
#include <fmt/format.h>

#include "engine/io/process/scratch_folder.hpp"
#include "sim/scene/random.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/session_turns.hpp"

namespace lockstep::test {
namespace {

class Playing : public OnBackend {
 protected:
  Session live(const std::string& input, const std::string& options) {
    // Their integrator runs only there.
    const bool needsCpu = input == "figure8" || input == "solar";
    const Layer user = parse("backend=" + (needsCpu ? "cpu" : GetParam()) + " " + options);
    return {platforms(), loadScene(input, user, platforms()), user};
  }

  // Until it has got where the commands send it.
  static std::string settle(Session& run, std::initializer_list<Command> commands) {
    std::string said = turn(run, commands);
    while (run.status().travelling) said += turn(run);
    return said;
  }

  static World frames(Session& run, int count) {
    if (run.status().paused) run.post(command::TogglePause{});
    for (int frame = 0; frame < count; ++frame) turn(run);
    turn(run, {command::TogglePause{}});
    return run.readout().currentWorld();
  }

  [[nodiscard]] std::string savedScene() const { return folder_.pathOf("played.toml"); }

  // As `lockstep run` takes the scene that Ctrl+S saves.
  World repeated(Session& run) {
    const std::filesystem::path file = savedScene();
    EXPECT_THAT(turn(run, {command::Describe{std::make_shared<const ViewSettings>(), file}}),
                HasSubstr("saved"));
    Engine engine(platforms(), loadScene(file.string(), {}, platforms()));
    engine.makeScheduledEdits();
    return advanced(engine, run.status().history.last);
  }

  static Command place(Thing thing, Vec3d position, Vec3d drag, double viewSize) {
    return command::Place{{thing, position, drag, {}, viewSize}};
  }

 private:
  ScratchFolder folder_;
};

TEST_P(Playing, AnyStepComesBackWithItsBits) {
  for (const auto& [scene, options] : {std::pair{"pile", "bodies=60 substeps=3"},
                                       {"heap", "bodies=200 substeps=30"},
                                       {"plummer", "bodies=200 substeps=3"},
                                       {"figure8", "substeps=3"}}) {
    SCOPED_TRACE(scene);
    Session run = live(scene, options);
    std::map<std::int64_t, World> seen;
    for (int part = 0; part < 6; ++part) {
      frames(run, 2);
      if (part == 1) turn(run, {command::Edit{"change", "{ body = 1, velocity = [0.1, 0, 0.3] }"}});
      if (part == 2)
        turn(run,
             {command::Change{"precision", "double"}, command::Edit{"remove", "{ body = 0 }"}});
      if (part == 3) turn(run, {command::Edit{"copy", "{ body = 1, position = [0, 0, 3] }"}});
      seen[run.readout().step()] = run.readout().currentWorld();
    }
    const std::int64_t last = run.readout().step();
    for (const int part : {3, 0, 5, 1, 4, 2}) {
      const auto& [step, world] = *std::next(seen.begin(), part);
      EXPECT_EQ(settle(run, {command::Rewind{step}}), "");
      EXPECT_EQ(run.readout().step(), step);
      EXPECT_TRUE(sameBits(run.readout().currentWorld(), world)) << step;
    }
    // Going on repeats the edits, and leaves the record whole.
    settle(run, {command::Rewind{0}});
    EXPECT_TRUE(sameBits(frames(run, 12), seen.at(last)));
  }
}

TEST_P(Playing, AChangeInThePastDropsWhatCameLaterButOneOfTheViewDoesNot) {
  Session run = live("pile", "bodies=40 substeps=5");
  frames(run, 4);
  turn(run, {command::Edit{"remove", "{ body = 3 }"}});
  frames(run, 4);
  settle(run, {command::Rewind{10}});
  turn(run, {command::Change{"show", "forces"}});
  EXPECT_EQ(run.status().history.last, 40);
  turn(run, {command::Change{"solver", "sor"}});
  EXPECT_EQ(run.status().history.last, 10);
  EXPECT_EQ(frames(run, 6).count(), 40);
  settle(run, {command::Rewind{5}});
  EXPECT_NE(run.status().plan.settings.solver, "sor");
  EXPECT_EQ(run.status().options.overlay, Overlay::forces);
}

TEST_P(Playing, UndoTakesBackAWholeDragAndRedoBringsItAgain) {
  Session run = live("pile", "bodies=40 substeps=5");
  const World before = frames(run, 2);
  for (int move = 0; move < 3; ++move) {
    turn(run,
         {command::Edit{"hold", fmt::format("{{ body = 39, position = [0, 0, {}] }}", 1 + move),
                        move > 0}});
    frames(run, 2);
  }
  turn(run, {command::Edit{"release", "{}", true}});
  const World after = frames(run, 2);
  EXPECT_THAT(settle(run, {command::Undo{}}), HasSubstr("undid hold, at step 10"));
  EXPECT_TRUE(sameBits(run.readout().currentWorld(), before));
  EXPECT_THAT(settle(run, {command::Undo{}}), HasSubstr("no edit to undo"));
  frames(run, 3);
  settle(run, {command::Redo{}});
  EXPECT_TRUE(sameBits(run.readout().currentWorld(), after));

  // The hand of a drag that is cut off lets go.
  settle(run, {command::Rewind{25}});
  EXPECT_TRUE(run.readout().holdsBody());
  turn(run, {command::Edit{"change", "{ friction = 0.2 }"}});
  EXPECT_FALSE(run.readout().holdsBody());
}

TEST_P(Playing, WhateverWasDoneRepeatsFromTheSavedScene) {
  for (const bool solids : {true, false}) {
    Session run =
        solids ? live("pile", "bodies=40 substeps=3") : live("disk", "bodies=200 substeps=2");
    Random random(solids ? 1 : 2);
    turn(run, {command::TogglePause{},
               place(solids ? Thing::box : Thing::star, {0, 0, 1}, {0.1, 0, 0}, 3)});
    for (int action = 0; action < 40; ++action) {
      const Vec3d point = 0.3 * random.normalVector() + Vec3d{0, 0, 1};
      const auto body = random.bits() % 40;
      const std::vector<Command> ofSolids{
          command::ThrowBall{{0, -2, 2}, point},
          command::Edit{"hold",
                        fmt::format("{{ body = {}, position = {} }}", body, vectorText(point))},
          command::Edit{"release", "{}"},
          command::Edit{"stir", "{ position = [0, 0, 0], radius = 0.4, velocity = [0.2, 0, 0.1] }"},
          command::Edit{"change", fmt::format("{{ friction = {} }}", random.uniform(0, 1))},
          command::Cycle{"solver", 1}};
      const std::vector<Command> ofStars{
          place(Thing::galaxy, 9.0 * point, point, 30),
          place(Thing::star, point, point, 30),
          command::Change{"kernel", "tree"},
          command::Change{"kernel", "auto"},
          command::Change{"theta", fmt::to_string(random.uniform(0.3, 1))},
          command::Change{"dt", "0.01"}};
      const std::vector<Command> ofAny{
          command::Edit{"remove", fmt::format("{{ body = {} }}", body)}, command::Undo{},
          command::Redo{}, command::Rewind{-4, true}};
      const std::vector<Command>& commands = action % 3 == 2 ? ofAny : solids ? ofSolids : ofStars;
      settle(run, {commands[random.bits() % commands.size()]});
      frames(run, static_cast<int>(random.bits() % 3));
    }
    turn(run, {command::Edit{"copy", "{ body = 39, position = [0, 0, 4] }"}});
    settle(run, {command::Rewind{INT64_MAX}});
    ASSERT_TRUE(run.status().history.isEdited);
    EXPECT_TRUE(sameBits(repeated(run), run.readout().currentWorld())) << solids;
  }
}

TEST_P(Playing, AReopenedRunIsRewoundUndoneAndChangedLikeANewOne) {
  Session first = live("pile", "bodies=30 substeps=5");
  frames(first, 2);
  turn(first, {command::Edit{"copy", "{ body = 29 }"}, command::Change{"solver", "sor"}});
  frames(first, 2);
  turn(first, {command::Edit{"hold", "{ body = 30, position = [0, 0, 2] }"}});
  const World end = frames(first, 2);
  repeated(first);

  Session run = live(savedScene(), "");
  EXPECT_EQ(run.status().history.last, 30);
  settle(run, {command::Rewind{30}});
  EXPECT_TRUE(sameBits(run.readout().currentWorld(), end));
  EXPECT_THAT(settle(run, {command::Undo{}}), HasSubstr("undid hold"));
  settle(run, {command::Redo{}});
  settle(run, {command::Rewind{5}});
  EXPECT_THAT(turn(run, {command::Edit{"copy", "{ body = 0 }"}}), HasSubstr("a new run begins"));
  const World other = frames(run, 4);
  EXPECT_EQ(other.count(), 31);
  EXPECT_FALSE(run.readout().holdsBody());
  EXPECT_TRUE(sameBits(repeated(run), other));
  for (const World* world : {&end, &other}) {
    settle(run, {command::Redo{}});
    EXPECT_TRUE(sameBits(run.readout().currentWorld(), *world));
  }
}

TEST_P(Playing, ARestartKeepsWhatWasBuiltAndTheMaterials) {
  Session run = live("pile", "bodies=30");
  turn(run, {command::TogglePause{}, command::Edit{"copy", "{ body = 29 }"},
             command::Edit{"copy", "{ body = 29 }"}});
  frames(run, 2);
  turn(run,
       {command::Edit{"remove", "{ body = 3 }"}, command::Edit{"change", "{ friction = 0.05 }"}});
  for (int again = 0; again < 2; ++again) {
    turn(run, {command::Restart{}});
    const World& world = run.readout().currentWorld();
    ASSERT_EQ(world.count(), 32);
    EXPECT_GT(length(world.bodies[31].position - world.bodies[30].position),
              world.rigidBodies[30].shape.radius);
    EXPECT_EQ(world.material(0).surface.friction, 0.05);
  }
  turn(run, {command::Change{"bodies", "20"}});
  EXPECT_EQ(run.readout().world().count(), 20);
}

TEST_P(Playing, ARestartOfAPlayedSceneRepeatsIt) {
  Session first = live("pile", "bodies=30 solver=jor");
  turn(first, {command::TogglePause{}, command::Edit{"copy", "{ body = 29 }"}});
  frames(first, 20);
  turn(first, {command::Change{"solver", "apgd"}, command::Edit{"change", "{ friction = 0.05 }"}});
  const World played = frames(first, 5);
  ASSERT_TRUE(sameBits(repeated(first), played));
  Session run = live(savedScene(), "");
  for (int again = 0; again < 3; ++again) {
    while (!run.readout().atEnd()) turn(run);
    EXPECT_TRUE(sameBits(run.readout().currentWorld(), played)) << again;
    turn(run, {command::Restart{}});
  }
}

TEST_P(Playing, TheSavedCameraIsInTheUnitsThatTheRunStartsIn) {
  Session run = live("solar", "bodies=9");
  turn(run, {command::Edit{"remove", "{ body = 1 }"}, command::Change{"units", "si"}});
  const ViewSettings view{.camera = CameraPlace{10, 20, 3 * 1.495978707e11}};
  turn(run, {command::Describe{std::make_shared<const ViewSettings>(view), savedScene()}});
  EXPECT_EQ(loadScene(savedScene(), {}, platforms()).options.text("camera"), "10,20,3");
}

TEST_P(Playing, ARunIsNotSavedOnAnInputThatHasBeenReplaced) {
  const std::filesystem::path checkpoint =
      std::filesystem::path(savedScene()).replace_extension(".hdf5");
  Session first = live("plummer", "bodies=9");
  turn(first, {command::SaveBodies{checkpoint}});
  Session run = live(checkpoint.string(), "");
  turn(run, {command::Edit{"remove", "{ body = 1 }"}});
  last_write_time(checkpoint, last_write_time(checkpoint) + std::chrono::seconds(1));
  EXPECT_THAT(turn(run, {command::Describe{std::make_shared<const ViewSettings>(), savedScene()}}),
              HasSubstr("has changed since"));
}

TEST_P(Playing, TheShortStepAtAnEndIsRepeatedToo) {
  Session run = live("plummer", "bodies=50 dt=0.01 substeps=4 until=0.055");
  turn(run, {command::Edit{"remove", "{ body = 0 }"}});
  turn(run);
  ASSERT_TRUE(run.status().paused);
  const World end = frames(run, 2);
  EXPECT_NEAR(end.time, 0.135, 1e-12);
  EXPECT_TRUE(sameBits(repeated(run), end));
  settle(run, {command::Rewind{0}});
  settle(run, {command::Rewind{13}});
  turn(run, {command::StepOnce{}});
  EXPECT_TRUE(sameBits(run.readout().currentWorld(), end));
}

TEST_P(Playing, TheStatesKeepToTheirBudget) {
  Session run = live("plummer", "bodies=2500 kernel=tree rewind-memory=1");
  const World first = frames(run, 1);
  for (int state = 0; state < 5; ++state) {
    frames(run, 1);
    // Leaving the present keeps its state.
    settle(run, {command::Rewind{-1, true}});
    settle(run, {command::Rewind{INT64_MAX}});
  }
  EXPECT_GT(run.status().history.bytes, 0.7e6);
  EXPECT_LE(run.status().history.bytes, 1e6);
  settle(run, {command::Rewind{1}});
  EXPECT_TRUE(sameBits(run.readout().currentWorld(), first));

  Session without = live("plummer", "bodies=20 rewind-memory=0");
  EXPECT_THAT(turn(without, {command::Rewind{0}}), HasSubstr("--rewind-memory"));
}

TEST_P(Playing, ALaunchedBodyTakesThePathThatWasShown) {
  struct Launch {
    const char* scene;
    const char* options;
    Addition addition;
    int points;  // of the path, over which the two are compared
    double miss;
  };
  for (const auto& [scene, options, addition, points, miss] :
       {Launch{"solar", "bodies=9", {Thing::planet, {2.5, 0, 0}, {0, 2, 0}, {}, 10}, 8, 0.01},
        Launch{"plummer",
               "bodies=1000 substeps=2",
               {Thing::star, {4, 0, 0}, {-0.5, 1.5, 0}, {}, 10},
               20,
               0.1},
        Launch{"pyramid", "", {Thing::sphere, {0, -8, 3}, {2, 0, 2}, {}, 10}, 10, 0.05}}) {
    SCOPED_TRACE(scene);
    Session run = live(scene, options);
    turn(run, {command::Aim{addition}});
    EXPECT_TRUE(run.idle());
    const std::vector<Vec3d> path = *run.status().path;
    ASSERT_GT(std::ssize(path), points);
    turn(run, {command::Place{addition}});
    double nearest = HUGE_VAL;
    for (double last = HUGE_VAL; nearest == last; turn(run)) {
      last = length(run.readout().currentWorld().bodies.back().position - path[points]);
      nearest = std::min(nearest, last);
    }
    EXPECT_LT(nearest, miss);
    EXPECT_GT(length(path[points] - path[0]), 5 * miss);
  }
}

TEST_P(Playing, AnEditNamesASolidAsItsSceneDoes) {
  Session run = live("pyramid", "");
  const int count = run.status().workload.bodies;
  EXPECT_EQ(turn(run, {command::Edit{"remove", R"({ body = "ball" })"}}), "");
  EXPECT_EQ(run.status().workload.bodies, count - 1);
  for (const RigidBody& solid : run.readout().world().rigidBodies)
    EXPECT_EQ(solid.shape.kind(), ShapeKind::box);
}

TEST_P(Playing, ResettingForgetsTheChangesOfOptions) {
  Session run = live("figure8", "dt=0.123");
  turn(run, {command::Change{"substeps", "7"}});
  turn(run, {command::ResetOptions{}});
  EXPECT_NE(run.status().options.settings.dt, 0.123);
  EXPECT_NE(run.status().options.settings.substeps, 7);
}

LOCKSTEP_ON_BOTH_BACKENDS(Playing);

}  // namespace
}  // namespace lockstep::test
