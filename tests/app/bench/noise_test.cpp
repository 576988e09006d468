#include <nlohmann/json.hpp>

#include <thread>

#include "app/bench/report/files.hpp"
#include "app/bench/runner.hpp"
#include "app/experiments/comparison.hpp"
#include "app/session/timing/scoreboard.hpp"
#include "engine/accuracy.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class Noise : public InScratchFolder {
 protected:
  static bench::Result row(const char* variant, const std::vector<double>& samplesMs) {
    return {.backend = "cpu",
            .variant = variant,
            .size = 8,
            .precision = "single",
            .timing = timingOf(samplesMs),
            .correct = true};
  }

  // Each row is compared with the first.
  static bench::Report reportOf(const std::vector<bench::Result>& rows) {
    bench::Runner runner({.options = parse("backend=cpu")});
    runner.begin({"gravity", "kernels", "Gravity kernels", "", {{&bench::metric::medianMs}}, rows});
    runner.addSpeedUps(bench::metric::speedUp, bench::sameWork);
    return runner.report();
  }

  static nlohmann::json jsonRows(const bench::Report& report) {
    return nlohmann::json::parse(toJson(report)).at("results");
  }
};

TEST_F(Noise, ATimeIsUnreliableIfItScattersOrHadToWait) {
  EXPECT_TRUE(timingOf({1, 1.02, 1.05, 0.98, 1.5}).reliable());
  EXPECT_EQ(timingOf({1, 1, 1, 1, 241}).doubt(), "the samples spread by 24000%");
  EXPECT_THAT(timingOf({0.8, 0.8, 1, 1.2, 1.2}).doubt(), HasSubstr("middle half"));
  EXPECT_THAT(Timing({.medianMs = 1, .samples = 9, .waiting = 0.5}).doubt(), HasSubstr("50%"));
}

TEST_F(Noise, SamplesThatScatterAreTakenAgain) {
  int calls = 0;
  const Timing timing = sampleTimes({.budgetMs = 1e9}, [&] { return ++calls == 9 ? 500 : 2; });
  EXPECT_EQ(calls, 51);
  EXPECT_EQ(timing.spread, 0);
}

TEST_F(Noise, ASteadyLoadIsSeen) {
  if (!std::filesystem::exists("/proc/thread-self/schedstat"))
    GTEST_SKIP() << "this kernel does not count the wait for a core";
  double share = 0;
  std::jthread([&] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    const std::jthread rival([](const std::stop_token& stop) {
      while (!stop.stop_requested()) continue;
    });
    const CoreWait wait;
    for (const double end = hostClockMs() + 200; hostClockMs() < end;) continue;
    share = wait.share();
  }).join();
  EXPECT_FALSE(Timing{.waiting = share}.reliable()) << share;
}

TEST_F(Noise, ANoisyRowHasNoSpeedUpAndIsNotOk) {
  const bench::Report report =
      reportOf({row("serial", {8, 8, 8}), row("simd", {2, 2, 2}), row("openmp", {1, 1, 241})});
  const auto rows = jsonRows(report);
  EXPECT_EQ(rows[1].at("speedup"), 4);
  EXPECT_EQ(rows[2].at("reliable"), false);
  EXPECT_FALSE(rows[2].contains("speedup"));
  const bench::Table table = tableOf(report.experiments[0], false);
  EXPECT_THAT(table.rows[1].cells, testing::IsSupersetOf({"0.0%", "4.000", "ok"}));
  EXPECT_THAT(table.rows[2].cells, testing::ElementsAre("cpu", "openmp", "single", "8", "1.000",
                                                        "24000.0%", "unreliable", "unreliable"));
  EXPECT_THAT(toHtml(report),
              testing::AllOf(HasSubstr("<td>unreliable</td>"), HasSubstr(R"(class="unreliable")")));

  const auto overNoise = jsonRows(reportOf({row("serial", {8, 8, 99}), row("simd", {2, 2, 2})}));
  EXPECT_FALSE(overNoise[1].contains("speedup"));
}

TEST_F(Noise, AVerdictNeedsTwoReliableTimes) {
  bench::Result starved = row("e", {9});
  starved.timing.waiting = 0.5;
  write("old.json",
        toJson(reportOf({row("a", {4}), row("b", {1}), row("c", {2.02}), row("d", {9}), starved})));
  bench::Report now =
      reportOf({row("a", {2}), row("b", {2}), row("c", {2}), row("d", {2, 2, 9}), row("e", {2})});
  bench::EarlierResults("old.json").judge(now.experiments[0]);
  std::vector<std::string> verdicts;
  for (const auto& each : jsonRows(now)) verdicts.push_back(each.at("verdict"));
  EXPECT_THAT(verdicts,
              testing::ElementsAre("faster", "slower", "tie", "unreliable", "unreliable"));
}

TEST_F(Noise, RacyIsNotCheckedAndItsTimeCanStillBeCompared) {
  bench::Result racy = row("racy", {1});
  racy.checked = canBeChecked({{}, {.kernel = "racy"}});
  bench::Report report = reportOf({racy});
  EXPECT_TRUE(jsonRows(report)[0].at("correct").is_null());
  EXPECT_EQ(tableOf(report.experiments[0], false).rows[0].cells.back(), "not checked");
  write("old.json", toJson(report));
  bench::EarlierResults("old.json").judge(report.experiments[0]);
  EXPECT_EQ(jsonRows(report)[0].at("verdict"), "tie");
  EXPECT_THAT(
      summaryOf({.rows = {{.value = "racy", .timing = timingOf({1, 9}), .checked = false}}}),
      HasSubstr("racy 5 (unreliable) (not checked)"));
}

TEST_F(Noise, TheScoreboardWithholdsASpeedUpOfNoisySteps) {
  Scoreboard board;
  for (const char* kernel : {"steady", "noisy"}) {
    const std::size_t id = board.identify(
        {{{"scene", "cube"}, {"bodies", "8"}, {"kernel", kernel}, {"vsync", "off"}}});
    for (int frame = 0; frame < 20; ++frame) {
      board.addStep(id, id == 0 ? 8 : 1 + frame % 4);
      board.addFrame(id, id == 0 ? 10 : 5);
    }
  }
  const Score noisy = board.scores(0).at(1);
  EXPECT_TRUE(noisy.stepUnreliable);
  EXPECT_FALSE(noisy.stepSpeedUp);
  EXPECT_EQ(noisy.frameSpeedUp, 2);
}

}  // namespace
}  // namespace lockstep::test
