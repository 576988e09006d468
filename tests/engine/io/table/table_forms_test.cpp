// Tables as programs write them: each is read right, or refused with what would settle it.
#include <fmt/format.h>

#include "sim/scene/random.hpp"
#include "tests/support/file_fixtures.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;

// Masses 10 and 20, the second at x = 1 with vy = 1.
testing::AssertionResult isThePair(const std::string& text, const std::string& columns = "") {
  World world;
  const std::string failure =
      failureOf([&] { world = parseTable(text, {.columns = columns}).world; });
  if (failure != "nothing was thrown")
    return testing::AssertionFailure() << failure << '\n' << text;
  World pair;
  pair.add({.mass = 10});
  pair.add({.mass = 20, .position = {1, 0, 0}, .velocity = {0, 1, 0}});
  for (int i = 0; i < world.count(); ++i) world.bodies[i].id = i;
  return sameBits(world, pair) ? testing::AssertionSuccess() : testing::AssertionFailure() << text;
}

std::string refusalOfTable(const std::string& text) {
  return failureOf([&] { parseTable(text); });
}

const std::string spacedPair = "10 0 0 0 0 0 0\n20 1 0 0 0 1 0\n";
const std::string namedPair = "name,mass,x,y,z,vx,vy,vz\nA,10,0,0,0,0,0,0\nB,20,1,0,0,0,1,0\n";

TEST(TableForms, RowLabelsShiftNoColumn) {
  const char* const withRowNames =
      "\"mass\" \"x\" \"y\" \"z\" \"vx\" \"vy\" \"vz\"\n\"7\" 10 0 0 0 0 0 0\n\"3\" 20 1 0 0 "
      "0 1 0";
  const char* const withNumberedColumns =
      "\"V1\" \"V2\" \"V3\" \"V4\" \"V5\" \"V6\" \"V7\"\n\"1\" 10 0 0 0 0 0 0\n\"2\" 20 1 0 0 "
      "0 1 0";
  const char* const printed =
      "   mass  x  y  z  vx  vy  vz\n8    10  0  0  0   0   0   0\n2    20  1  0  0   0   1   "
      "0\n"
      "\n[2 rows x 7 columns]";
  for (const char* text : {
           // R
           withRowNames,
           "mass\tx\ty\tz\tvx\tvy\tvz\nSun\t10\t0\t0\t0\t0\t0\t0\nMoon\t20\t1\t0\t0\t0\t1\t0",
           "name m x y z vx vy vz\n1 Sun 10 0 0 0 0 0 0\n2 Moon 20 1 0 0 0 1 0",
           withNumberedColumns,
           // pandas
           printed,
           "      m x y z vx vy vz\nname\nHD 1 10 0 0 0  0  0  0\nHD 2 20 1 0 0  0  1  0",
           "0,1,2,3,4,5,6\n10,0,0,0,0,0,0\n20,1,0,0,0,1,0",
           ",0,1,2,3,4,5,6\n5,10,0,0,0,0,0,0\n2,20,1,0,0,0,1,0",
           "Unnamed: 0,mass,x,y,z,vx,vy,vz\n0,10,0,0,0,0,0,0\n1,20,1,0,0,0,1,0",
           // Spreadsheets and people
           "#\tmass\tx\ty\tz\tvx\tvy\tvz\n41\t10\t0\t0\t0\t0\t0\t0\n17\t20\t1\t0\t0\t0\t1\t0",
           "#,mass,x,y,z,vx,vy,vz\n41,10,0,0,0,0,0,0\n17,20,1,0,0,0,1,0",
           "# mass x y z vx vy vz\n1 10 0 0 0 0 0 0\n2 20 1 0 0 0 1 0",
           "# id mass_msun x_pc y_pc z_pc vx_kms vy_kms vz_kms\n1 10 0 0 0 0 0 0\n2 20 1 0 0 0 1 0",
           "Body #,x,y,z,vx,vy,vz,mass\n1,0,0,0,0,0,0,10\n2,1,0,0,0,1,0,20",
           "Sun 10 0 0 0 0 0 0\nMoon 20 1 0 0 0 1 0",
           // NBabel
           "-1 10 0 0 0 0 0 0\n-1 20 1 0 0 0 1 0",
       })
    EXPECT_TRUE(isThePair(text));
}

TEST(TableForms, ANameMayHoldAHashSpacesAndNumbers) {
  for (const char* text : {
           "name,mass,x,y,z,vx,vy,vz\nHD #1,10,0,0,0,0,0,0\nB,20,1,0,0,0,1,0 # a note, too",
           "mass,x,y,z,vx,vy,vz,name\n10,0,0,0,0,0,0,HD #1\n20,1,0,0,0,1,0,B",
           "name m x y z vx vy vz # as measured\nHD #1 10 0 0 0 0 0 0 #first\nB 20 1 0 0 0 1 0",
           "\\fixlen = T\n| name|   m|  x|  y|  z| vx| vy| vz|\n| "
           "char|real|int|int|int|int|int|int|\n"
           " HD #1   10   0   0   0   0   0   0\n 1 2 3   20   1   0   0   0   1   0",
       }) {
    ASSERT_TRUE(isThePair(text));
    EXPECT_EQ(parseTable(text).world.names.at(0), "HD #1");
  }
  for (const char* name : {"Star # 1", "433 Eros", "HD 1 #2", "#N/A"}) {
    for (const std::string separator : {"\t", ", "}) {
      std::string text = "name,m,x,y,z,vx,vy,vz\n@,10,0,0,0,0,0,0\nB,20,1,0,0,0,1,0";
      for (std::size_t at = 0; (at = text.find(',', at)) != std::string::npos; ++at)
        text.replace(at, 1, separator);
      text.replace(text.find('@'), 1, name);
      ASSERT_TRUE(isThePair(text));
      EXPECT_EQ(parseTable(text).world.names.at(0), name);
    }
  }
}

TEST(TableForms, SummariesAndNotesAreLeftOutWithAWarning) {
  for (const char* end :
       {"Mean,15,0.5,0,0,0,0.5,0", "Total:,30", "Total mass,30", "Summe,30,1,0,0,0,1,0",
        "Average,,0.5,0,0,0,0.5,0", "Max,20,1,0,0,0,1,0", "Source: JPL Horizons",
        "\nMade by hand in 2024", ",,,,,,,\nSee the notes,,,,,,,"}) {
    EXPECT_TRUE(isThePair(namedPair + end));
    EXPECT_THAT(parseTable(namedPair + end).warnings, ElementsAre(HasSubstr("is left out as a")));
  }
  EXPECT_TRUE(isThePair(namedPair + "Sum,30,1,0,0,0,1,0\nstd,7.07,0.707,0,0,0,0.707,0\n(2 rows)"));
  EXPECT_TRUE(isThePair(spacedPair + "End of data"));
  EXPECT_EQ(parseTable(namedPair + "Max Born,3,2,0,0,0,0,0").world.count(), 3);
  EXPECT_EQ(parseTable("name m x y z\nA 1 0 0 0\nMax Planck 3 2 0 0").world.count(), 2);
  // Round numbers that add up by chance.
  EXPECT_EQ(parseTable(spacedPair + "30 1 0 0 0 1 0").world.count(), 3);
}

TEST(TableForms, TheFirstLinesOfCodesGiveTheCountAndTheTime) {
  for (const char* top : {"2 1.5\n", "2\n1.5\n", "2\n3\n1.5\n", "7 2 1.5\n"}) {
    EXPECT_TRUE(isThePair(top + spacedPair));
    EXPECT_EQ(parseTable(top + spacedPair).world.time, 1.5) << top;
  }
  const std::string ofNbody0 = "2 0.03 2.5 5.0 0.25\n" + spacedPair;
  const World world = parseTable(ofNbody0).world;
  EXPECT_EQ(std::tuple(world.count(), world.time, world.bodies.at(1).softening),
            std::tuple(2, 0, 0.5));
}

TEST(TableForms, ThousandsAreReadWhereTheyAreUnambiguous) {
  for (const char* row : {"\"1,500.25\",\"-1,234,567\",0,0", "1.500,25;-1.234.567;0;0",
                          "1'500.25\t-1'234'567\t0\t0", "1\u00a0500,25;\u22121 234 567;0;0"}) {
    const Body body = parseTable(std::string("m x y z\n") + row).world.bodies.at(0);
    EXPECT_EQ(std::pair(body.mass, body.position.x), std::pair(1500.25, -1234567.0)) << row;
  }
  for (const char* row :
       {"\"1,500\",0.5,0,0", "1.500;1.234.567;0;0", "1.500;2;0;0", "1,500.5,0,0,0"})
    EXPECT_THAT(refusalOfTable(std::string("m,x,y,z\n") + row), HasSubstr("thousands")) << row;
}

TEST(TableForms, VelocitiesAndUnitsAreFoundUnderOtherNames) {
  for (const char* header : {"mass x y z U V W\n", "mass x y z vx_kms vy_kms vz_kms\n",
                             "col0 col1 col2 col3 col4 col5 col6\n",
                             "|c0|c1|c2|c3|c4|c5|c6|\n|int|int|int|int|int|int|int|\n"})
    EXPECT_TRUE(isThePair(header + spacedPair));
  for (const char* header :
       {"mass_kg x_m y_m z_m vx_ms vy_ms vz_ms\n",
        "m x y z vx vy vz\nkg m m m m / s m / s m / s\n-- - - - ----- ----- -----\n",
        "|m|x|y|z|vx|vy|vz|\n|int|int|int|int|int|int|int|\n|kg|m|m|m|m / s|m / s|m / s|\n"}) {
    EXPECT_TRUE(isThePair(header + spacedPair));
    EXPECT_EQ(optionsOf(parseTable(header + spacedPair)), "units=si") << header;
  }
}

TEST(TableForms, CommentsMayListTheColumns) {
  for (const std::string start : {"# ", "# Column "}) {
    std::string text = "# 2 stars\n";
    for (int number = 0; const char* name : {"x position", "y", "z", "vx", "vy", "vz", "mass"})
      text += start + std::to_string(++number) + ": " + name + '\n';
    EXPECT_TRUE(isThePair(text + "0 0 0 0 0 0 10\n1 0 0 0 1 0 20"));
  }
  EXPECT_TRUE(isThePair("# x y z in m\n" + spacedPair));
  EXPECT_TRUE(isThePair("10 0 0 0 0 0 0 Sun\n20 1 0 0 0 1 0 Moon"));
}

TEST(TableForms, ARefusalProposesTheColumnsThatSettleIt) {
  for (const auto& [text, columns] : std::initializer_list<std::pair<std::string, std::string>>{
           {"0,10,0,0,0,0,0,0\n1,20,1,0,0,0,1,0", "id,mass,x,y,z,vx,vy,vz"},
           {"4 10 0 0 0 0 0 0 9\n4 20 1 0 0 0 1 0 9", "id,mass,x,y,z,vx,vy,vz,-"},
           {"m x y z p q r\n" + spacedPair, "mass,x,y,z,vx,vy,vz"},
           {"x,y,z,vx,vy,vz,weight\n0,0,0,0,0,0,10\n1,0,0,0,1,0,20", "x,y,z,vx,vy,vz,mass"},
           {"name,class,kind,a,b,c,d,e,f,g\nA,G,s,10,0,0,0,0,0,0\nB,K,s,20,1,0,0,0,1,0",
            "name,-,-,mass,x,y,z,vx,vy,vz"},
           {"m,x,y,z,vx,vy,vz\n41,10,0,0,0,0,0,0\n17,20,1,0,0,0,1,0", "id,mass,x,y,z,vx,vy,vz"},
       }) {
    EXPECT_THAT(refusalOfTable(text), testing::EndsWith("--columns " + columns)) << text;
    EXPECT_TRUE(isThePair(text, columns));
  }
  EXPECT_TRUE(isThePair(
      "\"a\" \"b\" \"c\" \"d\" \"e\" \"f\" \"g\"\n\"1\" 10 0 0 0 0 0 0\n\"2\" 20 1 0 0 0 1 0",
      "m,x,y,z,vx,vy,vz"));
}

TEST(TableForms, NoRowOrColumnIsDroppedOrShiftedOnAGuess) {
  std::string counted;
  for (int id = 1; id <= 10; ++id) counted += std::to_string(id) + " 1 2 3 4 5 6\n";
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"col0 col1 col2 col3 col4 col5 col6\n", "it holds no rows of numbers"},
           {counted, "could be ids or masses"},
           {"# pos vel mass\n" + spacedPair, "line 1: this looks like a header"},
           {"# x1 x2 x3 v1 v2 v3 m\n" + spacedPair, "line 1: this looks like a header"},
           {"1 2 3 4 5 6 7\n" + spacedPair, "line 1: it could be a body or number the columns"},
           {"m,x,y,z\n10;0;0;0\n20,1,0,0", "line 3: mass is '20,1,0,0'"},
           {"name,m,x,y,z\nSun,1 Msun,0 au,0 au,0 au\nB,20,1,0,0", "line 2: mass is '1 Msun'"},
           {"m,x,y,z,radius[km]\n1,0,0,0,10", "the unit of radius, but not of x, y and z"},
           {"m,x,y,z,softening[pc]\n1,0,0,0,10", "the unit of softening, but not of x, y and z"},
           {"m,x,dx,y,dy,z,dz\n1,0,0,0,0,0,0", "'dx', 'dy' and 'dz' could be velocities"},
           {spacedPair + "\nNA NA NA NA NA NA NA", "line 4: mass is 'NA'"},
           {namedPair + ",15,0.5,0,0,0,0.5,0", "line 4: its numbers are the sums or the means"},
           {"# columns: m x y z vx vy vz\n10 0 0 0 0 0 0 5\n20 1 0 0 0 1 0 5", "ids or masses"},
           {"# t x y z vx vy vz\n" + spacedPair, "line 1: this looks like a header"},
           {"# x y z m\n" + spacedPair, "line 1: this looks like a header"},
           {"name m x y z vx vy vz\nSun 10 0 0 0 0 0 0 0.125", "line 2: it has 9 columns"},
           {"name,m,x,y,z\nSun,10,0,0,0,5", "line 2: it has 6 columns"},
           {"id m x y z r\n1 10 0 0 0 3\n2 1 0 0 3", "line 3: it has 5 columns"},
           {"name,m,x,y,z\nPluto,n/a,n/a,n/a,n/a\nA,1,0,0,0", "line 2: mass is 'n/a'"},
           {"1,2,3,4,5,6,7\n#N/A,2,3,4,5,6,7", "line 2: mass is '#N/A'"},
           {namedPair + "#3,5,2,0,0,0,0,0", "line 4: #3 could be a name"},
           {namedPair + "Mean,7,3,0,0,0,0,0", "line 4: it is labelled as a total, a mean"},
           {namedPair + ",30,1,0,0,0,1,0", "line 4: its numbers are the sums"},
           {namedPair + "Nep", "line 4: it has 1 columns"},
           {namedPair + "\nNeptune,5,1", "line 5: it has 3 columns"},
           {namedPair + "Outer: two\nC,5,2,0,0,0,0,0", "line 4: it has 1 columns"},
           {"2 0 0 0 0 0\n" + spacedPair, "line 1: it has 6 columns"},
           {"3 0.03 2.5 5 0.25\n" + spacedPair, "announces 3 bodies but holds 2"},
           {"   m x y z\n0  1 0 0 0\n.. ... ...\n99 1 1 0 0", "printed only in part"},
       })
    EXPECT_THAT(refusalOfTable(text), HasSubstr(cause)) << text;
}

TEST(TableForms, SizesAndTheTimeAreConvertedToTheUnitsThatAreGiven) {
  const World world = parseTable("m,x,y,z,radius[Rsun],time[d]\n1,2,0,0,1,730.5",
                                 {.units = parseUnitSystem("au-year")})
                          .world;
  EXPECT_EQ(world.bodies[0].position.x, 2);
  EXPECT_NEAR(world.bodies[0].radius, 0.00465, 1e-5);
  EXPECT_NEAR(world.time, 2, 1e-12);
}

TEST(TableForms, BodiesFarFromTheOriginAreNotTakenForTheirMean) {
  for (const auto& [count, offset] : {std::pair{400, 1e7}, {400, 300.0}, {30, 1e4}, {4, 1e4}}) {
    for (const std::string lastName : {"", "Vega", "Max"}) {
      Random random(1);
      std::string text = "name,id,mass,x,y,z,vx,vy,vz\n";
      std::array<double, 6> means{};
      for (int id = 0; id < count; ++id) {
        text += fmt::format("{},{},{}", id + 1 == count ? lastName : "", id, 1.0 / 300);
        for (double& mean : means) {
          const double value = offset + random.uniform(-1, 1);
          text += fmt::format(",{}", value);
          mean += value / count;
        }
        text += '\n';
      }
      EXPECT_EQ(parseTable(text).world.count(), count) << offset << lastName;
      for (const int decimals : {1, 3, 9}) {
        const std::string row = fmt::format(",,0.00333,{:.{}f}\n", fmt::join(means, ","), decimals);
        EXPECT_THAT(refusalOfTable(text + row), HasSubstr("the sums or the means")) << row;
        EXPECT_EQ(parseTable(text + "Mean" + row).world.count(), count) << row;
      }
    }
  }
}

TEST(RealTables, HaveTheirKnownMass) {
  const char* const folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr)
    GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not name a folder of outside data";
  const std::filesystem::path data = folder;
  for (const auto& [name, mass] : std::initializer_list<std::pair<const char*, double>>{
           {"bodies/nbabel_input16", 1},
           {"bodies/nbody0.input", 1.0000175},
           {"faults/tables/hash_in_name.csv", 11},
           {"faults/tables/hash_column.tsv", 30},
           {"faults/tables/comment_header_units.txt", 30},
           {"faults/tables/pandas_default_columns.csv", 30},
           {"faults/tables/mean_row.csv", 30},
           {"faults/tables/clean.csv.gz", 30},
           {"faults/tables/count_line.txt", 1}})
    EXPECT_NEAR(totalMass(readInputFile(data / name).world), mass, 1e-9) << name;
  for (const char* name : {"R_write_table", "pandas_to_string", "suffix_units", "suffix_units_vel",
                           "units_row_1e10", "ipac", "footer", "utf16le_excel", "thou_quoted"}) {
    const World world = readInputFile((data / "faults/tables" / name) += ".csv").world;
    EXPECT_NEAR(totalMass(world), 1502.753, 1e-9) << name;
    EXPECT_NEAR(kineticEnergy(world), 1.977631484375, 1e-9) << name;
  }
  EXPECT_THAT(refusalOf(data / "packings/lammps_spheres12.data"), HasSubstr("LAMMPS"));
  const InputFile arepo = readInputFile(data / "bodies/arepo_reduced_snap_247.hdf5");
  EXPECT_EQ(arepo.world.count(), 12515);
  EXPECT_THAT(arepo.unmodelled.incomplete, HasSubstr("lacks the velocities"));
}

}  // namespace
}  // namespace lockstep::test
