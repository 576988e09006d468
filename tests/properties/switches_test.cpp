#include "tests/support/checked_run.hpp"
#include "tests/support/for_all.hpp"
#include "tests/support/live_actions.hpp"

namespace lockstep::test {
namespace {

class LiveProperty : public OnBackend {};
LOCKSTEP_ON_BOTH_BACKENDS(LiveProperty);

TEST_P(LiveProperty, AnySequenceOfSwitchesLeavesAValidState) {
  const LiveActions actions(platforms(), platform());
  forAll(25, [&] {
    const auto scene = anyOf<std::string>({"plummer", "solar", "drum", "rubble"});
    CheckedRun run(platforms(), actions.fileOf(scene),
                   {{"backend", scene == "solar" ? "auto" : GetParam()}});
    const auto anySeed =
        rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
    for (const std::uint64_t seed : *rc::gen::container<std::vector<std::uint64_t>>(anySeed)) {
      const LiveAction action = actions.draw(seed);
      const auto* const command = std::get_if<Command>(&action.deed);
      if (command == nullptr) continue;
      RC_LOG(action.kind + " " + action.detail);
      const bool executed = run.execute(*command, action.whilePaused);
      run.requireWhole();
      // Whatever has been switched, the way to a fresh start stays open.
      if (action.kind == "restart" || (action.kind == "open" && action.detail != "missing"))
        RC_ASSERT(executed);
    }
    RC_ASSERT(run.execute(command::Restart{}, false));
  });
}

TEST_P(LiveProperty, TheAdaptiveIntegratorBarsNeitherARestartNorAnotherScene) {
  const LiveActions actions(platforms(), platform());
  CheckedRun run(platforms(), actions.fileOf("plummer"), parse("precision=single"));
  ASSERT_TRUE(run.execute(command::Change{"integrator", "adaptive"}, false));
  EXPECT_TRUE(run.execute(command::Restart{}, false));
  EXPECT_EQ(run.readout().options().settings.integrator, Integrator::adaptive);
  EXPECT_TRUE(run.execute(command::Open{actions.fileOf("pile")}, false));
  ASSERT_TRUE(run.execute(command::Change{"precision", "single"}, false));
  ASSERT_TRUE(run.execute(command::Change{"backend", GetParam()}, false));
  EXPECT_TRUE(run.execute(command::Open{actions.fileOf("solar")}, false));
}

}  // namespace
}  // namespace lockstep::test
