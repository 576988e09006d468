// One contact problem and one solver, for `lockstep solve` and for Python.
#pragma once

#include "app/cli/json.hpp"
#include "engine/config/plan.hpp"
#include "engine/io/fclib/layout.hpp"
#include "sim/constraints/contact_problem.hpp"

namespace lockstep::cli {

// On top of defaults that aim higher than a simulation's.
Options optionsForSolving(const Layer& given);

struct Solved {
  Plan plan;
  SolverRun run;

  [[nodiscard]] const SolverOutcome& outcome() const { return run.solution.outcome; }
};

Solved solveProblem(Platforms& platforms, const Options& options, const ContactProblem& problem);

// The number of contacts, and of equalities and whether they roll, where a problem has those.
Json factsOf(const FclibLayout& layout);
Json factsOf(const Solved& result, const FclibLayout& layout);
std::string whyNotConverged(const Solved& result);

}  // namespace lockstep::cli
