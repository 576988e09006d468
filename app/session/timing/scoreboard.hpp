// The times of every configuration that a run has been in.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

// The scene, and whatever else bears on a frame's time, always in one order.
struct Configuration {
  struct Entry {
    std::string_view name;
    std::string value;
    bool speaksForItself;  // as `tiled` does, and `4` does not

    bool operator==(const Entry&) const = default;
    [[nodiscard]] std::string text() const;
  };
  std::vector<Entry> entries;

  bool operator==(const Configuration&) const = default;
  [[nodiscard]] const std::string& operator[](std::string_view name) const;
  // Such as "tiled, streams 4".
  [[nodiscard]] std::string changesFrom(const Configuration& before) const;
};

struct Score {
  std::size_t configuration;
  std::string label;  // what tells it from the others
  int frames;
  double stepMs, stepP95Ms, frameMs, frameP95Ms;
  double stepNoise, frameNoise;  // the range of the middle half, over the median
  bool isBaseline;
  // Over the baseline, if that ran the same scene, and neither time is too noisy.
  std::optional<double> stepSpeedUp, frameSpeedUp;
  bool stepUnreliable, frameUnreliable;  // noise took the place of that speed-up
  bool heldByVsync;
  bool vsyncHidesDifference;  // its steps differ from the baseline's, and its frames do not
};

class Scoreboard {
 public:
  // Numbers each distinct configuration.
  std::size_t identify(const Configuration& configuration);
  [[nodiscard]] const Configuration& operator[](std::size_t id) const { return rows_.at(id).setup; }

  void addStep(std::size_t id, double ms);
  void addFrame(std::size_t id, double ms);

  // Until one is pinned, the baseline is the first that was timed.
  void pin(std::size_t id) { pinned_ = id; }
  void clear();

  // Of those that have been timed. `refreshMs` is the display's period, or 0 if unknown.
  [[nodiscard]] std::vector<Score> scores(double refreshMs) const;

 private:
  struct Row {
    Configuration setup;
    std::deque<double> stepsMs;  // the latest
    std::deque<double> framesMs;
    int frames = 0;
  };

  [[nodiscard]] std::string labelOf(const Row& row) const;

  std::vector<Row> rows_;
  std::optional<std::size_t> pinned_;
};

}  // namespace lockstep
