// Rolling friction and equality constraints, from a file through `lockstep solve` to its table.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <numeric>
#include <sstream>

#include "sim/scene/random.hpp"
#include "tests/support/fclib_fixtures.hpp"

namespace lockstep::test::fclib_test {
namespace {

constexpr std::array everySolver{"jor",         "sor",         "sor-relaxed", "jor-sparse",
                                 "sor-colored", "accelerated", "apgd",        "newton"};

nlohmann::json factsFrom(const std::string& text) { return nlohmann::json::parse(text); }

// The numbers in a table after its header, row by row, without the empty cells.
Numbers cellsOf(const char* path) {
  std::string text = readFile(path);
  std::ranges::replace(text, ',', ' ');
  std::istringstream cells(text.substr(text.find('\n')));
  return {std::istream_iterator<double>(cells), {}};
}

// The largest violation of FCLIB's conditions for a contact: r lies in the cone of friction, the
// modified velocity in its dual, and they are orthogonal.
double violationOf(std::span<const double> r, std::span<const double> u, std::size_t tangents,
                   const std::array<double, 2>& frictions) {
  double worst = std::max(-r[0], -u[0]);
  double product = std::inner_product(r.begin(), r.end(), u.begin(), 0.0);
  for (std::size_t first = 1; first < r.size(); first += tangents) {
    const auto size = [&](auto v) { return std::hypot(v[first], tangents > 1 ? v[first + 1] : 0); };
    const double limit = frictions.at(first > 1 ? 1 : 0) * r[0];
    worst = std::max(worst, size(r) - limit);
    product += limit * size(u);
  }
  return std::max(worst, std::abs(product));
}

// M v = H r + G λ + f with a diagonal M, and what it gives in the local form.
struct MixedProblem {
  static constexpr int freedoms = 60;
  static constexpr int contacts = 6;

  int tangents;
  bool rolling;
  int equalities;
  int width = 1 + (rolling ? 2 : 1) * tangents;
  int unknowns = width * contacts + equalities;
  Random random{5};
  Numbers mass = draw(freedoms, 1, 2);
  Numbers f = draw(freedoms, -1, 1);
  Numbers offsets = draw(unknowns, -3, 1);  // w and b
  Numbers mu = draw(contacts, 0.1, 0.9);
  Numbers muR = draw(contacts, 0.05, 0.6);
  Numbers jacobian = draw(freedoms * unknowns, -1, 1);  // H and G, by columns

  Numbers draw(int count, double least, double most) {
    Numbers values(count);
    for (double& value : values) value = random.uniform(least, most);
    return values;
  }
  [[nodiscard]] double entry(int row, int column) const {
    return jacobian[column * freedoms + row];
  }

  // Hᵀ v + w and Gᵀ v + b.
  [[nodiscard]] Numbers velocitiesUnder(const Numbers& r) const {
    Numbers u = offsets;
    for (int i = 0; i < freedoms; ++i) {
      double momentum = f[i];
      for (int k = 0; k < unknowns; ++k) momentum += entry(i, k) * r[k];
      for (int k = 0; k < unknowns; ++k) u[k] += entry(i, k) * momentum / mass[i];
    }
    return u;
  }

  [[nodiscard]] Datasets stored(bool global) const {
    const std::string group =
        std::string(global ? "/fclib_global" : "/fclib_local") + (rolling ? "_rolling/" : "/");
    Datasets file{{group + "spacedim", {1.0 * width}}, {group + "vectors/mu", mu}};
    if (rolling) file[group + "vectors/mu_r"] = muR;
    const auto put = [&](const char* name, int rows, int columns, auto at) {
      DenseRows matrix(rows, Numbers(columns));
      for (int i = 0; i < rows * columns; ++i)
        matrix[i / columns][i % columns] = at(i / columns, i % columns);
      if (columns > 0) putMatrix(file, group + name, matrix, Storage::triplets);
    };
    const int first = width * contacts;
    const Numbers constant = global ? offsets : velocitiesUnder(Numbers(unknowns));
    file[group + (global ? "vectors/w" : "vectors/q")] = {constant.begin(),
                                                          constant.begin() + first};
    file[group + (global ? "vectors/b" : "vectors/s")] = {constant.begin() + first, constant.end()};
    if (global) {
      file[group + "vectors/f"] = f;
      put("M", freedoms, freedoms, [&](int i, int j) { return i == j ? mass[i] : 0; });
      put("H", freedoms, first, [&](int i, int j) { return entry(i, j); });
      put("G", freedoms, equalities, [&](int i, int j) { return entry(i, first + j); });
      return file;
    }
    const auto delassus = [&](int i, int j) {
      double sum = 0;
      for (int k = 0; k < freedoms; ++k) sum += entry(k, i) * entry(k, j) / mass[k];
      return sum;
    };
    put("W", first, first, delassus);
    put("V", first, equalities, [&](int i, int j) { return delassus(i, first + j); });
    put("R", equalities, equalities, [&](int i, int j) { return delassus(first + i, first + j); });
    return file;
  }

  void expectSolvedBy(const Numbers& r) const {
    ASSERT_EQ(r.size(), unknowns);
    const Numbers u = velocitiesUnder(r);
    for (int k = 0; k < contacts; ++k) {
      const auto own = [&](const Numbers& all) {
        return std::span(all).subspan(static_cast<std::size_t>(k) * width, width);
      };
      EXPECT_LT(violationOf(own(r), own(u), tangents, {mu[k], muR[k]}), 1e-7) << k;
    }
    for (int k = width * contacts; k < unknowns; ++k) EXPECT_NEAR(u[k], 0, 1e-7);
  }
};

class FclibSolving : public InScratchFolder {
 protected:
  static nlohmann::json solve(const std::string& arguments) {
    const Outcome outcome = shell("$L solve --json --tol 1e-10 --out r.csv " + arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << ": " << outcome.err;
    return factsFrom(outcome.out);
  }
};

TEST_F(FclibSolving, EverySolverSolvesRollingFrictionWithEqualities) {
  const MixedProblem problem{2, true, 4};
  saveDatasets(problem.stored(true));
  for (const std::string solver : everySolver) {
    SCOPED_TRACE(solver);
    const nlohmann::json facts = solve("in.hdf5 --solver " + solver);
    EXPECT_EQ(facts.at("contacts"), 6);
    EXPECT_EQ(facts.at("equalities"), 4);
    problem.expectSolvedBy(cellsOf("r.csv"));
  }
  EXPECT_THAT(readFile("r.csv"), testing::StartsWith("r_n,r_t1,r_t2,r_r1,r_r2,lambda\n"));
  EXPECT_THAT(readFile("r.csv"), HasSubstr(",\n,,,,,"));
  const nlohmann::json facts = factsFrom(shell("$L info in.hdf5 --json").out);
  EXPECT_EQ(facts.at("contacts"), 6);
  EXPECT_EQ(facts.at("rolling_friction"), true);
  EXPECT_EQ(facts.at("equalities"), 4);
}

TEST_F(FclibSolving, EachLawIsReadInBothFormsAndInThePlane) {
  for (const MixedProblem& problem : {MixedProblem{2, true, 0}, MixedProblem{2, false, 5},
                                      MixedProblem{1, true, 0}, MixedProblem{1, false, 1}}) {
    for (const bool global : {false, true}) {
      SCOPED_TRACE(fmt::format("{} unknowns, global {}", problem.unknowns, global));
      saveDatasets(problem.stored(global));
      solve("in.hdf5");
      Numbers r = cellsOf("r.csv");
      if (problem.tangents == 1) {
        // The table keeps the columns of the idle axes.
        for (int k = 0; k < MixedProblem::contacts * (problem.width - 1); ++k) {
          const auto idle = r.begin() + (problem.rolling ? k + k / 2 + 2 : 2 * k + 2);
          EXPECT_EQ(*idle, 0);
          r.erase(idle);
        }
      }
      problem.expectSolvedBy(r);
    }
  }
}

TEST_F(FclibSolving, EverySolverSolvesTheRealRollingProblem) {
  const char* data = std::getenv("LOCKSTEP_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not name a folder of outside data";
  const std::string path = std::string(data) + "/fclib/Chute-ndof-768-nc-4-3.hdf5";
  const FclibFile file = readFclib(path);
  const BlockProblem& problem = file.problem;
  for (const std::string solver : everySolver) {
    EXPECT_EQ(solve(fmt::format("'{}' --solver {}", path, solver)).at("contacts"), 4);
    const Numbers r = cellsOf("r.csv");
    ASSERT_EQ(r.size(), 20);
    const std::vector<Vec3d> percussions = file.layout.inBlocks(r);
    std::vector<Vec3d> velocities = problem.constant;
    for (int row = 0; row < problem.count(); ++row) {
      for (int k = problem.rowStart[row]; k < problem.rowStart[row + 1]; ++k)
        velocities[row] += problem.blocks[k] * percussions[problem.columns[k]];
    }
    const Numbers u = file.layout.oneByOne(velocities);
    for (std::size_t k = 0; k < 20; k += 5) {
      EXPECT_LT(violationOf(std::span(r).subspan(k, 5), std::span(u).subspan(k, 5), 2, {1, 0.1}),
                1e-8)
          << solver;
    }
  }
}

// A ball rolls on the floor, and another hangs from a hinge.
constexpr std::string_view rollingAndHanging = R"(version = 1
[options]
units = "si"
dt = 0.01
[world]
gravity = [0, 0, -10]
rolling_friction = 0.01
[[plane]]
point = [0, 0, 0]
normal = [0, 0, 1]
[[sphere]]
position = [0, 0, 0.1]
velocity = [1, 0, 0]
angular_velocity = [0, 10, 0]
radius = 0.1
mass = 3
[[sphere]]
position = [5, 0, 1]
radius = 0.1
mass = 2
[[joint]]
kind = "hinge"
bodies = [1]
anchor = [5, 0, 2]
axis = [0, 1, 0]
)";

TEST_F(FclibSolving, AStepWithRollingFrictionAndAJointIsWrittenAndSolved) {
  write("scene.toml", rollingAndHanging);
  ASSERT_EQ(shell("$L run scene.toml --steps 0 --fclib p.hdf5").status, 0);
  const nlohmann::json facts = solve("p.hdf5");
  EXPECT_EQ(facts.at("contacts"), 1);
  EXPECT_EQ(facts.at("equalities"), 5);
  const Numbers r = cellsOf("r.csv");
  ASSERT_EQ(r.size(), 10);
  // In a step, the ball's weight, the force that slows it at 5/7 g μ_r / r, and its torque over r.
  EXPECT_NEAR(r[0], 0.3, 1e-6);
  EXPECT_NEAR(std::hypot(r[1], r[2]), 0.3 * 5 / 7 * 0.1, 1e-6);
  EXPECT_NEAR(std::hypot(r[3], r[4]), 0.3 * 0.1, 1e-6);
  EXPECT_NEAR(std::hypot(r[5], r[6], r[7]), 0.2, 1e-6);

  write("motor.toml",
        std::string(rollingAndHanging) + "motor = { angular_velocity = 1, torque = 1 }\n");
  const Outcome refused = shell("$L run motor.toml --steps 1 --fclib p.hdf5");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("motors or spinning friction"));
}

}  // namespace
}  // namespace lockstep::test::fclib_test
