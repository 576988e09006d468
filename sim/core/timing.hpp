// Where time goes: the stages of a frame, and the spans that make up a timeline.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace lockstep {

enum class Stage : std::uint8_t {
  forces,
  integrate,
  copy,
  collide,
  solve,
  fused,
  wait,
  diagnostics,
  publish,
  draw,
  panels,
  capture,
  present,
  launch  // listed last, because it overlaps the others and is left out of a frame's total
};

struct StageRow {
  Stage stage;
  const char* name;
  std::string_view summary;
};

inline constexpr std::array<StageRow, 14> stageTable{{
    {Stage::forces, "forces", "Summing gravity."},
    {Stage::integrate, "integrate", "Moving the bodies."},
    {Stage::copy, "copy", "Copies between host and GPU within a step."},
    {Stage::collide, "collide",
     "Finding the contacts, colouring them, and assembling their problem."},
    {Stage::solve, "solve", "Solving for the contact forces, and removing overlap."},
    {Stage::fused, "fused", "Whole steps, whose stages were not told apart."},
    {Stage::wait, "wait", "The host waits, and the GPU idles while it wakes."},
    {Stage::diagnostics, "diagnostics",
     "The sample of energy, momentum and force error. On the GPU it runs beside the steps."},
    {Stage::publish, "publish",
     "Getting positions to OpenGL: map, write and unmap, or the copies."},
    {Stage::draw, "draw", "Drawing the scene."},
    {Stage::panels, "panels", "Drawing these panels."},
    {Stage::capture, "capture", "Reading the picture back, and handing it to the encoder."},
    {Stage::present, "present", "Showing the picture, and waiting for the display."},
    {Stage::launch, "launch", "The host queues work for the GPU."},
}};

// The stages whose times add up to a frame's work.
inline constexpr std::span frameStages{stageTable.data(), stageTable.size() - 1};

inline const StageRow& rowOf(Stage stage) { return stageTable.at(static_cast<std::size_t>(stage)); }

struct StageTimes {
  std::array<double, frameStages.size()> ms{};

  double& operator[](Stage stage) { return ms.at(static_cast<std::size_t>(stage)); }
  double operator[](Stage stage) const { return ms.at(static_cast<std::size_t>(stage)); }

  [[nodiscard]] double total() const {
    double sum = 0;
    for (const double each : ms) sum += each;
    return sum;
  }
};

// The timeline's common clock. CUDA's and OpenGL's times are converted to it.
inline double hostClockMs() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

class Stopwatch {
 public:
  // Milliseconds since the last lap, or since construction.
  double lap() {
    const double last = startMs_;
    startMs_ = hostClockMs();
    return startMs_ - last;
  }

 private:
  double startMs_ = hostClockMs();
};

// A row of the timeline: a thread or a queue, which does one thing at a time.
struct Lane {
  enum Kind : std::uint8_t { hostDrawing, hostStepping, stream, diagnosticsStream, openGl };

  Kind kind;
  int index = 0;  // among the streams of a step, where 0 is the main one

  [[nodiscard]] bool onHost() const { return kind == hostDrawing || kind == hostStepping; }
  [[nodiscard]] int rank() const { return 100 * kind + index; }
};

// A timed interval in a lane. On the host, spans may nest.
struct Span {
  Lane lane;
  Stage stage;
  std::string_view name;  // must have static storage duration
  double beginMs;
  double endMs;

  [[nodiscard]] double ms() const { return endMs - beginMs; }
};

inline constexpr std::int64_t noFrame = -1;

// Time spent on behalf of a frame. It may arrive late and in several parts.
struct TimeReport {
  std::int64_t frame = 0;
  int steps = 0;  // 0 if the report is about other work than steps
  StageTimes stages;
  std::vector<Span> spans;

  void operator+=(const TimeReport& part) {
    for (std::size_t i = 0; i < stages.ms.size(); ++i) stages.ms.at(i) += part.stages.ms.at(i);
    // A step may have millions of inner steps, so the timeline keeps only the first spans.
    constexpr std::size_t mostSpans = 256;
    if (spans.size() < mostSpans) spans.insert(spans.end(), part.spans.begin(), part.spans.end());
  }
};

inline TimeReport reportOf(std::int64_t frame, const Span& span) {
  TimeReport report{.frame = frame, .spans = {span}};
  report.stages[span.stage] = span.ms();
  return report;
}

template <class Work>
Span timeOnHost(Lane::Kind lane, Stage stage, std::string_view name, Work work) {
  const double beginMs = hostClockMs();
  work();
  return {{lane}, stage, name, beginMs, hostClockMs()};
}

// A frame's first steps are traced stage by stage, and the rest as one span. On a GPU, events
// around every stage of every substep would cost more than a small step does.
inline constexpr int tracedSteps = 2;
inline constexpr std::string_view laterStepsName = "later substeps";

}  // namespace lockstep
