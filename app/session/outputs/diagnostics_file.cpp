#include "app/session/outputs/diagnostics_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "app/session/outputs/sample_log.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// The first three columns of a row, which stay the same when columns are added.
struct RowStart {
  std::int64_t step = 0;
  double time = 0;
  double kineticEnergy = 0;

  [[nodiscard]] std::int64_t digest() const {
    return digestOf(fmt::format("{},{},{}", step, time, kineticEnergy));
  }
  // Allows for rounding: another back end sums in another order, and a spreadsheet keeps fewer
  // digits.
  [[nodiscard]] bool isNear(const RowStart& other) const {
    const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(b); };
    return step == other.step && near(time, other.time) && near(kineticEnergy, other.kineticEnergy);
  }
};

RowStart startOf(const Sample& sample) {
  return {sample.moment.step, sample.moment.time, sample.diagnostics.energy.kinetic};
}

// Calls visit(start, row) for each complete row, padded to the current columns. The last row may
// have been cut short by a killed process.
template <class Visit>
void forEachWholeRow(const std::filesystem::path& path, Visit visit) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  const auto nextLine = [&] {
    if (!std::getline(file, line)) return false;
    if (line.ends_with('\r')) line.pop_back();
    return true;
  };
  if (!nextLine()) return;
  if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
  const std::string header = sampleCsvHeader();
  if (!line.starts_with("step,time,") || !header.starts_with(line)) return;
  const std::ptrdiff_t commas = std::ranges::count(line, ',');
  // Columns are only ever added at the end, and earlier rows leave them empty.
  const std::string rest(std::ranges::count(header, ',') - commas, ',');
  while (nextLine()) {
    RowStart start;
    char comma = 0;
    std::istringstream fields(line);
    if (fields >> start.step >> comma >> start.time >> comma >> start.kineticEnergy &&
        std::ranges::count(line, ',') == commas)
      visit(start, line + rest);
  }
}

}  // namespace

DiagnosticsFile::DiagnosticsFile(std::filesystem::path path, Readout& simulation, bool overwrite)
    : path_(std::move(path)), table_(path_), keptBefore_(simulation.totalSteps()) {
  if (keptBefore_ == 0) return;
  bool hasEarlierRows = false;
  RowStart last;
  forEachWholeRow(path_, [&](const RowStart& row, const std::string& /*text*/) {
    hasEarlierRows = hasEarlierRows || row.step < keptBefore_;
    if (row.step <= keptBefore_) last = row;
  });
  if (!hasEarlierRows || last.digest() == simulation.scene().provenance.mark.lastRow ||
      last.isNear(startOf(simulation.measure())))
    return;
  if (!overwrite) {
    throw InputError(fmt::format(
        "the rows of {} do not lead to {}, so they are another run's; give --diagnostics another "
        "name, or --overwrite to replace them",
        path_.string(), simulation.input()));
  }
  keptBefore_ = 0;
}

void DiagnosticsFile::addRow(Readout& simulation) {
  if (hasFailed_) return;
  const Sample sample = simulation.measure();
  hasFailed_ = true;
  table_.add(sampleCsvHeader(), [&](std::ostream& out) {
    if (keptBefore_ > 0 && !table_.hasBegun()) {
      forEachWholeRow(path_, [&](const RowStart& row, const std::string& text) {
        if (row.step < keptBefore_) out << text << '\n';
      });
    }
    out << sampleCsvRow(sample);
  });
  hasFailed_ = false;
  simulation.setLastRow(startOf(sample).digest());
}

}  // namespace lockstep
