#include "app/control/journal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "app/control/sample_log.hpp"
#include "app/control/series.hpp"

namespace lockstep {

Journal::Journal(const Options& launch)
    : out_(launch.out),
      every_(launch.every),
      diagnostics_(launch.diagnostics),
      diagnosticsEvery_(launch.diagnosticsEvery) {}

void Journal::follow(Simulation& simulation) {
  if (every_ > 0) {
    warnOfLaterMembers(simulation);
    simulation.every(every_, Simulation::Ends::ifDue, [this](Simulation& at) { addMember(at); });
  }
  if (diagnostics_.empty()) return;
  if (!partial_) partial_.emplace(diagnostics_);
  rows_ = std::ofstream(partial_->path(), std::ios::binary);
  rows_ << sampleCsvHeader();
  keepRowsBefore(simulation.totalSteps());
  simulation.every(diagnosticsEvery_, Simulation::Ends::always,
                   [this](Simulation& at) { addRow(at); });
}

// A run that goes on from a checkpoint goes on with its rows too.
void Journal::keepRowsBefore(std::int64_t step) {
  std::ifstream earlier(diagnostics_, std::ios::binary);
  std::string line;
  const std::string header = sampleCsvHeader();
  if (!std::getline(earlier, line) || !line.starts_with("step,time,") || !header.starts_with(line))
    return;
  // Columns are only ever added at the end, and earlier rows leave them empty.
  const std::string rest(std::ranges::count(header, ',') - std::ranges::count(line, ','), ',');
  while (std::getline(earlier, line) && std::strtoll(line.c_str(), nullptr, 10) < step)
    rows_ << line << rest << '\n';
}

void Journal::warnOfLaterMembers(Simulation& simulation) const {
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(absolute(out_).parent_path(), ignored)) {
    const std::filesystem::path file = out_.parent_path() / entry.path().filename();
    if (stepOfMember(out_, file) <= simulation.totalSteps()) continue;
    return simulation.note(fmt::format(
        "{} is of an earlier run; those that this run does not replace will stay in its series",
        file.string()));
  }
}

bool Journal::endSeries() { return std::exchange(every_, 0) > 0; }

void Journal::saveCheckpoint(Simulation& simulation) {
  // The name of one that is still queued would seem free.
  writer_.waitUntilIdle();
  writer_.save(unusedName("checkpoint", ".hdf5"), simulation, SnapshotWriter::Report::successToo);
}

void Journal::addMember(Simulation& simulation) {
  using enum SnapshotWriter::Report;
  if (stepOfMember(out_, simulation.input()) == simulation.totalSteps()) return;
  // What the format cannot hold is the same for each.
  writer_.save(memberName(out_, simulation.totalSteps()), simulation,
               seriesBegun_ ? errors : warningsToo);
  seriesBegun_ = true;
}

void Journal::addRow(Simulation& simulation) {
  if (!partial_) return;
  rows_ << sampleCsvRow(simulation.measure()) << std::flush;
  requireRowsWritten();
}

void Journal::finishDiagnostics() {
  if (!partial_) return;
  partial_->commit();
  partial_.reset();
}

void Journal::requireRowsWritten() {
  if (rows_) return;
  const std::string cause = std::generic_category().message(errno);
  partial_.reset();
  throw std::runtime_error(fmt::format("cannot write {}: {}", diagnostics_.string(), cause));
}

}  // namespace lockstep
