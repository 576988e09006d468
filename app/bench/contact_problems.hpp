// Random contact problems for the solver benchmark, and a reference computation of their residual.
#pragma once

#include <filesystem>

#include "sim/constraints/contact_problem.hpp"

namespace lockstep::bench {

// Contacts between random pairs of bodies, about four per body, with a non-zero initial guess.

ContactProblem randomContactProblem(int contacts, std::uint64_t seed);

// Computed in double precision from the matrix, independently of any solver.
double residualOf(const BlockProblem& problem, const std::vector<Vec3d>& percussions);

// Writes JSON: the matrix G as triplets, the vector c, the initial guess and the friction.
void saveProblem(const ContactProblem& problem, const std::filesystem::path& path);

}  // namespace lockstep::bench
