// Each frame's times. They come from three clocks, some of them frames late, and are credited to
// the frame, and so to the configuration, that caused them.
#pragma once

#include <deque>
#include <filesystem>

#include "app/session/timing/scoreboard.hpp"
#include "app/session/timing/timeline.hpp"
#include "engine/engine.hpp"

namespace lockstep {

struct FrameRecord {
  std::int64_t frame = 0;
  std::int64_t step = 0;          // the last one
  std::size_t configuration = 0;  // as the scoreboard numbers them
  // Such a frame pays for graph capture and cold caches, and may hold steps from before the switch.
  bool followsSwitch = false;

  double frameMs = 0;  // by the host's clock; 0 until the frame has ended
  int steps = 0;
  double stepsMs = 0;
  StageTimes stages;
};

class TimingHistory {
 public:
  // Keeps every frame if the options have them written, and otherwise only recent ones.
  explicit TimingHistory(const Options& options);

  [[nodiscard]] std::int64_t nextFrame() const { return nextFrame_; }
  void beginScene() { firstOfScene_ = nextFrame_; }
  // Starts the next frame's record, under what the simulation now runs.
  void beginFrame(const Engine& simulation, std::string_view transfer);
  void endFrame(double frameMs);
  // Of a frame that has not begun, only the spans are kept.
  void credit(const std::vector<TimeReport>& reports);

  [[nodiscard]] const std::deque<FrameRecord>& records() const { return records_; }
  [[nodiscard]] const Scoreboard& scoreboard() const { return scoreboard_; }
  Scoreboard& scoreboard() { return scoreboard_; }
  // Of the last so many frames, in no order.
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
  std::vector<TraceMark> switches_;
  Scoreboard scoreboard_;
};

}  // namespace lockstep
