// The run behind a window, where steps are slow or have reached their end.
#include "app/experiments/forecast.hpp"
#include "app/session/session.hpp"
#include "app/session/timing/timing_history.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/session_turns.hpp"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

class SlowSteps : public testing::Test {
 protected:
  Session live(const std::string& input, const std::string& options) {
    const Layer user = parse("backend=cpu " + options);
    return {platforms_, loadScene(input, user, platforms_), user};
  }

  static void beginTurn(Session& run) { ASSERT_FALSE(run.takeTurn(0, {})); }

  Platforms platforms_;
};

TEST_F(SlowSteps, AKernelThatWouldStallWaitsForAYesAndCanThenBeCancelled) {
  Session run = live("plummer", "bodies=60000 kernel=tree substeps=100 threads=1");
  const command::Cycle next{"kernel", 1};
  EXPECT_THAT(turn(run, {command::TogglePause{}, next}),
              HasSubstr("kernel pingpong would take about"));
  EXPECT_THAT(turn(run, {next}), HasSubstr("kernel racy would take about"));
  turn(run, {command::Answer{false}});
  EXPECT_FALSE(run.status().proposal);
  turn(run, {command::Change{"kernel", "serial"}});
  EXPECT_TRUE(run.status().proposal);

  run.post(command::Answer{true});
  beginTurn(run);
  run.cancel();
  EXPECT_THAT(turn(run), HasSubstr("cancelled, and paused at step 0"));
  EXPECT_EQ(run.status().plan.settings.kernel, "tree");
}

TEST_F(SlowSteps, CancellingPausesEvenIfAPauseWasOnItsWay) {
  Session run = live("plummer", "bodies=3000 kernel=serial substeps=10000");
  beginTurn(run);
  run.post(command::TogglePause{});
  run.cancel();
  turn(run);
  EXPECT_TRUE(run.idle());
  EXPECT_LT(run.status().step, 10000);
}

TEST_F(SlowSteps, LeavingStillWritesTheFilesThatWereAskedFor) {
  Session run = live("plummer", "bodies=3000 kernel=serial substeps=10000");
  beginTurn(run);
  run.post(command::Open{"figure8"});
  run.post(command::SaveBodies{"/no/such/folder/a.csv"});
  run.post(command::Leave{true});
  run.cancel();
  EXPECT_EQ(turn(run), "");
  EXPECT_TRUE(run.owesFiles());
  EXPECT_THAT(turn(run), HasSubstr("cannot write /no/such/folder/a.csv"));
  EXPECT_TRUE(run.idle());
  EXPECT_EQ(run.status().input, "plummer");
}

TEST_F(SlowSteps, ARunGoesOnPastItsEndUntilItIsRestarted) {
  for (const char* length : {"until=1", "steps=4"}) {
    for (const Command& onwards : {Command(command::TogglePause{}), Command(command::StepOnce{})}) {
      Session run = live("cube", std::string("bodies=5 dt=0.25 substeps=5 ") + length);
      EXPECT_THAT(turn(run), HasSubstr("reached its end"));
      EXPECT_EQ(turn(run, {onwards}), "");
      EXPECT_GT(run.status().time, 1);
      turn(run, {command::Restart{}});
      turn(run, {command::TogglePause{}});
      if (run.status().step == 0) turn(run, {command::TogglePause{}});
      EXPECT_EQ(run.status().time, 1);
    }
  }
}

TEST_F(SlowSteps, TheContactsAreStillCountedAfterABallIsThrownInAPause) {
  Session run = live("pile", "bodies=20");
  turn(run);
  turn(run, {command::TogglePause{}});
  const int contacts = run.status().contact.contacts;
  ASSERT_GT(contacts, 0);
  turn(run, {command::ThrowBall{{0, -3, 3}, {}}});
  EXPECT_EQ(run.status().workload.bodies, 21);
  EXPECT_EQ(run.status().contact.contacts, contacts);
}

TEST_F(SlowSteps, AStageThatFewFramesHaveStillHasATimeForTheLegend) {
  Session run = live("cube", "bodies=5");
  TimingHistory history(run.status().options);
  for (int frame = 0; frame < 9; ++frame) history.beginFrame(run.readout(), notUsed);
  TimeReport report{.frame = 3};
  report.stages[Stage::diagnostics] = 7;
  history.credit({report});
  EXPECT_EQ(history.medianStageMs(Stage::diagnostics, 200), 7);
  EXPECT_EQ(history.medianStageMs(Stage::diagnostics, 2), 0);
}

TEST(RoughDuration, HasTwoDigitsInAUnitThatSuits) {
  EXPECT_EQ(roughDuration(0.1234), "about 0.12 ms");
  EXPECT_EQ(roughDuration(347), "about 350 ms");
  EXPECT_EQ(roughDuration(35'400), "about 35 s");
  EXPECT_EQ(roughDuration(3e5), "about 5 min");
  EXPECT_EQ(roughDuration(9e6), "about 2.5 h");
}

}  // namespace
}  // namespace lockstep::test
