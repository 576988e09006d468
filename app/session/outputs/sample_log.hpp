// A run's samples, in memory and as CSV.
#pragma once

#include <filesystem>
#include <span>

#include "engine/sampler.hpp"

namespace lockstep {

// Spans a run of any length in bounded memory, by keeping fewer of its samples as it grows. The
// first and the latest always stay.
class SampleLog {
 public:
  static constexpr std::size_t capacity = 2048;

  void add(const Sample& sample);
  [[nodiscard]] std::span<const Sample> samples() const { return samples_; }

 private:
  void append(const Sample& sample);

  std::vector<Sample> samples_;
  std::int64_t leastGap_ = 1;  // the least steps between samples, except the last two
};

// Both include the final newline.
std::string sampleCsvHeader();
std::string sampleCsvRow(const Sample& sample);

void writeSamplesCsv(const std::filesystem::path& path, std::span<const Sample> samples);

}  // namespace lockstep
