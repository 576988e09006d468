#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "sim/constraints/newton/elimination.hpp"
#include "sim/constraints/newton/newton_solver.hpp"
#include "sim/scene/random.hpp"

namespace lockstep {
namespace {

using newton::Block;
using newton::diagonalMatrix;

constexpr SolverLimits tightLimits{.iterations = 10000, .tolerance = 1e-8};

void appendBlock(BlockProblem& problem, int column, const Block& block) {
  problem.columns.push_back(column);
  problem.blocks.push_back(block);
}

void closeRow(BlockProblem& problem, Vec3d constant, double friction) {
  problem.rowStart.push_back(static_cast<int>(problem.columns.size()));
  problem.constant.push_back(constant);
  problem.friction.push_back(friction);
}

BlockProblem loneContact(Vec3d diagonal, Vec3d constant, double friction) {
  BlockProblem problem;
  appendBlock(problem, 0, diagonalMatrix(diagonal));
  closeRow(problem, constant, friction);
  return problem;
}

// Unit cubes stacked along x, each on four contacts at its lower corners, so G is singular. The
// contacts' frames are the world's.
struct CubeTower {
  int cubes = 8;
  double massRatio = 1;  // of the top cube to the bottom one
  double kick = 0;       // random velocity, beside the unit one that gravity gives
  double leastFriction = 0.2;
  double mostFriction = 0.8;

  [[nodiscard]] double mass(int cube) const { return std::pow(massRatio, cube / (cubes - 1.0)); }

  // +1 for the cube on the contact, −1 for the one under it, and otherwise 0.
  static double side(int contact, int cube) {
    return cube == contact / 4 ? 1 : cube == contact / 4 - 1 ? -1 : 0;
  }

  static Vec3d arm(int contact, int cube) {
    return {-side(contact, cube) / 2, (contact & 1) - 0.5, (contact >> 1 & 1) - 0.5};
  }

  [[nodiscard]] Block coupling(int i, int j) const {
    Vec3d rows[3]{};
    for (int cube = std::max(i / 4 - 1, 0); cube <= i / 4; ++cube) {
      for (int axis = 0; axis < 3; ++axis) {
        const Vec3d unit = unitVector<double>(axis);
        const Vec3d angularVelocity = 6 * cross(arm(i, cube), unit);
        const double share = side(i, cube) * side(j, cube) / mass(cube);
        rows[axis] += share * (unit + cross(angularVelocity, arm(j, cube)));
      }
    }
    return {rows[0], rows[1], rows[2]};
  }

  [[nodiscard]] BlockProblem problem() const {
    Random random(1);
    BlockProblem result;
    Vec3d below{};
    for (int cube = 0; cube < cubes; ++cube) {
      const Vec3d velocity = Vec3d{-1, 0, 0} + kick * random.normalVector();
      for (int i = 4 * cube; i < 4 * cube + 4; ++i) {
        for (int j = 4 * std::max(cube - 1, 0); j < 4 * std::min(cube + 2, cubes); ++j) {
          appendBlock(result, j, coupling(i, j));
        }
        closeRow(result, velocity - below, random.uniform(leastFriction, mostFriction));
      }
      below = velocity;
    }
    return result;
  }
};

constexpr CubeTower topHeavyTower{.massRatio = 1e4, .kick = 0.1};

// Written apart from the solver's, in long double.
double independentResidual(const BlockProblem& problem, const std::vector<Vec3d>& percussions) {
  using Wide = long double;
  Wide squares = 0;
  Wide scale = 0;
  for (int i = 0; i < problem.count(); ++i) {
    Vec3<Wide> u = problem.constant[i].as<Wide>();
    scale += dot(u, u);
    for (int k = problem.rowStart[i]; k < problem.rowStart[i + 1]; ++k) {
      u += problem.blocks[k].as<Wide>() * percussions[problem.columns[k]].as<Wide>();
    }
    const Wide mu = problem.friction[i];
    u.x += mu * std::hypot(u.y, u.z);
    Vec3<Wide> z = percussions[i].as<Wide>() - u;
    if (const Wide radius = std::hypot(z.y, z.z); z.x < 0 || radius > mu * z.x) {
      const Wide s = std::max<Wide>((z.x + mu * radius) / (1 + mu * mu), 0);
      z = s > 0 ? s * Vec3<Wide>{1, mu * z.y / radius, mu * z.z / radius} : Vec3<Wide>{};
    }
    z -= percussions[i].as<Wide>();
    squares += dot(z, z);
  }
  return static_cast<double>(std::sqrt(squares / scale));
}

Solution expectSolved(const BlockProblem& problem) {
  Solution solution = solveByNewton(problem, {}, tightLimits);
  EXPECT_TRUE(solution.outcome.converged);
  EXPECT_FALSE(solution.outcome.diverged);
  EXPECT_LT(independentResidual(problem, solution.percussions), 1.01e-8);
  return solution;
}

TEST(Newton, ALoneContactOpensSticksOrSlides) {
  const auto error = [](Vec3d constant, Vec3d expected) {
    return length(expectSolved(loneContact({2, 4, 4}, constant, 0.5)).percussions[0] - expected);
  };
  EXPECT_EQ(error({1, 3, 4}, {0, 0, 0}), 0);
  EXPECT_LT(error({-20, 3, 4}, {10, -0.75, -1}), 1e-7);
  EXPECT_LT(error({-2, 3, 4}, {1, -0.3, -0.4}), 1e-7);
}

TEST(Newton, TheGroundCarriesTheWeightOfATopHeavyTower) {
  const CubeTower tower{.massRatio = 1e4};
  const Solution solution = expectSolved(tower.problem());
  double weight = 0;
  for (int cube = 0; cube < tower.cubes; ++cube) weight += tower.mass(cube);
  double carried = 0;
  for (int i = 0; i < 4; ++i) carried += solution.percussions[i].x;
  EXPECT_NEAR(carried / weight, 1, 1e-6);
  EXPECT_LT(solution.outcome.iterations, 500) << "sweeps alone need many thousands";
}

TEST(Newton, SolvesForAnyFriction) {
  for (const double massRatio : {1.0, 1e4}) {
    expectSolved(CubeTower{.massRatio = massRatio, .kick = 0.3}.problem());
    for (const double friction : {0.0, 1e-12, 0.3, 10.0}) {
      SCOPED_TRACE(testing::Message() << "mass ratio " << massRatio << ", friction " << friction);
      expectSolved(CubeTower{8, massRatio, 0.3, friction, friction}.problem());
    }
  }
}

TEST(Newton, SolvesAnUnsymmetricProblem) {
  BlockProblem problem = topHeavyTower.problem();
  for (Block& block : problem.blocks) block.y = 1.3 * block.y;
  expectSolved(problem);
}

// Scaling by a power of two is exact, so this also shows that a run repeats.
TEST(Newton, TheUnitOfVelocityChangesNoBit) {
  const Solution reference = expectSolved(topHeavyTower.problem());
  for (const double unit : {0x1p-40, 0x1p20}) {
    BlockProblem problem = topHeavyTower.problem();
    for (Vec3d& c : problem.constant) c = unit * c;
    std::vector<Vec3d> percussions = expectSolved(problem).percussions;
    for (Vec3d& p : percussions) p = (1 / unit) * p;
    EXPECT_EQ(percussions, reference.percussions);
  }
}

TEST(Newton, ASolvedStartTakesNoIteration) {
  const BlockProblem problem = topHeavyTower.problem();
  const Solution again = solveByNewton(problem, expectSolved(problem).percussions, tightLimits);
  EXPECT_TRUE(again.outcome.converged);
  EXPECT_EQ(again.outcome.iterations, 0);
  EXPECT_EQ(again.history.size(), 1U);
}

TEST(Newton, NothingToSolveIsSolved) {
  EXPECT_TRUE(solveByNewton({}, {}, tightLimits).outcome.converged);
  const Solution idle = solveByNewton(loneContact({1, 1, 1}, {}, 0.5), {{1, 2, 3}}, tightLimits);
  EXPECT_TRUE(idle.outcome.converged);
  EXPECT_EQ(idle.outcome.residual, 0);
  EXPECT_EQ(idle.percussions[0], Vec3d{});
}

TEST(Newton, CopesWithZerosOnTheDiagonal) {
  expectSolved(loneContact({1, 0, 0}, {-1, 2, 0}, 0.5));
  BlockProblem problem = topHeavyTower.problem();
  appendBlock(problem, problem.count(), {});
  closeRow(problem, {1, 1, 0}, 0.5);
  expectSolved(problem);
}

// A body between two walls that close in. P grows without bound, which must not pass for a solution
// when the body is so heavy that P − û rounds to P.
TEST(Newton, AnInfeasibleProblemEndsUnconverged) {
  for (const double mobility : {0.0, 1e-20, 1.0}) {
    BlockProblem problem;
    for (const double sign : {mobility, -mobility}) {
      appendBlock(problem, 0, diagonalMatrix({sign, sign, sign}));
      appendBlock(problem, 1, diagonalMatrix({-sign, -sign, -sign}));
      closeRow(problem, {-1, 0, 0}, 0.5);
    }
    const Solution solution = solveByNewton(problem, {}, tightLimits);
    EXPECT_FALSE(solution.outcome.converged);
    EXPECT_FALSE(solution.outcome.diverged);
    EXPECT_NEAR(solution.outcome.residual, 1, 1e-3);
  }
}

TEST(Newton, KeepsToTheCapAndReturnsItsBestIterate) {
  const BlockProblem problem = topHeavyTower.problem();
  const Solution solution =
      solveByNewton(problem, {}, {.iterations = 17, .tolerance = 1e-8, .checkEvery = 7});
  EXPECT_FALSE(solution.outcome.converged);
  EXPECT_NEAR(solution.outcome.residual, independentResidual(problem, solution.percussions), 1e-12);
  std::vector<int> checks;
  for (const ResidualSample& sample : solution.history) {
    checks.push_back(sample.iteration);
    EXPECT_GE(sample.residual, solution.outcome.residual);
  }
  EXPECT_EQ(checks, (std::vector{0, 7, 14, 17}));

  for (int cap = 0; cap < 200; cap += 13) {
    const SolverLimits limits{.iterations = cap, .tolerance = 0};
    EXPECT_EQ(solveByNewton(problem, {}, limits).outcome.iterations, cap);
  }
}

TEST(Newton, ReportsDivergence) {
  const BlockProblem problem = CubeTower{}.problem();
  const SolverOutcome overstepped = solveByNewton(problem, {}, {.relaxation = 10}).outcome;
  EXPECT_TRUE(overstepped.diverged);
  EXPECT_FALSE(overstepped.converged);

  const std::vector<Vec3d> broken(problem.count(), {std::nan(""), 0, 0});
  EXPECT_TRUE(solveByNewton(problem, broken, tightLimits).outcome.diverged);
}

TEST(Newton, EliminationSolvesASystemWithAnUnsymmetricPattern) {
  constexpr int count = 30;
  Random random(2);
  const auto randomBlock = [&] {
    return Block{random.normalVector(), random.normalVector(), random.normalVector()};
  };
  BlockProblem problem;
  newton::Vector expected;
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < count; ++j) {
      if (j == i || random.uniform() < 0.1) appendBlock(problem, j, randomBlock());
    }
    closeRow(problem, {}, 0);
    expected.push_back(random.normalVector());
  }
  std::vector<newton::ContactEquations> equations;
  for (int i = 0; i < count; ++i) {
    const Block own = randomBlock();
    const Block coupling = randomBlock();
    const Vec3d right = own * expected[i] + coupling * newton::slip(problem, expected, i);
    const bool known = i % 4 == 0;
    equations.push_back({own, coupling, known ? expected[i] : right, known});
  }

  const auto plan = newton::planElimination(problem, 1e6).value_or(newton::EliminationPlan{});
  ASSERT_EQ(plan.order.size(), expected.size());
  const newton::Vector x = newton::Elimination(problem, plan).solve(equations);
  for (int i = 0; i < count; ++i) EXPECT_LT(length(x[i] - expected[i]), 1e-8);
  EXPECT_FALSE(newton::planElimination(problem, plan.work - 1));
}

}  // namespace
}  // namespace lockstep
