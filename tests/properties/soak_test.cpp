// A long random session as in the window: each action is followed by a frame of steps and a
// picture. LOCKSTEP_SOAK_ACTIONS and LOCKSTEP_SOAK_SEED choose another.
#include <fmt/format.h>

#include <deque>

#include "app/view/annotations/labels.hpp"
#include "sim/core/errors.hpp"
#include "sim/scene/random.hpp"
#include "tests/support/checked_run.hpp"
#include "tests/support/for_all.hpp"
#include "tests/support/live_actions.hpp"
#include "tests/support/picture_fixture.hpp"

namespace lockstep::test {
namespace {

class SoakRun {
 public:
  SoakRun(Platforms& platforms, std::string home, const std::string& backend)
      : home_(std::move(home)),
        run_(platforms, home_, {{"backend", backend}}),
        homeOptions_(run_.readout().options()) {
    viewer_.emplace(run_.readout());
    run_.watch([this](Readout& simulation, const Turn& turn) { show(simulation, turn); });
  }

  // Returns false if it was refused.
  bool perform(const LiveAction& action) {
    bool executed = true;
    if (const auto* const command = std::get_if<Command>(&action.deed)) {
      executed = run_.execute(*command, action.whilePaused);
    } else {
      if (const auto* const size = std::get_if<PictureSize>(&action.deed))
        framebuffer_ = render::Framebuffer({size->width, size->height});
      if (const auto* const viewSettings = std::get_if<ViewChange>(&action.deed))
        executed = restyle(*viewSettings);
      run_.takeFrame();
    }
    if (std::exchange(interopRefused_, false))
      run_.execute(command::Change{"transfer", std::string(automatic)}, false);
    viewer_->animate(1.0 / 60);
    viewer_->draw(framebuffer_);
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL reported an error");
    return executed;
  }

  // Back to the scene, the options and the size that it began with.
  void goHome() {
    run_.requireWhole();
    const LiveAction open{.deed = command::Open{home_, false}};
    perform({.deed = command::Change{"integrator", "leapfrog"}});
    perform(open);
    for (const Option& option : optionTable()) {
      if (option.effect == Effect::live && !option.is(trait::ofScene))
        perform({.deed = command::Change{std::string(option.name), option.textIn(homeOptions_)}});
    }
    perform({.deed = PictureSize{homeSize.x, homeSize.y}});
    if (!perform(open)) throw std::runtime_error("the first scene no longer opens");
    run_.readout().measure();
    glFinish();
  }

  [[nodiscard]] const Readout& readout() const { return run_.readout(); }
  [[nodiscard]] std::string_view transfer() const { return viewer_->transfer(); }

 private:
  static constexpr glm::ivec2 homeSize{96, 64};

  void show(Readout& simulation, const Turn& turn) {
    if (turn.replacedScene) viewer_.emplace(simulation);
    try {
      viewer_->update(simulation);
    } catch (const InputError&) {
      if (simulation.options().transfer != "interop") throw;
      interopRefused_ = true;
    }
  }

  bool restyle(const ViewChange& change) {
    const auto value = [&] {
      return optionNamed(change.option).textIn({.viewSettings = viewer_->viewSettings()});
    };
    const std::string before = value();
    try {
      viewer_->change({change.option, change.value});
    } catch (const InputError&) {
      EXPECT_EQ(value(), before) << change.option;
      return false;
    }
    return true;
  }

  std::string home_;
  CheckedRun run_;
  Options homeOptions_;
  std::optional<Viewer> viewer_;
  render::Framebuffer framebuffer_{homeSize};
  bool interopRefused_ = false;
};

using Tally = std::map<std::string, int>;

void printTally(std::string_view title, const Tally& tally) {
  fmt::print("{}:", title);
  for (const auto& [name, count] : tally) fmt::print(" {} {},", name, count);
  fmt::print("\n");
}

void performLap(SoakRun& session, const LiveActions& actions, std::uint64_t seed,
                std::uint64_t count) {
  Random seeds(seed);
  Tally executed;
  Tally refused;
  Tally frames;
  std::deque<std::string> recent;
  const double startMs = hostClockMs();
  for (std::uint64_t i = 0; i < count; ++i) {
    const LiveAction action = actions.draw(seeds.bits());
    if (recent.size() == 20) recent.pop_front();
    recent.push_back(fmt::format("{} {}", action.kind, action.detail));
    // A lap takes minutes, and this tells a slow one from one that hangs.
    if (i % 500 == 0 || std::getenv("LOCKSTEP_SOAK_VERBOSE") != nullptr)
      fmt::print(stderr, "action {}, at {:.1f} s: {}\n", i + 1, (hostClockMs() - startMs) / 1e3,
                 recent.back());
    try {
      ++(session.perform(action) ? executed : refused)[action.kind];
    } catch (const std::exception& error) {
      const Readout& simulation = session.readout();
      FAIL() << fmt::format("{}\nat action {} of seed {}, in {} under {}; the last were:\n{}",
                            error.what(), i + 1, seed, simulation.input(),
                            variantsLabel(simulation.plan()), fmt::join(recent, "\n"));
    }
    const Plan& plan = session.readout().plan();
    ++frames[std::string(plan.platform->name())];
    ++frames[std::string(session.transfer())];
    ++frames["kernel " + plan.settings.kernel];
    ++frames["sync " + plan.settings.sync];
    ++frames["solver " + plan.settings.solver];
  }
  session.goHome();
  printTally("obeyed", executed);
  printTally("refused", refused);
  printTally("frames with", frames);
}

// With threads, llvmpipe keeps as many pictures' buffers as ever waited at once, which is chance.
struct WithoutDrawingThreads {
  WithoutDrawingThreads() { setenv("LP_NUM_THREADS", "0", 1); }
};

class Soak : private WithoutDrawingThreads, public Photographing {};
LOCKSTEP_DRAWN_ON_BOTH_BACKENDS(Soak);

// The first lap fills the drivers' caches of kernels and shaders. The second does the same again,
// and so may take no more memory.
TEST_P(Soak, RandomActionsBringNoErrorAndNoGrowth) {
  const std::uint64_t count =
      numberFromEnvironment("LOCKSTEP_SOAK_ACTIONS", GetParam() == "cuda" ? 10000 : 60);
  const std::uint64_t seed = numberFromEnvironment("LOCKSTEP_SOAK_SEED", 1);
  const LiveActions actions(platforms(), platform());
  SoakRun session(platforms(), actions.fileOf("pile"), GetParam());
  session.goHome();

  std::array<double, 2> onHost{};
  std::array<double, 2> onBackend{};
  for (std::size_t lap = 0; lap < 2; ++lap) {
    ASSERT_NO_FATAL_FAILURE(performLap(session, actions, seed, count));
    onHost.at(lap) = platforms().cpu().bytesInUse();
    onBackend.at(lap) = platform().bytesInUse();
    fmt::print("after {} actions of seed {}: {} bytes in use on the host, and {} on {}\n",
               (lap + 1) * count, seed, onHost.at(lap), onBackend.at(lap), platform().name());
  }
  // What the allocator keeps for each thread counts as in use, and varies.
  constexpr double hostSlack = 256 << 10;
  EXPECT_LE(onHost[1], onHost[0] + hostSlack);
  if (GetParam() == "cuda") {
    EXPECT_LE(onBackend[1], onBackend[0]);
  }
}

}  // namespace
}  // namespace lockstep::test
