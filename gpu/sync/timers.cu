#include <map>

#include "gpu/sync/timers.cuh"

namespace lockstep::gpu {

void FrameTimer::start(cudaStream_t stream) {
  hostSpans_.clear();
  check(cudaEventRecord(start_.get(), stream));
}

void FrameTimer::stop(cudaStream_t stream) { check(cudaEventRecord(stop_.get(), stream)); }

void FrameTimer::waitUntilStopped() {
  addHostSpan(timeOnHost(Lane::hostStepping, Stage::wait, "wait for the frame",
                         [&] { check(cudaEventSynchronize(stop_.get())); }));
}

void FrameTimer::mark(cudaStream_t stream, int streamIndex, Stage stage, std::string_view name) {
  if (marks_.size() == events_.size()) events_.push_back(makeEvent());
  // During graph capture, a plain event record becomes only a dependency edge. An external record
  // becomes a node, and so can be timed.
  cudaStreamCaptureStatus capture{};
  check(cudaStreamIsCapturing(stream, &capture));
  const bool capturing = capture == cudaStreamCaptureStatusActive;
  check(cudaEventRecordWithFlags(events_[marks_.size()].get(), stream,
                                 capturing ? cudaEventRecordExternal : cudaEventRecordDefault));
  marks_.push_back({streamIndex, stage, name});
}

TimeReport FrameTimer::read(DeviceClock& clock, std::int64_t frame, int steps) const {
  TimeReport report{.frame = frame, .steps = steps};
  const double wholeMs = millisecondsBetween(start_, stop_);
  if (marks_.empty()) {
    report.stages[Stage::fused] = wholeMs;
    return report;
  }

  report.spans = hostSpans_;
  const double startMs = clock.hostMsOf(start_);
  std::map<int, double> lastMarkMs;
  for (std::size_t i = 0; i < marks_.size(); ++i) {
    const auto& [index, stage, name] = marks_[i];
    const double ms = startMs + millisecondsBetween(start_, events_[i]);
    if (lastMarkMs.contains(index)) {
      const Span span{{Lane::stream, index}, stage, name, lastMarkMs[index], ms};
      if (index == 0) report.stages[stage] += span.ms();
      if (!name.empty()) report.spans.push_back(span);
    }
    lastMarkMs[index] = ms;
  }

  const double markedMs = report.stages.total();
  const bool oneKernel = marks_.size() == 2;
  if (steps > tracedSteps && !oneKernel) {
    report.spans.push_back(
        {{Lane::stream}, Stage::fused, laterStepsName, lastMarkMs[0], startMs + wholeMs});
  }
  for (double& ms : report.stages.ms) ms *= markedMs > 0 ? wholeMs / markedMs : 0;
  return report;
}

void SpanTimer::collectFinished(DeviceClock& clock, std::vector<TimeReport>& reports) {
  for (; !pending_.empty() && hasHappened(pending_.front().end); pending_.pop_front()) {
    auto& [span, frame, start, end] = pending_.front();
    span.beginMs = clock.hostMsOf(start);
    span.endMs = span.beginMs + millisecondsBetween(start, end);
    reports.push_back(reportOf(frame, span));
  }
}

}  // namespace lockstep::gpu
