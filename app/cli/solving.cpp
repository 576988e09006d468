#include "app/cli/solving.hpp"

#include "app/session/console.hpp"

namespace lockstep::cli {
namespace {

// Up to here the CPU's Newton steps reach a small residual sooner than a GPU's sweeps do.
constexpr int mostContactsForNewton = 20000;

Plan planFor(Platforms& platforms, Options options, int contacts) {
  Settings& settings = options.settings;
  if (settings.solver == automatic) {
    const bool onCpu = (options.backend == automatic && contacts <= mostContactsForNewton) ||
                       &choosePlatform(platforms, options) == &platforms.cpu();
    const bool suitsNewton = settings.precision == Precision::float64 && !settings.limits.classic();
    settings.solver = onCpu && suitsNewton ? newtonSolver : "accelerated";
  }
  return {&choosePlatform(platforms, options), options.settings};
}

}  // namespace

Options optionsForSolving(const Layer& given) {
  return optionsFrom(
      given, optionsFrom({{"precision", "double"}, {"tol", "1e-8"}, {"iterations", "10000"}}));
}

Solved solveProblem(Platforms& platforms, const Options& options, const ContactProblem& problem) {
  const Plan plan = planFor(platforms, options, problem.count());
  const SolverTrial trial = plan.platform->prepareSolve(problem, plan.settings);
  // A GPU's first launch loads the kernel, which is no part of solving.
  if (plan.platform != &platforms.cpu()) trial({.iterations = 0});
  return {plan, trial(plan.settings.limits)};
}

Json factsOf(const FclibLayout& layout) {
  Json facts{{"contacts", layout.contacts}};
  if (layout.rolling) facts["rolling_friction"] = true;
  if (layout.equalities > 0) facts["equalities"] = layout.equalities;
  return facts;
}

Json factsOf(const Solved& result, const FclibLayout& layout) {
  Json facts = factsOf(layout);
  facts.update({{"backend", result.plan.platform->name()},
                {"solver", result.plan.settings.solver},
                {"precision", nameOf(result.plan.settings.precision)},
                {"iterations", result.outcome().iterations},
                {"residual", result.outcome().residual},
                {"converged", result.outcome().converged},
                {"diverged", result.outcome().diverged},
                {"out_of_time", result.outcome().outOfTime},
                {"ms", result.run.solveMs}});
  return facts;
}

std::string whyNotConverged(const Solved& result) {
  const Settings& settings = result.plan.settings;
  const SolverOutcome& outcome = result.outcome();
  return outcome.diverged
             ? fmt::format("{} diverged at relaxation {}", settings.solver,
                           settings.limits.relaxation)
             : fmt::format("{} did not converge: the residual is {:.3g} after {} iterations{}",
                           settings.solver, outcome.residual, outcome.iterations,
                           unconvergedHint(settings, outcome));
}

}  // namespace lockstep::cli
