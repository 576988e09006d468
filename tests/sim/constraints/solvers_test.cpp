// The solvers on problems of their own, against plain loops over a dense G.
#include "sim/constraints/contact_problem.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

// Shares nothing with the product but the problem's numbers.
class PlainProblem {
 public:
  explicit PlainProblem(const ContactProblem& problem)
      : blocks_(blocksOf(problem)), rows_(3 * problem.count()), matrix_(rows_ * rows_) {
    for (int k = 0; k < problem.count(); ++k) {
      for (int i = blocks_.rowStart[k]; i < blocks_.rowStart[k + 1]; ++i) {
        const auto* entries = &blocks_.blocks[i].x.x;
        for (int e = 0; e < 9; ++e)
          matrix_[(3 * k + e / 3) * rows_ + 3 * blocks_.columns[i] + e % 3] = entries[e];
      }
    }
  }

  // `together` contacts at a time, or with 0 row by row.
  void sweep(std::vector<Vec3d>& percussions, int together) const {
    double* const x = &percussions[0].x;
    const int group = 3 * std::max(together, 1);
    for (int first = 0; first < rows_; first += group) {
      const std::vector<double> old(x, x + rows_);
      const int end = std::min(first + group, rows_);
      const auto stiffness = [&](int row) {
        double sum = 0;
        for (int j = first; j < end && together > 0; ++j) sum += std::abs(matrix_[row * rows_ + j]);
        return std::max(matrix_[row * rows_ + row], sum / 1.7);
      };
      const double* const from = together > 0 ? old.data() : x;
      for (int row = first; row < end; row += 3) {
        x[row] = std::max(0.0, x[row] - slip(row, from) / stiffness(row));
        const double step = 1 / std::max(stiffness(row + 1), stiffness(row + 2));
        const double a = x[row + 1] - step * slip(row + 1, from);
        const double b = x[row + 2] - step * slip(row + 2, from);
        const double limit = blocks_.friction[row / 3] * x[row];
        const double scale = std::hypot(a, b) > limit ? limit / std::hypot(a, b) : 1;
        x[row + 1] = scale * a;
        x[row + 2] = scale * b;
      }
    }
  }

  // The largest breach of Signorini's and Coulomb's laws, as they are written.
  [[nodiscard]] double breach(const std::vector<Vec3d>& percussions) const {
    const double* const x = &percussions[0].x;
    double worst = 0;
    for (int row = 0; row < rows_; row += 3) {
      const double normal = slip(row, x);
      const double a = slip(row + 1, x);
      const double b = slip(row + 2, x);
      const double limit = blocks_.friction[row / 3] * x[row];
      worst = std::max({worst, std::abs(std::min(x[row], normal)),
                        std::hypot(x[row + 1], x[row + 2]) - limit,
                        std::hypot(x[row + 1] * std::hypot(a, b) + limit * a,
                                   x[row + 2] * std::hypot(a, b) + limit * b)});
    }
    return worst;
  }

 private:
  [[nodiscard]] double slip(int row, const double* x) const {
    double sum = (&blocks_.constant[0].x)[row];
    for (int j = 0; j < rows_; ++j) sum += matrix_[row * rows_ + j] * x[j];
    return sum;
  }

  BlockProblem blocks_;
  int rows_;
  std::vector<double> matrix_;
};

class Solvers : public WithContact {
 protected:
  // With a warm start, and a friction that differs from contact to contact.
  ContactProblem problemOf(const World& world) {
    Engine simulation = start(world, "precision=double dt=0.004 iterations=10");
    advanced(simulation, 2);
    return simulation.nextProblem();
  }

  // Unsymmetric, even in its pattern, and with a heavier diagonal so that all converge soon.
  static ContactProblem skewed(const ContactProblem& problem) {
    const BlockProblem whole = blocksOf(problem);
    BlockProblem form{.constant = whole.constant, .friction = whole.friction};
    for (int k = 0; k < whole.count(); ++k) {
      for (int i = whole.rowStart[k]; i < whole.rowStart[k + 1]; ++i) {
        if (whole.columns[i] > k && i % 3 == 0) continue;
        const double scale = whole.columns[i] == k ? 3 : 1;
        const auto [x, y, z] = whole.blocks[i];
        form.columns.push_back(whole.columns[i]);
        form.blocks.push_back({scale * x, scale * y, scale * z});
      }
      form.rowStart.push_back(static_cast<int>(form.columns.size()));
    }
    return {form, problem.start};
  }

  Solution solve(const ContactProblem& problem, const std::string& options) {
    const Settings settings = optionsFrom(parse("precision=double " + options)).settings;
    return platform().prepareSolve(problem, settings)(settings.limits).solution;
  }

  // Newton's method runs on the CPU alone, which has no watchdog, and has no classic test.
  std::vector<std::string> sweepingSolvers() {
    std::vector<std::string> solvers = variants(Axis::solver);
    std::erase(solvers, newtonSolver);
    return solvers;
  }

  static double distance(const std::vector<Vec3d>& a, const std::vector<Vec3d>& b) {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) sum += dot(a[k] - b.at(k), a[k] - b.at(k));
    return std::sqrt(sum);
  }
};

TEST_P(Solvers, DenseSweepsTakeTheIteratesOfAPlainSerialLoop) {
  const ContactProblem ofBodies = problemOf(mixedPile(70));
  ASSERT_GT(ofBodies.count(), 70);
  for (const ContactProblem& problem : {ofBodies, skewed(ofBodies)}) {
    const PlainProblem plain(problem);
    for (const int together : {0, 1, 2, 8, 16}) {
      std::vector<Vec3d> expected = problem.start;
      for (int i = 0; i < 7; ++i) plain.sweep(expected, together);
      const std::string options =
          "tol=0 iterations=7 solver=" +
          (together == 0 ? "sor" : "sor-relaxed group-size=" + std::to_string(together));
      EXPECT_GT(distance(expected, problem.start), 1e-3);
      EXPECT_LT(distance(solve(problem, options).percussions, expected), 1e-13) << options;
      EXPECT_LT(distance(solve(problem, options + " precision=single").percussions, expected), 1e-5)
          << options;
    }
  }
}

TEST_P(Solvers, OutOfTimeEachEndsAtItsFirstCheckWithTheIterateThatItHas) {
  const ContactProblem problem = problemOf(mixedPile(70));
  for (const std::string& solver : sweepingSolvers()) {
    SCOPED_TRACE(solver);
    Settings settings =
        optionsFrom(parse("precision=double tol=0 check-every=3 solver=" + solver)).settings;
    const SolverTrial trial = platform().prepareSolve(problem, settings);
    SolverLimits& limits = settings.limits;
    limits.mostMs = 1e-9;
    const Solution hurried = trial(limits).solution;
    EXPECT_TRUE(hurried.outcome.outOfTime);
    EXPECT_EQ(hurried.outcome.iterations, 3);
    limits.iterations = 3;
    const Solution capped = trial(limits).solution;
    EXPECT_FALSE(capped.outcome.outOfTime);
    EXPECT_EQ(hurried.percussions, capped.percussions);
  }
}

TEST_P(Solvers, SparseAndDenseJacobiTakeTheSameIteratesInEitherForm) {
  const ContactProblem ofBodies = problemOf(mixedPile(70));
  for (const ContactProblem& problem : {ofBodies, skewed(ofBodies)}) {
    EXPECT_LT(distance(solve(problem, "tol=0 iterations=23 solver=jor").percussions,
                       solve(problem, "tol=0 iterations=23 solver=jor-sparse").percussions),
              1e-13);
  }
}

// On a GPU, `jor` then reads only half of G. The sizes give odd and even numbers of tiles.
TEST_P(Solvers, SparseAndDenseJacobiAgreeOnLargeProblems) {
  if (GetParam() == "cpu") GTEST_SKIP() << "the CPU has one product for all sizes";
  for (const int bodies : {540, 560, 580, 1100}) {
    const ContactProblem problem = problemOf(stirredPile(bodies));
    ASSERT_GT(problem.count(), 1200);
    const std::vector<Vec3d> sparse =
        solve(problem, "tol=0 iterations=9 solver=jor-sparse").percussions;
    EXPECT_LT(distance(solve(problem, "tol=0 iterations=9 solver=jor").percussions, sparse), 1e-12);
    EXPECT_LT(distance(solve(problem, "tol=0 iterations=9 solver=jor precision=single").percussions,
                       sparse),
              1e-4);
  }
}

TEST_P(Solvers, ColoredSweepsAreTheSameWithBodiesAndWithBlocks) {
  const ContactProblem problem = problemOf(mixedPile(70));
  const std::string options = "tol=0 iterations=23 solver=sor-colored";
  EXPECT_LT(distance(solve(problem, options).percussions,
                     solve({blocksOf(problem), problem.start}, options).percussions),
            1e-13);
}

TEST_P(Solvers, EachReachesCoulombsLawAndRecordsItsWayThere) {
  // Apart from each other, since plain sweeps can take millions of iterations over a jam.
  World towers = ground(0.3);
  towers.materials.push_back({{0.1, 0}});
  for (int i = 0; i < 12; ++i) {
    const int level = i / 4;
    addBall(towers, {2.0 * (i % 4), 0, 0.5 + level}, {0.02 * (i % 3), 0.01 * i, -0.1}, 1 + i);
    towers.rigidBodies[i].material = i % 2;
  }
  for (const ContactProblem& problem :
       {start(towers, "precision=double").nextProblem(), skewed(problemOf(stirredPile(12)))}) {
    for (const std::string& solver : variants(Axis::solver)) {
      SCOPED_TRACE(solver);
      const auto [percussions, outcome, history] =
          solve(problem, "tol=1e-10 iterations=100000 check-every=7 solver=" + solver);
      EXPECT_TRUE(outcome.converged);
      EXPECT_LT(PlainProblem(problem).breach(percussions), 1e-9);
      ASSERT_GE(history.size(), 2);
      EXPECT_EQ(history.front().iteration, 0);
      EXPECT_EQ(history.at(1).iteration, 7);
      EXPECT_EQ(history.back().iteration, outcome.iterations);
      EXPECT_EQ(history.back().residual, outcome.residual);
      EXPECT_LE(history.front().ms, history.back().ms);
    }
  }
}

TEST_P(Solvers, TheClassicTestStopsAtTheFirstCheckWhereNoComponentHasMovedTooFar) {
  const ContactProblem problem = skewed(problemOf(stirredPile(12)));
  for (const std::string& name : sweepingSolvers()) {
    const std::string solver = " solver=" + name;
    const auto excessAfter = [&](int iterations) {
      const auto upTo = [&](int cap) {
        return solve(problem, "abs-tol=1e-300 iterations=" + std::to_string(cap) + solver);
      };
      const std::vector<Vec3d> before = upTo(iterations - 1).percussions;
      const std::vector<Vec3d> after = upTo(iterations).percussions;
      double excess = -1;
      for (int i = 0; i < 3 * problem.count(); ++i) {
        const double x = (&before[0].x)[i];
        excess = std::max(excess, std::abs((&after[0].x)[i] - x) - 1e-9 - 1e-5 * std::abs(x));
      }
      return excess;
    };
    const SolverOutcome outcome =
        solve(problem, "abs-tol=1e-9 rel-tol=1e-5 tol=1 check-every=3 iterations=9999" + solver)
            .outcome;
    ASSERT_TRUE(outcome.converged) << name;
    EXPECT_EQ(outcome.iterations % 3, 0) << name;
    EXPECT_LE(excessAfter(outcome.iterations), 0) << name;
    EXPECT_GT(excessAfter(outcome.iterations - 3), 0) << name;
  }
}

TEST_P(Solvers, NothingToSolveAndNotANumberEndAtOnce) {
  ContactProblem problem = skewed(problemOf(stirredPile(12)));
  std::vector<Vec3d>& constant = std::get<BlockProblem>(problem.form).constant;
  for (const std::string& solver : variants(Axis::solver)) {
    EXPECT_TRUE(solve({BlockProblem{}}, "solver=" + solver).outcome.converged) << solver;
    constant.assign(constant.size(), {});
    const Solution rest = solve(problem, "solver=" + solver);
    EXPECT_EQ(rest.outcome.residual, 0) << solver;
    EXPECT_EQ(distance(rest.percussions, constant), 0) << solver;
    constant[3].x = std::nan("");
    EXPECT_FALSE(
        solve(problem, (solver == newtonSolver ? "tol=1e9" : "abs-tol=1e9") + (" solver=" + solver))
            .outcome.converged)
        << solver;
  }
}

TEST_P(Solvers, PosingTheNextProblemChangesNothingAndItIsWhatTheStepSolves) {
  const std::string options = "precision=double dt=0.001 tol=0 iterations=9 solver=sor";
  Engine simulation = start(mixedPile(50), options);
  simulation.nextProblem();  // which has to grow the buffers
  advanced(simulation, 3);
  const ContactProblem problem = simulation.nextProblem();
  EXPECT_TRUE(sameBits(advanced(simulation, 1), after(4, mixedPile(50), options)));
  ASSERT_EQ(simulation.currentWorld().subdivision.halvings, 0) << "the report is of the last";
  // It has the contacts that stay open too.
  EXPECT_GT(problem.count(), simulation.contactReport().contacts);
  EXPECT_NEAR(solve(problem, options).outcome.residual / simulation.contactReport().solver.residual,
              1, 1e-12);
}

TEST_P(Solvers, AStepsHistoryFitsAnyNumberOfIterations) {
  Engine simulation = start(stirredPile(30), "tol=0 iterations=1003 check-every=2");
  advanced(simulation, 1);
  const ContactReport report = simulation.contactReport();
  const std::span<const ResidualSample> history = report.residuals();
  ASSERT_GT(history.size(), ContactReport::historyCapacity / 2);
  for (std::size_t i = 0; i + 1 < history.size(); ++i) EXPECT_EQ(history[i].iteration, 16 * i);
  EXPECT_EQ(history.back().iteration, 1003);
  EXPECT_EQ(report.unconvergedSteps, 1);
}

LOCKSTEP_ON_BOTH_BACKENDS(Solvers);

}  // namespace
}  // namespace lockstep::test
