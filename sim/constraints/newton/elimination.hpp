// Sparse Gaussian elimination by 3 × 3 blocks, for the linear systems of Newton's method.
#pragma once

#include "sim/constraints/newton/block_algebra.hpp"
#include "sim/constraints/newton/elimination_plan.hpp"

namespace lockstep::newton {

// One contact's three equations: A x_i + B (G x)_i = b.
struct ContactEquations {
  Block own;      // A
  Block scaling;  // B
  Vec3d right;    // b
  bool known;     // x_i = b, whatever A and B are, and the contact costs nothing to eliminate
};

class Elimination {
 public:
  Elimination(const BlockProblem& problem, const EliminationPlan& plan);

  // It pivots only within a block. If a pivot block is singular, x is not finite.
  const Vector& solve(const std::vector<ContactEquations>& equations);

 private:
  void loadRow(int i, const std::vector<ContactEquations>& equations);
  void reduceRow(int i, const std::vector<ContactEquations>& equations);

  const BlockProblem& problem_;
  const EliminationPlan& plan_;
  std::vector<std::vector<Block>> upper_;  // U, at the columns plan_.later; its diagonal is I
  std::vector<Block> row_;                 // the one being reduced, indexed by column
  Vector x_;
};

}  // namespace lockstep::newton
