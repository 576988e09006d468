// `lockstep solve`, the contact exports, and the window's commands for both.
#include <nlohmann/json.hpp>

#include <sstream>

#include "app/bench/contact_problems.hpp"
#include "app/session/session.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "engine/io/file/files.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class ContactFiles : public InScratchFolder {
 protected:
  using Rows = std::vector<std::vector<std::string>>;

  static Rows rowsOf(const char* path) {
    Rows rows;
    std::istringstream lines(readFile(path));
    for (std::string line; std::getline(lines, line);) {
      std::istringstream fields(line);
      rows.emplace_back();
      for (std::string field; std::getline(fields, field, ',');) rows.back().push_back(field);
    }
    return rows;
  }

  static std::vector<Vec3d> percussionsIn(const char* path) {
    const Rows rows = rowsOf(path);
    EXPECT_THAT(rows.at(0), testing::ElementsAre("r_n", "r_t1", "r_t2"));
    std::vector<Vec3d> percussions;
    for (std::size_t i = 1; i < rows.size(); ++i)
      percussions.push_back({std::stod(rows[i][0]), std::stod(rows[i][1]), std::stod(rows[i][2])});
    return percussions;
  }

  static nlohmann::json solved(const std::string& arguments, int status = 0) {
    const Outcome outcome = shell("$L solve --json " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments << ": " << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  // A ball on a ball on a fixed box, and one that slides along a wall.
  static void writeColumn() {
    write("column.toml", R"(
      options = { dt = 0.01, precision = "double", tol = 1e-12, iterations = 2000 }
      world = { gravity = [0, 0, -10], friction = 0.25 }
      [[plane]]
      name = "=floor"
      point = [0, 0, 0]
      normal = [0, 0, 1]
      [[sphere]]
      position = [0, 0, 2.5]
      radius = 0.5
      mass = 2
      [[box]]
      position = [0.25, 0, 0.5]
      half_extents = [0.5, 0.5, 0.5]
      fixed = true
      [[sphere]]
      position = [0, 0, 1.5]
      radius = 0.5
      mass = 3
      [[sphere]]
      position = [5, 0, 0.5]
      radius = 0.5
      mass = 4
      velocity = [0, 1, 0])");
  }

  static std::string finish(Session& run, const Command& command) {
    std::string notices;
    run.post(command);
    do {
      for (const Notice& notice : run.takeTurn(0, std::chrono::minutes(5)).value_or(Turn{}).notices)
        notices += notice.text + "\n";
    } while (run.status().measuring());
    return notices;
  }

  Session live(const std::string& input) {
    const Layer user = parse("backend=cpu");
    return {platforms_, loadScene(input, user, platforms_), user};
  }

 private:
  Platforms platforms_;
};

TEST_F(ContactFiles, ARunWritesItsContactsAndTheLoadOnEachWall) {
  writeColumn();
  ASSERT_EQ(shell("$L run column.toml --steps 1 --contacts c.csv --wall-loads w.csv").status, 0);
  const Rows contacts = rowsOf("c.csv");
  ASSERT_EQ(contacts.size(), 4);
  EXPECT_THAT(contacts[0],
              testing::ElementsAre("body", "partner", "wall", "x", "y", "z", "nx", "ny", "nz", "fx",
                                   "fy", "fz", "normal_force", "tangential_force", "gap", "state"));
  const auto expectRow = [](const std::vector<std::string>& row, std::size_t first,
                            const std::vector<double>& numbers) {
    for (std::size_t i = 0; i < numbers.size(); ++i)
      EXPECT_NEAR(std::stod(row.at(first + i)), numbers[i], 1e-8) << row[0] << ", column " << i;
  };
  const auto labels = [](const std::vector<std::string>& row) {
    return row[0] + "," + row[1] + "," + row[2] + "," + row.back();
  };
  EXPECT_EQ(labels(contacts[1]), "0,2,,sticking");
  expectRow(contacts[1], 3, {0, 0, 2, 0, 0, 1, 0, 0, 20, 20, 0, 0});
  EXPECT_EQ(labels(contacts[2]), "1,2,,sticking");
  expectRow(contacts[2], 3, {0, 0, 1, 0, 0, -1, 0, 0, -50, 50, 0, 0});
  EXPECT_EQ(labels(contacts[3]), "3,,0,sliding");
  expectRow(contacts[3], 3, {5, 0.009875, 0, 0, 0, 1, 0, -10, 40, 40, 10, 0});

  const Rows loads = rowsOf("w.csv");
  ASSERT_EQ(loads.size(), 3);
  EXPECT_EQ(loads[1][2] + loads[1][3], R"(plane"'=floor")");
  expectRow(loads[1], 4, {0.01, 1, 0, 10, -40, -0.395, 200, 50});
  EXPECT_EQ(loads[2][1] + loads[2][2], "1fixed");
  expectRow(loads[2], 4, {0.01, 1, 0, 0, -50, 0, -12.5, 0});
}

TEST_F(ContactFiles, EverySolverSolvesAnExportedFrame) {
  writeColumn();
  ASSERT_EQ(shell("$L run column.toml --steps 0 --fclib p.hdf5").status, 0);
  EXPECT_THAT(shell("$L info p.hdf5").out, HasSubstr("column, step 1"));
  for (const std::string solver : {"auto", "jor", "sor", "sor-relaxed", "jor-sparse", "sor-colored",
                                   "accelerated", "apgd", "newton"}) {
    const nlohmann::json result =
        solved("p.hdf5 --tol 1e-11 --out r.csv --history h.csv --solver " + solver);
    EXPECT_EQ(result.at("solver"), solver == "auto" ? "newton" : solver);
    EXPECT_EQ(result.at("contacts"), 3);
    EXPECT_EQ(result.at("converged"), true);
    EXPECT_GT(result.at("ms"), 0);
    std::vector<double> normals;
    for (const Vec3d& percussion : percussionsIn("r.csv")) normals.push_back(percussion.x);
    EXPECT_THAT(normals, testing::UnorderedPointwise(testing::DoubleNear(1e-9), {0.2, 0.4, 0.5}));
    const Rows history = rowsOf("h.csv");
    EXPECT_THAT(history.at(0), testing::ElementsAre("iteration", "ms", "residual"));
    EXPECT_EQ(std::stoi(history.back().at(0)), result.at("iterations"));
    EXPECT_EQ(std::stod(history.back().at(2)), result.at("residual"));
  }
}

TEST_F(ContactFiles, NotConvergingExitsWithThreeAndBadInputWithTwo) {
  const Outcome run = shell("$L run pile --bodies 30 --steps 2 --iterations 1 --fclib p.hdf5");
  EXPECT_THAT(run.err, HasSubstr("had not converged at its cap of 1 iterations in 2 of 2 steps"));
  EXPECT_EQ(solved("p.hdf5 --solver jor --iterations 3 --out r.csv", 3).at("converged"), false);
  EXPECT_GE(percussionsIn("r.csv").size(), 30);
  EXPECT_EQ(solved("p.hdf5 --solver jor --relaxation 5", 3).at("diverged"), true);

  write("cut.hdf5", readFile("p.hdf5").substr(0, 3000));
  for (const auto& [arguments, message] :
       std::initializer_list<std::pair<std::string, const char*>>{
           {"solve absent.hdf5", "absent.hdf5: "},
           {"solve r.csv", "HDF5"},
           {"solve cut.hdf5", "cut short"},
           {"run cut.hdf5", "cut short"},
           {"solve p.hdf5 --solver lemke", "solver must be one of auto, jor"},
           {"solve p.hdf5 --solver newton --abs-tol 1", "newton stops by tol alone"},
           {"solve p.hdf5 --out p.hdf5", "would be lost"},
           {"solve p.hdf5 --group-size 3", "group-size must be one of 1, 2, 4, 8, 16"},
           {"run p.hdf5", "use `lockstep solve`"},
           {"run cube --contacts c.csv", "no solid bodies"},
           {"run pile --at 3:event=turn", "nothing in this scene turns"},
       }) {
    const Outcome outcome = shell("$L " + arguments + " --json");
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(ContactFiles, EveryRealCoulombProblemIsSolvedWithTheSameSettings) {
  const char* const folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr)
    GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not name a folder of outside data";
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder + std::string("/fclib"))) {
    if (entry.path().filename().string().starts_with("Chute")) continue;
    solved("'" + entry.path().string() + "' --solver auto --tol 1e-8 --backend cpu --out r.csv");
    EXPECT_LE(bench::residualOf(readFclib(entry.path()).problem, percussionsIn("r.csv")), 1.001e-8)
        << entry.path();
    ++count;
  }
  EXPECT_EQ(count, 16);
}

TEST_F(ContactFiles, TheColoredSolversDoNotGoRoundInCirclesOverTumblingBoxes) {
  ASSERT_EQ(shell("$L run pyramid --backend cpu --threads 1 --steps 400 --fclib p.hdf5").status, 0);
  for (const std::string solver : {"sor-colored", "accelerated --precision single"})
    solved("p.hdf5 --backend cpu --threads 1 --tol 1e-3 --solver " + solver);
}

TEST_F(ContactFiles, TheWindowComparesSolversOnItsFrameOrOnADroppedFileAndExports) {
  writeColumn();
  Session run = live("column.toml");
  finish(run, command::StepOnce{});
  const auto expectComparison = [&](const char* subject, bool warm) {
    const SolverComparisonReport& solvers = run.status().solvers;
    EXPECT_EQ(solvers.subject, subject);
    ASSERT_EQ(solvers.rows.size(), run.status().plan.platform->name() == "cpu" ? 8 : 7);
    for (const SolverComparisonReport::Row& row : solvers.rows) {
      EXPECT_LE(row.history.back().residual, 1e-8) << row.solver;
      EXPECT_EQ(row.outcome.iterations == 0, warm) << row.solver;
    }
    EXPECT_EQ(run.status().step, 1);
  };
  EXPECT_THAT(finish(run, command::CompareSolvers{false}),
              HasSubstr("compared solvers on step 2: jor "));
  expectComparison("step 2", false);
  finish(run, command::CompareSolvers{true});
  expectComparison("step 2", true);

  EXPECT_EQ(finish(run, command::ExportContacts{}),
            "saved contacts-0001.csv, wall-loads-0001.csv and problem-0001.hdf5\n");
  EXPECT_EQ(rowsOf("contacts-0001.csv").size(), 4);
  finish(run, command::Open{"problem-0001.hdf5"});
  expectComparison("problem-0001.hdf5", false);
  EXPECT_EQ(run.status().subject(), "problem-0001.hdf5");
  const int scenesOwn = run.readout().options().settings.limits.checkEvery;
  finish(run, command::Change{"check-every", "7"});
  EXPECT_THAT(finish(run, command::Change{"check-every", "0"}), HasSubstr("check-every"));
  EXPECT_THAT(finish(run, command::CompareSolvers{true}),
              HasSubstr("compared solvers on problem-0001.hdf5"));
  EXPECT_EQ(run.status().solvers.rows.front().history.at(1).iteration % 7, 0);
  for (const Command& command : std::vector<Command>{command::StepOnce{}, command::ExportContacts{},
                                                     command::Cycle{"solver", 1}})
    EXPECT_THAT(finish(run, command), HasSubstr("that is for a scene"));
  EXPECT_THAT(finish(run, command::Open{"missing.csv"}), HasSubstr("missing.csv"));
  EXPECT_EQ(run.status().subject(), "problem-0001.hdf5");
  EXPECT_EQ(run.status().step, 1);
  finish(run, command::TogglePause{});
  EXPECT_EQ(run.status().subject(), "column.toml");
  EXPECT_GT(run.status().step, 1);
  EXPECT_EQ(run.status().options.settings.limits.checkEvery, scenesOwn);
  // It was running before the problem came, and so does the next scene.
  finish(run, command::Open{"problem-0001.hdf5"});
  finish(run, command::Open{"figure8"});
  EXPECT_FALSE(run.status().paused);
}

TEST_F(ContactFiles, ARestartTakesAwayTheBallsThrownAfterTheFirstStep) {
  Session run = live("pile");
  finish(run, command::ThrowBall{{3, 0, 2}, {}});
  finish(run, command::StepOnce{});
  finish(run, command::ThrowBall{{0, 3, 2}, {}});
  EXPECT_EQ(run.status().workload.bodies, 202);
  finish(run, command::Restart{});
  EXPECT_EQ(run.status().workload.bodies, 201);
  finish(run, command::Open{"cube"});
  EXPECT_THAT(finish(run, command::ThrowBall{{3, 0, 2}, {}}), HasSubstr("no solid bodies"));
  EXPECT_THAT(finish(run, command::CompareSolvers{}), HasSubstr("no solid bodies"));
}

}  // namespace
}  // namespace lockstep::test
