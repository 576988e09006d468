// `lockstep solve`: one FCLIB problem, with one solver or with each in turn.
#include "app/cli/commands.hpp"
#include "app/cli/solving.hpp"
#include "app/session/console.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "engine/io/file/files.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::cli {
namespace {

// The rows appear one by one, since a dense solver can take minutes.
std::vector<Solved> compareSolvers(Platforms& platforms, Options options,
                                   const ContactProblem& problem, const FclibLayout& layout,
                                   bool asJson) {
  constexpr std::string_view columns = "{:<13}{:<9}{:>10}{:>11}{:>11}  {}\n";
  if (!asJson)
    say(stdout,
        fmt::format(columns, "solver", "backend", "iterations", "residual", "ms", "outcome"));
  std::vector<Solved> results;
  Json rows = Json::array();
  // The CPU has every solver, and the GPU runs those that it has.
  const Platform& platform =
      options.backend == automatic ? platforms.cpu() : choosePlatform(platforms, options);
  for (const Variant& solver : platform.variants(Axis::solver)) {
    options.settings.solver = solver.name;
    try {
      const Solved& result = results.emplace_back(solveProblem(platforms, options, problem));
      const SolverOutcome& outcome = result.outcome();
      rows.push_back(factsOf(result, layout));
      if (asJson) continue;
      say(stdout, fmt::format(columns, solver.name, result.plan.platform->name(),
                              outcome.iterations, fmt::format("{:.1e}", outcome.residual),
                              fmt::format("{:.2f}", result.run.solveMs),
                              outcome.converged   ? "converged"
                              : outcome.diverged  ? "diverged"
                              : outcome.outOfTime ? "out of time"
                                                  : "at the cap"));
    } catch (const InputError& reason) {
      rows.push_back({{"solver", solver.name}, {"skipped", reason.what()}});
      tell(fmt::format("skipped {}: {}", solver.name, reason.what()));
    }
  }
  if (results.empty()) throw InputError("no solver can take this problem");
  if (asJson) say(stdout, jsonText({{"results", rows}}, 2) + '\n');
  return results;
}

// A NaN is no least residual.
const Solved& bestOf(const std::vector<Solved>& results) {
  return *std::ranges::min_element(results, {}, [](const Solved& each) {
    return std::pair(!each.outcome().converged, std::fmin(each.outcome().residual, HUGE_VAL));
  });
}

// A row for each contact, and then one for each equality.
void writePercussions(std::ostream& out, const std::vector<Vec3d>& blocks,
                      const FclibLayout& layout) {
  const bool withMultipliers = layout.equalities > 0;
  out << "r_n,r_t1,r_t2" << (layout.rolling ? ",r_r1,r_r2" : "")
      << (withMultipliers ? ",lambda\n" : "\n");
  for (int k = 0; k < layout.contactBlocks(); k += layout.blocksPerContact()) {
    out << fmt::format("{},{},{}", blocks[k].x, blocks[k].y, blocks[k].z);
    if (layout.rolling) out << fmt::format(",{},{}", blocks[k + 1].y, blocks[k + 1].z);
    out << (withMultipliers ? ",\n" : "\n");
  }
  for (int k = layout.contactBlocks(); k < layout.blocks(); ++k)
    out << fmt::format("{}{}\n", layout.rolling ? ",,,,," : ",,,", blocks[k].x);
}

void writeOutputs(const Request& request, const std::vector<Solved>& results,
                  const FclibLayout& layout, bool compared) {
  if (!request.percussions.empty()) {
    replaceFile(request.percussions, [&](std::ostream& out) {
      writePercussions(out, bestOf(results).run.solution.percussions, layout);
    });
  }
  if (!request.history.empty()) {
    replaceFile(request.history, [&](std::ostream& out) {
      out << (compared ? "solver," : "") << "iteration,ms,residual\n";
      for (const auto& [plan, run] : results) {
        const std::string name = compared ? plan.settings.solver + "," : "";
        for (const auto& [iteration, ms, residual] : run.solution.history)
          out << fmt::format("{}{},{},{}\n", name, iteration, ms, residual);
      }
    });
  }
}

}  // namespace

void solve(const Request& request) {
  Layer given = request.options;
  const bool compares = given.get<std::string>("solver") == "all";
  if (compares) given.remove("solver");
  const Options options = optionsForSolving(given);
  requireDistinctOutputs({request.percussions, request.history}, {request.input});
  FclibFile file = readFclib(request.input);
  for (const std::string& warning : file.warnings) tell(warning);
  const ContactProblem problem{std::move(file.problem), std::vector<Vec3d>(file.layout.blocks())};

  Platforms platforms;
  const std::vector<Solved> results =
      compares ? compareSolvers(platforms, options, problem, file.layout, request.json)
               : std::vector{solveProblem(platforms, options, problem)};
  writeOutputs(request, results, file.layout, compares);
  if (!compares) printFacts(factsOf(results.front(), file.layout), request.json);
  const Solved& best = bestOf(results);
  if (!best.outcome().converged) throw FellShort(whyNotConverged(best));
}

}  // namespace lockstep::cli
