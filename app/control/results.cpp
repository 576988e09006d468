#include "app/control/results.hpp"

#include "app/control/console.hpp"
#include "app/io/bodies_csv.hpp"
#include "app/io/files.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

void requireWritableOutputs(const Scene& scene) {
  const Options& options = scene.options;
  for (const auto& path :
       {options.out, options.screenshot, options.video, options.timings, options.trace}) {
    if (!path.empty()) requireWritable(path);
  }
  // --out may replace the input with its later state, but nothing else may replace either.
  const auto resolved = [](const std::filesystem::path& path) {
    return path.empty() ? path : weakly_canonical(absolute(path));
  };
  for (const auto& path : {options.screenshot, options.video, options.timings, options.trace}) {
    if (path.empty() ||
        (resolved(path) != resolved(scene.input) && resolved(path) != resolved(options.out)))
      continue;
    throw InputError(path.string() + " is also the file of bodies, which would be lost");
  }
}

void Ending::attempt(const std::function<void()>& part) {
  try {
    part();
  } catch (const std::exception& error) {
    if (failure_) {
      tell(error.what());
    } else {
      failure_ = std::current_exception();
    }
  }
}

void Ending::writeTables(const Options& options, Simulation& simulation, TimingHistory& history) {
  attempt([&] { simulation.finish(); });
  attempt([&] {
    if (options.out.empty()) return;
    writeBodiesCsv(options.out, simulation.currentWorld(),
                   simulation.plan().settings.kernel != notUsed);
  });
  attempt([&] {
    history.credit(simulation.takeTimeReports());
    if (!options.timings.empty()) history.writeCsv(options.timings);
  });
  attempt([&] {
    if (!options.trace.empty()) history.writeTrace(options.trace);
  });
}

void Ending::throwIfFailed() const {
  if (failure_) std::rethrow_exception(failure_);
}

Summary summarize(Simulation& simulation, const TimingHistory& history,
                  std::optional<std::string> transfer) {
  const Diagnostics diagnostics = simulation.measureDiagnostics();
  return {simulation.world().count(),
          simulation.step(),
          simulation.time(),
          std::string(simulation.plan().platform->name()),
          simulation.plan().settings,
          history.medianMsPerStep(),
          diagnostics,
          simulation.readingsOf(diagnostics),
          simulation.difference(),
          simulation.world().isRigid() ? std::optional(simulation.backend().contactReport())
                                       : std::nullopt,
          std::move(transfer)};
}

}  // namespace lockstep
