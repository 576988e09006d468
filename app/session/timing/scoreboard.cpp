#include "app/session/timing/scoreboard.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "app/experiments/statistics.hpp"
#include "sim/core/settings.hpp"

namespace lockstep {
namespace {

constexpr std::size_t samplesKept = 1000;

void keep(std::deque<double>& samples, double ms) {
  if (samples.size() == samplesKept) samples.pop_front();
  samples.push_back(ms);
}

void appendTo(std::string& list, const Configuration::Entry& entry) {
  if (entry.value != notUsed) list += (list.empty() ? "" : ", ") + entry.text();
}

// Detects a vsync limit: the frame time is a whole number of refresh periods, and the steps alone
// take less.
bool waitsForDisplay(const Configuration& setup, double stepMs, double frameMs, double refreshMs) {
  if (setup["vsync"] != "on" || refreshMs <= 0) return false;
  const double periods = frameMs / refreshMs;
  return periods > 0.5 && periods < 4.5 && std::abs(periods - std::round(periods)) < 0.03 &&
         stepMs * std::stod(setup["substeps"]) < 0.95 * frameMs;
}

bool sameProblem(const Configuration& a, const Configuration& b) {
  return a["scene"] == b["scene"] && a["bodies"] == b["bodies"] &&
         (a["kernel"] == notUsed) == (b["kernel"] == notUsed);
}

bool near(double ratio) { return std::abs(std::log(ratio)) < 0.05; }

}  // namespace

std::string Configuration::Entry::text() const {
  return speaksForItself ? value : std::string(name) + " " + value;
}

const std::string& Configuration::operator[](std::string_view name) const {
  for (const Entry& entry : entries) {
    if (entry.name == name) return entry.value;
  }
  throw std::logic_error("a configuration has no " + std::string(name));
}

std::string Configuration::changesFrom(const Configuration& before) const {
  const bool sameKernel = (*this)["kernel"] == before["kernel"];
  std::string changes;
  for (const Entry& entry : entries) {
    // A new kernel implies a new block size, which is not worth listing.
    if (entry.value != before[entry.name] && (sameKernel || entry.name != "block-size"))
      appendTo(changes, entry);
  }
  return changes;
}

std::size_t Scoreboard::identify(const Configuration& configuration) {
  const auto known = std::find_if(rows_.begin(), rows_.end(),
                                  [&](const Row& row) { return row.setup == configuration; });
  if (known != rows_.end()) return known - rows_.begin();
  rows_.push_back({configuration});
  return rows_.size() - 1;
}

void Scoreboard::addStep(std::size_t id, double ms) {
  keep(rows_.at(id).stepsMs, ms);
  ++rows_[id].frames;
}

void Scoreboard::addFrame(std::size_t id, double ms) { keep(rows_.at(id).framesMs, ms); }

void Scoreboard::clear() {
  for (Row& row : rows_) row = {row.setup, row.facts};
  pinned_.reset();
}

std::string Scoreboard::labelOf(const Row& row) const {
  std::string label;
  for (const Configuration::Entry& entry : row.setup.entries) {
    const auto differs = [&](const Row& other) {
      const std::string& value = other.setup[entry.name];
      const bool comparable =
          entry.name != "block-size" || other.setup["kernel"] == row.setup["kernel"];
      return other.frames > 0 && comparable && value != entry.value && value != notUsed;
    };
    if (entry.name == "kernel" || entry.name == "solver" || entry.name == "sync" ||
        std::any_of(rows_.begin(), rows_.end(), differs))
      appendTo(label, entry);
  }
  return row.setup["kernel"] == notUsed && row.setup["solver"] == notUsed
             ? "no forces" + (label.empty() ? "" : ", " + label)
             : label;
}

std::vector<Score> Scoreboard::scores(double refreshMs) const {
  std::vector<Score> scores;
  for (std::size_t id = 0; id < rows_.size(); ++id) {
    const Row& row = rows_[id];
    if (row.stepsMs.empty() || row.framesMs.empty()) continue;
    const std::vector<double> steps(row.stepsMs.begin(), row.stepsMs.end());
    const std::vector<double> frames(row.framesMs.begin(), row.framesMs.end());
    Score& score = scores.emplace_back(
        Score{id, labelOf(row), row.frames, median(steps), quantile(steps, 0.95), median(frames),
              quantile(frames, 0.95), timingOf(steps).noise, timingOf(frames).noise});
    score.heldByVsync = waitsForDisplay(row.setup, score.stepMs, score.frameMs, refreshMs);
  }
  if (scores.empty()) return scores;

  const auto pinned = std::find_if(scores.begin(), scores.end(),
                                   [&](const Score& s) { return s.configuration == pinned_; });
  Score& baseline = pinned != scores.end() ? *pinned : scores.front();
  baseline.isBaseline = true;
  const Configuration& base = (*this)[baseline.configuration];
  for (Score& score : scores) {
    const Configuration& own = (*this)[score.configuration];
    if (!sameProblem(own, base) || score.stepMs <= 0) continue;
    const double stepSpeedUp = baseline.stepMs / score.stepMs;
    const double frameSpeedUp = baseline.frameMs / score.frameMs;
    // Use the interquartile range, because among a thousand frames a few are always late.
    score.stepUnreliable = std::max(score.stepNoise, baseline.stepNoise) > mostNoise;
    score.frameUnreliable = std::max(score.frameNoise, baseline.frameNoise) > mostNoise;
    if (!score.stepUnreliable) score.stepSpeedUp = stepSpeedUp;
    if (!score.frameUnreliable) score.frameSpeedUp = frameSpeedUp;
    score.vsyncHidesDifference =
        score.heldByVsync && baseline.heldByVsync && near(frameSpeedUp) && !near(stepSpeedUp);
  }
  return scores;
}

}  // namespace lockstep
