// Planets under `wisdom-holman`, and relativity and mergers under it and `adaptive`.
#include <numbers>

#include "sim/core/kepler.hpp"
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

constexpr const char* sunAndGiants = R"(
[[body]]
mass = 1
position = [0, 0, 0]
radius = 0.005
[[body]]
mass = 9.5e-4
orbit = { a = 5.2, e = 0.05, i = 1.3 }
[[body]]
mass = 2.9e-4
orbit = { a = 9.55, e = 0.055, i = 2.5, node = 40, mean_anomaly = 200 }
)";

class Planets : public WithScenes {
 protected:
  RunSpec sceneOf(const std::string& text, const std::string& options) {
    const std::string backend = options.find("adaptive") == std::string::npos ? GetParam() : "cpu";
    return loadScene(Scene{.tables = text},
                     parse("units=au-year substeps=500 backend=" + backend + " " + options),
                     platforms());
  }
  World endOf(const std::string& text, const std::string& options) {
    Engine engine(platforms(), sceneOf(text, options));
    return advanced(engine, INT32_MAX);
  }
  double missOf(const std::string& text, const std::string& options, const std::string& step = "") {
    return largestDistance(endOf(text, options + " integrator=wisdom-holman " + step),
                           endOf(text, options + " integrator=adaptive"), &Body::position);
  }
  static std::vector<std::string> exactIntegrators() {
    if (GetParam() == "cpu") return {"wisdom-holman", "adaptive"};
    return {"wisdom-holman"};
  }
};

TEST_P(Planets, GetWisdomHolmanForALongRunAndKeepTheirEnergy) {
  Engine engine(platforms(), sceneOf(sunAndGiants, "until=20000"));
  EXPECT_EQ(engine.plan().settings.integrator, Integrator::wisdomHolman);
  advanced(engine, INT32_MAX);
  // Without the corrector it would be 1e-7.
  EXPECT_LT(std::abs(engine.measure().readings.energyError), 1e-10);
}

TEST_P(Planets, FollowTheAdaptiveIntegrator) {
  EXPECT_LT(missOf(sunAndGiants, "until=1000"), 1e-5);
}

TEST_P(Planets, AsteroidsAndCometsFollowItToo) {
  const std::string text = std::string(sunAndGiants) + R"(
[[body]]
mass = 0
orbit = { a = 2.5, e = 0.2, i = 10, mean_anomaly = 70 }
[[body]]
mass = 0
orbit = { a = 17.8, e = 0.967, i = 162, mean_anomaly = 350 }
[[body]]
mass = 0
orbit = { pericentre = 1, e = 1.5, i = 50, distance = 8 })";
  // The comets end 30 and 450 au away, and each pericentre takes about a step.
  EXPECT_LT(missOf(text, "until=100"), 1e-3);
  EXPECT_LT(missOf(text, "until=100", "dt=0.02"), 1e-6);
}

TEST_P(Planets, SungrazersKeepToTheirOrbits) {
  for (const char* relativity : {"off", "on"}) {
    for (const double pericentre : {0.006, 0.05, 0.3}) {
      // Four passages, each in a small part of a step. It ends 30 au away.
      const std::string text = fmt::format(
          "{}[[body]]\nmass = 0\norbit = {{ pericentre = {}, apocentre = 40, i = 80, periapsis = "
          "90, mean_anomaly = 350 }}",
          sunAndGiants, pericentre);
      EXPECT_LT(missOf(text, fmt::format("until=300 relativity={}", relativity), "dt=0.25"), 1e-3)
          << pericentre << ' ' << relativity;
    }
  }
}

TEST_P(Planets, CloseEncountersAreFollowed) {
  for (const char* mass : {"0", "1e-5"}) {
    // It passes within 0.02 au of Jupiter, in a small part of a step.
    const std::string text = fmt::format(
        "{}[[body]]\nmass = {}\nposition = [4.96, -1.2, 0]\nvelocity = [0.3, 5.3, 0.03]\n",
        sunAndGiants, mass);
    EXPECT_LT(missOf(text, "until=3", "dt=0.1"), 1e-3) << mass;
  }
}

TEST_P(Planets, NeitherAsteroidsNorTheGpuSpoilASystemWithAMoon) {
  const auto withMoon = [](int bodies) {
    return fmt::format(
        "[[system]]\nscene = \"solar\"\nbodies = {}\n[[body]]\nmass = 3.7e-8\n"
        "orbit = {{ around = \"Earth\", a = 0.00257 }}",
        bodies);
  };
  EXPECT_EQ(sceneOf(withMoon(2100), "").options.settings.integrator,
            GetParam() == "cpu" ? Integrator::adaptive : Integrator::hermite);
  // Within 500 km.
  EXPECT_LT(largestDistance(endOf(withMoon(9), "until=1 integrator=hermite"),
                            endOf(withMoon(9), "until=1 integrator=adaptive"), &Body::position),
            3.3e-6);
}

TEST_P(Planets, WhereFramesEndChangesNoBit) {
  const auto after = [&](int substeps) {
    Engine engine(
        platforms(),
        loadScene("kirkwood",
                  parse(fmt::format("bodies=100 substeps={} backend={}", substeps, GetParam())),
                  platforms()));
    return advanced(engine, 60);
  };
  EXPECT_TRUE(sameBits(after(1), after(37)));
}

TEST_P(Planets, RelativityTurnsMercurysPerihelion) {
  for (const char* mass : {"1.66e-7", "0"}) {
    const std::string text = fmt::format(
        "[[body]]\nmass = 1\nposition = [0, 0, 0]\n"
        "[[body]]\nmass = {}\norbit = {{ a = 0.387098, e = 0.20563, periapsis = 90 }}\n",
        mass);
    for (const std::string& integrator : exactIntegrators()) {
      // 415 whole orbits, since the osculating perihelion also swings within one.
      const double years = 415 * std::pow(0.387098, 1.5) * 1.0000188866;
      const World end =
          endOf(text, fmt::format("relativity=on integrator={} until={}", integrator, years));
      double arcseconds = 0;
      forEachOrbit(end, gravitationalConstantIn(parseUnitSystem("au-year")),
                   [&](const Body&, const OsculatingOrbit& orbit) {
                     arcseconds = 3600 * (orbit.conic.periapsis / radiansPerDegree - 90);
                   });
      EXPECT_NEAR(arcseconds * 100 / years, 42.98, 0.03) << integrator << " " << mass;
    }
  }
}

TEST_P(Planets, RelativityNeedsUnits) {
  EXPECT_THAT(failureOf([&] {
                endOf(sunAndGiants, "units=nbody integrator=wisdom-holman relativity=on steps=1");
              }),
              HasSubstr("speed of light"));
}

TEST_P(Planets, AMergerKeepsMassAndMomentum) {
  // They meet head on, and would pass each other within a hundredth of a step.
  const std::string text = R"(
[[body]]
mass = 1
position = [0, 0, 0]
[[body]]
mass = 1e-5
radius = 3e-4
orbit = { a = 1 }
[[body]]
mass = 3e-6
radius = 2e-4
orbit = { a = 1, i = 180, mean_anomaly = 200 })";
  for (const std::string& integrator : exactIntegrators()) {
    SCOPED_TRACE(integrator);
    Engine engine(platforms(),
                  sceneOf(text, "collisions=merge until=0.4 integrator=" + integrator));
    const Vec3d momentum = engine.measureDiagnostics().momentum;
    const World end = advanced(engine, INT32_MAX);
    ASSERT_EQ(end.count(), 2);
    EXPECT_EQ(end.bodies[1].id, 1);
    EXPECT_NEAR(end.bodies[1].mass, 1.3e-5, 1e-19);
    EXPECT_NEAR(end.bodies[1].radius, std::cbrt(35.0) * 1e-4, 1e-12);
    EXPECT_LT(length(engine.measureDiagnostics().momentum - momentum), 1e-17);
    // The merger takes most of the kinetic energy.
    EXPECT_LT(std::abs(engine.measure().readings.energyError), 1e-4);
  }
}

TEST_P(Planets, TheSunTakesACometThatTouchesIt) {
  const std::string text =
      std::string(sunAndGiants) +
      "[[body]]\nmass = 0\norbit = { pericentre = 0.001, e = 1, distance = 2 }";
  for (const std::string& integrator : exactIntegrators())
    EXPECT_EQ(endOf(text, "collisions=merge until=1 integrator=" + integrator).count(), 3);
}

TEST_P(Planets, MergersNeedRadii) {
  EXPECT_THAT(
      failureOf([&] {
        endOf("[[body]]\nmass = 1\nposition = [0, 0, 0]\n[[body]]\nmass = 0\norbit = { a = 1 }",
              "collisions=merge steps=1");
      }),
      HasSubstr("no body has a radius"));
}

TEST_P(Planets, PlanetesimalsGrow) {
  Engine engine(
      platforms(),
      loadScene("planetesimals", parse("bodies=100 until=200 backend=" + GetParam()), platforms()));
  const double mass = totalMass(engine.world());
  const World end = advanced(engine, INT32_MAX);
  EXPECT_LT(end.count(), 95);
  EXPECT_NEAR(totalMass(end), mass, 1e-14);
  EXPECT_LT(std::abs(engine.measure().readings.energyError), 1e-5);
}

TEST_P(Planets, TheInnerOnesMeetTheEphemerisWithRelativity) {
  const char* const data = std::getenv("LOCKSTEP_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "LOCKSTEP_TEST_DATA is not set";
  if (GetParam() != "cpu") GTEST_SKIP() << "the Moon needs adaptive, which runs on the CPU";
  const std::filesystem::path folder = std::filesystem::path(data) / "bodies";
  Engine engine(
      platforms(),
      loadScene(folder / "solar_system_1969.csv",
                parse("units=au-day relativity=on until=11144.5 substeps=100"), platforms()));
  const World end = advanced(engine, INT32_MAX);
  const World right = loadScene(folder / "solar_system_2000.csv", {}, platforms()).world;
  for (const int planet : {1, 2, 3}) {
    const Vec3d miss = end.bodies[planet].position - end.bodies[0].position -
                       (right.bodies[planet].position - right.bodies[0].position);
    EXPECT_LT(149597870.7 * length(miss), 15) << planet;
  }
}

LOCKSTEP_ON_BOTH_BACKENDS(Planets);

}  // namespace
}  // namespace lockstep::test
