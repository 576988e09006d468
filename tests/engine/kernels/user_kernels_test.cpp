// A user's kernel in a running simulation.
#include <fmt/core.h>

#include "lockstep/lockstep.hpp"
#include "tests/support/kernel_fixtures.hpp"

namespace lockstep::test {
namespace {

class UserKernels : public WithKernels {
 protected:
  // With a G that is not 1, and a count that fills no tile.
  static Simulation cluster(std::vector<Setting> settings) {
    settings.insert(settings.end(), {{"bodies", 333}, {"G", 3}, {"backend", GetParam()}});
    return Simulation("plummer", settings);
  }

  static double apart(Simulation& a, Simulation& b) {
    const std::vector<Vector3> p = a.positions();
    const std::vector<Vector3> q = b.positions();
    double largest = 0;
    for (std::size_t i = 0; i < p.size(); ++i)
      largest =
          std::max(largest, std::hypot(p[i][0] - q[i][0], p[i][1] - q[i][1], p[i][2] - q[i][2]));
    return largest;
  }

  static std::string kernelOf(const Simulation& simulation) {
    return std::get<std::string>(simulation.get("kernel"));
  }

  const std::string mine_ = named("mine");
};

TEST_P(UserKernels, FollowTheBuiltInOnesUnderEachStrategyAndThroughEdits) {
  write(mine_, starter("tiled"));
  Simulation own = cluster({{"kernel", mine_}});
  Simulation usual = cluster({});
  EXPECT_EQ(kernelOf(own), mine_);
  for (const char* sync : {"device", "stream", "event", "graph"}) {
    if (onGpu()) own.set({{"sync", sync}});
    for (Simulation* each : {&own, &usual}) {
      each->step(3);
      each->apply({.removals = {each->ids().front()}});
    }
  }
  EXPECT_LT(apart(own, usual), 1e-5);
  EXPECT_LT(own.measure().energyError, 1e-6);
  const auto refusal = [&](const char* name, const char* value) {
    return failureOf([&] { own.set({{name, value}}); });
  };
  EXPECT_THAT(refusal("precision", "double"), HasSubstr("takes floats"));
  EXPECT_THAT(refusal("softening-law", "spline"), HasSubstr("Plummer's softening"));
  EXPECT_THAT(refusal("sync", "grid"), HasSubstr(onGpu() ? "a kernel of its own" : "needs"));
}

TEST_P(UserKernels, EachVersionKeepsItsRowAndAWrongOneChangesNothing) {
  write(mine_, starter("naive"));
  Simulation own = cluster({{"kernel", mine_}});
  Simulation undisturbed = cluster({{"kernel", mine_}});
  own.step(2);
  write(mine_, starter("naive", {{"  accelerations[", "  accelerations[100000000 + "}}));
  EXPECT_THAT(failureOf([&] { own.set({{"kernel", mine_}}); }), HasSubstr("out of bounds"));
  write(mine_, starter("exercise-mass"));
  EXPECT_THAT(failureOf([&] { own.set({{"kernel", mine_}}); }), HasSubstr("wrong mass"));

  write(mine_, starter("blocked"));
  own.set({{"kernel", mine_}});
  EXPECT_EQ(kernelOf(own), mine_ + "@2");
  own.set({{"kernel", "./" + mine_}});
  EXPECT_EQ(kernelOf(own), mine_ + "@2");
  own.set({{"kernel", mine_ + "@1"}});
  own.step(2);
  undisturbed.step(4);
  EXPECT_EQ(own.positions(), undisturbed.positions());
}

TEST_P(UserKernels, OneThatFailsOnlyAtTheRunsSizeIsRefused) {
  write(mine_,
        starter("naive", {{"  accelerations[", "  accelerations[(count == 333) * 100000000 + "}}));
  Simulation own = cluster({});
  EXPECT_THAT(failureOf([&] { own.set({{"kernel", mine_}}); }), HasSubstr("fails on 333 bodies"));
  EXPECT_TRUE(own.step(2));
}

LOCKSTEP_ON_BOTH_BACKENDS(UserKernels);

using CodeInFiles = InScratchFolder;

TEST_F(CodeInFiles, IsCompiledOnlyIfTheUserNamesIt) {
  // The compiler leaves a trace of each call.
  write("cxx", "#!/bin/sh\necho >> compiled\nexec c++ \"$@\"\n");
  ASSERT_EQ(shell("chmod +x cxx && $L new k.cpp").status, 0);
  const auto run = [](const std::string& arguments) {
    return shell(fmt::format("rm -f compiled; CXX=$PWD/cxx $L run {} --steps 2 --json", arguments));
  };
  const Outcome named = run("cube --bodies 50 --kernel k.cpp --at 5:kernel=k.cpp --out run.hdf5");
  ASSERT_THAT(named.out, HasSubstr(R"("kernel": "k.cpp")"));
  ASSERT_TRUE(std::filesystem::exists("compiled"));

  const std::string options = "[options]\nkernel = \"k.cpp\"\n";
  const std::string bodies = "[[system]]\nscene = \"plummer\"\nbodies = 50\n";
  write("on_base.toml", "base = \"run.hdf5\"\n" + options);
  write("own.toml", options + bodies);
  write("later.toml", "[options]\nat = [\"1:kernel=k.cpp\"]\n" + bodies);
  for (const auto& [input, status] :
       std::initializer_list<std::pair<const char*, int>>{{"run.hdf5", 0},
                                                          {"on_base.toml", 0},
                                                          {"own.toml", 2},
                                                          {"later.toml --at 1:theta=0.5", 2}}) {
    const Outcome outcome = run(input);
    EXPECT_EQ(outcome.status, status) << input << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("runs only if you name it yourself")) << input;
    EXPECT_FALSE(std::filesystem::exists("compiled")) << input;
  }
}

}  // namespace
}  // namespace lockstep::test
