#include "app/session/outputs/setup.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class SavedSetup : public InScratchFolder {
 protected:
  RunSpec load(const std::string& input, const std::string& options = "") {
    return loadScene(input, parse(options), platforms_);
  }

  // As a window would have it, after `changes` in its panel.
  lockstep::Setup opened(const std::string& input, const std::string& given,
                         const std::string& changes = "") {
    Layer run = parse(given);
    const Options options = optionsFrom(parse(changes), load(input, given).options);
    for (const Assignment& change : parse(changes)) {
      if (change.option->effect != Effect::view) run.add(change);
    }
    return setupOf(input, run, options, options.viewSettings);
  }

  std::string refusal(const std::string& text) {
    write("bad.toml", text);
    return failureOf([&] { load("bad.toml"); });
  }

  static constexpr std::string_view twoBalls =
      "[options]\ncolor = 'speed'\n[[sphere]]\nradius = 0.1\nmass = 1\nposition = [0, 0, 0]\n"
      "[[sphere]]\nradius = 0.1\nmass = 1\nposition = [0, 0, 1]\n";

 private:
  Platforms platforms_;
};

TEST_F(SavedSetup, TheCommandLineHoldsOnlyWhatTheInputDoesNotGive) {
  const auto line = [&](auto... arguments) { return commandLineOf(opened(arguments...)); };
  EXPECT_EQ(line("figure8", "frames=3 out=a.csv video=a.mp4 size=99x99 fps=9 panel=table bodies=3"),
            "lockstep figure8");
  EXPECT_EQ(line("cube", "bodies=9 kernel=serial color=mass exposure=1 at=5:dt=0.1 at=2:theta=0.3",
                 "kernel=auto color=component exposure=2 cut=-x"),
            "lockstep cube --bodies 9 --exposure 2 --cut=-x --at 2:theta=0.3 --at 5:dt=0.1");
  EXPECT_EQ(line("pile", "backend=cpu"), "lockstep pile --backend cpu --bodies 200");

  write("a b.toml", twoBalls);
  const std::string start =
      fmt::format("lockstep '{}/a b.toml'", std::filesystem::current_path().string());
  EXPECT_EQ(line("a b.toml", "color=mass", "color=speed"), start);
  EXPECT_EQ(line("a b.toml", "", "color=component"), start + " --color component");
}

TEST_F(SavedSetup, TheStepThatWasChosenStaysWhenThePanelChangesThePhysics) {
  write("pair.csv", "2,-1,0,0,0,-1,0\n2,1,0,0,0,1,0\n");
  const Settings before = load("pair.csv").options.settings;
  ASSERT_NE(load("pair.csv", "G=100").options.settings.dt, before.dt);
  writeSceneFile("a.toml", opened("pair.csv", "", "G=100"));
  const Settings after = load("a.toml").options.settings;
  EXPECT_EQ(after.gravitationalConstant, 100);
  EXPECT_EQ(after.dt, before.dt);
  EXPECT_EQ(after.integrator, Integrator::adaptive);

  writeSceneFile("a.toml", opened("pair.csv", "kernel=tree", "kernel=auto"));
  EXPECT_EQ(load("a.toml").options.settings.integrator, Integrator::leapfrog);
}

TEST_F(SavedSetup, EachLayerOfOptionsWinsOverThoseBelow) {
  std::filesystem::create_directory("in");
  write("in/low.toml",
        "base = 'cube'\n[options]\nbodies = 9\nseed = 4\nG = 3\nuntil = 1\ntype-softening = "
        "'halo=1'\nat = '1:dt=1'\n");
  write("in/high.toml", "base = 'low.toml'\n[options]\nbodies = 7\nat = '2:dt=2'\n");
  const RunSpec scene = load("in/high.toml");
  EXPECT_TRUE(sameBits(scene.world, load("cube", "bodies=7 seed=4").world));
  EXPECT_EQ(scene.input, "in/high.toml");
  EXPECT_EQ(scene.options.settings.gravitationalConstant, 3);
  EXPECT_EQ(scene.options.schedule.size(), 2);

  const Options options = load("in/high.toml", "bodies=5 units=nbody softening=1 steps=2").options;
  EXPECT_EQ(options.bodies, 5);
  EXPECT_EQ(options.settings.gravitationalConstant, 1);
  EXPECT_TRUE(options.settings.typeSoftening.empty());
  EXPECT_FALSE(options.until);
}

TEST_F(SavedSetup, ABadBaseIsRefusedWithItsCause) {
  EXPECT_THAT(refusal("base = 'cube'\n[[sphere]]\nradius = 1\n"),
              HasSubstr("bad.toml: line 2: a scene with a base takes its bodies from there"));
  EXPECT_THAT(refusal("base = 3"), HasSubstr("line 1: base must be a built-in scene's name"));
  EXPECT_THAT(refusal("[options]\nbase = 'cube'"), HasSubstr("base must come before [options]"));
  EXPECT_THAT(refusal("base = 'galaxy'"),
              HasSubstr("bad.toml: its base: galaxy: no file or scene"));
  EXPECT_THAT(refusal("base = 'no.toml'"), HasSubstr("bad.toml: its base: no.toml: No such file"));
  EXPECT_THAT(refusal("base = 'cube'\n[options]\ndt = 0"), HasSubstr("bad.toml: line 3: dt must"));
  write("back.toml", "base = './bad.toml'");
  EXPECT_THAT(refusal("base = 'back.toml'"), HasSubstr("circle: bad.toml, back.toml, ./bad.toml"));

  write("1.toml", "base = 'figure8'");
  for (int depth = 2; depth <= 8; ++depth)
    write(fmt::format("{}.toml", depth), fmt::format("base = '{}.toml'", depth - 1));
  EXPECT_EQ(load("8.toml").world.count(), 3);
  EXPECT_THAT(refusal("base = '8.toml'"), HasSubstr("bases may be nested 8 deep"));
}

TEST_F(SavedSetup, ASceneFromAGpuOpensWithoutOneAndSaysWhatItLeftOut) {
  writeSceneFile("a.toml", {"cube", parse("bodies=9 backend=cuda kernel=tree sync=graph device=3 "
                                          "at=1:kernel=tiled at=2:dt=0.5")});
  const Outcome outcome = shell("CUDA_VISIBLE_DEVICES= $L run a.toml --steps 3 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto facts = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(facts.at("kernel"), "tree");
  EXPECT_EQ(facts.at("dt"), 0.5);
  for (const std::string option : {"backend cuda", "sync graph", "at 1:kernel=tiled"})
    EXPECT_THAT(outcome.err, HasSubstr("left out the saved " + option));
  EXPECT_EQ(shell("CUDA_VISIBLE_DEVICES= $L run a.toml --backend cuda").status, 2);
}

TEST_F(SavedSetup, SavingOverTheOpenSceneLosesNothing) {
  write("balls.toml", twoBalls);
  write("a.toml", "base = 'balls.toml'\n[options]\nframes = 7\ndt = 0.01\nexposure = 1\n");
  const lockstep::Setup setup = opened("a.toml", "at=3:dt=0.5", "exposure=0 tol=1e-5");
  for (int times = 0; times < 2; ++times) writeSceneFile("a.toml", setup);
  EXPECT_THAT(
      readFile("a.toml"),
      testing::EndsWith("version = 1\nbase = \"balls.toml\"\n\n[options]\ndt = 0.01\nframes "
                        "= 7\ntol = 1e-05\nexposure = 0\nat = [\n  \"3:dt=0.5\",\n]\n"));
  EXPECT_EQ(load("a.toml", "at=3:dt=0.5").options.schedule.size(), 1);

  EXPECT_THAT(failureOf([&] { writeSceneFile("./balls.toml", setup); }),
              HasSubstr("would lose the bodies"));
  EXPECT_EQ(readFile("balls.toml"), twoBalls);
  write("a.toml", "base = 'balls.toml'  # for Monday\n");
  EXPECT_THAT(failureOf([&] { writeSceneFile("a.toml", setup); }), HasSubstr("lose its comments"));
  EXPECT_THAT(failureOf([&] { writeSceneFile("a.csv", setup); }), HasSubstr("ends in .toml"));
}

TEST_F(SavedSetup, ASceneMovesWithItsBaseWhichIsKeptSafe) {
  std::filesystem::create_directories("old/scenes");
  write("old/pile", "1,0,0,0,2,0,0\n3,4,0,0,0,0,0\n");
  write("old/b.csv", readFile("old/pile"));
  writeSceneFile("old/a.toml", opened("old/pile", "G=2"));
  writeSceneFile("old/scenes/b.toml", opened("old/b.csv", ""));
  std::filesystem::rename("old", "new");
  const auto facts = nlohmann::json::parse(shell("$L info new/a.toml --json").out);
  EXPECT_EQ(facts.at("format"), "scene");
  EXPECT_EQ(facts.at("mass"), 4);
  EXPECT_EQ(facts.at("G"), 2);
  EXPECT_EQ(nlohmann::json::parse(shell("cd new; $L info a.toml --json").out), facts);
  EXPECT_THAT(shell("$L run new/scenes/b.toml --timings new/b.csv").err,
              HasSubstr("would be lost"));
}

class GlSavedSetup : public SavedSetup {
 protected:
  // Both are run from another folder.
  void expectRoundTrip(const std::string& input, const std::string& given,
                       const std::string& changes) {
    const lockstep::Setup setup = opened(input, given, changes);
    std::filesystem::create_directory("away");
    writeSceneFile("away/saved.toml", setup);
    write("input", input);
    std::string flags;
    for (const auto& [name, value] : parse(given + " " + changes).texts())
      flags.append(" --").append(name).append("=").append(value);
    write(
        "check.sh",
        "p=$(command -v $L); lockstep() { $p run --steps 4 --size 96x64 --out $n.csv --screenshot "
        "$n.png \"$@\"; }\nset -e; n=away/given; lockstep" +
            flags + " -- \"$(cat input)\"; cd away\nn=line; " + commandLineOf(setup) +
            "\nn=file; lockstep saved.toml\nfor n in line file; do cmp given.csv $n.csv; cmp "
            "given.png "
            "$n.png; done");
    // A copied line gives a control character as $'...', which Debian's sh does not know.
    const Outcome outcome = shell("L=$L bash check.sh");
    EXPECT_EQ(outcome.status, 0) << commandLineOf(setup) << '\n' << outcome.out << outcome.err;
  }
};

TEST_F(GlSavedSetup, ABuiltInSceneComesBackWithTheSameBodiesAndPicture) {
  expectRoundTrip("plummer", "bodies=200 seed=5 at=2:dt=0.02 color=mass",
                  "kernel=tree softening=0.03 color=speed camera=-40,25,6,0.5,0,-0.25 exposure=-1");
}

TEST_F(GlSavedSetup, SoDoSolids) {
  expectRoundTrip("pile", "bodies=20", "solver=sor iterations=7 cut=-x camera=10,50");
}

TEST_F(GlSavedSetup, SoDoesACheckpointOfAnyName) {
  ASSERT_EQ(shell("$L run cube --bodies 30 --steps 3 --kernel serial --out a.hdf5").status, 0);
  const std::string name = "-it's \"$HOME\" \\ #1\t.hdf5";
  std::filesystem::rename("a.hdf5", name);
  expectRoundTrip(name, "kernel=auto", "dt=-0.01 color=speed");
}

}  // namespace
}  // namespace lockstep::test
