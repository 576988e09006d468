// Planets and stars are points at any count, and samples of a smooth system are softened.
#include <fmt/core.h>

#include "sim/core/softening.hpp"
#include "tests/support/default_runs.hpp"

namespace lockstep::test {
namespace {

using testing::Contains;

double gravityIn(const char* units) { return gravitationalConstantIn(parseUnitSystem(units)); }

Vec3d between(const World& world, int from, int to, Vec3d Body::*quantity = &Body::position) {
  return world.bodies[to].*quantity - world.bodies[from].*quantity;
}

World sunEarthAndBelt(int beltBodies) {
  World world;
  world.add({.mass = 1});
  addSatellite(world, gravityIn("au-year"), 3e-6, 1, 0);
  for (int i = 0; i < beltBodies; ++i)
    addSatellite(world, gravityIn("au-year"), 3e-3 / beltBodies, 30 + 20.0 * i / beltBodies,
                 2.4 * i);
  return world;
}

class RealBodies : public InScratchFolder {
 protected:
  RunSpec chosen(World world, const std::string& options = "", bool sampled = false) {
    return withDefaults(platforms_, std::move(world), options, sampled);
  }
  Finished ran(World world, const std::string& options) {
    return finished(platforms_, chosen(std::move(world), options));
  }

  void expectPoints(World world, const std::string& options, const std::string& reason) {
    const RunSpec scene = chosen(std::move(world), options);
    EXPECT_EQ(scene.options.settings.softening, 0) << reason;
    EXPECT_TRUE(followsEncounters(scene.options.settings.integrator)) << reason;
    EXPECT_THAT(scene.notes, Contains(HasSubstr("as real bodies, since " + reason)));
  }

  static void expectTuned(const RunSpec& scene) {
    EXPECT_GT(scene.options.settings.softening, 0);
    EXPECT_EQ(scene.options.settings.integrator, Integrator::leapfrog);
    EXPECT_EQ(scene.options.settings.precision, Precision::float32);
  }

  Platforms platforms_;
};

TEST_F(RealBodies, TheEarthKeepsItsOrbitAmongAnyNumberOfSmallBodies) {
  for (const int belt : {97, 98, 200}) {
    const World end = ran(sunEarthAndBelt(belt), "units=au-year until=2").world;
    EXPECT_NEAR(length(between(end, 0, 1)), 1, 1e-6) << belt;
  }
}

TEST_F(RealBodies, ABinaryInAClusterKeepsItsSeparation) {
  constexpr double parsecsPerAu = 4.84813681e-6;
  World world =
      placed(makePlummerSphere(99, 3), {.massScale = 99, .gravityScale = gravityIn("pc")});
  addSatellite(world, gravityIn("pc"), 1, 100 * parsecsPerAu, 0);
  const World end = ran(world, "units=pc until=0.02").world;
  EXPECT_NEAR(length(between(end, 0, 99)) / parsecsPerAu, 100, 1e-3);
}

// The elements are those that REBOUND's IAS15 finds.
TEST_F(RealBodies, AnAsteroidThatPassesTheEarthLeavesOnTheRightOrbit) {
  World world = parseTable(
                    "1 9.2788165671879681e-07 2.8560445495837416e-06 0 "
                    "-1.7944745180002342e-05 5.8299510382090288e-06 0\n"
                    "3.003e-06 -0.3089849006722567 -0.9510637860751574 0 "
                    "5.9756061205468436 -1.9413756370992583 0\n"
                    "3e-20 -0.2710412706087153 -1.3275789031643319 -0.13112324139456347 "
                    "5.6072179162840259 0.75971828917742923 0.073606854804852767\n")
                    .world;
  const double gravity = gravityIn("au-year");
  for (int i = 0; i < 97; ++i) addSatellite(world, gravity, 1e-20, 2 + 0.01 * i, 2.4 * i);
  const World end = ran(world, "units=au-year until=1").world;
  const Vec3d x = between(end, 0, 2);
  const Vec3d v = between(end, 0, 2, &Body::velocity);
  EXPECT_NEAR(1 / (2 / length(x) - dot(v, v) / gravity), 1.519772, 2e-6);
  EXPECT_NEAR(length((1 / gravity) * cross(v, cross(x, v)) - normalized(x)), 0.343852, 2e-6);
}

TEST_F(RealBodies, EachKindOfEvidenceHoldsAtAnyCount) {
  const World crowd = makePlummerSphere(6000, 1);
  expectTuned(chosen(crowd));
  expectPoints(sunEarthAndBelt(6000), "G=39.5", "a few of them hold most");
  expectPoints(placed(crowd, {.massScale = 3000}), "units=pc", "they are no heavier than stars");
  expectTuned(
      chosen(placed(crowd, {.massScale = 1e10, .gravityScale = gravityIn("kpc")}), "units=kpc"));

  World withBystander = crowd;
  withBystander.add({.mass = 1e3, .position = {1e6, 0, 0}});
  expectTuned(chosen(withBystander));

  World named = crowd;
  for (int i = 0; i < named.count(); ++i) named.names[i] = fmt::format("HD {}", i);
  expectPoints(named, "", "they have names");

  World salpeter = crowd;
  Random random(1);
  for (Body& body : salpeter.bodies) body.mass *= std::pow(random.uniform(1e-3, 1), -1 / 1.35);
  expectPoints(salpeter, "", "their masses have a spectrum");

  World withBinary = crowd;
  addSatellite(withBinary, 1, 1.0 / 6000, 2e-5, 0);
  expectPoints(withBinary, "", "some are in tight binaries");
}

// A Plummer sphere in pc and solar masses, and then a circular binary.
World crowdAndBinary(int count, double each, double size, double partner, double apart,
                     double out) {
  World world =
      placed(makePlummerSphere(count, 1),
             {.massScale = count * each, .sizeScale = size, .gravityScale = gravityIn("pc")});
  const double speed = std::sqrt(gravityIn("pc") * partner / (2 * apart));
  for (const double side : {-1, 1})
    world.add({.mass = partner,
               .position = {out + side * apart / 2, 0, 0},
               .velocity = {0, side * speed, 0}});
  return world;
}

TEST_F(RealBodies, ABinaryOfBlackHolesKeepsItsSeparation) {
  const World cluster = ran(crowdAndBinary(200, 200, 1, 200, 0.03, 5), "units=pc until=0.02").world;
  EXPECT_NEAR(length(between(cluster, 200, 201)), 0.03, 1e-5);
  const World galaxy = ran(crowdAndBinary(150, 1e7, 1500, 1e8, 20, 0), "units=pc until=0.5").world;
  EXPECT_NEAR(length(between(galaxy, 150, 151)), 20, 0.02);
}

TEST_F(RealBodies, ABinaryAmongSamplesIsFoundAtAnyCount) {
  for (const int count : {2000, 3000, 10000}) {
    SCOPED_TRACE(count);
    const double each = 3e9 / count;
    World world = crowdAndBinary(count, each, 1500, 1e8, 10, 0);
    expectPoints(world, "units=pc dt=1", "");
    world.bodies.pop_back();
    expectTuned(chosen(world, "units=pc dt=1"));

    expectPoints(crowdAndBinary(count, each, 1500, each, 10, 1e4), "units=pc dt=1",
                 "some are in tight");
    World named = crowdAndBinary(count, each, 1500, each, 40, 0);
    expectTuned(chosen(named, "units=pc dt=1"));
    named.names = {{count, "A"}, {count + 1, "B"}};
    expectPoints(named, "units=pc dt=1", "two that stand out");
  }
}

TEST_F(RealBodies, AClusterOfBlackHolesIsNotSoftened) {
  for (const double each : {149.0, 151.0, 5000.0}) {
    expectPoints(placed(makePlummerSphere(200, 1),
                        {.massScale = 200 * each, .gravityScale = gravityIn("pc")}),
                 "units=pc", "");
  }
}

TEST_F(RealBodies, WithNoEvidenceSofteningRisesFromZeroWithoutACliff) {
  expectPoints(makePlummerSphere(500, 1), "", "nothing shows");
  for (const auto& [sampled, counts] :
       {std::pair{false, std::vector{99, 1000, 2999, 4999}}, {true, {30, 64, 99}}}) {
    for (const int count : counts) {
      World world = makePlummerSphere(count + 1, 1);
      const double more = chosen(world, "dt=1", sampled).options.settings.softening;
      world.bodies.pop_back();
      const double fewer = chosen(world, "dt=1", sampled).options.settings.softening;
      EXPECT_NEAR(more, fewer, 0.02 / std::cbrt(count) + fewer / 10) << count;
    }
  }
}

TEST_F(RealBodies, ASampleGetsTheSameSofteningInAnyUnitsAndFrame) {
  const World sample = makePlummerSphere(500, 1);
  const double plain = chosen(sample, "dt=1", true).options.settings.softening;
  for (const double size : {3.1e-7, 1.5, 206265.0}) {
    const World other = placed(sample, {.offset = {1e4 * size, 0, 0}, .sizeScale = size});
    EXPECT_NEAR(chosen(other, "dt=1", true).options.settings.softening / size, plain, plain / 100);
  }
}

TEST_F(RealBodies, NoOptionLowersTheIntegratorOrThePrecisionInSilence) {
  const World world = sunEarthAndBelt(150);
  for (const char* option : {"dt=0.5", "softening=1e-4", "kernel=simd", "backend=cpu", "threads=1",
                             "precision=double", "softening-law=spline", "substeps=4"}) {
    const Finished run = ran(world, std::string("units=au-year until=1 ") + option);
    EXPECT_TRUE(followsEncounters(run.settings.integrator)) << option;
    EXPECT_NEAR(length(between(run.world, 0, 1)), 1, 1e-6) << option;
  }
  for (const std::string option : {"kernel=tree", "at=5:kernel=tree"}) {
    const RunSpec scene = chosen(world, "units=au-year " + option);
    EXPECT_THAT(scene.notes, Contains(HasSubstr("took leapfrog, of order 2"))) << option;
    EXPECT_EQ(scene.options.settings.precision, Precision::float64) << option;
  }
  EXPECT_THAT(chosen(world, "precision=single").notes, Contains(HasSubstr("took leapfrog")));
  EXPECT_EQ(chosen(world, "integrator=leapfrog").options.settings.precision, Precision::float64);
  EXPECT_EQ(loadScene("solar", parse("integrator=leapfrog"), platforms_).options.settings.precision,
            Precision::float64);
}

TEST_F(RealBodies, AWideSofteningMakesALargeCrowdSmooth) {
  const World stars =
      placed(makePlummerSphere(4000, 1), {.massScale = 4000, .gravityScale = gravityIn("pc")});
  expectTuned(chosen(stars, "units=pc softening=0.03"));
  EXPECT_EQ(chosen(stars, "units=pc softening=1e-5").options.settings.integrator,
            Integrator::hermite);
}

TEST_F(RealBodies, APlanetaryPairBesideASampleIsNotSoftenedByIt) {
  write("s.toml", R"(
    options = { until = 3e-4 }
    system = [{ scene = "plummer", bodies = 100 }]
    body = [{ mass = 0.01, position = [3, 0, 0] },
            { mass = 0, position = [3.0001, 0, 0], velocity = [0, 10, 0] }])");
  const World usual = finished(platforms_, loadScene("s.toml", {}, platforms_)).world;
  EXPECT_NEAR(length(between(usual, 100, 101)), 1e-4, 1e-10);
  const Finished run =
      finished(platforms_, loadScene("s.toml", parse("integrator=adaptive"), platforms_));
  EXPECT_EQ(softeningOf(run.world.bodies[0], run.settings), 0.02);
  EXPECT_NEAR(length(between(run.world, 100, 101)), 1e-4, 1e-12);
}

TEST_F(RealBodies, RealFilesAreToldApart) {
  const char* const folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr) GTEST_SKIP() << "LOCKSTEP_TEST_DATA is not set";
  const auto real = [&](const char* name, const char* options = "") {
    return loadScene(std::filesystem::path(folder) / "bodies" / name, parse(options), platforms_);
  };
  for (const char* name : {"dubinski4.tab", "galaxy_20K.bin", "king_soft.bin",
                           "galaxy_littleendian.dat", "pot_acc.format2.gadget2"}) {
    SCOPED_TRACE(name);
    expectTuned(real(name));
  }
  EXPECT_EQ(real("nbody6_plummer_500.dat").options.settings.softening, 0);

  constexpr double kilometresPerAu = 149597870.7;
  const World end =
      finished(platforms_, real("solar_system_1969.csv", "until=11144.5 dt=1 substeps=100")).world;
  const Vec3d miss = between(end, 0, 1) - between(real("solar_system_2000.csv").world, 0, 1);
  EXPECT_NEAR(kilometresPerAu * length(miss), 4610, 1);
}

}  // namespace
}  // namespace lockstep::test
