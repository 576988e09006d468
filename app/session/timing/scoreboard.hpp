// The timings of every configuration that the session has run. The Table tab shows them.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/reports.hpp"

namespace lockstep {

// The scene and every option that affects the frame time, always in the same order.
struct Configuration {
  struct Entry {
    std::string_view name;
    std::string value;
    bool speaksForItself;  // the value is clear without its name, as `tiled` is and `4` is not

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
  std::string label;  // the settings that distinguish it from the others
  int frames;
  double stepMs, stepP95Ms, frameMs, frameP95Ms;
  double stepNoise, frameNoise;  // the interquartile range, over the median
  bool isBaseline;
  // Relative to the baseline. Empty if that ran another scene, or if either time is too noisy.
  std::optional<double> stepSpeedUp, frameSpeedUp;
  bool stepUnreliable, frameUnreliable;  // the speed-up is omitted because of noise
  bool heldByVsync;
  bool vsyncHidesDifference;  // its step time differs from the baseline's, but not its frames
};

class Scoreboard {
 public:
  // Returns the configuration's id, and registers it if it is new.
  std::size_t identify(const Configuration& configuration);
  [[nodiscard]] const Configuration& operator[](std::size_t id) const { return rows_.at(id).setup; }

  // For the roofline.
  void describe(std::size_t id, const KernelFacts& facts) { rows_.at(id).facts = facts; }
  [[nodiscard]] const std::optional<KernelFacts>& factsOf(std::size_t id) const {
    return rows_.at(id).facts;
  }

  void addStep(std::size_t id, double ms);
  void addFrame(std::size_t id, double ms);

  // Until one is pinned, the baseline is the first that was timed.
  void pin(std::size_t id) { pinned_ = id; }
  void clear();

  // One score for each configuration that has been timed. `refreshMs` is the display's refresh
  // period, or 0 if unknown.
  [[nodiscard]] std::vector<Score> scores(double refreshMs) const;

 private:
  struct Row {
    Configuration setup;
    std::optional<KernelFacts> facts;
    std::deque<double> stepsMs;  // the most recent samples
    std::deque<double> framesMs;
    int frames = 0;
  };

  [[nodiscard]] std::string labelOf(const Row& row) const;

  std::vector<Row> rows_;
  std::optional<std::size_t> pinned_;
};

}  // namespace lockstep
