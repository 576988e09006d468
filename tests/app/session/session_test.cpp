#include "app/session/session.hpp"

#include "app/session/timing/timing_history.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class Control : public InScratchFolder {
 protected:
  RunSpec load(const std::string& input, const std::string& options) {
    return loadScene(input, parse("backend=cpu " + options), platforms_);
  }
  Engine start(const std::string& input, const std::string& options) {
    return {platforms_, load(input, options)};
  }
  Plan planFor(int bodies) {
    return makePlan(platforms_, optionsFrom(parse("backend=cpu")), {bodies});
  }
  Session live(const std::string& input, const std::string& options) {
    return {platforms_, load(input, options), parse("backend=cpu " + options)};
  }

  static Turn turnAfter(Session& run, std::initializer_list<Command> commands) {
    for (const Command& command : commands) run.post(command);
    return run.takeTurn(0, std::chrono::minutes(5)).value_or(Turn{});
  }

 private:
  Platforms platforms_;
};

TEST_F(Control, WrongOptionsSayWhatWouldBeRight) {
  for (const auto& [options, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"precision=half", "precision must be one of single, double, not 'half'"},
           {"kernel=fast", "kernel must be one of auto, roundtrip, naive"},
           {"kernel=tiled", "kernel tiled needs the cuda back end"},
           {"sync=graph", "sync graph needs the cuda back end"},
           {"transfer=interop", "transfer interop needs the cuda back end"},
           {"bodies=-1", "bodies must be a whole number from 0"},
           {"bodies=1.5", "bodies must be a whole number"},
           {"dt=0,1", "dt must be a number"},
           {"softening=nan", "softening must be a number"},
           {"size=100", "size must be like 1280x720"},
           {"out=bodies.xyz", "out must be a name that ends in .csv"},
           {"every=0", "every must be a whole number, 1 or more"},
           {"at=5", "at must be like 100:kernel=tiled"},
           {"at=5:seed=2", "seed cannot change during a run"},
           {"at=5:kernel=tiled", "at 5:kernel=tiled: kernel tiled needs"},
           {"until=-1", "until -1 cannot be reached"},
       }) {
    EXPECT_THAT(
        failureOf([&, given = options] { start("cube", std::string("bodies=10 ") + given); }),
        HasSubstr(message));
  }
}

TEST_F(Control, TheUsersOptionsWinOverTheScenes) {
  write("scene.toml", "[options]\ndt = 0.5\nsteps = 9\niterations = 3");
  const Options options = load("scene.toml", "dt=0.25 until=1").options;
  EXPECT_EQ(options.settings.dt, 0.25);
  EXPECT_EQ(options.settings.limits.iterations, 3);
  EXPECT_EQ(options.until, 1);
  EXPECT_FALSE(options.steps);
}

TEST_F(Control, AScheduledChangeAppliesAtItsStepEvenInsideAFrame) {
  Engine scheduled =
      start("cube", "bodies=100 substeps=4 at=6:dt=0.01 at=3:precision=double at=3:kernel=serial");
  Engine clicked = start("cube", "bodies=100");
  advanced(clicked, 3);
  clicked.change({"precision", "double"});
  clicked.change({"kernel", "serial"});
  advanced(clicked, 3);
  clicked.change({"dt", "0.01"});
  EXPECT_TRUE(sameBits(advanced(scheduled, 10), advanced(clicked, 4)));
  EXPECT_DOUBLE_EQ(scheduled.time(), 6 * 0.002 + 4 * 0.01);
}

TEST_F(Control, UntilLandsExactlyWithNoSliverOfAStep) {
  for (const auto& [options, steps] : {std::pair{"dt=0.1 until=0.3", 3},
                                       {"dt=0.1 until=0.35", 4},
                                       {"dt=-0.1 until=-0.7", 7},
                                       {"until=0", 0},
                                       {"dt=0.1 until=1 at=2:dt=0.25", 6}}) {
    Engine simulation = start("cube", std::string("bodies=5 substeps=3 ") + options);
    advanced(simulation, 100);
    EXPECT_EQ(simulation.step(), steps) << options;
    EXPECT_EQ(simulation.time(), simulation.options().until) << options;
  }
}

TEST_F(Control, ABadFileIsReportedAndTheRunningSceneGoesOn) {
  write("bad.csv", "1,2,3,4,5,6,7\n1,2,3\n");
  Session run = live("plummer", "bodies=50");
  const Turn turn = turnAfter(run, {command::Open{"bad.csv"}, command::Change{"dt", "fast"}});
  ASSERT_EQ(turn.notices.size(), 2);
  EXPECT_THAT(turn.notices[0].text, HasSubstr("bad.csv: line 2"));
  EXPECT_TRUE(turn.notices[0].isError);
  EXPECT_FALSE(turn.replacedScene);
  EXPECT_EQ(run.status().input, "plummer");
  EXPECT_EQ(run.status().step, 1);
}

TEST_F(Control, OpeningAFileKeepsTheVariantsButNotTheOldScenesPhysics) {
  write("pair.csv", "1,0,0,0,0,0,0\n1,1,0,0,0,1,0\n");
  Session run = live("plummer", "bodies=50 dt=0.123 kernel=openmp");
  EXPECT_TRUE(turnAfter(run, {command::Open{"pair.csv"}}).replacedScene);
  EXPECT_EQ(run.status().workload.bodies, 2);
  EXPECT_EQ(run.status().plan.settings.kernel, "openmp");
  EXPECT_EQ(run.status().plan.settings.dt, 0.01);
}

TEST_F(Control, PauseStepCycleAndRestart) {
  Session run = live("plummer", "bodies=50 substeps=5");
  turnAfter(run, {});
  turnAfter(run, {command::TogglePause{}});
  EXPECT_FALSE(turnAfter(run, {}).advanced);
  turnAfter(run, {command::StepOnce{}, command::StepOnce{}});
  EXPECT_EQ(run.status().step, 7);
  std::vector<std::int64_t> sampled;
  for (const Sample& sample : run.status().trends.wholeRun.samples())
    sampled.push_back(sample.moment.step);
  EXPECT_THAT(sampled, testing::ElementsAre(0, 5, 7));  // the start, the pause and the steps

  turnAfter(run, {command::Cycle{"kernel", 1}, command::Cycle{"kernel", 1}});
  EXPECT_EQ(run.status().plan.settings.kernel, "pingpong");
  turnAfter(run, {command::Cycle{"kernel", -1}});
  EXPECT_EQ(run.status().step, 7);
  EXPECT_THAT(turnAfter(run, {command::Cycle{"sync", 1}}).notices.at(0).text,
              HasSubstr("no sync to switch"));

  turnAfter(run, {command::Restart{}});
  EXPECT_EQ(run.status().step, 0);
  EXPECT_EQ(run.status().plan.settings.kernel, "tree");
}

TEST_F(Control, ATurnThatIsNotDoneHandsTheWindowBack) {
  // Opening a pipe blocks until it is written to, which holds the worker for as long as we like.
  ASSERT_EQ(shell("mkfifo slow.csv").status, 0);
  Session run = live("plummer", "bodies=50");
  run.post(command::Open{"slow.csv"});
  EXPECT_FALSE(run.takeTurn(0, std::chrono::milliseconds(1)));
  EXPECT_TRUE(run.busy());
  EXPECT_EQ(run.status().input, "plummer");
  write("slow.csv", "1,0,0,0,0,0,0\n");
  EXPECT_TRUE(turnAfter(run, {}).replacedScene);
}

TEST_F(Control, ASeriesOpensPausedAndOnlyTheLastWishIsLoaded) {
  ASSERT_EQ(shell("mkdir a; $L run plummer --bodies 40 --steps 20 --every 4 --out a/s.hdf5").status,
            0);
  write("a/s-000008.hdf5", "damaged");
  Session run = live("cube", "bodies=5");
  EXPECT_TRUE(turnAfter(run, {command::Seek{1}}).notices.at(0).isError);
  EXPECT_TRUE(turnAfter(run, {command::Open{"a"}}).replacedScene);
  EXPECT_TRUE(run.status().paused);
  EXPECT_EQ(run.status().seriesLength, 6);

  const Turn turn = turnAfter(run, {command::Seek{2}, command::Seek{4}, command::Seek{-1, true}});
  EXPECT_TRUE(turn.movedInSeries && !turn.replacedScene && turn.notices.empty());
  EXPECT_EQ(run.status().step, 12);
  EXPECT_EQ(run.status().seriesPlace, 3);

  // The damaged one is reported, and the next key passes it.
  EXPECT_THAT(turnAfter(run, {command::Seek{-1, true}}).notices.at(0).text,
              HasSubstr("s-000008.hdf5"));
  EXPECT_EQ(run.status().step, 12);
  turnAfter(run, {command::Seek{-1, true}});
  EXPECT_EQ(run.status().step, 4);

  while (run.status().step < 20) turnAfter(run, {command::StepOnce{}});
  EXPECT_TRUE(sameBits(run.readout().currentWorld(), start("a/s.hdf5", "").currentWorld()));
  // The arrows now rewind this run, until it is restarted.
  turnAfter(run, {command::Seek{-99, true}});
  EXPECT_EQ(run.status().step, 4);
  EXPECT_EQ(run.status().history.last, 16);
  turnAfter(run, {command::Restart{}, command::Seek{99, true}});
  EXPECT_EQ(run.status().input, "a/s-000020.hdf5");
}

TEST_F(Control, WithNoGpuThatIsWhyItsVariantsCannotRun) {
  EXPECT_THAT(shell("CUDA_VISIBLE_DEVICES= $L run figure8 --kernel simd --sync graph").err,
              HasSubstr("sync graph cannot run: "));
}

TEST_F(Control, ASceneSavedFromASeriesStillMovesThroughIt) {
  ASSERT_EQ(shell("$L run plummer --bodies 9 --steps 8 --every 4 --out s.hdf5").status, 0);
  write("saved.toml", "base = 's-000004.hdf5'\n[options]\ntheta = 0.25\nsync = 'graph'");
  Session run = live("saved.toml", "");
  EXPECT_TRUE(run.status().paused);
  EXPECT_EQ(run.status().seriesPlace, 1);
  EXPECT_TRUE(turnAfter(run, {command::Seek{1, true}}).movedInSeries);
  EXPECT_EQ(run.status().step, 8);
  EXPECT_EQ(run.status().options.settings.theta, 0.25);
}

TEST_F(Control, TheWindowSavesCheckpointsAndEndsItsSeriesWithItsScene) {
  Session run = live("plummer", "bodies=20 substeps=5 out=s.csv every=4");
  turnAfter(run, {});
  turnAfter(run, {command::SaveCheckpoint{}, command::SaveCheckpoint{}});
  EXPECT_THAT(turnAfter(run, {command::Open{"cradle"}}).notices.at(0).text,
              HasSubstr("--every has stopped"));
  turnAfter(run, {command::StepOnce{}});
  run.outputWriter().finishSnapshots();
  EXPECT_EQ(shell("ls *.hdf5 s-* | xargs").out,
            "checkpoint-0001.hdf5 checkpoint-0002.hdf5 s-000000.csv s-000004.csv s-000008.csv\n");
  EXPECT_EQ(readInputFile("s-000000.csv").world.count(), 20);
  EXPECT_EQ(start("checkpoint-0002.hdf5", "").totalSteps(), 5);
}

TEST_F(Control, AChangeOfThetaShowsItsErrorEvenWhilePaused) {
  Session run = live("plummer", "bodies=3000 kernel=tree theta=0.3");
  const auto error = [&] {
    return run.status().trends.latest.value_or(Sample{}).readings.forceError.value_or(NAN);
  };
  const double fine = error();
  turnAfter(run, {command::Change{"theta", "1"}});
  EXPECT_GT(error(), 5 * fine);
  turnAfter(run, {command::TogglePause{}, command::Change{"theta", "0.3"}});
  EXPECT_EQ(run.status().step, 1);
  EXPECT_LT(error(), 2 * fine);
}

TEST_F(Control, AutoSaysOnceThatItChoseTheTree) {
  // The size at which it does grows with the cores.
  int bodies = 20000;
  while (planFor(bodies).settings.kernel != treeKernel) bodies += bodies / 4;
  Engine simulation = start("cube", "kernel=tree theta=0.9 bodies=" + std::to_string(bodies));
  EXPECT_THAT(simulation.takeNotes(), testing::IsEmpty());
  simulation.change({"kernel", "auto"});
  simulation.change({"theta", "0.8"});
  EXPECT_THAT(simulation.takeNotes(),
              testing::ElementsAre(HasSubstr("at theta 0.9; for exact sums, use --kernel simd")));
}

TEST_F(Control, UnavailableChoicesCarryTheirReason) {
  Session run = live("pile", "bodies=20000 iterations=1 precision=double");
  const auto reason = [&](std::string_view option, std::string_view value) {
    return rowNamed(std::span<const Choice>(run.status().choices.at(option)), value)
        .unavailableReason;
  };
  EXPECT_THAT(reason("solver", "sor"), HasSubstr("would take 261 GB"));
  EXPECT_EQ(reason("solver", "jor-sparse"), "");
  EXPECT_THAT(reason("sync", "graph"), HasSubstr("needs the cuda back end"));
}

}  // namespace
}  // namespace lockstep::test
