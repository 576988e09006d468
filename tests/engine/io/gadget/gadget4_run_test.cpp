#include <sstream>

#include "engine/io/file/files.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using Gadget4Run = InScratchFolder;

std::map<std::string, std::string> gadget4ParametersIn(const std::string& path) {
  std::map<std::string, std::string> values;
  std::istringstream lines(readFile(path));
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    std::string value;
    if (std::istringstream(line) >> name >> value && !name.starts_with('%')) {
      EXPECT_TRUE(values.emplace(name, value).second) << name;
    }
  }
  return values;
}

TEST_F(Gadget4Run, HasEveryParameterOnceAndTheRunsPhysics) {
  ASSERT_EQ(shell("$L run disk --backend cpu --bodies 300 --units gadget --dt 0.001 --steps 2 "
                  "--softening 0.5 "
                  "--type-softening halo=2 --out d.gadget4.hdf5")
                .status,
            0);
  auto values = gadget4ParametersIn("d.gadget4.param.txt");
  // 43 of its own, and three for each of six types: GADGET-4 refuses a file with more or fewer.
  EXPECT_EQ(values.size(), 43 + 18);
  EXPECT_EQ(values["InitCondFile"], "d.gadget4");
  EXPECT_EQ(values["TimeBegin"], "0.002");
  EXPECT_EQ(values["SofteningComovingClass1"], "2");
  EXPECT_EQ(values["SofteningComovingClass3"], "0.5");
  EXPECT_NEAR(std::stod(values["GravityConstantInternal"]), 43008, 3);
  EXPECT_NEAR(std::stod(values["UnitLength_in_cm"]), 3.0857e21, 1e17);
  EXPECT_THAT(readFile("d.gadget4.Config.sh"), HasSubstr("\nSELFGRAVITY\nNTYPES=6\n"));
  EXPECT_EQ(readInputFile("d.gadget4.hdf5").world.count(), 300);
}

TEST_F(Gadget4Run, WhatItCouldNotRunIsRefusedBeforeAnyStep) {
  for (const auto& [input, cause] :
       {std::pair{"figure8", "give a --softening above 0"}, {"cradle", "has no solids"}}) {
    const Outcome outcome =
        shell(std::string("$L run --backend cpu --steps 1000000000 --out a.gadget4.hdf5 ") + input);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists("a.gadget4.hdf5"));
}

}  // namespace
}  // namespace lockstep::test
