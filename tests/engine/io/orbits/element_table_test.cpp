#include "sim/core/kepler.hpp"
#include "tests/support/file_fixtures.hpp"
#include "tests/support/runs_from_files.hpp"

namespace lockstep::test {
namespace {

class ElementTables : public RunsFromFiles {
 protected:
  RunSpec opened(const std::string& text, const std::string& options = "") {
    write("in.csv", text);
    return load("in.csv", options);
  }
  std::string refusalOfText(const std::string& text) {
    return failureOf([&] { opened(text); });
  }

  // The last body's, as a, e, and the angles in degrees.
  static void expectOrbit(const RunSpec& scene, const std::array<double, 6>& wanted) {
    std::array<double, 6> found{};
    forEachOrbit(scene.world, scene.options.settings.gravitationalConstant,
                 [&](const Body& /*body*/, const OsculatingOrbit& orbit) {
                   const Conic& conic = orbit.conic;
                   found = {orbit.semiMajorAxis,
                            conic.eccentricity,
                            conic.inclination / radiansPerDegree,
                            conic.node / radiansPerDegree,
                            conic.periapsis / radiansPerDegree,
                            orbit.meanAnomaly / radiansPerDegree};
                 });
    EXPECT_THAT(found, testing::Pointwise(testing::DoubleNear(1e-9), wanted));
  }
};

TEST_F(ElementTables, AreReadAsPeopleAndCataloguesWriteThem) {
  for (const char* table : {
           "a,e,i,node,periapsis,mean_anomaly\n2.5,0.2,10,80,70,180\n",
           "full_name,epoch,e,a,q,i,om,w,ma,H\n\"   1 Ceres (A801 "
           "AA)\",2460600.5,.2,2.5,2.0,10,80,70,180,3.3\n",
           "# my planets, 2 of them\n# m a e inc Omega omega M\n1 0 0 0 0 0 0\n1e-3 2.5 0.2 10 80 "
           "70 180\n",
           "\xEF\xBB\xBFPlanets\r\nName;Mass [kg];a "
           "[km];e;i;node;peri;f\r\nSun;2e30;;;;;;\r\nb;6e24;373994676,75;0,2;10;80;70;180\r\n",
           ",a_au,e,i_deg,node_deg,varpi_deg,L_deg\n0,2.5,0.2,10,80,150,330\n",
           "pericentre,e,i,node,w,M\nau,,deg,deg,deg,rad\n2,0.2,10,80,70,3.141592653589793\n",
           "# %ECSV 1.0\n# - {name: a, unit: AU}\n# - {name: M, unit: deg}\na e i node w M\n2.5 "
           "0.2 10 80 70 180\n",
           "name,A,EC,IN,OM,W,MA\nJ,2.5,0.2,10,80,70,180\n",
           "|  a|  e|  i| om|  w| ma|\n|dbl|dbl|dbl|dbl|dbl|dbl|\n| au|   |deg|   |   |   |\n 2.5 "
           "0.2  10  80  70 180\n",
           "  name mass   a   e   i  om   w  ma\n0  Sun  1.0 NaN NaN NaN NaN NaN NaN\n1    b  0.1 "
           "2.5 0.2  10  80  70 180\n",
       }) {
    SCOPED_TRACE(table);
    const RunSpec scene = opened(table);
    ASSERT_EQ(scene.world.count(), 2);
    expectOrbit(scene, {2.5, 0.2, 10, 80, 70, 180});
  }
  expectOrbit(opened("7 2.5 0.2 10 80 70 180\n", "columns=-,a,e,i,node,periapsis,mean_anomaly"),
              {2.5, 0.2, 10, 80, 70, 180});
}

TEST_F(ElementTables, KeepTheirOrbitsUnderAnyUnitsAndG) {
  for (const char* options : {"", "G=39.5", "units=au-year", "units=si", "units=au-day G=3e-4"})
    expectOrbit(opened("mass,a,e\n3,,\n1,2,0.5\n", options), {2, 0.5, 0, 0, 0, 0});
  expectOrbit(opened("a[km],e\n149597870.7,0.5\n", "units=au-year"), {1, 0.5, 0, 0, 0, 0});
  expectOrbit(opened("q,e\n1,1.5\n"), {-2, 1.5, 0, 0, 0, 0});
  write("s.toml", "[options]\nunits = 'au-year'\n[[system]]\nfile = 'in.csv'\n");
  expectOrbit(load("s.toml"), {-2, 1.5, 0, 0, 0, 0});
}

TEST_F(ElementTables, GiveMassesInTheUnitOfTheirLabel) {
  EXPECT_NEAR(1 / opened("mass_jup,a_au,e\n1,5.2,0\n").world.bodies[1].mass, 1047.57, 0.3);
}

TEST_F(ElementTables, GetASunWithASizeIfTheirBodiesHaveOne) {
  EXPECT_NEAR(opened("a[au],e,i,radius[km]\n2.5,0.2,0,10\n").world.bodies[0].radius, 0.00465, 1e-5);
  EXPECT_EQ(opened("a[au],e,i\n2.5,0.2,0\n").world.bodies[0].radius, 0);
  EXPECT_THAT(refusalOfText("a,e,i,radius[km]\n2.5,0.2,0,10\n"),
              HasSubstr("but not of its orbits"));
}

TEST_F(ElementTables, AreCarriedToTheFirstEpoch) {
  const double degreesInADay = 0.01720209895 / radiansPerDegree;
  const RunSpec later = opened("epoch_mjd,a,e,ma\n59000,2,0,0\n58990,1,0.5,10\n", "units=au-day");
  EXPECT_EQ(later.world.time, 2459000.5);
  EXPECT_THAT(refusalOfText("epoch_mjd,mass[Msun],a[au],e\n59000,1e-3,2,0\n58990,0,1,0\n"),
              HasSubstr("several epochs"));
  expectOrbit(later, {1, 0.5, 0, 0, 0, 10 + 10 * degreesInADay});
  expectOrbit(opened("e,q,tp,epoch\n2,1,2459003.5,2459000.5\n", "units=au-day"),
              {-1, 2, 0, 0, 0, -3 * degreesInADay});
}

TEST_F(ElementTables, KeepAParabolaWhenTheyAreWritten) {
  write("in.csv", "q,e,i,mean_anomaly\n2,1,10,-100\n");
  ASSERT_EQ(shell("$L run in.csv --backend cpu --until 4 --dt 1 --elements out.csv").status, 0);
  // Barker's equation, with a mean motion of 1/4.
  const Vec3d wanted =
      atMeanAnomaly({2, 1, 10 * radiansPerDegree}, 1 - 100 * radiansPerDegree, 1).position;
  EXPECT_LT(length(load("out.csv").world.bodies[1].position - wanted), 1e-12);
}

TEST_F(ElementTables, AreRefusedWhereTheyAreAmbiguous) {
  EXPECT_THAT(refusalOfText("a,e,inc,Omega,omega,M\n1,0.1,0.2,1.3,4.1,5.9\n"),
              HasSubstr("could be in radians"));
  EXPECT_THAT(refusalOfText("a,e,i,node,w,phase\n1,0.1,5,20,30,70\n"),
              HasSubstr("its column 'phase' could hold"));
  EXPECT_THAT(refusalOfText("a,e,i,om,w,m\n1,0.1,5,20,30,70\n"),
              HasSubstr("the mass or the mean anomaly"));
  EXPECT_THAT(refusalOfText("GM,a,e,i,om,w,ma\n62,1,0.1,5,20,30,70\n"),
              HasSubstr("'GM' could hold the mass"));
  EXPECT_THAT(refusalOfText("a,e,i[rad],node\n1,0.1,0.2,30\n"), HasSubstr("node has no unit"));
  EXPECT_THAT(refusalOfText("a,e,mean_anomaly\n1,0.1,0.35\n"), HasSubstr("could be in radians"));
  EXPECT_THAT(refusalOfText("mass,a[au],e\n317,5.2,0.05\n"), HasSubstr("but not of its masses"));
  EXPECT_THAT(refusalOfText("a,e,w,omega\n1,0,10,20\n"), HasSubstr("w and omega mean the same"));
  EXPECT_THAT(refusalOfText("time,a,e\n0,1,0\n1,1,0\n"),
              HasSubstr("line 3: it is for another time"));
  EXPECT_THAT(refusalOfText("epoch_mjd,a,e\n59000,1,0\n55000,2,0\n"),
              HasSubstr("line 3: it would have to be carried"));
  EXPECT_THAT(refusalOfText("a,e\n1,0.1\n,0.1\n"), HasSubstr("line 3: it has no orbit"));
  EXPECT_THAT(refusalOfText("a,e\n1,1\n"), HasSubstr("a parabola has no a"));
  EXPECT_THAT(refusalOfText("a,e,i\n1,0.1,3\n2,0.1\n"), HasSubstr("line 3: it has 2 columns"));
}

TEST_F(ElementTables, DoNotTakeATableOfPositions) {
  for (const char* table :
       {"m,x,y,z,a,e\n1,5,0,0,2,0.1\n", "# e is a number that we use\n1 5 0 0 0 0 0\n",
        "# a e i: see the paper\n1 5 0 0 0 0 0\n"})
    EXPECT_EQ(opened(table).world.bodies.at(0).position.x, 5) << table;
}

TEST_F(ElementTables, AreWrittenAtTheEndOrAsARunGoes) {
  write("in.csv", "id,a,e,i,node,periapsis,mean_anomaly\n0,1,0.5,10,20,30,40\n");
  const std::string run = "$L run in.csv --backend cpu --dt 0.5 --elements out.csv ";
  ASSERT_EQ(shell(run + "--steps 4 --out end.hdf5").status, 0);
  const RunSpec end = load("out.csv");
  EXPECT_EQ(end.world.time, 2);
  EXPECT_EQ(end.world.bodies[1].id, 0);
  EXPECT_EQ(end.world.bodies[0].id, 1);
  expectOrbit(end, {1, 0.5, 10, 20, 30, 40 + 2 / radiansPerDegree});

  ASSERT_EQ(shell(run + "--steps 5 --every 2").status, 0);
  EXPECT_EQ(shell("cut -d, -f1,2 out.csv").out, "time,id\n0,0\n1,0\n2,0\n2.5,0\n");
  EXPECT_THAT(shell("$L run end.hdf5 --steps 1 --elements out.csv").err,
              HasSubstr("give --elements another name"));
  EXPECT_THAT(shell("$L run cradle --steps 1 --elements new.csv").err,
              HasSubstr("no mutual gravity"));
}

}  // namespace
}  // namespace lockstep::test
