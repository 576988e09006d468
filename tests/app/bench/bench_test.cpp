#include <linux/perf_event.h>
#include <nlohmann/json.hpp>

#include <map>
#include <set>

#include "app/bench/contact_problems.hpp"
#include "app/bench/perf_counters.hpp"
#include "engine/io/file/files.hpp"
#include "sim/constraints/prox.hpp"
#include "sim/core/errors.hpp"
#include "sim/gravity/cpu_kernels.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class Bench : public InScratchFolder {
 protected:
  using Json = nlohmann::json;

  static Outcome bench(const std::string& arguments) {
    return shell("CUDA_VISIBLE_DEVICES= $L bench --quick " + arguments);
  }

  static Json results(const std::string& arguments) {
    const Outcome outcome = bench(arguments + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(outcome.out).at("results");
  }
};

using GlBench = Bench;

TEST_F(GlBench, EverySuiteMeasuresAndChecksOrSaysWhyNot) {
  const Json rows = results("--out r.json --out r.csv --out r.html");
  std::set<std::string> measured;
  std::set<std::string> skipped;
  for (const Json& row : rows) {
    (row.contains("skipped") ? skipped : measured).insert(row.at("suite").get<std::string>());
    if (row.contains("skipped")) {
      EXPECT_NE(row.at("skipped"), "") << row;
      EXPECT_THAT(row.at("skipped"), testing::Not(HasSubstr("found room"))) << row;
      continue;
    }
    EXPECT_EQ(row.at("correct"), row.at("variant") == "racy" ? Json() : Json(true)) << row;
    EXPECT_TRUE(row.at("median_ms").is_number() && row.at("size") > 0 &&
                row.at("variant").is_string())
        << row;
    EXPECT_THAT(row.at("precision"), testing::AnyOf("single", "double", "int"));
  }
  EXPECT_THAT(measured, testing::IsSupersetOf({"gravity", "tree", "scaling", "reduce", "prox",
                                               "linalg", "transfer", "render", "race"}));
  EXPECT_THAT(skipped, testing::IsSupersetOf({"sync", "race", "counters"}));

  const Json file = Json::parse(readFile("r.json"));
  EXPECT_EQ(file.at("version"), 1);
  EXPECT_EQ(file.at("results"), rows);
  const std::string csv = readFile("r.csv");
  EXPECT_THAT(csv,
              testing::StartsWith("suite,experiment,backend,variant,size,precision,median_ms,"));
  EXPECT_EQ(std::count(csv.begin(), csv.end(), '\n'), rows.size() + 1);
  std::string html = readFile("r.html");
  // The name of SVG's namespace is no link.
  for (std::size_t at = 0; (at = html.find("http://www.w3.org/2000/svg")) != std::string::npos;)
    html.erase(at, 4);
  EXPECT_THAT(html, testing::AllOf(HasSubstr("<polyline"),
                                   HasSubstr(file["hardware"]["cpu"].get<std::string>())));
  for (const char* unwanted : {"http", "src=", "<script", "\"nan", "\"inf", ",nan", ",inf"})
    EXPECT_THAT(html, testing::Not(HasSubstr(unwanted)));
}

TEST_F(GlBench, RenderFillsThePictureAtAnyCount) {
  for (const int bodies : {1, 25'000}) {
    const Json rows = results("render --bodies " + std::to_string(bodies));
    ASSERT_EQ(rows.size(), 3);
    for (const Json& row : rows) {
      EXPECT_EQ(row.at("size"), bodies);
      EXPECT_EQ(row.at("correct"), true) << row;
    }
    EXPECT_EQ(rows[2].at("variant"), "spheres");
    EXPECT_GT(rows[2].at("covered"), 0.25);
  }
}

TEST_F(Bench, GravitysFiguresFollowFromItsTimes) {
  const Json rows = results("gravity --bodies 300");
  ASSERT_EQ(rows.size(), 1 + cpuKernels().size());
  EXPECT_TRUE(rows[0].contains("skipped"));
  const Json& simd = rows[3];
  const double ms = simd.at("median_ms");
  EXPECT_EQ(simd.at("variant"), "simd");
  EXPECT_EQ(simd.at("auto"), true);
  EXPECT_GT(simd.at("force_error"), 0);
  EXPECT_GT(simd.at("solution_ms"), 0);
  EXPECT_DOUBLE_EQ(simd.at("interactions_per_second"), 9e7 / ms);
  EXPECT_DOUBLE_EQ(simd.at("flops_per_second"), 13.5 * 9e7 / ms);
  const bool reliable = simd.at("reliable") && rows[1].at("reliable");
  EXPECT_DOUBLE_EQ(simd.value("speedup_over_serial", 0.0),
                   reliable ? rows[1].at("median_ms").get<double>() / ms : 0);
}

TEST_F(Bench, AWrongResultFailsTheRunAndIsStillWritten) {
  // The bodies fly so far apart that a float cannot hold their forces.
  const Outcome outcome = bench("gravity --bodies 50 --kernel serial --dt 1e8 --out r.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("WRONG"));
  EXPECT_EQ(Json::parse(readFile("r.json")).at("results").at(0).at("correct"), false);
}

TEST_F(Bench, AFailedStepIsAWrongRowAndTheOthersStillRun) {
  const Outcome outcome = bench("gravity --backend cpu --bodies 50 --dt 1e30 --json");
  EXPECT_EQ(outcome.status, 1);
  const Json rows = Json::parse(outcome.out).at("results");
  ASSERT_EQ(rows.size(), cpuKernels().size());
  EXPECT_THAT(rows[2].at("note"), HasSubstr("no longer finite"));
}

TEST_F(Bench, AnInterruptedRunWritesWhatItHasAndSaysSo) {
  const Outcome outcome = shell(
      "$L bench --backend cpu --out r.json 2>log & until grep -qs ' ms$' log; do sleep 0.05; done; "
      "kill $!; wait $!");
  EXPECT_EQ(outcome.status, 1);
  const Json file = Json::parse(readFile("r.json"));
  EXPECT_THAT(file.at("cut_short"), HasSubstr("gravity"));
  EXPECT_EQ(file.at("results").at(0).at("correct"), true);
}

TEST_F(Bench, ARowThatWouldTakeTooLongIsSkipped) {
  const Json rows = results("gravity --bodies 200000 --kernel serial");
  EXPECT_THAT(rows.at(0).at("skipped"), HasSubstr("--patience is 3"));
  const Json brief = results("gravity --bodies 2000 --kernel serial --patience 1e-3").at(0);
  EXPECT_THAT(brief.at("note"), HasSubstr("20 steps: needs --patience"));
}

TEST_F(Bench, AgainstJudgesTheRowsThatBothRunsHave) {
  const auto row = [](const char* variant, const char* figures) {
    return std::string(R"({"suite":"gravity","backend":"cpu","size":100,"precision":"single",)") +
           R"("correct":true,"variant":")" + variant + "\"," + figures + "}";
  };
  write("old.json", "\xEF\xBB\xBF{\"version\":1,\r\n\"results\":[" +
                        row("serial", R"("median_ms":1e9)") + "," +
                        row("openmp", R"("median_ms":1e-12)") + "," +
                        row("simd", R"("median_ms":1,"spread":1e12)") + "]}");
  const Json rows = results("gravity --backend cpu --bodies 100 --against old.json");
  EXPECT_EQ(rows.at(0).at("verdict"), rows[0].at("reliable") ? "faster" : "unreliable");
  EXPECT_EQ(rows.at(1).at("verdict"), rows[1].at("reliable") ? "slower" : "unreliable");
  EXPECT_EQ(rows.at(2).at("verdict"), "unreliable");
  EXPECT_FALSE(
      results("gravity --kernel simd --bodies 101 --against old.json").at(0).contains("verdict"));
}

TEST_F(Bench, BadInputIsRefusedBeforeAnythingRuns) {
  write("cut.json", R"({"version": 1, "resul)");
  write("other.json", R"({"bodies": 3})");
  write("later.json", R"({"version": 2, "results": []})");
  for (const auto& [arguments, message] :
       std::initializer_list<std::pair<const char*, const char*>>{
           {"everything", "no suite is named 'everything'; there are gravity, tree, blocks"},
           {"--against absent.json", "absent.json: No such file"},
           {"--against cut.json", "cut.json: parse error at line 1"},
           {"--against other.json", "other.json: it is not what"},
           {"--against later.json", "it has version 2"},
           {"--out r.pdf", "out must be a name that ends in .json"},
           {"--out nowhere/r.html", "cannot write nowhere/r.html"},
           {"--patience soon", "patience must be a number"},
           {"--save-problems cut.json", "cannot write cut.json"},
           {"reduce --reduce shuffle", "reduce shuffle cannot run"},
       }) {
    const Outcome outcome = bench(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(Bench, ASmallerResidualTakesMoreIterations) {
  std::map<std::string, std::vector<int>> onPyramid;
  for (const Json& row : results("convergence --backend cpu")) {
    if (row.value("scene", "") == "pyramid" && !row.contains("skipped"))
      onPyramid[row.at("variant")].push_back(row.at("step_iterations"));
  }
  EXPECT_EQ(onPyramid.size(), 3);
  for (const auto& [solver, iterations] : onPyramid) {
    EXPECT_TRUE(std::ranges::is_sorted(iterations)) << solver;
    EXPECT_GT(iterations.front(), 0) << solver;
  }
  EXPECT_LT(onPyramid["sor-colored"].at(0), onPyramid["sor-colored"].at(2));
}

TEST_F(Bench, ASavedProblemIsTheOneThatWasSolved) {
  results("prox --solver jor-sparse --precision double --save-problems made/here");
  const Json file = Json::parse(readFile("made/here/contacts-64-seed-2.json"));
  const std::vector<double> start = file.at("start");
  const std::vector<double> c = file.at("c");
  std::vector<double> slip = c;
  const Json& g = file.at("G");
  for (std::size_t i = 0; i < g.at("value").size(); ++i)
    slip.at(g["row"][i]) += g["value"][i].get<double>() * start.at(g["column"][i]);

  double violation2 = 0;
  double scale2 = 0;
  for (std::size_t i = 0; i < c.size(); i += 3) {
    const auto triple = [&](const std::vector<double>& v) {
      return Vec3d{v[i], v[i + 1], v[i + 2]};
    };
    const Vec3d violation = naturalMap(triple(start), triple(slip), file["friction"].get<double>());
    violation2 += dot(violation, violation);
    scale2 += dot(triple(c), triple(c));
  }
  const ContactProblem problem = bench::randomContactProblem(64, 2);
  EXPECT_NEAR(std::sqrt(violation2 / scale2), bench::residualOf(blocksOf(problem), problem.start),
              1e-12);
}

// With an event that the kernel counts itself, since few test machines show the processor's.
TEST(PerfCounters, CountOnlyWhatHappensDuringTheWork) {
  constexpr bench::PerfEvent pageFaults{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS};
  std::vector<char> fresh;
  try {
    EXPECT_LT(bench::countEvent(pageFaults, [] {}), 16);
    EXPECT_GE(bench::countEvent(pageFaults, [&] { fresh.assign(1 << 27, 1); }), 64);
  } catch (const InputError& reason) {
    GTEST_SKIP() << reason.what();
  }
}

}  // namespace
}  // namespace lockstep::test
