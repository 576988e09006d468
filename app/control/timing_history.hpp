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
  void beginScene() { firstOfScene_ = nextFrame_; }
  // Starts the next frame's record, under the variants that the simulation now runs.
  FrameRecord& beginRecord(const Simulation& simulation);
  // Null for a frame that has no record.
  FrameRecord* find(std::int64_t frame);
  void credit(const std::vector<TimeReport>& reports);

  [[nodiscard]] const std::deque<FrameRecord>& records() const { return records_; }
  // How many of the last `most` frames ran this scene under this plan, back to the last switch.
  [[nodiscard]] std::size_t framesUnder(const Plan& plan, std::size_t most) const;
  // Over the last `frames` frames of this scene; 0 if none has been timed.
  [[nodiscard]] double medianMsPerStep(std::size_t frames = SIZE_MAX) const;
  void writeCsv(const std::filesystem::path& path) const;

 private:
  [[nodiscard]] std::ptrdiff_t framesOfScene(std::size_t most) const;

  std::size_t capacity_;
  std::int64_t firstOfScene_ = 0;
  std::int64_t nextFrame_ = 0;
  std::deque<FrameRecord> records_;
};

// All frames if they are to be written, or else enough for a plot and a median.
std::size_t framesToKeep(const Options& options);

// 0 for none.
double median(std::vector<double> values);

}  // namespace lockstep
