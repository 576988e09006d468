// `lockstep new`, `lockstep check` and the sources of `lockstep list`.
#include <nlohmann/json.hpp>

#include "tests/support/kernel_fixtures.hpp"

namespace lockstep::test {
namespace {

using KernelCommands = InScratchFolder;

TEST_F(KernelCommands, CheckGradesAClassInOrder) {
  std::filesystem::create_directories("class/ada");
  std::filesystem::create_directories("class/bob");
  ASSERT_EQ(shell("$L new class/ada/mine.cpp --from blocked").status, 0);
  write("class/bob/mine.cpp", starterWith("exercise-mass.cpp"));
  write("class/bob/._mine.cpp", "not code");
  write("class/cy.cpp", "int x = ;");
  write("class/di.cpp.txt", "");
  const Outcome outcome = shell("$L check class --bodies 500 --json");
  EXPECT_EQ(outcome.status, 3);
  const nlohmann::json results = nlohmann::json::parse(outcome.out).at("results");
  ASSERT_EQ(results.size(), 4);
  EXPECT_EQ(results[0]["file"], "class/ada/mine.cpp");
  EXPECT_EQ(results[0]["correct"], true);
  EXPECT_TRUE(results[0]["failures"].empty());
  EXPECT_GT(results[0]["median_ms"], 0);
  EXPECT_EQ(results[1]["correct"], false);
  EXPECT_EQ(results[1]["mistakes"][0], "wrong-mass");
  EXPECT_THAT(results[2]["failures"][0].get<std::string>(), testing::StartsWith("cy.cpp:1: "));
  EXPECT_TRUE(results[2]["median_ms"].is_null());
  EXPECT_THAT(results[3]["skipped"].get<std::string>(), HasSubstr("rename it"));
}

TEST_F(KernelCommands, WhatCannotBeDoneIsRefusedWithItsCause) {
  write("mine.cpp", "precious");
  for (const auto& [command, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"$L new mine.cpp", "is there already"},
           {"$L new mine.c", "ends in .cu"},
           {"$L new other.cu --from fast", "there are naive, tiled"},
           {"$L check nowhere", "there is no file"},
           {"$L run mine.cpp", "needs a scene"},
           {"$L run cube --kernel none.cpp", "none.cpp: "},
           {"$L list --kernel mine.cpp", "must be one of roundtrip"},
           {"CXX=no-such-compiler $L run cube --kernel mine.cpp", "set CXX"}}) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(readFile("mine.cpp"), "precious");
}

TEST_F(KernelCommands, ListPrintsASource) {
  EXPECT_THAT(shell("$L list --kernel tiled").out,
              HasSubstr("__syncthreads();  // the tile is full"));
  EXPECT_THAT(shell("$L list --kernel racy --backend cpu").out, HasSubstr("#pragma omp parallel"));
}

TEST_F(KernelCommands, BenchRacesAKernelAgainstTheBuiltInOnes) {
  write("<b>.cpp", starterWith("tiled.cpp"));
  const Outcome outcome =
      shell("$L bench gravity --quick --bodies 200 --kernel '<b>.cpp' --json --out report.html");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  std::vector<std::string> variants;
  const nlohmann::json report = nlohmann::json::parse(outcome.out);
  for (const nlohmann::json& row : report["results"]) variants.push_back(row["variant"]);
  EXPECT_THAT(variants, testing::IsSupersetOf({"openmp", "simd", "<b>.cpp"}));
  const std::string page = readFile("report.html");
  EXPECT_THAT(page, testing::Not(HasSubstr("<b>")));
  EXPECT_LT(page.find("<table id=\"summary\">"), page.find(">Gravity kernels</h2>"));
  EXPECT_THAT(page, HasSubstr(R"(download="gravity-kernels.csv" href="data:text/csv)"));
}

}  // namespace
}  // namespace lockstep::test
