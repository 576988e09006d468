#include "app/control/results.hpp"

#include <fmt/core.h>

#include "app/control/console.hpp"
#include "app/control/scene_base.hpp"
#include "app/io/contacts_csv.hpp"
#include "app/io/fclib.hpp"
#include "app/io/files.hpp"
#include "app/io/video.hpp"
#include "sim/contact/contact_problem.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

void requireWritableOutputs(const Scene& scene) {
  const Options& options = scene.options;
  std::vector outputs{options.screenshot, options.video,     options.timings, options.trace,
                      options.contacts,   options.wallLoads, options.fclib,   options.diagnostics};
  requireDistinctOutputs(outputs, {lineageOf(scene.input).root});
  if (isFrameSequence(options.video)) requireNoEarlierFrames(options.video);
  // Only --out may replace the input, with its later state.
  outputs.push_back(options.out);
  requireDistinctOutputs(outputs, {});
  if (options.every > 0 && options.out.empty())
    throw InputError("--every needs --out, which names the series: --out run.hdf5 --every 100");
  if (!scene.world.isRigid() &&
      !(options.contacts.empty() && options.wallLoads.empty() && options.fclib.empty()))
    throw InputError(scene.input + " has no solid bodies, and so no contacts to write");
}

void writeNextProblem(const std::filesystem::path& path, Simulation& simulation) {
  const ContactProblem problem = simulation.nextProblem();
  writeFclib(path, blocksOf(problem), problem.start,
             fmt::format("{}, step {}", std::filesystem::path(simulation.input()).stem().string(),
                         simulation.step() + 1));
}

void reportSnapshots(Journal& journal) {
  std::optional<std::string> failure;
  for (Notice& notice : journal.takeNotices()) {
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

void Ending::writeTables(const Options& options, Simulation& simulation, TimingHistory& history,
                         Journal& journal) {
  if (interrupted() && !options.out.empty())
    tell(fmt::format("saving {}; another Ctrl-C leaves without it", options.out.string()));
  attempt([&] { simulation.finish(); });
  attempt([&] { simulation.makeLastVisits(); });
  // Before --out, so that their copies of the bodies are gone when it makes its own.
  journal.finishSnapshots();
  attempt([&] { reportSnapshots(journal); });
  attempt([&] {
    if (options.out.empty()) return;
    const Snapshot snapshot = simulation.snapshot();
    for (const std::string& warning : writeSnapshot(options.out, snapshot)) tell(warning);
    if (failure_) tell(savedNote(options.out, snapshot));
  });
  attempt([&] { journal.finishDiagnostics(); });
  const World* world = nullptr;
  const auto writeTable = [&](const std::filesystem::path& path, auto write) {
    if (path.empty()) return;
    if (world == nullptr) world = &simulation.currentWorld();
    write(path, *world);
  };
  attempt([&] { writeTable(options.contacts, writeContactsCsv); });
  attempt([&] { writeTable(options.wallLoads, writeWallLoadsCsv); });
  attempt([&] {
    if (!options.fclib.empty()) writeNextProblem(options.fclib, simulation);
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
          simulation.options().units,
          history.medianMsPerStep(),
          diagnostics,
          simulation.readingsOf(diagnostics),
          simulation.difference(),
          simulation.world().isRigid() ? std::optional(simulation.contactReport()) : std::nullopt,
          std::move(transfer)};
}

}  // namespace lockstep
