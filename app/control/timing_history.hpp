// Each frame's times. They come from three clocks, some of them frames late, and are credited to
// the frame, and so to the variants, that caused them.
#pragma once

#include <deque>
#include <filesystem>
#include <span>

#include "app/control/simulation.hpp"

namespace lockstep {

struct FrameRecord {
  std::int64_t frame = 0;
  std::int64_t step = 0;  // the last one
  int bodies = 0;
  std::string backend;
  std::string kernel;
  std::string sync;
  std::string solver;
  std::string transfer{notUsed};
  Precision precision{};

  double frameMs = 0;  // host clock
  int steps = 0;
  double stepsMs = 0;
  StageTimes stages;     // CUDA events, or the host clock on the CPU
  double drawMs = 0;     // OpenGL timer query
  double panelsMs = 0;   // OpenGL timer query
  double captureMs = 0;  // host clock
  double presentMs = 0;  // host clock; includes the wait for the display
};

struct TimingColumn {
  std::string_view name;
  std::string_view summary;
  double (*ms)(const FrameRecord& record);
};

std::span<const TimingColumn> timingColumns();

class TimingHistory {
 public:
  // Older frames are forgotten.
  explicit TimingHistory(std::size_t capacity) : capacity_(capacity) {}

  [[nodiscard]] std::int64_t nextFrame() const { return nextFrame_; }
  // Starts the next frame's record, under the variants that the simulation now runs.
  FrameRecord& beginRecord(const Simulation& simulation);
  // Null for a frame that has no record.
  FrameRecord* find(std::int64_t frame);
  void credit(const std::vector<TimeReport>& reports);

  [[nodiscard]] const std::deque<FrameRecord>& records() const { return records_; }
  // Both are 0 if no frame counts. The second takes the last few, back to the last switch.
  [[nodiscard]] double medianMsPerStep() const;
  [[nodiscard]] double recentMsPerStep(std::size_t frames, const Plan& plan, int bodies) const;
  void writeCsv(const std::filesystem::path& path) const;

 private:
  std::size_t capacity_;
  std::int64_t nextFrame_ = 0;
  std::deque<FrameRecord> records_;
};

// All frames if they are to be written, or else enough for a plot and a median.
std::size_t framesToKeep(const Options& options);

// 0 for none.
double median(std::vector<double> values);

}  // namespace lockstep
