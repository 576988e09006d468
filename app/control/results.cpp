#include "app/control/results.hpp"

#include "app/control/console.hpp"
#include "app/io/bodies_csv.hpp"
#include "app/io/files.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

void requireWritableOutputs(const Options& options) {
  for (const auto& path : {options.out, options.screenshot, options.video, options.timings}) {
    if (!path.empty()) requireWritable(path);
  }
  if (!options.out.empty() && !options.timings.empty() &&
      weakly_canonical(absolute(options.out)) == weakly_canonical(absolute(options.timings))) {
    throw InputError("out and timings name the same file, " + options.out.string());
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
}

void Ending::throwIfFailed() const {
  if (failure_) std::rethrow_exception(failure_);
}

Summary summarize(Simulation& simulation, const TimingHistory& history,
                  std::optional<std::string> transfer) {
  const Energy energy = simulation.measureEnergy();
  return {simulation.world().count(),
          simulation.step(),
          simulation.time(),
          std::string(simulation.plan().platform->name()),
          simulation.plan().settings,
          history.medianMsPerStep(),
          energy,
          simulation.energyError(energy),
          simulation.world().isRigid() ? std::optional(simulation.backend().contactReport())
                                       : std::nullopt,
          std::move(transfer)};
}

}  // namespace lockstep
