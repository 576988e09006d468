#include "app/session/outputs/output_writer.hpp"

#include <fmt/core.h>

#include "engine/io/orbits/write_elements.hpp"
#include "engine/io/series.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

void OutputWriter::follow(Readout& simulation) {
  if (closed_) return;
  const bool first = !std::exchange(followedAny_, true);
  if (first) namedByFile_ = outputsNamedByFile(launch_);
  const auto unlessMixed = [&](const char* flag, auto start) {
    try {
      (this->*start)(simulation, first && mayOverwrite(simulation.scene()));
      return true;
    } catch (const InputError& error) {
      if (first) throw;
      simulation.note(fmt::format("{} has stopped: {}", flag, error.what()));
      return false;
    }
  };
  // Attach the rows first, so that each snapshot can record the row of its own step.
  if (!launch_.diagnostics.empty()) unlessMixed("--diagnostics", &OutputWriter::followRows);
  if (launch_.every > 0 && !launch_.elements.empty()) followElements(simulation);
  if (!launch_.cluster.empty()) followCluster(simulation);
  seriesIsAnothers_ = launch_.every > 0 && !launch_.out.empty() &&
                      !unlessMixed("--every", &OutputWriter::followSeries);
}

void OutputWriter::followRows(Readout& simulation, bool overwrite) {
  const auto file = std::make_shared<DiagnosticsFile>(launch_.diagnostics, simulation, overwrite);
  simulation.every(launch_.diagnosticsEvery, Ends::always,
                   [file](Readout& at) { file->addRow(at); });
}

void OutputWriter::followElements(Readout& simulation) const {
  const auto file = std::make_shared<ElementsFile>(launch_.elements);
  simulation.every(launch_.every, Ends::always, [file](Readout& at) {
    file->addRows(at.currentWorld(), at.options().settings.gravitationalConstant);
  });
}

void OutputWriter::followCluster(Readout& simulation) const {
  const auto file = std::make_shared<GrowingTable>(launch_.cluster);
  simulation.every(launch_.diagnosticsEvery, Ends::always, [file](Readout& at) {
    const ClusterCensus census = at.clusterCensus();
    file->add(
        "step,time,bodies,x,y,z,core_radius,half_mass_radius,bound_mass,relaxation_time,binaries,"
        "hardest",
        [&](std::ostream& out) {
          out << fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}\n", at.totalSteps(), at.time(),
                             at.world().count(), census.center.x, census.center.y, census.center.z,
                             census.coreRadius, census.halfMassRadius, census.boundMass,
                             census.relaxationTime, census.binaries.size(),
                             census.binaries.empty() ? 0 : census.binaries.front().hardness);
        });
  });
}

void OutputWriter::followSeries(Readout& simulation, bool overwrite) {
  for (const auto& file : conflictingMembers(launch_.out, simulation.scene(), overwrite))
    std::filesystem::remove(file);
  branch_ = simulation.scene().provenance.mark.branch;
  lastEarlierStep_ = 0;
  seriesStopped_ = false;
  for (const auto& member : framesNamedAfter(launch_.out))
    lastEarlierStep_ = std::max(lastEarlierStep_, stepOfMember(launch_.out, member).value_or(0));
  simulation.every(launch_.every, Ends::ifDue, [this](Readout& at) { addMember(at); });
}

void OutputWriter::keepReceipts(const Readout& simulation) const {
  if (!closed_) lockstep::keepReceipts(namedByFile_, simulation.scene());
}

void OutputWriter::close(std::exception_ptr failure) {
  closed_ = true;
  failureAtClosing_ = std::move(failure);
}

void OutputWriter::saveCheckpoint(Readout& simulation) {
  // Wait for queued checkpoints, or their names would still look unused.
  writer_.waitUntilIdle();
  writer_.save(unusedName("checkpoint", ".hdf5"), simulation, SnapshotWriter::Report::successToo);
}

void OutputWriter::addMember(Readout& simulation) {
  using enum SnapshotWriter::Report;
  const std::filesystem::path member = memberName(launch_.out, simulation.totalSteps());
  const Provenance& from = simulation.scene().provenance;
  // A resumed run does not rewrite the snapshot that it started from.
  const bool goesOn = from.inheritsSeries || from.read(member);
  if (seriesStopped_ || (simulation.step() == 0 && goesOn && is_regular_file(member))) return;
  if (from.mark.branch != branch_ && simulation.totalSteps() <= lastEarlierStep_) {
    seriesStopped_ = true;
    return simulation.note(
        "--every has stopped: this run was changed, and the series has later members of one that "
        "was not");
  }
  // Warnings about what the format cannot hold are the same for every member, so show them once.
  writer_.save(member, simulation, seriesBegun_ ? errors : warningsToo);
  seriesBegun_ = true;
}

}  // namespace lockstep
