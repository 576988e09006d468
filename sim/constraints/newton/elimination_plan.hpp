// The symbolic factorisation: the order in which contacts are eliminated, and the resulting
// fill-in.
#pragma once

#include <optional>
#include <vector>

#include "sim/constraints/block_problem.hpp"

namespace lockstep::newton {

struct EliminationPlan {
  std::vector<int> order;
  // For each contact, those that it is coupled to once the fill is added.
  std::vector<std::vector<int>> earlier;  // in the order of elimination
  std::vector<std::vector<int>> later;
  double work = 0;  // products of blocks, in one elimination
};

// Returns nothing if an elimination would take more than `workLimit` block products.
std::optional<EliminationPlan> planElimination(const BlockProblem& problem, double workLimit);

}  // namespace lockstep::newton
