// lockstep._core.solve, on the entries of W.
#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/solving.hpp"
#include "engine/io/fclib/assemble.hpp"
#include "engine/library/access.hpp"
#include "python/bindings/arrays.hpp"
#include "python/bindings/long_call.hpp"

namespace lockstep::python {
namespace {

std::vector<double> listFrom(const Numbers& array) {
  return {array.data(), array.data() + array.size()};
}

Options optionsForSolve(const SettingTexts& texts) {
  const Layer given = layerFrom(settingsOf(texts));
  for (const Assignment& each : given) {
    if (std::ranges::count(cli::solvingOptions, each.name()) == 0)
      each.fail("is not an option of solve");
  }
  return cli::optionsForSolving(given);
}

// Returns the facts as JSON, the percussions, the history, and why it has not converged, if so.
// The unknowns that are left after the contacts' are the multipliers of equalities.
nb::tuple solveEntries(const Ids& rows, const Ids& columns, const Numbers& values, const Numbers& q,
                       const Numbers& friction, const Numbers& rollingFriction,
                       const Numbers& guess, const SettingTexts& settings, nb::handle console) {
  FclibLayout layout{.contacts = static_cast<int>(friction.size()),
                     .rolling = rollingFriction.size() > 0};
  layout.equalities = static_cast<int>(q.size()) - layout.contactUnknowns();
  const Options options = optionsForSolve(settings);
  Platforms platforms;
  cli::Solved solved;
  LongCall(console).run([&] {
    std::vector<MatrixEntry> entries(values.size());
    for (std::size_t k = 0; k < entries.size(); ++k)
      entries[k] = {static_cast<int>(rows(k)), static_cast<int>(columns(k)), values(k)};
    BlockProblem blocks = assembleLocalProblem(
        {layout, listFrom(friction), listFrom(rollingFriction)}, std::move(entries), listFrom(q));
    solved = cli::solveProblem(platforms, options,
                               {std::move(blocks), layout.inBlocks(listFrom(guess))});
  });
  std::vector<Vector3> history;
  for (const auto& [iteration, ms, residual] : solved.run.solution.history)
    history.push_back({static_cast<double>(iteration), ms, residual});
  return nb::make_tuple(cli::jsonText(cli::factsOf(solved, layout), -1),
                        toNumpy(layout.oneByOne(solved.run.solution.percussions)),
                        toNumpy(std::move(history)),
                        solved.outcome().converged ? "" : cli::whyNotConverged(solved));
}

}  // namespace

void bindSolve(nb::module_& module) { module.def("solve", solveEntries); }

}  // namespace lockstep::python
