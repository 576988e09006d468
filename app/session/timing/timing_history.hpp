// The timings of each frame. They come from the host's, CUDA's and OpenGL's clocks, sometimes
// several frames late, and are credited to the frame and configuration that caused them.
#pragma once

#include <deque>
#include <filesystem>

#include "app/session/timing/scoreboard.hpp"
#include "app/session/timing/timeline.hpp"
#include "engine/readout.hpp"

namespace lockstep {

struct FrameRecord {
  std::int64_t frame = 0;
  std::int64_t step = 0;          // the frame's last step
  std::size_t configuration = 0;  // an id from Scoreboard::identify
  // The first frame after a change of configuration pays for graph capture and cold caches, and may
  // include steps from before the change.
  bool followsSwitch = false;

  double frameMs = 0;  // by the host's clock; 0 until the frame has ended
  int steps = 0;
  double stepsMs = 0;
  StageTimes stages;
};

class TimingHistory {
 public:
  // Keeps every frame if the options ask for a timings or trace file, and otherwise only recent
  // ones.
  explicit TimingHistory(const Options& options);

  [[nodiscard]] std::int64_t nextFrame() const { return nextFrame_; }
  void beginScene() { firstOfScene_ = nextFrame_; }
  // Starts the next frame's record, with the simulation's current configuration.
  void beginFrame(const Readout& simulation, std::string_view transfer);
  void endFrame(double frameMs);
  // Adds each report to its frame. For a frame that has not begun yet, only the spans are kept.
  void credit(const std::vector<TimeReport>& reports);

  [[nodiscard]] const std::deque<FrameRecord>& records() const { return records_; }
  [[nodiscard]] const Scoreboard& scoreboard() const { return scoreboard_; }
  Scoreboard& scoreboard() { return scoreboard_; }
  // The spans of the last `frames` frames, unsorted.
  [[nodiscard]] std::vector<FrameSpan> recentSpans(int frames) const;

  // How many of the last `most` frames ran this scene under this plan, back to the last switch.
  [[nodiscard]] std::size_t framesUnder(const Plan& plan, std::size_t most) const;
  // Over the last `frames` frames of this scene; 0 if none has been timed.
  [[nodiscard]] double medianMsPerStep(std::size_t frames = SIZE_MAX) const;
  // Over those of the last `frames` frames that have the stage; 0 if none has.
  [[nodiscard]] double medianStageMs(Stage stage, std::size_t frames) const;

  void writeCsv(const std::filesystem::path& path) const;
  void writeTrace(const std::filesystem::path& path) const;

 private:
  [[nodiscard]] std::ptrdiff_t framesOfScene(std::size_t most) const;

  std::size_t framesKept_;
  std::size_t spansKept_;
  std::int64_t firstOfScene_ = 0;
  std::int64_t nextFrame_ = 0;
  std::deque<FrameRecord> records_;
  std::deque<FrameSpan> spans_;
  TraceStart start_;
  std::vector<TraceMark> switches_;
  Scoreboard scoreboard_;
};

}  // namespace lockstep
