#include "sim/core/kepler.hpp"
#include "tests/support/orbit_texts.hpp"
#include "tests/support/runs_from_files.hpp"

namespace lockstep::test {
namespace {

class Ephemerides : public RunsFromFiles {
 protected:
  static constexpr double kilometresPerAu = 149597870.7;

  static World opened(const std::string& text) {
    write("in.txt", text);
    return readInputFile("in.txt").world;
  }
  static std::string refusalOfText(const std::string& text) {
    return failureOf([&] { opened(text); });
  }
  RunSpec combined(const std::vector<std::string>& texts, std::string scene = "") {
    for (std::size_t i = 0; i < texts.size(); ++i) {
      write(std::to_string(i), texts[i]);
      scene += fmt::format("[[system]]\nfile = '{}'\n", i);
    }
    write("all.toml", scene);
    return load("all.toml");
  }
};

TEST_F(Ephemerides, EveryLayoutUnitAndFrameOfHorizonsGivesTheSameState) {
  const std::string date = "2451545.000000000 = A.D. 2000-Jan-01 12:00:00.0000 TDB \n";
  const std::string stacked = "JDTDB\n   X     Y     Z\n   VX    VY    VZ\n   LT    RG    RR";
  const double tilt = 84381.448 / 3600 * radiansPerDegree;
  const std::string equatorial =
      fmt::format("2451545.0, A.D. 2000-Jan-01, 3, {}, {}, -6e-3, {}, {},", 4 * std::cos(tilt),
                  4 * std::sin(tilt), 4.5e-3 * std::cos(tilt), 4.5e-3 * std::sin(tilt));
  const double speed = kilometresPerAu / 86400;
  for (const HorizonsText& form : std::initializer_list<HorizonsText>{
           {},
           {.columns = stacked,
           .records = date +
                      " X = 3.0E+00 Y = 4.0E+00 Z = 0.0E+00\n VX=-6.0E-03 VY= 4.5E-03 VZ= 0\n"
                      " LT= 1 RG= 5 RR= 0"},
           {.columns = stacked, .records = date + "  3.0 4.0 0.0\n -6.0E-03 4.5E-03 0\n 1 5 0"},
           {.frame = "ICRF", .records = equatorial},
           {.frame = "ICRF/J2000.0\nCoordinate systm: Earth Mean Equator and Equinox",
           .records = equatorial},
           {.frame = "ICRF/J2000.0\nCoordinate systm: Ecliptic and Mean Equinox"},
           {.units = "KM-S",
           .records =
                fmt::format("2451545.0, A.D. 2000, {}, {}, 0, {}, {}, 0,", 3 * kilometresPerAu,
                            4 * kilometresPerAu, -6e-3 * speed, 4.5e-3 * speed)},
           {.type = "GEOMETRIC osculating elements",
           .columns = "JDTDB, Calendar Date (TDB), EC, QR, IN, OM, W, N, TA, A,",
           .records = fmt::format("2451545.0, A.D. 2000, 0, 5, 0, 10, 20, {}, {}, 5,",
                                  7.5e-3 / 5 / radiansPerDegree,
                                  std::atan2(4, 3) / radiansPerDegree - 30)}}) {
    SCOPED_TRACE(form.text());
    const World world = opened(form.text());
    ASSERT_EQ(world.count(), 2);
    EXPECT_EQ(world.time, 2451545);
    EXPECT_EQ(world.names.at(0), "Sun");
    EXPECT_EQ(world.bodies[0].mass, 1);
    EXPECT_NEAR(1 / world.bodies[1].mass, 1047.3486, 1e-4);
    EXPECT_LT(length(world.bodies[1].position - Vec3d{3, 4, 0}), 1e-14);
    EXPECT_LT(length(world.bodies[1].velocity - Vec3d{-6e-3, 4.5e-3, 0}), 1e-17);
  }
}

TEST_F(Ephemerides, ASmallBodyHasTheMassThatItsHeaderStates) {
  for (const auto& [line, gm] :
       {std::pair{"   GM= 62.6284      RAD= 469.7", 62.6284},
        {"\u00a0 GM=\u00a062.6\u00a0 RAD= 3", 62.6},
        {"   GM= n.a.      RAD= 3", 0},
        {" GM 1-sigma (km^3/s^2) = 4\n GM (km^3/s^2) = 5959.9+-0.004", 5959.9}}) {
    const World world = opened(HorizonsText{.target = "7 Iris (A847 PA)", .above = line}.text());
    EXPECT_NEAR(world.bodies[1].mass * 1.32712440041e11, gm, 1e-9);
    EXPECT_EQ(world.names.at(1), "7 Iris");
  }
}

TEST_F(Ephemerides, WhatWouldGiveWrongOrbitsIsRefused) {
  EXPECT_THAT(refusalOfText(HorizonsText{.type = "ASTROMETRIC cartesian states"}.text()),
              HasSubstr("geometric states"));
  EXPECT_THAT(refusalOfText(HorizonsText{.frame = "FK4/B1950.0"}.text()),
              HasSubstr("its frame is 'FK4"));
  EXPECT_THAT(refusalOfText(HorizonsText{.columns = "JDTDB, Date, X, Y, Z,"}.text()),
              HasSubstr("has no VX"));
  EXPECT_THAT(refusalOfText(HorizonsText{.columns = "JDUT, Date, X, Y, Z, VX, VY, VZ,"}.text()),
              HasSubstr("TDB"));
  const std::string whole = HorizonsText{}.text();
  EXPECT_THAT(refusalOfText(whole.substr(0, whole.find("$$EOE"))), HasSubstr("cut short"));
  EXPECT_THAT(refusalOfText(whole.substr(whole.find("$$SOE"))), HasSubstr("keep all of the text"));
}

TEST_F(Ephemerides, FilesWithDifferentCentresCombineIntoOneSystem) {
  const auto at = [](double x) {
    return fmt::format("2451546.0, A.D. 2000, {}, 0, 0, 0, {}, 0,", x, x / 100);
  };
  const std::vector texts{
      HorizonsText{
          .target = "Earth (399)", .center = "Solar System Barycenter (0)", .records = at(1)}
          .text(),
      HorizonsText{.target = "Moon (301)", .center = "Earth (399)", .records = at(0.002)}.text(),
      HorizonsText{
          .target = "Sun (10)", .center = "Solar System Barycenter (0)", .records = at(0.005)}
          .text(),
      HorizonsText{}.text()};
  for (const World& world :
       {combined(texts).world, opened(texts[0] + texts[1] + texts[2] + texts[3])}) {
    ASSERT_EQ(world.count(), 4);
    EXPECT_EQ(world.time, 2451546);
    EXPECT_EQ(world.names.at(2), "Sun");
    EXPECT_NEAR(world.bodies[0].mass / world.bodies[1].mass, 81.30057, 1e-5);
    EXPECT_NEAR(world.bodies[1].position.x, 1.002, 1e-15);
    EXPECT_NEAR(world.bodies[1].velocity.y, 0.01002, 1e-17);
    EXPECT_NEAR(world.bodies[3].position.x, 2.999, 1e-15);
  }
  const RunSpec inYears = combined(texts, "[options]\nunits = 'au-year'\n");
  EXPECT_NEAR(inYears.world.bodies[1].velocity.y, 0.01002 * 365.25, 1e-12);
  EXPECT_EQ(inYears.options.settings.integrator, Integrator::adaptive);

  const auto refusal = [&](const std::vector<std::string>& files) {
    return failureOf([&] { combined(files); });
  };
  EXPECT_THAT(refusal({texts[3], texts[0]}), HasSubstr("it is for JD 2451546"));
  EXPECT_THAT(refusal({texts[2], texts[1]}), HasSubstr("it is centred on Earth"));
  EXPECT_THAT(refusal({texts[0], HorizonsText{.target = "Earth-Moon Barycenter (3)",
                                              .center = "Solar System Barycenter (0)"}
                                     .text()}),
              HasSubstr("would count one mass twice"));
}

TEST_F(Ephemerides, MpcOrbitsOpenAtTheFirstEpochAndYieldToAMassiveTwin) {
  const std::string orbits = mpcLine("(7) Iris", "K0012", 2, 0.5, {180, 90, 0, 90}) + "\n" +
                             mpcLine("2004 MN4", "J99CV", 1, 0, {0, 0, 0, 0});
  write("in.txt",
        "MINOR PLANET CENTER ORBIT DATABASE (MPCORB)\n\nDes'n H G\n----------\n" + orbits);
  const InputFile file = readInputFile("in.txt");
  ASSERT_EQ(file.world.count(), 3);
  EXPECT_EQ(file.world.time, 2451545.5);
  EXPECT_LT(length(file.world.bodies[1].position - Vec3d{0, 0, -3}), 1e-14);
  // Two days on, at Gauss's constant.
  EXPECT_NEAR(std::asin(file.world.bodies[2].position.y), 2 * 0.01720209895, 1e-12);
  EXPECT_THAT(file.warnings, testing::ElementsAre(HasSubstr("by up to 2 days")));
  EXPECT_THAT(refusalOfText(orbits + orbits.substr(0, 60)),
              HasSubstr("line 4: it is not an orbit"));

  const std::string record = "2451545.5, A.D. 2000, 0, 0, -3.001, 0.007, 0, 0,";
  const std::string iris =
      HorizonsText{.target = "7 Iris (A847 PA)", .above = "GM= 1.1", .records = record}.text();
  EXPECT_EQ(combined({orbits}).world.count(), 3);
  EXPECT_THAT(failureOf([&] { combined({orbits, iris}); }), HasSubstr("several epochs"));
  std::string ofOneEpoch = orbits;
  ofOneEpoch.replace(ofOneEpoch.find("J99CV"), 5, "K0012");
  const RunSpec scene = combined({ofOneEpoch, iris});
  ASSERT_EQ(scene.world.count(), 3);
  EXPECT_GT(scene.world.bodies[1].mass, 0);
  EXPECT_EQ(scene.world.bodies[1].position.z, -3.001);
}

TEST_F(Ephemerides, ATableOfElementsGoesAroundTheirSun) {
  const std::string sun =
      HorizonsText{.target = "Sun (10)", .center = "Solar System Barycenter (0)"}.text();
  const World world = combined({sun, "name,a[km],e\nx,149597870.7,0\nx,299195741.4,0\n"}).world;
  ASSERT_EQ(world.count(), 3);
  EXPECT_EQ(world.time, 2451545);
  EXPECT_LT(length(world.bodies[2].position - Vec3d{5, 4, 0}), 1e-14);
  EXPECT_THAT(failureOf([&] { combined({sun, "a,e\n1,0\n"}); }), HasSubstr("state its units"));
}

TEST(RealEphemerides, PutCeresWhereItWas) {
  const char* const folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr)
    GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not name a folder of outside data";
  const auto ceresIn = [&](const char* name) {
    return readInputFile(std::filesystem::path(folder) / "orbits" / name).world.bodies.at(1);
  };
  EXPECT_LT(length(ceresIn("horizons_ceres_vectors_range.txt").position -
                   Vec3d{-0.8354726584, 2.4551324595, 0.2314862198}),
            1e-10);
  EXPECT_LT(length(ceresIn("horizons_ceres_elements_single.txt").position -
                   Vec3d{-2.3775302985, 0.8007772252, 0.4628376139}),
            1e-10);
  EXPECT_LT(length(ceresIn("MPCORB.excerpt.DAT").position - Vec3d{2.205955, -1.938871, -0.467619}),
            1e-6);
  // This one is for the equator, where its inclination is 27°.
  const Body ceres = ceresIn("horizons_ceres_elements_plain.txt");
  const OsculatingOrbit orbit = orbitOf({ceres.position, ceres.velocity}, 2.9591220828559e-4);
  EXPECT_NEAR(orbit.conic.inclination / radiansPerDegree, 10.591, 0.002);
  EXPECT_NEAR(orbit.semiMajorAxis, 2.768873850275, 1e-10);
  EXPECT_NEAR(orbit.meanAnomaly / radiansPerDegree, 138.250136049, 1e-7);
}

}  // namespace
}  // namespace lockstep::test
