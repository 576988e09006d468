#include "engine/io/scene/units.hpp"
#include "tests/support/file_fixtures.hpp"
#include "tests/support/runs_from_files.hpp"

namespace lockstep::test {
namespace {

using TableUnits = RunsFromFiles;

// Two suns 1 pc apart, on a circle.
constexpr const char* pairWithSpaces = "1 -0.5 0 0 0 -0.04637304 0\n1 0.5 0 0 0 0.04637304 0\n";
constexpr const char* pairWithCommas = "1,-0.5,0,0,0,-0.04637304,0\n1,0.5,0,0,0,0.04637304,0\n";

TEST_F(TableUnits, InAHeaderGiveTheOrbit) {
  write("pair.csv",
        std::string("mass [Msun],x [pc],y [pc],z [pc],vx [km/s],vy [km/s],vz [km/s]\n") +
            pairWithCommas);
  EXPECT_LT(
      length(run("pair.csv", "until=0.5").world.bodies[1].position - Vec3d{0.49946, 0.02318, 0}),
      1e-5);
  const Snapshot inKpc = run("pair.csv", "units=gadget until=0.48889611Myr");
  EXPECT_EQ(inKpc.world.bodies[1].mass, 1e-10);
  EXPECT_LT(length(inKpc.world.bodies[1].position - Vec3d{0.49946e-3, 0.02318e-3, 0}), 1e-8);
}

TEST_F(TableUnits, AreFoundWhereverTheyAreStated) {
  const char* const ecsv =
      "# %ECSV 1.0\n# ---\n# datatype:\n# - {name: mass, unit: solMass, datatype: float64}\n"
      "# - name: x\n#   unit: pc\n# - {name: vx, datatype: float64,\n#   unit: km / s}\n"
      "# meta: {name: y, unit: m}\nmass x y z vx vy vz";
  const World plain = parseTable(pairWithSpaces).world;
  for (const std::string top : {
           "mass(Msun),x(pc),y(pc),z(pc),vx(km/s),vy(km/s),vz(km/s)",
           "mass_msun,x_pc,y_pc,z_pc,vx_kms,v_y_km_s,vz_km_per_s",
           "M/Msun,X/pc,Y/pc,Z/pc,U/(km/s),V/(km/s),W/(km/s)",
           "mass in solar masses,x pc,y pc,z pc,vx km/s,vy km/s,vz km/s",
           "# m [M_sun] x y z [pc] vx vy vz [km / s]",
           "# (1) m[Msun] (2) x[pc] (3) y[pc] (4) z[pc] (5) vx[km/s] (6) vy[km/s] (7) vz[km/s]",
           "mass,x,y,z,vx,vy,vz\nMsun,pc,pc,pc,km/s,km/s,km/s",
           "mass x y z vx vy vz\n[Msun] [pc] [pc] [pc] [km/s] [km/s] [km/s]\n--- --- ---",
           "# mass x y z vx vy vz\n# Msun pc pc pc km/s km/s km/s",
           "mass\u00a0[Msun],x\u00a0[pc],y,z,vx\u00a0[km\u00a0/\u00a0s],vy,vz",
           "Msun pc pc pc km/s km/s km/s",
           "# units: Msun, pc, km/s",
           "# units: Msun, pc, km/s (about the centre), made by hand",
           "# Units: pc Msun km/s\nmass x y z vx vy vz",
           "# units: length = pc, mass = Msun, velocity = km s-1",
           "# masses in solar masses, x, y, z in parsecs and velocities in km/s.",
           "# m x y z vx vy vz in Msun, pc and km/s",
           "A wide pair (Msun, pc, km/s)\nmass,x,y,z,vx,vy,vz",
           "# length_unit = 1 pc\n# mass unit: 1 Msun\n# unit of velocity = 1e5 cm/s",
           "# units: kpc, kg, m/s\nm[Msun],x[pc],y[pc],z[pc],vx[km/s],vy[km/s],vz[km/s]",
           ecsv,
       }) {
    const std::string header = top.substr(top.rfind('\n') + 1);
    const bool commas = header[0] != '#' && header.find(',') != std::string::npos;
    InputFile file;
    EXPECT_EQ(failureOf([&] {
                file = parseTable(top + "\n" + (commas ? pairWithCommas : pairWithSpaces));
              }),
              "nothing was thrown")
        << top;
    EXPECT_EQ(optionsOf(file), "units=pc") << top;
    EXPECT_TRUE(sameBits(file.world, plain)) << top;
  }
  EXPECT_EQ(optionsOf(parseTable(std::string("# SI units\n") + pairWithSpaces)), "units=si");
  EXPECT_EQ(optionsOf(parseTable(std::string("# units: au, days, Msun\n") + pairWithSpaces)),
            "units=au-day");
}

TEST_F(TableUnits, AreNotTakenFromAMereMention) {
  for (const std::string top :
       {"# stars within 25 pc of the Sun, total mass = 2 Msun", "# N-body units, t = 0",
        "# second run: unit masses", "# columns in code units: m x y z vx vy vz",
        "m[code] x[code] y[-] z vx vy vz", "# age: 100 Myr; distance: 8 kpc; speed: 220 km/s"}) {
    const InputFile file = parseTable(top + "\n" + pairWithSpaces);
    EXPECT_EQ(optionsOf(file) + file.unmodelled.unknownUnits, "") << top;
  }
}

TEST_F(TableUnits, OfEachColumnAreConverted) {
  const InputFile file = parseTable(
      "name mass x y z vx vy vz eps time\n1e10 Msun kpc pc kpc km/s m/s km/s pc Myr\n"
      "a 2.0 1 500 0 3 4000 0 50 977.79222\n");
  const Body& body = file.world.bodies.at(0);
  EXPECT_EQ(body.mass, 2);
  EXPECT_LT(length(body.position - Vec3d{1, 0.5, 0}) + length(body.velocity - Vec3d{3, 4, 0}),
            1e-15);
  EXPECT_DOUBLE_EQ(body.softening, 0.05);
  EXPECT_NEAR(file.world.time, 1, 1e-8);
  // True solar masses, and so not Gadget's G.
  EXPECT_NEAR(statedGravity(file.options).value_or(0), 43009.17, 0.01);
}

TEST_F(TableUnits, OfEcsvAreConvertedToThoseGiven) {
  std::string text = "# %ECSV 1.0\n# ---\n# datatype:\n# - {name: mass, unit: solMass}\n";
  for (const std::string axis : {"x", "y", "z"})
    text += "# - {name: " + axis + ", unit: AU}\n# - {name: v" + axis + ", unit: km / s}\n";
  write("earth.ecsv", text + "mass x y z vx vy vz\n1 0 0 0 0 0 0\n3e-06 1 0 0 0 29.785 0\n");
  const World world = run("earth.ecsv", "units=au-year until=1").world;
  EXPECT_LT(length(world.bodies[1].position - Vec3d{1, 0, 0}), 1e-3);
}

TEST_F(TableUnits, ThatDifferInCaseOrHoldPiGiveTheEarthsOrbit) {
  for (const std::string text : {
           "m[Msun] x[mpc] y z vx[km/s] vy vz\n1 0 0 0 0 0 0\n0 0.004848137 0 0 0 29.7847 0",
           "# units: mpc, Msun, km/s\n1 0 0 0 0 0 0\n0 0.004848137 0 0 0 29.7847 0",
           "m[Mg] x[au] y z vx[Mm/s] vy vz\n1.98841e27 0 0 0 0 0 0\n0 1 0 0 0 0.0297847 0",
           "# units: AU, Msun, yr/2pi\n1 0 0 0 0 0 0\n0 1 0 0 0 1 0",
           "# units: AU, yr/(2 pi), Msun, G = 1\n1 0 0 0 0 0 0\n0 1 0 0 0 1 0",
       }) {
    write("earth.txt", text + "\n");
    const World world = run("earth.txt", "units=au-year until=0.5").world;
    EXPECT_LT(length(world.bodies[1].position - Vec3d{-1, 0, 0}), 1e-4) << text;
  }
}

TEST_F(TableUnits, ThatAreStatedInPartNeedTheRestFromTheUser) {
  write("part.csv", "mass,x,y,z,vx_kms,vy_kms,vz_kms\n1,0,0,0,0,0,0\n0,1,0,0,0,29.785,0\n");
  EXPECT_THAT(refusalToRun("part.csv"),
              HasSubstr("of its velocities, but not of its masses and positions; give --units"));
  EXPECT_NEAR(load("part.csv", "units=au-year").world.bodies[1].velocity.y, 6.28313, 1e-5);
}

TEST_F(TableUnits, OfMassesThatAreGMDoNotCountGTwice) {
  for (const std::string top : {"# au and days; mass is GM, so G = 1\nm", "GM"}) {
    write("gm.csv", top + ",x,y,z,vx,vy,vz\n2.9591221e-4,0,0,0,0,0,0\n0,1,0,0,0,0.0172021,0\n");
    EXPECT_EQ(load("gm.csv").options.settings.gravitationalConstant, 1);
    EXPECT_NEAR(load("gm.csv", "units=au-day").world.bodies[0].mass, 1, 1e-7);
  }
  write("gm.csv", "GM [km^3/s^2],x [km],y,z,vx [km/s],vy,vz\n1.3271244e11,0,0,0,0,0,0\n");
  EXPECT_NEAR(load("gm.csv", "units=au-day").world.bodies[0].mass, 1, 1e-7);
}

TEST_F(TableUnits, ThatCannotBeUsedAreRefused) {
  for (const auto& [top, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"m x[furlong] y z vx vy vz", "its column x is in 'furlong', but must be a length"},
           {"m x[MPC] y z vx vy vz", "write Mpc for megaparsecs or mpc for milliparsecs"},
           {"m x_mpc y z vx vy vz", "write Mpc for megaparsecs"},
           {"# positions in MPC", "write Mpc for megaparsecs"},
           {"# units: AU, Msun, fortnight", "line 1: 'fortnight' is not a known unit"},
           {"# units: AU Msun fortnight", "'fortnight' is not"},
           {"# units: AU, Msun, sidereal years", "'sidereal years' is not"},
           {"# units: kpc/h, Msun, km/s", "'kpc/h' is not"},
           {"# units: furlong, firkin, fortnight", "'furlong' is not"},
           {"# masses in kg, positions in furlongs", "'furlongs' is not"},
           {"m x[kpc/h] y z vx vy vz", "with no factor of h"},
           {"m x y z vx[mas/yr] vy vz", "its column vx is in 'mas/yr'"},
           {"m x y z vx vy vz\nMsun deg deg pc km/s km/s km/s", "its column x is in 'deg'"},
           {"m x y z vx_knots vy_knots vz_knots", "'vx_knots' looks like a velocity"},
           {"# positions in pc\n# positions in kpc", "line 2: it states a second unit of length"},
           {"m x y z vx time vz", "names only some"},
           {"m x y z time gravitational_constant -\n1 0 0 0 0 4.3e-3? 0",
            "line 2: gravitational_constant is '4.3e-3?'"},
           {"m time y z x - -", "line 3: time is 0.5, but an earlier row has -0.5"}}) {
    EXPECT_THAT(failureOf([text = top + "\n" + pairWithSpaces] { parseTable(text); }),
                HasSubstr(cause));
  }
}

TEST_F(TableUnits, ComeWithTheColumnsThatTheUserNames) {
  write("bare.txt", "7 9 -0.5 0 0 0 -46 0 1\n8 9 0.5 0 0 0 46 0 2\n");
  const RunSpec scene =
      load("bare.txt", "columns=id,-,x[pc],y,z,vx[m/s],vy,vz,mass[Msun] units=pc");
  const Body& body = scene.world.bodies.at(1);
  EXPECT_EQ(std::tuple(body.id, body.mass, body.position.x), std::tuple(8, 2, 0.5));
  EXPECT_DOUBLE_EQ(body.velocity.y, 0.046);

  write("own.csv", std::string("M1 [Msun],a [pc],b,c,d [km/s],e,f\n") + pairWithCommas);
  EXPECT_THAT(refusalToRun("own.csv"), HasSubstr("name them with --columns"));
  EXPECT_EQ(nameOf(load("own.csv", "columns=m,x,y,z,vx,vy,vz").options.units), "pc");
  EXPECT_THAT(shell("$L info own.csv --columns 'm[kg],x,y,z,-,-,-' --units cgs --json").out,
              HasSubstr("\"mass\": 2000.0"));

  EXPECT_THAT(refusalToRun("bare.txt", "columns=m,x,y,z,vx,vy,vz"),
              HasSubstr("it has 9 columns, but --columns names 7"));
  EXPECT_THAT(refusalToRun("bare.txt", "columns=mas,x,y,z"), HasSubstr("columns has 'mas'"));
  EXPECT_THAT(refusalToRun("bare.txt", "columns=x,y,z"), HasSubstr("must name mass, x, y and z"));
}

}  // namespace
}  // namespace lockstep::test
