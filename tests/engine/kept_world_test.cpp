// A world that was kept is the one that a download would have given then.
#include <fmt/format.h>

#include <future>

#include "sim/scene/random.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

class KeptWorlds : public OnBackend {
 protected:
  Engine engineFor(const std::string& scene, const std::string& options) {
    return {platforms(),
            loadScene(scene, parse("backend=" + GetParam() + " " + options), platforms())};
  }
  // A GPU keeps only large arrays to itself.
  [[nodiscard]] static std::string bodies(int onCpu) {
    return fmt::format("bodies={}", GetParam() == "cpu" ? onCpu : 70000);
  }

  static void expectSame(const World& kept, const World& then) {
    EXPECT_TRUE(sameBits(kept, then));
    EXPECT_EQ(kept.time, then.time);
    EXPECT_EQ(kept.names, then.names);
    EXPECT_EQ(kept.field, then.field);
    EXPECT_EQ(kept.mapping.bodies.size(), then.mapping.bodies.size());
    EXPECT_TRUE(std::ranges::equal(kept.contacts, then.contacts, {}, &CachedContact::force,
                                   &CachedContact::force));
    EXPECT_TRUE(std::ranges::equal(kept.inlets, then.inlets, {}, &Inlet::added, &Inlet::added));
  }
};

TEST_P(KeptWorlds, OutlastTheirRunThroughEditsAndAreReadOnAnotherThread) {
  const std::string ball =
      R"({ sphere = { position = [0, 0, 40], radius = 0.05, mass = 1, name = "ball" } })";
  const std::string star = R"({ body = { position = [0, 0, 20], mass = 0.01, name = "ball" } })";
  for (const auto& [scene, options, added] : {std::tuple{"pile", bodies(100), ball},
                                              {"plummer", bodies(300), star},
                                              {"heap", "bodies=100 dt=0.01", ball},
                                              {"kirkwood", bodies(50), star}}) {
    SCOPED_TRACE(scene);
    std::vector<std::pair<SavedRun, World>> states;
    {
      Engine engine = engineFor(scene, options);
      const auto keep = [&] {
        SavedRun saved = engine.save();
        states.emplace_back(std::move(saved), engine.currentWorld());
      };
      keep();
      engine.advance(4);
      for (const auto& [verb, table] : {std::pair<const char*, std::string>{"add", added},
                                        {"change", R"({ body = "ball", velocity = [0, 0, 0.1] })"},
                                        {"copy", R"({ body = "ball", position = [0, 1, 30] })"},
                                        {"change", R"({ body = "ball", mass = 0.02 })"},
                                        {"remove", R"({ body = "ball" })"}}) {
        engine.makeHappen(eventOf(verb, table));
        keep();
        engine.advance(1);
        keep();
      }
      engine.rewindTo(states[4].first, engine.options());
      engine.makeHappen(eventOf("change", R"({ body = "ball", mass = 0.03 })"));
      engine.advance(1);
      keep();
    }
    for (const std::pair<SavedRun, World>& state : states)
      expectSame(std::async([&] { return state.first.world.world(); }).get(), state.second);
  }
}

TEST_P(KeptWorlds, RepeatThroughRemovalsFarFromTheOriginAndInSiUnits) {
  for (const auto& [units, offset, size, mass, speed] :
       {std::tuple{"nbody", 1e7, 1.0, 0.0025, 0.3}, {"si", 1e19, 3e16, 2e30, 500.0}}) {
    Random random(1);
    std::string tables = fmt::format("[options]\nunits = \"{}\"\n", units);
    for (int i = 0; i < 400; ++i) {
      const auto around = [&](double middle, double spread) {
        return std::array{middle + spread * random.uniform(-1, 1),
                          middle + spread * random.uniform(-1, 1),
                          middle + spread * random.uniform(-1, 1)};
      };
      const std::array position = around(offset, size);
      tables +=
          fmt::format("[[body]]\nmass = {:e}\nposition = [{:.16e}]\nvelocity = [{:e}]\n", mass,
                      fmt::join(position, ", "), fmt::join(around(50 * speed, speed), ", "));
    }
    Engine engine(platforms(),
                  loadScene(Scene{.tables = tables}, parse("backend=" + GetParam()), platforms()));
    std::vector<std::pair<SavedRun, World>> states;
    for (int i = 0; i < 3; ++i) {
      SavedRun saved = engine.save();
      states.emplace_back(std::move(saved), advanced(engine, 3));
      engine.makeHappen(eventOf("remove", fmt::format("{{ body = {} }}", i)));
    }
    for (const std::pair<SavedRun, World>& state : states) {
      engine.restore(state.first);
      EXPECT_TRUE(sameBits(advanced(engine, 3), state.second)) << units;
    }
  }
}

TEST_P(KeptWorlds, ShareTheirBodiesUntilTheRunIsLoadedAnew) {
  Engine engine = engineFor("plummer", "bodies=300");
  const SavedRun first = engine.save();
  engine.advance(1);
  engine.makeHappen(eventOf("remove", "{ body = 3 }"));
  const SavedRun second = engine.save();
  EXPECT_EQ(&second.world.shared(), &first.world.shared());
  EXPECT_LT(engine.savingCost().ownBytes, sizeof(World) + 3 * sizeof(Vec4f) * 300);

  engine.restore(first);
  engine.advance(1);
  EXPECT_EQ(&engine.save().world.shared(), &first.world.shared());
  engine.change({"precision", "double"});
  engine.advance(1);
  EXPECT_NE(&engine.save().world.shared(), &first.world.shared());
}

TEST_P(KeptWorlds, CountWhatEachHoldsOfFixedBodies) {
  const auto costOf = [&](const char* fixed) {
    const Scene scene{.tables = fmt::format(R"([[sphere]]
position = [0, 0, 0]
radius = 0.1
mass = 1
fixed = {}
line = {{ count = 100, step = [1, 0, 0] }})",
                                            fixed)};
    return Engine(platforms(), loadScene(scene, parse("backend=" + GetParam()), platforms()))
        .savingCost()
        .ownBytes;
  };
  EXPECT_EQ(costOf("true") - costOf("false"), 100 * sizeof(KinematicBody));
}

LOCKSTEP_ON_BOTH_BACKENDS(KeptWorlds);

}  // namespace
}  // namespace lockstep::test
