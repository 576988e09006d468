// A saved trace or benchmark, for the timeline or for Compare to show in place of the running
// scene.
#pragma once

#include <filesystem>
#include <set>

#include "app/experiments/comparison.hpp"
#include "app/session/timing/timeline.hpp"

namespace lockstep {

// The last frames between two switches.
struct RecordedFrames {
  std::string label;
  std::vector<FrameSpan> spans;
};

// The rows of one experiment that did the same work.
struct RecordedComparison {
  std::string label;
  ComparisonReport report;
};

// It has parts of one kind only, and at least one.
struct Recording {
  std::string origin;  // such as "Recorded on NVIDIA H200"
  std::vector<RecordedFrames> frames;
  std::vector<RecordedComparison> comparisons;
  std::shared_ptr<std::set<std::string>> names;  // of the spans

  [[nodiscard]] std::vector<std::string> labels() const;
};

// From the text that --trace or `bench --out` writes. Throws InputError.
Recording parseRecording(std::string_view json);
Recording readRecording(const std::filesystem::path& file);

// The two that come with the program, from a real GPU.
Recording includedTrace();
Recording includedBenchmark();

}  // namespace lockstep
