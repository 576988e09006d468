#include "app/session/outputs/results.hpp"

#include <fmt/core.h>

#include "app/session/console.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "engine/io/orbits/write_elements.hpp"
#include "engine/io/table/write_contacts.hpp"
#include "sim/constraints/contact_problem.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

void writeNextProblem(const std::filesystem::path& path, Readout& simulation) {
  const ContactProblem problem = simulation.nextProblem();
  writeFclib(path, blocksOf(problem), problem.start,
             fmt::format("{}, step {}", std::filesystem::path(simulation.input()).stem().string(),
                         simulation.step() + 1));
}

void reportSnapshots(OutputWriter& outputWriter) {
  std::optional<std::string> failure;
  for (Notice& notice : outputWriter.takeNotices()) {
    if (notice.isError && !failure) {
      failure = std::move(notice.text);
    } else {
      tell(notice.text);
    }
  }
  if (failure) throw std::runtime_error(*failure);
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

void Ending::writeFilesOfRun(Readout& simulation, OutputWriter& outputWriter) {
  const Options& options = outputWriter.launch();
  if (interrupted() && !options.out.empty())
    tell(fmt::format("saving {}; another Ctrl-C leaves without it", options.out.string()));
  attempt([&] { simulation.finish(); });
  attempt([&] { simulation.makeLastVisits(); });
  // Before --out, so that their copies of the bodies are gone when it makes its own.
  outputWriter.finishSnapshots();
  attempt([&] { reportSnapshots(outputWriter); });
  attempt([&] {
    if (options.out.empty()) return;
    if (outputWriter.seriesIsAnothers())
      return tell(options.out.string() + " is left as it was, since its series is another run's");
    const Snapshot snapshot = simulation.snapshot();
    for (const std::string& warning : writeSnapshot(options.out, snapshot)) tell(warning);
    if (failure_) tell(savedNote(options.out, snapshot));
  });
  const World* world = nullptr;
  const auto writeTable = [&](const std::filesystem::path& path, auto write) {
    if (path.empty()) return;
    if (world == nullptr) world = &simulation.currentWorld();
    write(path, *world);
  };
  attempt([&] {
    if (options.every > 0) return;
    writeTable(options.elements, [&](const std::filesystem::path& path, const World& now) {
      ElementsFile(path).addRows(now, simulation.options().settings.gravitationalConstant);
    });
  });
  attempt([&] { writeTable(options.contacts, writeContactsCsv); });
  attempt([&] { writeTable(options.wallLoads, writeWallLoadsCsv); });
  attempt([&] {
    if (!options.measures.empty()) writeMeasuresCsv(options.measures, simulation.measures());
  });
  attempt([&] {
    if (!options.fclib.empty()) writeNextProblem(options.fclib, simulation);
  });
}

std::vector<Notice> Ending::leaveRun(Readout& simulation, OutputWriter& outputWriter) {
  if (outputWriter.closed()) return {};
  Ending ending;
  ending.writeFilesOfRun(simulation, outputWriter);
  outputWriter.keepReceipts(simulation);
  outputWriter.close(ending.failure_);
  try {
    ending.throwIfFailed();
  } catch (const std::exception& error) {
    return {{error.what(), true}};
  }
  const std::filesystem::path& out = outputWriter.launch().out;
  if (out.empty() || outputWriter.seriesIsAnothers()) return {};
  return {{fmt::format("saved {}, at step {}. It stays that run's{}", out.string(),
                       simulation.totalSteps(),
                       outputWriter.launch().every > 0 ? ", and --every has stopped" : "")}};
}

void Ending::writeTables(const Options& options, Readout& simulation, TimingHistory& history,
                         OutputWriter& outputWriter) {
  if (!outputWriter.closed()) writeFilesOfRun(simulation, outputWriter);
  attempt([&] {
    // A checkpoint of a later run may still be on its way.
    outputWriter.finishSnapshots();
    reportSnapshots(outputWriter);
  });
  attempt([&] {
    if (outputWriter.failureAtClosing()) std::rethrow_exception(outputWriter.failureAtClosing());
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

namespace {

std::optional<RivalSummary> rivalSummaryOf(Readout& simulation) {
  Readout* const rival = simulation.rival();
  if (rival == nullptr) return std::nullopt;
  RivalSummary summary{rival->msPerStep(), rival->measure().readings};
  if (rival->backend().scene().ids == simulation.backend().scene().ids)
    summary.difference = differenceBetween(simulation.currentWorld(), rival->currentWorld());
  return summary;
}

}  // namespace

Summary summarize(Readout& simulation, double msPerStep, std::optional<std::string> transfer) {
  const Diagnostics diagnostics = simulation.measureDiagnostics();
  return {
      simulation.world().count(),
      simulation.step(),
      simulation.time(),
      std::string(simulation.plan().platform->name()),
      simulation.plan().settings,
      simulation.options().units,
      msPerStep,
      diagnostics,
      simulation.readingsOf(diagnostics),
      simulation.difference(),
      simulation.world().isOfSolids() ? std::optional(simulation.contactReport()) : std::nullopt,
      std::move(transfer),
      simulation.world().joints.empty()
          ? std::nullopt
          : std::optional(largestJointError(simulation.currentWorld())),
      simulation.world().inlets,
      simulation.world().outlets,
      simulation.measures(0).series,
      simulation.backend().blockReport(),
      hasCensus(simulation.plan()) ? std::optional(simulation.clusterCensus()) : std::nullopt,
      std::ranges::any_of(simulation.world().potentials, &ExternalPotential::moves),
      rivalSummaryOf(simulation)};
}

}  // namespace lockstep
