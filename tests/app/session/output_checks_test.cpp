// What a run may write over, and what it may not.
#include <fmt/core.h>

#include "app/session/outputs/receipts.hpp"
#include "app/session/outputs/results.hpp"
#include "app/session/session.hpp"
#include "engine/io/file/files.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class Overwriting : public InScratchFolder {
 protected:
  static constexpr const char* table =
      "# my own stars\nmass,x,y,z,vx,vy,vz,seen\n1,0,0,0,0,0,0,May\n1,1,0,0,0,1,0,June\n";

  static Outcome run(const std::string& arguments) {
    return shell("$L run --backend cpu --threads 1 " + arguments);
  }
  static void expectRuns(const std::string& arguments) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome.err;
  }

  static std::string sums() {
    return shell("find . -type f ! -name 'std???.txt' | sort | xargs -r cksum").out;
  }
  static void expectRefused(const std::string& arguments, const std::string& cause) {
    const std::string before = sums();
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << arguments;
    EXPECT_EQ(sums(), before) << arguments;
  }

  static std::string steps(const std::string& diagnostics) {
    return shell("sed 1d " + diagnostics + " | cut -d, -f1 | xargs").out;
  }

  RunSpec load(const std::string& input, const std::string& options) {
    return loadScene(input, parse("backend=cpu " + options), platforms_);
  }
  std::string refusal(const std::string& input, const std::string& options) {
    return failureOf([&] { requireWritableOutputs(load(input, options)); });
  }

  // As the window does, from its start to its end.
  std::vector<Notice> session(const std::string& input, const std::string& options,
                              const std::vector<Command>& commands) {
    const RunSpec scene = load(input, options);
    Session live(platforms_, scene, parse("backend=cpu " + options));
    std::vector<Notice> notices;
    for (const Command& command : commands) {
      live.post(command);
      for (Notice& notice : live.takeTurn(0, std::chrono::minutes(5)).value_or(Turn{}).notices)
        notices.push_back(std::move(notice));
    }
    TimingHistory history(scene.options);
    Ending ending;
    ending.writeTables(scene.options, live.readout(), history, live.outputWriter());
    ending.throwIfFailed();
    return notices;
  }

 private:
  Platforms platforms_;
};

TEST_F(Overwriting, NoOutputLandsOnAnInputUnderAnyName) {
  write("mine.csv", table);
  write("scene.toml", "[[system]]\nfile = 'mine.csv'");
  write("saved.toml", "base = 'scene.toml'");
  shell("mkdir sub; ln mine.csv hard.csv; ln -s mine.csv soft.hdf5; ln -s scene.toml scene.png");
  for (const char* input : {"mine.csv", "scene.toml", "saved.toml"}) {
    for (const char* output : {"out=mine.csv", "diagnostics=sub/../mine.csv", "timings=hard.csv",
                               "out=soft.hdf5 overwrite=on"})
      EXPECT_THAT(refusal(input, output), HasSubstr("is also the input")) << input << output;
  }
  EXPECT_THAT(refusal("saved.toml", "screenshot=scene.png"), HasSubstr("is also the input"));
  shell("cp mine.csv a.tipsy.iord; cp mine.csv s-000002.csv");
  EXPECT_THAT(refusal("a.tipsy.iord", "out=a.tipsy"), HasSubstr("is also the input"));
  write("member.toml", "[[system]]\nfile = 's-000002.csv'");
  EXPECT_THAT(refusal("member.toml", "out=s.csv every=1 overwrite=on"), HasSubstr("the input"));
  EXPECT_THAT(shell("echo '{\"version\":1,\"results\":[]}' >r.json;"
                    "$L bench --against r.json --out ./r.json")
                  .err,
              HasSubstr("is also the input"));
}

TEST_F(Overwriting, NoOutputLandsOnAnother) {
  shell("ln -s later.csv link.csv");
  EXPECT_THAT(refusal("cube", "out=later.csv timings=link.csv"), HasSubstr("another output"));
  EXPECT_THAT(refusal("cube", "out=s.csv every=5 diagnostics=./s-000005.csv"),
              HasSubstr("numbered files"));
  EXPECT_THAT(refusal("cube", "video=a.png screenshot=a-000001.png"), HasSubstr("numbered files"));
}

TEST_F(Overwriting, ARunGoesOnInItsOwnFileUntilTheUserAddsToThat) {
  for (const std::string name : {"a.hdf5", "a.csv", "a.tipsy"}) {
    expectRuns("cube --bodies 9 --steps 1 --dt 0.5 --out " + name);
    expectRuns(name + " --steps 1 --dt 0.5 --out ./" + name);
    EXPECT_EQ(readInputFile(name).world.time, 1);
  }
  shell("sed '1s/$/,seen/; 2,$s/$/,May/' a.csv >noted.csv; echo '# checked' >>a.csv");
  write("saved.toml", "base = 'a.hdf5'");
  EXPECT_THAT(refusal("noted.csv", "out=noted.csv"), HasSubstr("is also the input"));
  EXPECT_THAT(refusal("a.csv", "out=a.csv"), HasSubstr("is also the input"));
  EXPECT_THAT(refusal("saved.toml", "out=a.hdf5"), HasSubstr("is also the input"));
}

TEST_F(Overwriting, ASceneFromElsewhereReplacesNothing) {
  write("mine.csv", table);
  shell("mkdir work; ln -s .. work/up");
  expectRuns("cube --bodies 9 --steps 2 --every 1 --out s.hdf5; rm s.hdf5");
  const auto refusalOf = [&](const std::string& options, const std::string& given = "") {
    write("sent.toml", "base = 'cube'\n[options]\nbodies = 9\n" + options);
    return refusal("sent.toml", given);
  };
  for (const char* options :
       {"out = 'mine.csv'", "timings = 'mine.csv'\noverwrite = 'on'", "out = 's-000001.hdf5'"})
    EXPECT_THAT(refusalOf(options, "overwrite=on"), HasSubstr("would replace")) << options;
  EXPECT_THAT(refusalOf("out = 's.hdf5'\nevery = 1", "overwrite=on"), HasSubstr("the series"));
  EXPECT_THAT(refusalOf("seed = 2\nevery = 1\noverwrite = 'on'", "out=s.hdf5"),
              HasSubstr("another run"));
  EXPECT_EQ(refusalOf("out = 'mine.csv'", "out=mine.csv"), "nothing was thrown");
  std::filesystem::current_path("work");
  EXPECT_THAT(refusalOf("trace = 'up/new.json'"), HasSubstr("outside"));
}

TEST_F(Overwriting, ASceneThatNamesItsOutputsCanBeRunAgain) {
  write("own.toml", "base = 'cube'\n[options]\nbodies = 9\nout = 'a.csv'\ndiagnostics = 'd.csv'");
  expectRuns("own.toml --steps 1");
  expectRuns("own.toml --steps 2");
  expectRefused("own.toml --seed 2", "give --out and --diagnostics yourself");
}

TEST_F(Overwriting, TheOldestReceiptsGiveWay) {
  const std::string receipts = ".state/lockstep/receipts/";
  shell(fmt::format(
      "mkdir -p {0}; cd {0}; seq {1} | xargs touch -d 2020-01-01; touch -d 2019-01-01 7", receipts,
      mostReceipts));
  write("own.toml", "base = 'cube'\n[options]\nbodies = 9\nout = 'a.csv'");
  for (int repeat = 0; repeat < 2; ++repeat) expectRuns("own.toml --steps 1");
  EXPECT_EQ(shell("ls " + receipts + " | wc -l").out, fmt::format("{}\n", mostReceipts));
  EXPECT_FALSE(std::filesystem::exists(receipts + "7"));
}

TEST_F(Overwriting, OneOutputOfASceneDoesNotVouchForAnother) {
  shell("mkdir pack");
  for (const std::string option : {"diagnostics", "timings"}) {
    write("pack/c.toml",
          "base = 'figure8'\n[options]\nsteps = 1\nout = 'pack/o.hdf5'\n" + option + " = 'e.csv'");
    for (int repeat = 0; repeat < 2; ++repeat) expectRuns("pack/c.toml");
    write("e.csv", "mine");
    expectRefused("pack/c.toml", "c.toml: its option " + option + " would replace e.csv");
    shell("rm -r .state");
    expectRefused("pack/c.toml", "would replace e.csv");
    shell("rm e.csv pack/o.hdf5");
  }
}

TEST_F(Overwriting, ASceneReplacesOnlyFilesThatAreAsItLeftThem) {
  const auto scene = [](const std::string& options) {
    shell("rm -f o.* o-* d.csv");
    write("c.toml", "base = 'cube'\n[options]\nbodies = 9\nsteps = 2\n" + options);
    for (int repeat = 0; repeat < 2; ++repeat) expectRuns("c.toml");
  };
  for (const std::string out : {"o.hdf5", "o.csv", "o.tipsy"}) {
    scene("out = '" + out + "'");
    expectRuns(out + " --steps 3 --out " + out);
    expectRefused("c.toml", "would replace " + out);
  }
  scene("diagnostics = 'd.csv'");
  expectRuns("c.toml --out o.hdf5");
  expectRuns("o.hdf5 --steps 3 --diagnostics d.csv");
  expectRefused("c.toml", "would replace d.csv");
  scene("out = 'o.tipsy'");
  write("o.tipsy.iord", "mine");
  expectRefused("c.toml", "would replace o.tipsy.iord");
  scene("out = 'o.csv'\nevery = 1");
  shell("echo '# checked' >>o-000001.csv");
  expectRefused("c.toml", "o-000001.csv");
}

TEST_F(Overwriting, OnlyACheckpointGoesOnFromTheMiddleOfASeries) {
  for (const std::string ending : {".csv", ".tipsy"}) {
    const std::string series = " --every 2 --out m" + ending;
    expectRuns("plummer --bodies 9 --steps 5" + series);
    for (const std::string member : {"m-000000", "m-000002"})
      expectRefused(member + ending + " --steps 2" + series, "may have had other options");
    for (int repeat = 0; repeat < 2; ++repeat)
      expectRuns("m-000004" + ending + " --steps 2" + series);
    EXPECT_EQ(framesNamedAfter("m" + ending).size(), 4);
  }
  expectRuns("cube --bodies 9 --steps 1 --out u-000000.csv; cp u-000000.csv u-000002.csv");
  expectRefused("u-000000.csv --steps 2 --every 2 --out u.csv", "may have had other options");
}

TEST_F(Overwriting, TheEndOfASeriesIsReplacedOnlyByItsOwnRun) {
  for (const std::string ending : {".hdf5", ".csv", ".tipsy"}) {
    const std::string out = " --steps 2 --out s" + ending;
    expectRuns("cube --bodies 9 --every 1" + out);
    expectRefused("figure8" + out, "s" + ending + " is the end of another run's series");
    expectRefused("s-000001" + ending + " --G 2" + out, "the end of");
    expectRuns("s-000002" + ending + out);
    expectRuns("s" + ending + out);
    const std::string option = ending == ".csv" ? "diagnostics" : "out";
    EXPECT_THAT(refusal("figure8", option + "=s" + ending), HasSubstr("the end of"));
    shell("cp s" + ending + " copy" + ending);
    EXPECT_EQ(refusal("figure8", "out=copy" + ending), "nothing was thrown");
    expectRuns("figure8 --overwrite" + out);
    EXPECT_EQ(framesNamedAfter("s" + ending).size(), 3);
  }
}

TEST_F(Overwriting, ASeriesHoldsOneRun) {
  for (const std::string ending : {".hdf5", ".csv", ".tipsy"}) {
    SCOPED_TRACE(ending);
    const std::string series = " --every 2 --dt 0.5 --out s" + ending;
    expectRuns("cube --bodies 9 --steps 4" + series);
    const std::string first = sums();
    expectRuns("cube --bodies 9 --steps 4" + series);
    EXPECT_EQ(sums(), first);
    expectRefused("figure8 --steps 2" + series, "--overwrite");
    for (const char* other : {"seed=2 dt=0.5", "dt=0.25", "dt=0.5 at=3:G=2", "dt=0.5 kernel=tree"})
      EXPECT_THAT(refusal("cube", "bodies=9 every=3 out=s" + ending + " " + other),
                  HasSubstr("is of another run"));
    EXPECT_THAT(refusal("cube", "out=s-000002" + ending), HasSubstr("a member of a series"));

    expectRuns("s" + ending + " --steps 2" + series);
    expectRuns("s-000002" + ending + " --steps 6" + series +
               (ending == ".hdf5" ? "" : " --overwrite"));
    for (const int step : {0, 2, 4, 6, 8})
      EXPECT_EQ(readInputFile(memberName("s" + ending, step)).world.time, 0.5 * step);

    expectRuns("cube --bodies 3 --steps 2 --overwrite" + series);
    EXPECT_EQ(shell("ls s-* | cut -c1-8 | uniq | xargs").out, "s-000000 s-000002\n");
    EXPECT_EQ(readInputFile("s-000000" + ending).world.count(), 3);
    shell("rm s-* s.*");
  }
}

TEST_F(Overwriting, SolidsWithOtherMaterialsAreAnotherRun) {
  const auto scene = [](const std::string& world) {
    write("a.toml", "[[sphere]]\nradius = 1\nmass = 1\nposition = [0, 0, 0]\n[world]\n" + world);
  };
  scene("friction = 0.5");
  expectRuns("a.toml --steps 1 --every 1 --out s.hdf5");
  scene("friction = 0.5  # as measured");
  EXPECT_EQ(refusal("a.toml", "every=1 out=s.hdf5"), "nothing was thrown");
  scene("friction = 0.4");
  EXPECT_THAT(refusal("a.toml", "every=1 out=s.hdf5"), HasSubstr("is of another run"));
  shell("chmod 444 s-000001.hdf5");
  EXPECT_THAT(refusal("a.toml", "every=1 out=s.hdf5 overwrite=on"), HasSubstr("read-only"));
}

TEST_F(Overwriting, OtherOptionsGoOnFromTheEndOfASeriesAndNotFromItsMiddle) {
  const std::string series = " --every 2 --out s.hdf5";
  expectRuns("cube --bodies 9 --steps 4" + series);
  for (int repeat = 0; repeat < 2; ++repeat) expectRuns("s-000004.hdf5 --steps 2 --G 2" + series);
  expectRefused("s-000002.hdf5 --steps 2 --G 2" + series, "went on with other options");
  expectRuns("cube --bodies 9 --steps 4" + series);
  expectRefused("cube --bodies 9 --steps 6" + series, "went on with other options");
  expectRuns("s-000002.hdf5 --steps 2 --G 2 --overwrite" + series);
  EXPECT_EQ(shell("echo s-*").out, "s-000000.hdf5 s-000002.hdf5 s-000004.hdf5\n");
}

TEST_F(Overwriting, OnlyAChangeOutsideTheScheduleKeepsARunOffItsSeries) {
  for (int repeat = 0; repeat < 2; ++repeat)
    expectRuns("cube --bodies 9 --steps 4 --at 1:G=2 --every 1 --out s.hdf5");
  const std::string before = readFile("s-000003.hdf5");
  const std::vector<Notice> notices = session("s-000002.hdf5", "substeps=1 every=1 out=s.hdf5",
                                              {command::Change{"G", "3"}, command::StepOnce{}});
  EXPECT_THAT(notices,
              testing::Contains(testing::Field(&Notice::text, HasSubstr("--every has stopped"))));
  EXPECT_TRUE(readFile("s-000003.hdf5") == before);
}

TEST_F(Overwriting, ARestartWithAnotherSetUpLeavesTheEndOfTheSeries) {
  expectRuns("cube --bodies 9 --steps 4 --every 2 --out s.hdf5");
  session("cube", "bodies=9 substeps=1 every=2 out=s.hdf5",
          {command::Change{"bodies", "5"}, command::StepOnce{}});
  EXPECT_EQ(readInputFile("s.hdf5").world.count(), 9);
}

TEST_F(Overwriting, ASeriesWithNoMarksGoesOn) {
  expectRuns("cube --bodies 9 --steps 0 --out s-000000.hdf5");
  expectRuns("cube --bodies 9 --steps 2 --out s.hdf5; cp s.hdf5 s-000002.hdf5");
  EXPECT_THAT(refusal("figure8", "every=2 out=s.hdf5"), HasSubstr("is of another run"));
  for (int part = 0; part < 2; ++part) expectRuns("s.hdf5 --steps 2 --every 2 --out s.hdf5");
  EXPECT_EQ(framesNamedAfter("s.hdf5").size(), 4);
}

TEST_F(Overwriting, DiagnosticsOutliveAKillAndGoOnFromAnyMember) {
  const std::string rows = " --diagnostics-every 3 --diagnostics ";
  run("cube --bodies 9 --steps 1e9 --every 10 --out s.hdf5" + rows +
      "d.csv & while [ ! -e s-000020.hdf5 ] && kill -0 $!; do sleep 0.01; done; kill -9 $!; wait");
  EXPECT_THAT(steps("d.csv"), testing::StartsWith("0 3 6 9 12 15 18"));
  shell("printf 1,0.5,7 >>d.csv");
  for (int repeat = 0; repeat < 2; ++repeat) expectRuns("s-000010.hdf5 --steps 5" + rows + "d.csv");
  expectRuns("cube --bodies 9 --steps 15" + rows + "whole.csv");
  EXPECT_EQ(shell("grep -v ^10, d.csv").out, readFile("whole.csv"));
}

TEST_F(Overwriting, TheRowsOfTwoRunsAreNeverSpliced) {
  const std::string rows = " --diagnostics-every 3 --diagnostics d.csv";
  expectRuns("cube --bodies 9 --steps 7 --out a.hdf5 --diagnostics own.csv");
  for (const char* other : {"--steps 7 --seed 2", "--steps 9 --integrator euler"}) {
    expectRuns(std::string("cube --bodies 9 ") + other + rows);
    expectRefused("a.hdf5 --steps 1" + rows, "another run's");
  }
  expectRuns("a.hdf5 --steps 1 --overwrite" + rows);
  EXPECT_EQ(steps("d.csv"), "7 8\n");
}

TEST_F(Overwriting, ALongNameWorksOrFailsBeforeTheRun) {
  const std::string stem(250, 'n');
  expectRuns("cube --bodies 9 --steps 1 --out " + stem + ".hdf5 --diagnostics " + stem + ".csv");
  EXPECT_EQ(readInputFile(stem + ".hdf5").world.count(), 9);
  for (const std::string& options : {"every=1 out=" + stem + ".h5", "video=" + stem + ".png",
                                     "out=" + stem.substr(2) + ".tipsy"})
    EXPECT_THAT(refusal("cube", options), HasSubstr("File name too long"));
}

TEST_F(Overwriting, AnotherSceneInTheWindowLeavesTheFirstRunsFilesToIt) {
  expectRuns("cube --bodies 9 --steps 5 --out long.hdf5 --diagnostics d.csv");
  session("long.hdf5", "out=long.hdf5 diagnostics=d.csv substeps=1",
          {command::StepOnce{}, command::Open{"figure8"}, command::StepOnce{}, command::Restart{}});
  const InputFile saved = readInputFile("long.hdf5");
  EXPECT_EQ(saved.world.count(), 9);
  EXPECT_EQ(saved.progress.value_or(RunProgress{}).steps, 6);
  EXPECT_EQ(steps("d.csv"), "0 5 6\n");
}

TEST_F(Overwriting, TheWindowSparesItsInputAndItsSeries) {
  write("mine.csv", table);
  EXPECT_THAT(session("mine.csv", "", {command::SaveBodies{"mine.csv"}}).at(0).text,
              HasSubstr("is also the input"));
  EXPECT_EQ(readFile("mine.csv"), table);

  session("cube", "bodies=9 substeps=1 every=1 out=s.hdf5",
          {command::StepOnce{}, command::Change{"bodies", "4"}, command::StepOnce{}});
  session("s-000001.hdf5", "out=s-000001.hdf5", {command::Seek{0}});
  for (const int step : {0, 1}) {
    const InputFile member = readInputFile(memberName("s.hdf5", step));
    EXPECT_EQ(member.world.count(), 9);
    EXPECT_EQ(member.progress.value_or(RunProgress{}).steps, step);
  }
}

}  // namespace
}  // namespace lockstep::test
