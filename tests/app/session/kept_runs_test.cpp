#include "app/session/autosave/kept_runs.hpp"

#include <fmt/core.h>

#include <thread>

#include "app/session/session.hpp"
#include "engine/io/file/files.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/session_turns.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class KeptRuns : public InScratchFolder {
 protected:
  static std::filesystem::path all() { return std::filesystem::absolute(".state/lockstep"); }

  static std::filesystem::path plant(const std::string& name, double seconds, int minutesAgo,
                                     std::size_t bytes = 1) {
    const std::filesystem::path checkpoint = makeRunFolder(all()) / (name + ".hdf5");
    write(checkpoint, std::string(bytes, 'x'));
    last_write_time(checkpoint, last_write_time(checkpoint) - std::chrono::minutes(minutesAgo));
    recordKeptRun({checkpoint, seconds, 1});
    return checkpoint.parent_path();
  }

  static std::vector<std::string> names() {
    std::vector<std::string> found;
    for (const KeptRun& run : keptRuns(all())) found.push_back(run.checkpoint.stem());
    return found;
  }

  Session live(const std::string& input, const std::string& options, double seconds = 1e9) {
    const Layer user = parse("backend=cpu " + options);
    return {platforms_, loadScene(input, user, platforms_), user, {all(), seconds}};
  }

  // A run of one step, described as one that took an hour.
  KeptRun keptAfterAnHour() {
    {
      Session run = live("cube", "bodies=5 substeps=1");
      turn(run);
      turn(run, {command::Leave{true}});
    }
    KeptRun kept = keptRuns(all()).at(0);
    kept.seconds = 3600;
    recordKeptRun(kept);
    return kept;
  }

  Platforms platforms_;
};

TEST_F(KeptRuns, OutStaysWithARunThatIsBroughtBackAfterARestart) {
  Session run = live("cube", "bodies=9 out=a.hdf5");
  turn(run);
  turn(run, {command::Restart{}});
  turn(run, {command::BringBack{}});
  EXPECT_FALSE(std::filesystem::exists("a.hdf5"));
  EXPECT_THAT(turn(run, {command::Open{"figure8"}}), HasSubstr("saved a.hdf5, at step 1"));
}

TEST_F(KeptRuns, WhateverDropsARunOneCommandBringsItBackWithTheSameBits) {
  for (const Command& dropping : std::initializer_list<Command>{
           command::Restart{}, command::Open{"figure8"}, command::Change{"bodies", "9"}}) {
    std::filesystem::remove_all(all());
    Session run = live("pile", "bodies=20 substeps=4");
    Session undisturbed = live("pile", "bodies=20 substeps=4");
    for (Session* each : {&run, &undisturbed, &undisturbed}) turn(*each);
    EXPECT_THAT(turn(run, {dropping}), HasSubstr("Ctrl+Z brings back pile at step 4"));
    turn(run, {command::TogglePause{}, command::Change{"precision", "double"}});
    EXPECT_THAT(turn(run, {command::BringBack{}}), HasSubstr("brought back pile at step 4"));
    EXPECT_TRUE(run.status().paused);
    turn(run, {command::TogglePause{}});
    EXPECT_TRUE(sameBits(run.readout().currentWorld(), undisturbed.readout().currentWorld()));
  }
}

TEST_F(KeptRuns, WhatTheHandDidOutlastsARestartAndAQuit) {
  for (const Command& dropping : {Command(command::Restart{}), Command(command::Leave{true})}) {
    std::filesystem::remove_all(all());
    World played;
    {
      Session run = live("pile", "bodies=20 substeps=4");
      turn(run);
      turn(run, {command::Edit{"remove", "{ body = 3 }"}});
      played = run.readout().currentWorld();
      turn(run, {dropping});
    }
    Session run = live("cube", "bodies=5");
    EXPECT_THAT(turn(run, {command::BringBack{}}), HasSubstr("played from its start"));
    const std::filesystem::path folder = std::filesystem::path(run.status().input).parent_path();
    turn(run, {command::Open{(folder / "pile-played.toml").string()}});
    turn(run, {command::Rewind{INT64_MAX}});
    while (run.status().travelling) turn(run);
    EXPECT_TRUE(sameBits(run.readout().currentWorld(), played));
    EXPECT_THAT(turn(run, {command::Undo{}}), HasSubstr("undid remove"));
  }
}

TEST_F(KeptRuns, ABodyThatWasOnlyMovedIsKept) {
  {
    Session run = live("cube", "bodies=5");
    turn(run,
         {command::TogglePause{}, command::Edit{"change", "{ body = 0, position = [9, 0, 0] }"}});
    turn(run, {command::Leave{true}});
  }
  Session run = live("figure8", "");
  turn(run, {command::BringBack{}});
  EXPECT_EQ(run.readout().totalSteps(), 0);
  EXPECT_NEAR(run.readout().currentWorld().bodies[0].position.x, 9, 1e-6);
}

TEST_F(KeptRuns, APausedRunSavesItsEditsUnaskedAndIsTheLastOne) {
  plant("earlier", 60, 5);
  {
    Session run = live("cube", "bodies=5", 0);
    turn(run, {command::TogglePause{}, command::Edit{"remove", "{ body = 0 }"}});
    // A small run waits a few milliseconds, so that saving does not take all of the time.
    while (run.idle()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    turn(run);
    EXPECT_TRUE(run.idle());
  }
  ASSERT_THAT(names(), ElementsAre("cube", "earlier"));
  EXPECT_EQ(live(keptRuns(all())[0].checkpoint, "").readout().world().count(), 4);
  EXPECT_THAT(readFile(keptRuns(all())[0].record()), HasSubstr("0:remove="));
}

TEST_F(KeptRuns, ARunThatIsChangedInItsPastStaysAsLongAsItWas) {
  const KeptRun first = keptAfterAnHour();
  {
    Session run = live(first.checkpoint, "");
    for (int frame = 0; frame < 3; ++frame) turn(run);
    for (turn(run, {command::Rewind{0}}); run.status().travelling;) turn(run);
    turn(run, {command::Edit{"remove", "{ body = 0 }"}});
    EXPECT_THAT(turn(run, {command::Undo{}}), HasSubstr(fmt::format("at step {}", first.step)));
    while (run.status().travelling) turn(run);
    for (turn(run, {command::Redo{}}); run.status().travelling;) turn(run);
    turn(run, {command::Leave{true}});
  }
  const KeptRun last = keptRuns(all()).at(0);
  EXPECT_GE(last.seconds, 3600);
  EXPECT_EQ(live(last.checkpoint, "").readout().world().count(), 4);
}

TEST_F(KeptRuns, EditsThatAChangeInThePastDropsAreKeptAndUndoneOnesAreNot) {
  {
    Session run = live("cube", "bodies=5");
    for (int frame = 0; frame < 3; ++frame) turn(run);
    turn(run, {command::Edit{"remove", "{ body = 4 }"}});
    for (turn(run, {command::Rewind{1}}); run.status().travelling;) turn(run);
    turn(run, {command::Change{"precision", "double"}});
  }
  EXPECT_THAT(readFile(keptRuns(all()).at(0).record()), HasSubstr("3:remove="));
  std::filesystem::remove_all(all());
  {
    Session run = live("cube", "bodies=5");
    for (int frame = 0; frame < 3; ++frame) turn(run);
    turn(run, {command::Edit{"remove", "{ body = 4 }"}});
    for (turn(run, {command::Undo{}}); run.status().travelling;) turn(run);
    turn(run, {command::Leave{true}});
  }
  EXPECT_FALSE(keptRuns(all()).at(0).hasRecord);
}

TEST_F(KeptRuns, ShowingAPlayedSceneDisplacesNoWork) {
  write(plant("built", 0, 60) / "built-played.toml", "");
  for (int run = 0; run < 6; ++run) plant("minute", 60, 30);
  write("demo.toml", "base = 'cube'\n[options]\nbodies = 5\nat = ['1:remove={ body = 4 }']\n");
  {
    Session run = live("demo.toml", "");
    for (int showing = 0; showing < 6; ++showing) {
      for (int frame = 0; frame < 3; ++frame) turn(run);
      turn(run, {command::Restart{}});
    }
  }
  EXPECT_EQ(names().front(), "minute");
  EXPECT_THAT(names(), testing::Contains("built"));
}

TEST_F(KeptRuns, KeyframesAndTheCameraComeBackWithTheirRun) {
  const Options shown = optionsFrom({{"keyframe", "2:exposure=1"}, {"camera", "10,20,3"}}, {});
  {
    Session run = live("cube", "bodies=5");
    run.post(command::TogglePause{});
    run.post(command::NoteKeyframes{});
    run.post(command::Leave{true});
    run.takeTurn(0, std::chrono::minutes(5), false, {}, [&] { return shown.viewSettings; });
  }
  for (int again = 0; again < 2; ++again) {
    Session run = live("figure8", "");
    turn(run, {command::BringBack{}});
    for (const char* option : {"keyframe", "camera"})
      EXPECT_EQ(run.readout().options().text(option), shown.text(option));
    turn(run, {command::StepOnce{}});
    turn(run, {command::Leave{true}});
  }
}

TEST_F(KeptRuns, TwoWindowsKeepApartAndNeitherIsOfferedTheOthersRun) {
  {
    Session first = live("cube", "bodies=5", 0);
    {
      Session second = live("plummer", "bodies=5", 0);
      for (Session* each : {&first, &second}) {
        turn(*each);
        turn(*each, {command::Leave{true}});
        each->autosave().finish();
      }
      EXPECT_THAT(names(), ElementsAre());
    }
    EXPECT_THAT(names(), ElementsAre("plummer"));
  }
  EXPECT_THAT(names(), testing::UnorderedElementsAre("cube", "plummer"));
}

TEST_F(KeptRuns, ARunThatIsBroughtBackStaysAsLongAsItWas) {
  const KeptRun first = keptAfterAnHour();
  {
    Session run = live(first.checkpoint, "");
    turn(run);
    turn(run);
    turn(run, {command::Restart{}});
    turn(run);
    turn(run, {command::Leave{true}});
  }
  std::vector<std::pair<std::int64_t, bool>> stepsAndLong;
  for (const KeptRun& run : keptRuns(all()))
    stepsAndLong.emplace_back(run.step, run.seconds >= 3600);
  EXPECT_THAT(stepsAndLong,
              ElementsAre(std::pair(3, true), std::pair(1, true), std::pair(2, false)));
}

TEST_F(KeptRuns, TrivialRunsNeitherHideNorPushOutALongOne) {
  plant("night", 30000, 600);
  plant("minute", 60, 500);
  for (int run = 0; run < 20; ++run) plant("glance", 1 + 0.1 * run, run + 1);
  makeRoomToKeep(all(), 1, 1);
  const std::vector<std::string> kept = names();
  EXPECT_EQ(kept.size(), 10);
  EXPECT_THAT(std::span(kept).first(3), ElementsAre("minute", "night", "glance"));
}

TEST_F(KeptRuns, TheyStayWithinTheirSize) {
  constexpr int mostBytes = 45'000;
  plant("night", 30000, 600, 10'000);
  plant("old", 90000, 60 * 24 * 40, 10'000);
  plant("minute", 60, 5, 10'000);
  const RunLock inUse(plant("running", 1, 1, 10'000));
  makeRoomToKeep(all(), 10'000, 20, mostBytes);
  EXPECT_THAT(names(), ElementsAre("minute", "night"));
  EXPECT_THAT(failureOf([&] { makeRoomToKeep(all(), 20'000, 20, mostBytes); }),
              HasSubstr("no room"));
  EXPECT_THAT(names(), ElementsAre("minute", "night"));
  makeRoomToKeep(all(), 20'000, 100, mostBytes);
  EXPECT_THAT(names(), ElementsAre("night"));
  EXPECT_TRUE(keptRunIn(inUse.folder()));
}

TEST_F(KeptRuns, EditedOnesAreTheLastToMakeRoom) {
  write(plant("built", 0, 60, 10'000) / "built-played.toml", "");
  plant("minute", 60, 5, 10'000);
  makeRoomToKeep(all(), 10'000, 100, 25'000);
  EXPECT_THAT(names(), ElementsAre("built"));
}

TEST_F(KeptRuns, WhatACrashLeftGoesAndWhatIsOfAnotherVersionStays) {
  const std::filesystem::path whole = plant("whole", 60, 5);
  const std::filesystem::path later = plant("later", 60, 5);
  const std::filesystem::path empty = makeRunFolder(all());
  write(whole / "whole.hdf5.77.partial", "x");
  write(later / "about.txt", "version 2\ncheckpoint \"later.hdf5\"\nstep 1\nseconds 60\n");
  for (const std::filesystem::path& folder : {whole, later, empty})
    last_write_time(folder, last_write_time(folder) - std::chrono::hours(1));
  makeRoomToKeep(all(), 1, 1);
  EXPECT_THAT(names(), ElementsAre("whole"));
  EXPECT_FALSE(exists(whole / "whole.hdf5.77.partial"));
  EXPECT_FALSE(exists(empty));
  EXPECT_TRUE(exists(later / "later.hdf5"));
}

TEST_F(KeptRuns, ARunThatIsKilledGoesOnFromLastWithTheSameBits) {
  const Outcome outcome = shell(
      "LOCKSTEP_AUTOSAVE=0.01 $L run cube --bodies 30 --backend cpu --steps 1e12 & "
      "until test -e .state/lockstep/*/about.txt; do sleep 0.02; done; kill -9 $!; wait $!; "
      "steps=$($L info last | awk '$1 ~ /^steps/ { print $2 }') && "
      "$L run last --backend cpu --steps 10 --out resumed.csv && "
      "$L run cube --bodies 30 --backend cpu --steps $((steps + 10)) --out whole.csv");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(readFile("resumed.csv"), readFile("whole.csv"));
}

TEST_F(KeptRuns, AShortRunWritesNothingAndAFailedSaveStopsNone) {
  const std::string run = "$L run cube --bodies 5 --backend cpu --steps 300";
  EXPECT_EQ(shell(run + " && LOCKSTEP_AUTOSAVE=off " + run).status, 0);
  EXPECT_FALSE(exists(all()));
  EXPECT_THAT(shell("$L run last").err, HasSubstr("no run that has ended is kept in"));
  EXPECT_THAT(shell("LOCKSTEP_AUTOSAVE=often " + run).err, HasSubstr("off or a number of seconds"));
  write(".state", "a file");
  const Outcome blocked = shell("LOCKSTEP_AUTOSAVE=0 " + run);
  EXPECT_EQ(blocked.status, 0);
  EXPECT_THAT(blocked.err, HasSubstr("could not save itself"));
  write("last", "1 0 0 0 0 0 0\n");
  EXPECT_EQ(shell("$L info last").status, 0);
}

TEST_F(KeptRuns, TheSizeThatRoomIsMadeForCoversTheFile) {
  for (const char* scene : {"plummer", "pile", "drum"}) {
    Session run = live(scene, "bodies=500 precision=double substeps=1");
    turn(run);
    const Snapshot snapshot = run.readout().snapshot();
    writeSnapshot("a.hdf5", snapshot);
    EXPECT_LE(std::filesystem::file_size("a.hdf5"), checkpointBytes(snapshot.world)) << scene;
  }
}

}  // namespace
}  // namespace lockstep::test
