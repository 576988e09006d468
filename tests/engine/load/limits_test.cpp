// The limits that docs/command-line.md states. Each is met before the work that it guards, or these
// tests would take hours.

#include <fmt/core.h>
#include <sys/resource.h>

#include "sim/constraints/sizing.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"
#include "sim/scene/solids/fill.hpp"
#include "sim/step/checks.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class Limits : public InScratchFolder {
 protected:
  std::string refusalOf(const std::string& input, const std::string& options = "") {
    try {
      loadScene(input, parse("backend=cpu " + options), platforms_);
    } catch (const InputError& error) {
      return error.what();
    }
    return "it was not refused";
  }
  std::string refusalOfScene(const std::string& text) {
    write("scene.toml", text);
    return refusalOf("scene.toml");
  }

  Platforms platforms_;
};

TEST_F(Limits, EachNumberIsTakenUpToItsLimitAndRefusedPastIt) {
  const std::map<std::string, std::int64_t> limits{
      {"bodies", 1 << 27}, {"substeps", 10'000}, {"iterations", 10'000'000},
      {"streams", 32},     {"threads", 1024},    {"block-size", 1024},
      {"supersample", 8},  {"fps", 1000},        {"check-every", 10'000'000}};
  for (const auto& [name, most] : limits) {
    EXPECT_NO_THROW(optionsFrom({{name, std::to_string(most)}}));
    // The second and the third are 1 in 32 and in 64 bits.
    for (const std::string& value : std::vector<std::string>{std::to_string(most + 1), "4294967297",
                                                             "18446744073709551617", "1e300"})
      EXPECT_THAT(refusalOf("plummer", name + "=" + value),
                  HasSubstr("to " + std::to_string(most)));
  }
  for (const std::string name : {"size", "capture-size"}) {
    EXPECT_NO_THROW(optionsFrom({{name, "8192x8192"}}));
    for (const char* value : {"8193x16", "16x15", "4294967312x16"})
      EXPECT_THAT(refusalOf("plummer", name + "=" + value), HasSubstr("from 16 to 8192"));
  }
}

TEST_F(Limits, TheBodiesOfAScenesPartsAreAddedUp) {
  const std::string line =
      "[[sphere]]\nradius = 1\nmass = 1\nposition = [0, 0, 0]\n"
      "line = { count = 100000000, step = [3, 0, 0] }\n";
  const std::string system = "[[system]]\nscene = 'plummer'\nbodies = 100000000\n";
  for (const std::string& part : {line, system})
    EXPECT_THAT(refusalOfScene(part + part), HasSubstr("200000000 bodies; the most is 134217728"));
}

TEST_F(Limits, AFillThatCannotFitIsRefusedBeforeAnyGrainIsPlaced) {
  const FillRecipe fill{.count = maxBodies,
                        .region = Region::box({}, {1, 1, 1}, {0, 0, 0, 1}),
                        .grains = {.smallestRadius = 0.1, .largestRadius = 0.2}};
  World world;
  EXPECT_THAT(failureOf([&] { addFill(world, fill, {}, 1); }),
              HasSubstr("at most 1909 of the 134217728 grains have room"));
  EXPECT_EQ(world.count(), 0);
}

// Spheres that take up this share of a region of this volume.
FillRecipe fillOf(int count, double share, const Region& region, double volume) {
  const double radius = std::cbrt(share * volume / count / Shape<double>::sphere(1).volume());
  return {.count = count,
          .region = region,
          .grains = {.smallestRadius = radius, .largestRadius = radius}};
}

TEST_F(Limits, AFillThatWouldJamIsRefusedByASampleOfIt) {
  const Region slab = Region::box({}, {10, 0.02, 10}, {0, 0, 0, 1});
  // The ball's grains would take up only a quarter of the box around it.
  for (const FillRecipe& fill :
       {fillOf(10'000'000, 0.5, Region::ball({}, 1), 4.19), fillOf(10'000'000, 0.5, slab, 16)}) {
    World world;
    EXPECT_THAT(failureOf([&] { addFill(world, fill, {}, 1); }),
                HasSubstr("10000000 grains are too dense to find room"));
    EXPECT_EQ(world.count(), 0);
  }
}

TEST_F(Limits, AFillThatFitsIsNotRefusedByItsSample) {
  // The tube holds its grains in single file, and so more densely than a wide region could.
  const Region tube = Region::cylinder({}, {0, 0, 1}, 1, 31'000);
  for (const FillRecipe& fill :
       {fillOf(20'000, 0.28, Region::ball({}, 1), 4.19), fillOf(20'000, 0.42, tube, 194'779)}) {
    World world;
    addFill(world, fill, {}, 1);
    EXPECT_EQ(world.count(), 20'000);
  }
}

TEST_F(Limits, ContactsAreCountedWithoutOverflow) {
  constexpr std::int64_t maxContacts = 1 << 29;
  EXPECT_EQ(contactCapacityFor(maxBodies, maxContacts), 536'870'912);
  for (const std::int64_t contacts : {maxContacts + 1, std::int64_t{1} << 32, INT64_MAX}) {
    EXPECT_THAT(failureOf([&] { contactCapacityFor(2, contacts); }),
                HasSubstr("past the limit of 536870912"));
  }
}

TEST_F(Limits, MaterialsAreCounted) {
  World world;
  world.add({.mass = 1}, {.shape = Shape<double>::sphere(1)});
  world.materials.resize((1 << 22) + 1);
  EXPECT_THAT(failureOf([&] { requireWellPosed(world, {}); }),
              HasSubstr("4194305 materials, and the limit is 4194304"));
}

TEST_F(Limits, SolidsInsideEachOtherAreRefusedBeforeAnyContactIsSought) {
  const auto line = [&](int count, const std::string& step) {
    write("scene.toml", fmt::format("[[sphere]]\nradius = 1\nmass = 1\nposition = [0, 0, 0]\n"
                                    "line = {{ count = {}, step = [{}, 0, 0] }}\n",
                                    count, step));
    return Engine(platforms_, loadScene("scene.toml", parse("backend=cpu"), platforms_))
        .world()
        .count();
  };
  for (const std::string step : {"1e-30", "0.002"})
    EXPECT_THAT(failureOf([&] { line(3000, step); }), HasSubstr("lie inside each other"));
  EXPECT_EQ(line(3000, "0.5"), 3000);
}

TEST_F(Limits, MemoryIsTheLeastThatAControlGroupAboveTheProcessAllows) {
  std::filesystem::create_directories("mount/job/step");
  std::filesystem::create_directories("mount/memory/job");
  write("mount/job/memory.max", "2000000000\n");
  write("mount/job/step/memory.max", "max\n");
  write("mount/memory/memory.limit_in_bytes", "9223372036854771712\n");
  write("mount/memory/job/memory.limit_in_bytes", "3000000000\n");
  const auto limitOf = [&](const std::string& membership) {
    write("membership", membership);
    return cgroupMemoryLimit("membership", "mount");
  };
  EXPECT_EQ(limitOf("0::/job/step\n"), 2e9);
  EXPECT_EQ(limitOf("5:cpu:/job\n4:memory:/job\n0::/\n"), 3e9);
  EXPECT_EQ(limitOf("0::/\n"), HUGE_VAL);
}

TEST_F(Limits, MemoryIsNoMoreThanUlimitAllows) {
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit before{};
    ASSERT_EQ(getrlimit(resource, &before), 0);
    usableHostMemory();  // its first call allocates
    const rlimit tight{1'000'000'000, before.rlim_max};
    ASSERT_EQ(setrlimit(resource, &tight), 0);
    const double usable = usableHostMemory();
    setrlimit(resource, &before);
    EXPECT_EQ(usable, 0.6e9);
  }
}

TEST_F(Limits, AWholeFileThatUlimitHasNoRoomForIsNotCalledCutShort) {
#ifdef LOCKSTEP_SANITIZE
  GTEST_SKIP() << "AddressSanitizer cannot start under a limit on addresses";
#endif
  write("large.tipsy", "");
  std::filesystem::resize_file("large.tipsy", 4'800'000'000);
  for (const std::string input : {"large.tipsy", "plummer --bodies 50000000"}) {
    const Outcome outcome = shell("ulimit -v 2000000; $L run --backend cpu " + input);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("has 1.23 GB to give"));
  }
}

TEST_F(Limits, ValuesAtTheEndsOfADoubleAreKeptOrRefused) {
  for (const char* place : {"30,60,5e-324,1,2,3", "0,0,1,1e305,0,0"}) {
    const Options given = optionsFrom({{"camera", place}});
    const Options saved = optionsFrom({{"camera", optionNamed("camera").textIn(given)}});
    ASSERT_TRUE(given.viewSettings.camera && saved.viewSettings.camera);
    EXPECT_EQ(saved.viewSettings.camera->target, given.viewSettings.camera->target);
  }
  for (const std::string units : {"1e-300,1e300,1e-100", "1e300,1e-300,1e100"})
    EXPECT_THAT(refusalOf("plummer", "units=" + units), HasSubstr("that a double holds"));
}

TEST_F(Limits, BasesNestEightDeep) {
  write("0.toml", "base = 'figure8'");
  for (int i = 1; i <= 8; ++i)
    write(std::to_string(i) + ".toml", "base = '" + std::to_string(i - 1) + ".toml'");
  EXPECT_EQ(refusalOf("7.toml"), "it was not refused");
  EXPECT_THAT(refusalOf("8.toml"), HasSubstr("nested 8 deep"));
}

TEST_F(Limits, ASceneCannotIncludeItselfByAnyRoute) {
  write("scene.toml", "");
  write("other.toml", "base = 'scene.toml'");
  std::filesystem::create_directory_symlink(".", "here");
  std::filesystem::create_hard_link("scene.toml", "hard.toml");
  for (const char* link : {"soft.toml", "soft.csv"})
    std::filesystem::create_symlink("scene.toml", link);

  for (const std::string route :
       {"scene.toml", "other.toml", "here/scene.toml", "hard.toml", "soft.toml"}) {
    EXPECT_THAT(refusalOfScene("base = '" + route + "'"), HasSubstr("in a circle"));
    EXPECT_THAT(refusalOfScene("[[system]]\nfile = '" + route + "'"),
                HasSubstr("not another scene"));
  }
  // Under this name it is read as a table.
  for (const char* text : {"base = 'soft.csv'", "[[system]]\nfile = 'soft.csv'"})
    EXPECT_THAT(refusalOfScene(text), HasSubstr("soft.csv: "));
}

}  // namespace
}  // namespace lockstep::test
