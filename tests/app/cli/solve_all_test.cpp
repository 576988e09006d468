#include <nlohmann/json.hpp>

#include "engine/io/file/files.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class SolveAll : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    ASSERT_EQ(shell("$L run pile --bodies 12 --steps 0 --backend cpu --fclib p.hdf5").status, 0);
  }

  static Outcome solve(const std::string& options) {
    return shell("$L solve p.hdf5 --backend cpu " + options);
  }
};

TEST_F(SolveAll, EachSolverRunsAsIfItHadBeenNamed) {
  const Outcome all =
      solve("--solver all --iterations 300 --json --history all.csv --out best.csv");
  ASSERT_EQ(all.status, 0) << all.err;
  const nlohmann::json results = nlohmann::json::parse(all.out).at("results");
  ASSERT_EQ(results.size(), 8);
  EXPECT_THAT(readFile("all.csv"), testing::StartsWith("solver,iteration,ms,residual\njor,0,"));

  for (nlohmann::json row : results) {
    const std::string name = row.at("solver");
    nlohmann::json alone = nlohmann::json::parse(
        solve("--iterations 300 --json --history one.csv --out " + name + ".csv --solver " + name)
            .out);
    row.erase("ms");
    alone.erase("ms");
    EXPECT_EQ(row, alone);
    EXPECT_EQ(shell("grep ^" + name + ", all.csv | cut -d, -f2,4").out,
              shell("tail -n +2 one.csv | cut -d, -f1,3").out);
  }
  const auto best = std::min_element(
      results.begin(), results.end(),
      [](const auto& a, const auto& b) { return a.at("residual") < b.at("residual"); });
  EXPECT_EQ(readFile("best.csv"), readFile(best->at("solver").get<std::string>() + ".csv"));
}

TEST_F(SolveAll, ItFailsOnlyIfNoneConverges) {
  const Outcome outcome = solve("--solver all --iterations 1 --history all.csv");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("\nsor-colored +cpu +1 .* at the cap\n"));
  EXPECT_THAT(readFile("all.csv"), HasSubstr("\naccelerated,1,"));
}

}  // namespace
}  // namespace lockstep::test
