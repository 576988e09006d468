// Blank cells and names with spaces move no value to another column.
#include <sstream>

#include "tests/support/file_fixtures.hpp"

namespace lockstep::test {
namespace {

// The masses and then each x, or the refusal.
std::string massesAndPlaces(const std::string& text, const std::string& columns = "") {
  std::ostringstream read;
  const std::string failure = failureOf([&] {
    const World world = parseTable(text, {.columns = columns}).world;
    for (const Body& body : world.bodies) read << body.mass << ' ';
    read << "at";
    for (const Body& body : world.bodies) read << ' ' << body.position.x;
  });
  return read.str().empty() ? failure : read.str();
}

TEST(TableCells, EmptyFieldsAtEitherEndCount) {
  for (const char* text : {
           "\tmass\tx\ty\tz\tteff\n0\t2\t3\t0\t0\t\n1\t1\t4\t0\t0\t\n",
           "\tmass\tx\ty\tz\tteff\n0\t2\t3\t0\t0\t\n1\t1\t4\t0\t0\t9\n",
           "\tmass\tx\ty\tz\tteff\n0\t2\t3\t0\t0\n1\t1\t4\t0\t0\n",
           "teff\tmass\tx\ty\tz\tage\n\t2\t3\t0\t0\t\n\t1\t4\t0\t0\t\n",
           "mass\tx\ty\tz\tsp class\n1\t2\t3\t0\t0\t\n2\t1\t4\t0\t0\tG\n",
           "mass,x,y,z,teff\n\"1\",2,3,0,0,\n\"2\",1,4,0,0,\n",
           "mass,x,y,z\n2,3,0,0,\n1,4,0,0,\n",
           "# mass,x,y,z,teff\n2,3,0,0,\n1,4,0,0,\n",
           "2,3,0,0,0,0,0,\n1,4,0,0,0,0,0,G\n",
           "# sp class mass x y z note\nG V 2 3 0 0 a\nK V 1. 4 0 0 47\n",
           "| mass | x | y | z | sp type | teff |\n| 2 | 3 | 0 | 0 | G2 V | |\n|1|4|0|0| | |",
           "# %ECSV 1.0\nmass x y z teff\n2 3 0 0 \"\"\n1 4 0 0 9\n",
           "# mass x y z teff\n2 3 0 0 \"\"\n1 4 0 0 \"\"\n",
       })
    EXPECT_EQ(massesAndPlaces(text), "2 1 at 3 4") << text;
  EXPECT_THAT(massesAndPlaces("mass,x,y,z,teff\n1,2,3,0,0,\n2,1,4,0,0,\n"),
              HasSubstr("the first column could be row labels"));
  EXPECT_THAT(massesAndPlaces("teff mass x y z age note\n9 2 3 0 0 5 a\n1 4 0 0 5 b\n"),
              HasSubstr("line 3: it has 6 columns"));
}

TEST(TableCells, AlignedColumnsAreCutByPosition) {
  for (const char* text : {
           "   name mass x y z teff\n"
           " Sirius    2 3 0 0 9900\n"
           "HD 1234    1 4 0 0     \n",

           "   name mass x y z teff\n"
           "HD 4321    2 3 0 0\n"
           "HD 1234    1 4 0 0\n",

           "# name   mass x y z teff\n"
           "α Cen A  2    3 0 0 9900\n"
           "HD 1234  1    4 0 0\n",

           "          name  mass  x  y  z sp type\n"
           "0  Alpha Cen A     2  3  0  0    G2 V\n"
           "1      HD 1234     1  4  0  0     NaN\n\n[2 rows x 6 columns]",

           "         teff  mass  x [pc]  y [pc]  z [pc]\n"
           "HD 4321           2       3       0       0\n"
           "HD 1234     9     1       4       0       0\n",

           "teff    name mass x y z   sp\n"
           "---- ------- ---- - - - ----\n"
           "     HD 4321    2 3 0 0 G2 V\n"
           "   9 HD 1234    1 4 0 0     \n",

           "|   name|  sp|mass|  x|  y|  z|\n"
           "|   char|char| int|int|int|int|\n"
           " A Cen A G2 V    2   3   0   0 \n"
           " HD 1234         1   4   0   0 \n",
       }) {
    ASSERT_EQ(massesAndPlaces(text), "2 1 at 3 4") << text;
    EXPECT_EQ(parseTable(text).world.names.at(1), "HD 1234") << text;
  }
  EXPECT_THAT(massesAndPlaces("   name mass x y z\n Sirius    2 3 0 0\nHD 1234    1   0 0\n"),
              HasSubstr("line 3: x is ''"));
  EXPECT_EQ(massesAndPlaces("    teff  mass  x  y  z name\nIo     9     2  3  0  0    A\n"),
            "2 at 3");
  EXPECT_THAT(massesAndPlaces("teff mass x y z name\nIo 9 2 3 0 0 A\n"),
              HasSubstr("it has 7 columns"));
  EXPECT_THAT(massesAndPlaces("Alpha Cen A 2 3 0 0 0 0 0\nB 1 4 0 0 0 0 0\n"), HasSubstr("line "));
  EXPECT_THAT(massesAndPlaces("   name mass x y z teff\nHD 1234    1 4 0 0\nNew 2.25 3.5 0 0 9\n"),
              HasSubstr("line 2: 'HD 1234' could be one name"));
  // These stand under the wrong names by chance.
  EXPECT_EQ(massesAndPlaces("name m x y z t\nIo 2 3 0 0 5\nXi 1 4 0 0 5\n", "name,m,x,y,z,-"),
            "2 1 at 3 4");
  EXPECT_EQ(massesAndPlaces("# m x y z t\n2 3 0 0 5\n1 4 0 0 5\n"), "2 1 at 3 4");
}

TEST(TableCells, ABlankCellCannotHideBehindANameOfTwoWords) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"name m x y z teff\nSirius 2.1 3 0 0 9900\nHD 1234 1 4 0 0", "line 3: 'HD 1234'"},
           {"name m x y z teff\nSirius 2.1 3 0 0 9900\nFoo 9 1.5 4 0 0", "line 3: 'Foo 9'"},
           {"name m x y z teff\nSirius 2.1 3 0 0 9900\nHD  1234 1 4 0 0", "line 3: 'HD 1234'"},
           {"name m x y z teff\nSirius 2.1 3 0 0 9900\nBD +20 1 4 0 0", "line 3: 'BD +20'"},
           {"name m x y z teff\nHD 4321 2 3 0 0\nHD 1234 1 4 0 0", "line 2: 'HD 4321'"},
           {"name mass x y z teff\nHIP 12345 1 4 0 0\nB 2.5 3 0 0 9", "line 2: 'HIP 12345'"},
           {"name m x y z note\nA 2.1 3 0 0 bright\nM 4 1 4 0 0", "line 3: 'M 4'"},
           {"name teff m x y z age\nA 9.5 2 3 0 0 1\nM 4 9.5 1 4 0 0", "line 3: 'M 4'"},
           {"name m x y z\nSirius 2 3 0 0\nHD 1234 4 0 0", "line 3: 'HD 1234'"},
           {"teff m x y z name\n9 2 3 0 0 Sun\n1 4 0 0 433 Eros", "line 3: '433 Eros'"},
           {"teff m x y z age sp\n9 2 3 0 0 5 K\n1 4 0 0 5 G2 V", "line 3: 'G2' is in a column"},
           {"A 2.1 3 0 0 0 0 0 9\nHD 12 1 4 0 0 0 0 0", "line 2: 'HD 12'"},
           {"   name mass x y z teff\nTOI 7.1    1 4 0 0\nNew 2.25 3.5 0 0 9", "line 2: 'TOI 7.1'"},
       })
    EXPECT_THAT(massesAndPlaces(text), HasSubstr(cause)) << text;
  for (const char* text : {
           "name m x y z teff\nSirius 2.0 3 0 0 9900\n\"HD 1234\" 1 4 0 0 NA",
           "name m x y z teff\nSirius 2.0 3 0 0 9900\nVega 1.0 4 0 0 unknown",
           "name id m x y z teff\nSirius 32349 2.0 3 0 0 9900\nVega 91262 1.0 4 0 0 9600",
           "name m x y z kind\nSun 2 3 0 0 star\nIo 1 4 0 0 moon",
           "name    m  x  y  z  teff\nSirius  2  3  0  0  9900\nAlgieba 1  4  0  0  4500",
           "# %ECSV 1.0\nname m x y z teff\nSirius 2 3 0 0 9900\nVega 1 4 0 0 9600",
       })
    EXPECT_EQ(massesAndPlaces(text), "2 1 at 3 4") << text;
}

TEST(TableCells, TheProposedColumnsSayThatNoCellIsBlank) {
  const std::string text = "name m x y z teff\nSirius 2 3 0 0 9900\nVega 1 4 0 0 9600";
  EXPECT_THAT(massesAndPlaces(text), testing::EndsWith("--columns name,mass,x,y,z,-"));
  EXPECT_EQ(massesAndPlaces(text, "name,mass,x,y,z,-"), "2 1 at 3 4");
  EXPECT_THAT(parseTable(text, {.columns = "name,mass,x,y,z,-"}).warnings,
              testing::Contains(HasSubstr("line 2 is read as --columns says, but 'Sirius 2'")));
}

TEST(TableCells, WordsUnderTheHeaderAreNotSkippedInSilence) {
  for (const char* text : {"name,m,x,y,z\nPluto,light,far,far,far\nA,2,3,0,0",
                           "name m x y z\nPluto light far far far\nA 2 3 0 0",
                           "# m x y z\nlight far far far\n2 3 0 0"})
    EXPECT_THAT(massesAndPlaces(text), HasSubstr("line 2: it has words in place of")) << text;
  EXPECT_THAT(massesAndPlaces("a,b,c,d\nlight,far,far,far\n2,3,0,0", "m,x,y,z"),
              HasSubstr("line 2: it has words in place of"));
  for (const char* text :
       {"name m x y z\nInner planets\nA 2 3 0 0", "name,m,x,y,z\nPluto,unknown,,,\nA,2,3,0,0",
        "name m x y z\n<chr> <dbl> <dbl> <dbl> <dbl>\nA 2 3 0 0"}) {
    ASSERT_EQ(massesAndPlaces(text), "2 at 3") << text;
    EXPECT_THAT(parseTable(text).warnings, testing::Contains(HasSubstr("from line 2 on"))) << text;
  }
}

TEST(TableCells, AProposalFollowsTheHeaderAndWorks) {
  std::string wide = "mass,x,y,z,Z";
  for (int k = 0; k < 40; ++k) wide += ",note";
  for (const auto& [text, columns] : std::initializer_list<std::pair<std::string, std::string>>{
           {"mass,x,y,z,vx,vy,vz,Z\n2,3,0,0,0,0,0,1\n1,4,0,0,0,0,0,1", "mass,x,y,z,vx,vy,vz,-"},
           {"z,M,X,Y,Z,mass\n1,9,3,0,0,2\n1,9,4,0,0,1", "-,-,x,y,z,mass"},
           {"mass,x,y,z,vx,vy\n2,3,0,0,0,0\n1,4,0,0,0,0", "mass,x,y,z,-,-"},
           {"m,x,y,z,teff,U_LSR,V_LSR,W_LSR\n2,3,0,0,NA,0,0,0\n1,4,0,0,9,0,0,0",
            "mass,x,y,z,-,vx,vy,vz"},
           {"teff,x,y,z,star_mass\n9,3,0,0,2\n9,4,0,0,1", "-,x,y,z,mass"},
           {"x,y,z,m\n41,3,0,0,2\n17,4,0,0,1", "id,x,y,z,mass"},
           {",0,1,2,3\n0,2,3,0,0\n1,1,4,0,0", "-,mass,x,y,z"},
           {wide + "\n2,3,0,0,1\n1,4,0,0,1", "mass,x,y,z,..."},
       }) {
    EXPECT_THAT(massesAndPlaces(text),
                testing::EndsWith((columns[0] == '-' ? "--columns=" : "--columns ") + columns));
    EXPECT_EQ(massesAndPlaces(text, columns), "2 1 at 3 4") << text;
  }
}

TEST(TableCells, AGapInTheFirstRowHidesNoVelocities) {
  for (const std::string gaps : {"NA,NA,NA", ",,", "1,nan,1", "unknown,1,1"}) {
    EXPECT_THAT(massesAndPlaces("m,x,y,z,U_LSR,V_LSR,W_LSR\n2,3,0,0," + gaps + "\n1,4,0,0,1,2,3"),
                HasSubstr("could be velocities"));
  }
}

TEST(TableCells, MarginsAreNoBody) {
  const std::string rows = "name,mass,x,y,z\nA,2,3,1,0\nB,1,4,0,0\n";
  for (const char* margin : {"All,3,7,1,0", "All,1.5,3.5,0.5,0"}) {
    EXPECT_EQ(massesAndPlaces(rows + margin), "2 1 at 3 4");
    EXPECT_THAT(parseTable(rows + margin).warnings, testing::Contains(HasSubstr("as a summary")));
  }
  EXPECT_THAT(massesAndPlaces(rows + "All,1.2,3,0,0"), HasSubstr("labelled as a total"));
  EXPECT_THAT(massesAndPlaces(rows + "Razem,3,7,1,0"), HasSubstr("are the sums"));
  EXPECT_EQ(massesAndPlaces(rows + "All Saints,5,6,0,0"), "2 1 5 at 3 4 6");
}

TEST(TableCells, EveryLabelOfASummaryMustBeBorneOut) {
  const std::string rows = "name,mass,x,y,z\nA,2,3,1,0\nB,1,4,0,0\n";
  for (const std::string label : {"Min", "Max", "Total", "Mean", "Total mass"}) {
    EXPECT_THAT(massesAndPlaces(rows + label + ",5,6,0,0"), HasSubstr("labelled as a total"));
    const std::string withIds = "id,name,mass,x,y,z\n7,A,2,3,1,0\n8," + label + ",5,6,0,0";
    EXPECT_EQ(massesAndPlaces(withIds), "2 5 at 3 6");
    EXPECT_THAT(parseTable(withIds).warnings, testing::Contains(HasSubstr("is read as a body")));
  }
  EXPECT_EQ(massesAndPlaces(rows + "Min,1,3,0,0\nMax,2,4,1,0"), "2 1 at 3 4");
  EXPECT_THAT(massesAndPlaces(rows + "Max,2,4,7,0"), HasSubstr("labelled as a total"));
}

TEST(TableCells, ASummaryWithAnUnknownLabelIsKnownByItsNumbers) {
  const std::string rows = "name,mass,x,y,z\nA,2,3,0,0\nB,1,4,0,0\n";
  for (const char* end : {"Razem,3,7,0,0", "Razem,3,0,0,0", "Razem,3,3.33,0,0",
                          "Keskiarvo,1.5,3.5,0,0", "Razem,3,7,0,0\nMaks,2,4,0,0"})
    EXPECT_THAT(massesAndPlaces(rows + end), HasSubstr("line 4: its numbers are the sums")) << end;
  EXPECT_THAT(massesAndPlaces("m,x,y,z,label\n2,3,0,0,A\n1,4,0,0,B\n3,7,0,0,Total"),
              HasSubstr("line 4: its numbers are the sums"));
  EXPECT_EQ(massesAndPlaces(rows + "C,3,9,0,0"), "2 1 3 at 3 4 9");
  EXPECT_EQ(massesAndPlaces("name,m,x,y,z\nA,1,5,0,0\nprobe,0,6,0,0\nB,1,0,0,0"), "1 0 1 at 5 6 0");
}

}  // namespace
}  // namespace lockstep::test
