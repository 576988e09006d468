// What a run writes as it goes: series, diagnostics and progress.
#include "app/session/outputs/sample_log.hpp"
#include "app/session/progress.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/series.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class Outputs : public InScratchFolder {
 protected:
  static std::string printed(const std::string& commands) {
    const Outcome outcome = shell("set -e; " + commands);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  static std::string membersAround(const char* input) {
    const Series series = findSeries(input);
    std::string names;
    for (int place = 0; const std::filesystem::path& member : series.members)
      names += (place++ == series.place ? "*" : "") + member.filename().string() + " ";
    return names;
  }
};

TEST_F(Outputs, ASeriesHasEveryMultipleThroughARestartAndChangesNoBit) {
  const std::string cube = "$L run cube --bodies 40 --substeps 7 ";
  const std::string plain = printed(cube + "--steps 25 --out plain.csv | grep -E '^time|_error'");
  printed(cube + "--steps 12 --every 5 --out s.h5 --diagnostics d.csv --diagnostics-every 3");
  EXPECT_EQ(printed("$L run s.h5 --steps 13 --every 5 --out s.h5 | grep -E '^time|_error'"), plain);
  EXPECT_EQ(printed("ls s*.h5* | LC_ALL=C sort | xargs"),
            "s-000000.h5 s-000005.h5 s-000010.h5 s-000015.h5 s-000020.h5 s-000025.h5 s.h5\n");
  EXPECT_THAT(printed("$L run s-000005.h5 --steps 20 --out resumed.csv --json"),
              HasSubstr("\"steps\": 20,"));
  EXPECT_TRUE(readFile("resumed.csv") == readFile("plain.csv"));
}

TEST_F(Outputs, GoingOnFromATipsyMemberKeepsTheEarlierOnes) {
  printed(
      "$L run cube --bodies 20 --steps 4 --dt 0.5 --every 2 --out s.tipsy;"
      "$L run s-000004.tipsy --steps 2 --dt 0.5 --every 2 --out s.tipsy");
  for (const int step : {0, 2, 4, 6})
    EXPECT_EQ(readInputFile(memberName("s.tipsy", step)).world.time, 0.5 * step);
}

TEST_F(Outputs, AMemberThatCannotBeWrittenEndsTheRunWhichIsSaved) {
  const Outcome outcome = shell(
      "mkdir -p s-000010.csv/full; $L run cube --bodies 9 --steps 1e9 --every 10 --out s.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("s-000010.csv"), HasSubstr("saved s.csv")));
  EXPECT_EQ(readInputFile("s.csv").world.count(), 9);
}

TEST_F(Outputs, CtrlCSavesACheckpointOfTheStepThatItNames) {
  const Outcome outcome = shell(
      "$L run cube --bodies 20 --steps 1e9 --every 1e9 --out s.hdf5 --diagnostics d.csv & "
      "while [ ! -s s-000000.hdf5 ] && kill -0 $!; do sleep 0.01; done; kill -INT $!; "
      "kill -TERM $!; kill -INT $!; wait $!");
  EXPECT_EQ(outcome.status, 1);
  const std::string steps =
      std::to_string(readInputFile("s.hdf5").progress.value_or(RunProgress{-1}).steps);
  EXPECT_THAT(outcome.err, HasSubstr("interrupted after step " + steps + "\n"));
  EXPECT_EQ(printed("tail -n 1 d.csv | cut -d, -f1"), steps + "\n");
}

TEST_F(Outputs, CtrlCCutsAnEndlessAdaptiveStepShortAndStillSaves) {
  write("pair.txt", "1 0 0 0 0 0 0\n0 1 0 0 0 1 0\n");
  const Outcome outcome = shell(
      "$L run pair.txt --integrator adaptive --dt 1e12 --steps 2 --every 1 --out s.csv & "
      "until test -e s-000000.csv; do sleep 0.02; done; kill $!; wait $!");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("interrupted"));
  EXPECT_EQ(readFile("s.csv"), readFile("s-000000.csv"));
}

TEST_F(Outputs, AResumedRunKeepsItsEarlierDiagnostics) {
  const std::string files = " --out k.hdf5 --diagnostics-every 5 --diagnostics ";
  printed("$L run cube --bodies 20 --steps 20" + files +
          "whole.csv; $L run cube --bodies 20 --steps 10" + files +
          "k.csv; $L run k.hdf5 --steps 10" + files + "k.csv");
  EXPECT_EQ(readFile("k.csv"), readFile("whole.csv"));
}

TEST_F(Outputs, WhatWouldMisleadALaterRunIsSaid) {
  const std::string solar = "$L run solar --bodies 9 --steps 2 --every 1 --out s.csv";
  printed(solar);
  printed("cut -d, -f1-8 s.csv > bare.csv");
  EXPECT_THAT(shell("$L run bare.csv --steps 0").err, HasSubstr("will fly apart"));
  EXPECT_THAT(shell("$L run bare.csv --steps 0 --units au-year").err,
              testing::Not(HasSubstr("fly")));
  EXPECT_THAT(shell(solar + " --precision single").err, HasSubstr("adaptive computes in double"));
  EXPECT_THAT(printed("$L run s.csv --units au-year --steps 2 --at 1:precision=single"),
              HasSubstr("leapfrog"));
}

TEST_F(Outputs, DiagnosticsWithFewerColumnsKeepTheirRowsWhenTheRunGoesOn) {
  printed("$L run pile --bodies 5 --steps 2 --out p.hdf5 --diagnostics all.csv");
  printed("cut -d, -f1-20 all.csv > d.csv");
  printed("$L run p.hdf5 --steps 1 --diagnostics d.csv");
  EXPECT_EQ(printed("awk -F, '{ print $1, NF, $25 == \"\" }' d.csv | xargs"),
            "step 25 0 0 25 1 2 25 0 3 25 0\n");
}

TEST_F(Outputs, DiagnosticsHaveTheStartEachMultipleAndTheEnd) {
  write("pair.csv", "2,-1,0,0,0,-1,0\n2,1,0,0,0,1,0\n");
  printed(
      "$L run pair.csv --G 2 --softening 0 --dt 0.125 --until 0.9 --substeps 5 --instruments off "
      "--diagnostics d.csv --diagnostics-every 3");
  EXPECT_EQ(printed("cut -d, -f1,2 d.csv | xargs"), "step,time 0,0 3,0.375 6,0.75 8,0.9\n");
  EXPECT_THAT(readFile("d.csv"),
              testing::StartsWith(
                  "step,time,kinetic_energy,potential_energy,total_energy,energy_error,px,py,pz,"
                  "momentum_error,lx,ly,lz,angular_momentum_error,virial_ratio,r10,r25,r50,r75,r90,"
                  "work,dissipation,impulse_x,impulse_y,impulse_z\n"
                  "0,0,2,-4,-2,0,0,0,0,0,0,0,4,0,1,"));
}

TEST_F(Outputs, ASeriesIsFoundFromAnyMemberOrItsFolder) {
  printed(
      "mkdir -p own old new/snapdir_000 new/snapdir_001;"
      "touch own/a-1-999999.csv own/a-1-1000000.csv own/a-1-000000.csv own/a-1.csv "
      "own/b-000000.csv "
      "own/a-1-000005.hdf5 own/a-1-000007.csv.12.partial;"
      "touch old/snapshot_000 old/snapshot_001.0 old/snapshot_001.1 old/snapshot_1000;"
      "touch new/snapdir_000/s_000.0.hdf5 new/snapdir_000/s_000.1.hdf5 "
      "new/snapdir_001/s_001.0.hdf5;"
      "touch run2.00010 run2.00020 sun_1969.csv sun_2000.csv checkpoint-0001.hdf5");
  EXPECT_EQ(membersAround("own"), "*a-1-000000.csv a-1-999999.csv a-1-1000000.csv ");
  EXPECT_EQ(membersAround("own/a-1-999999.csv"), "a-1-000000.csv *a-1-999999.csv a-1-1000000.csv ");
  EXPECT_EQ(membersAround("old/snapshot_001.1"), "snapshot_000 *snapshot_001.0 snapshot_1000 ");
  EXPECT_EQ(membersAround("new/"), "*s_000.0.hdf5 s_001.0.hdf5 ");
  EXPECT_EQ(membersAround("new/snapdir_001/s_001.0.hdf5"), "s_000.0.hdf5 *s_001.0.hdf5 ");
  EXPECT_EQ(membersAround("run2.00020"), "run2.00010 *run2.00020 ");
  for (const char* other :
       {"sun_1969.csv", "checkpoint-0001.hdf5", "own/a-1.csv", "absent/s_000", ""})
    EXPECT_EQ(membersAround(other), "") << other;
}

TEST_F(Outputs, TheFolderOfASeriesIsDescribedByItsLastMember) {
  printed(
      "mkdir out snapdir_007; touch snapdir_007/s_007.0 snapdir_007/s_007.1;"
      "$L run cube --bodies 5 --steps 4 --every 2 --out out/a.hdf5");
  const std::string facts = printed("$L info out --json");
  for (const char* fact : {R"("snapshots": 3)", R"("first_snapshot": "out/a-000000.hdf5")",
                           R"("last_snapshot": "out/a-000004.hdf5")", R"("steps": 4)"})
    EXPECT_THAT(facts, HasSubstr(fact));
  EXPECT_THAT(failureOf([] { refuseSeriesFolder("out"); }), HasSubstr("out/a-000004.hdf5"));
  for (const char* other : {"snapdir_007", "out/a-000002.hdf5", "absent"})
    EXPECT_THAT(seriesInFolder(other), testing::IsEmpty()) << other;
}

TEST(SampleLog, SpansALongRunEvenlyInBoundedMemory) {
  constexpr std::int64_t last = 30'000;
  SampleLog log;
  for (std::int64_t step = 0; step <= last; ++step) log.add({{step}});
  const std::span<const Sample> samples = log.samples();
  EXPECT_LT(samples.size(), SampleLog::capacity);
  EXPECT_EQ(samples.front().moment.step, 0);
  EXPECT_EQ(samples.back().moment.step, last);
  for (std::size_t i = 1; i < samples.size(); ++i)
    ASSERT_LT(samples[i].moment.step - samples[i - 1].moment.step, last / 300) << i;
}

using Watching = OnBackend;

TEST_P(Watching, EachSampleCarriesTheMomentThatItMeasured) {
  const std::string options = "softening=0.05 dt=0.001 substeps=50";
  Engine watched = start(makeCube(100, 1), options);
  Engine checked = start(makeCube(100, 1), options);
  int samples = 0;
  for (int frame = 0; frame < 200 && samples < 4; ++frame) {
    watched.advanceFrame();
    const std::optional<Sample> sample = watched.takeSample();
    if (!sample) continue;
    ++samples;
    advanced(checked, sample->moment.step - checked.step());
    EXPECT_EQ(sample->moment.time, checked.time());
    EXPECT_EQ(sample->diagnostics.energy.kinetic, checked.measureDiagnostics().energy.kinetic);
  }
  EXPECT_EQ(samples, 4);
}

TEST_P(Watching, ProgressGivesTheTimeLeftOfALongRunOnly) {
  for (const char* length : {"steps=100", "until=50"}) {
    Engine simulation = start(makeCube(2, 1), std::string("softening=1 dt=0.5 ") + length);
    advanced(simulation, 25);
    Progress log(false);
    Progress terminal(true);
    EXPECT_FALSE(log.update(simulation, 25, 1) || terminal.update(simulation, 25, 1));
    EXPECT_EQ(log.update(simulation, 25, 10), "25.0% done, step 25, t = 12.5, 30 s left");
    EXPECT_FALSE(log.update(simulation, 25, 15));
    EXPECT_EQ(terminal.update(simulation, 25, 1500),
              "25.0% done, step 25, t = 12.5, 1 h 15 min left");
    EXPECT_TRUE(terminal.update(simulation, 25, 1501));
  }
}

LOCKSTEP_ON_BOTH_BACKENDS(Watching);

}  // namespace
}  // namespace lockstep::test
