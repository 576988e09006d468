// The CPU's solver for small residuals on the exact Coulomb problem.
#pragma once

#include <vector>

#include "sim/constraints/block_problem.hpp"
#include "sim/core/settings.hpp"

namespace lockstep {

// Iterates from `start`, or from zero if that is empty, and returns the best iterate that it
// checked. A sweep or a Newton step is one iteration. No choice depends on the clock, so the result
// repeats bit for bit.
Solution solveByNewton(const BlockProblem& problem, std::vector<Vec3d> start,
                       const SolverLimits& limits);

}  // namespace lockstep
