#include "app/session/outputs/sample_log.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/io/file/files.hpp"

namespace lockstep {

void SampleLog::add(const Sample& sample) {
  // Replace samples of the same or later steps: a step is measured again after a change of options,
  // and retaken after a failure.
  while (!samples_.empty() && samples_.back().moment.step >= sample.moment.step)
    samples_.pop_back();
  append(sample);
  if (samples_.size() < capacity) return;
  leastGap_ = 1 + 2 * (sample.moment.step - samples_.front().moment.step) / std::ssize(samples_);
  for (const Sample& each : std::exchange(samples_, {})) append(each);
}

void SampleLog::append(const Sample& sample) {
  const std::size_t count = samples_.size();
  if (count >= 2 && samples_[count - 1].moment.step - samples_[count - 2].moment.step < leastGap_)
    samples_.pop_back();
  samples_.push_back(sample);
}

std::string sampleCsvHeader() {
  std::string header =
      "step,time,kinetic_energy,potential_energy,total_energy,energy_error,px,py,pz,momentum_error,"
      "lx,ly,lz,angular_momentum_error,virial_ratio";
  for (const double share : lagrangianShares) header += fmt::format(",r{:.0f}", 100 * share);
  return header + ",work,dissipation,impulse_x,impulse_y,impulse_z";
}

std::string sampleCsvRow(const Sample& sample) {
  const auto& [moment, diagnostics, readings] = sample;
  const Energy& energy = diagnostics.energy;
  const auto columns = [](Vec3d v) { return fmt::format("{},{},{}", v.x, v.y, v.z); };
  return fmt::format(
      "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", moment.step, moment.time, energy.kinetic,
      energy.potential, energy.total(), readings.energyError, columns(diagnostics.momentum),
      readings.momentumError, columns(diagnostics.angularMomentum), readings.angularMomentumError,
      diagnostics.virialRatio(), fmt::join(diagnostics.lagrangianRadii, ","),
      diagnostics.ledger.work, diagnostics.ledger.dissipation, columns(diagnostics.ledger.impulse));
}

void writeSamplesCsv(const std::filesystem::path& path, std::span<const Sample> samples) {
  replaceFile(path, [&](std::ostream& out) {
    out << sampleCsvHeader() << '\n';
    for (const Sample& sample : samples) out << sampleCsvRow(sample);
  });
}

}  // namespace lockstep
