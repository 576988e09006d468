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

std::vector<Vec3d> vectorsFrom(const Vectors& array) {
  std::vector<Vec3d> vectors(array.shape(0));
  for (std::size_t i = 0; i < vectors.size(); ++i)
    vectors[i] = {array(i, 0), array(i, 1), array(i, 2)};
  return vectors;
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
nb::tuple solveEntries(const Ids& rows, const Ids& columns, const Numbers& values, const Vectors& q,
                       const Numbers& friction, const Vectors& guess, const SettingTexts& settings,
                       nb::handle console) {
  const Options options = optionsForSolve(settings);
  Platforms platforms;
  cli::Solved solved;
  LongCall(console).run([&] {
    std::vector<MatrixEntry> entries(values.size());
    for (std::size_t k = 0; k < entries.size(); ++k)
      entries[k] = {static_cast<int>(rows(k)), static_cast<int>(columns(k)), values(k)};
    BlockProblem blocks = assembleLocalProblem(entries, vectorsFrom(q));
    blocks.friction.assign(friction.data(), friction.data() + friction.size());
    solved = cli::solveProblem(platforms, options, {std::move(blocks), vectorsFrom(guess)});
  });
  std::vector<Vector3> percussions;
  for (const auto& [x, y, z] : solved.run.solution.percussions) percussions.push_back({x, y, z});
  std::vector<Vector3> history;
  for (const auto& [iteration, ms, residual] : solved.run.solution.history)
    history.push_back({static_cast<double>(iteration), ms, residual});
  return nb::make_tuple(cli::jsonText(cli::factsOf(solved), -1), toNumpy(std::move(percussions)),
                        toNumpy(std::move(history)),
                        solved.outcome().converged ? "" : cli::whyNotConverged(solved));
}

}  // namespace

void bindSolve(nb::module_& module) { module.def("solve", solveEntries); }

}  // namespace lockstep::python
