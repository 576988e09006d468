// Random contact problems for the solvers' benchmark, and a plain reading of what they mean.
#pragma once

#include <filesystem>

#include "sim/constraints/contact_problem.hpp"

namespace lockstep::bench {

// Contacts between random pairs of bodies, about four a body, with a start that is not zero.

ContactProblem randomContactProblem(int contacts, std::uint64_t seed);

// In double, from the matrix, and with none of a solver's bookkeeping.
double residualOf(const BlockProblem& problem, const std::vector<Vec3d>& percussions);

// As JSON: G in triplets, c, the start and the friction.
void saveProblem(const ContactProblem& problem, const std::filesystem::path& path);

}  // namespace lockstep::bench
