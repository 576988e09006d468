#include "gpu/sync/timers.cuh"

namespace lockstep::gpu {

void FrameTimer::start(cudaStream_t stream) { check(cudaEventRecord(start_.get(), stream)); }
void FrameTimer::stop(cudaStream_t stream) { check(cudaEventRecord(stop_.get(), stream)); }
void FrameTimer::waitUntilStopped() const { check(cudaEventSynchronize(stop_.get())); }

void FrameTimer::beginStages(cudaStream_t stream) {
  stages_.clear();
  record(0, stream);
}

void FrameTimer::mark(Stage stage, cudaStream_t stream) {
  stages_.push_back(stage);
  record(stages_.size(), stream);
}

void FrameTimer::record(std::size_t index, cudaStream_t stream) {
  if (index == marks_.size()) marks_.push_back(makeEvent());
  // A capture turns a plain recording into a mere edge; an external one stays, and keeps its time.
  cudaStreamCaptureStatus capture{};
  check(cudaStreamIsCapturing(stream, &capture));
  const bool capturing = capture == cudaStreamCaptureStatusActive;
  check(cudaEventRecordWithFlags(marks_[index].get(), stream,
                                 capturing ? cudaEventRecordExternal : cudaEventRecordDefault));
}

StageTimes FrameTimer::read() const {
  StageTimes times;
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    times[stages_[i]] += millisecondsBetween(marks_[i], marks_[i + 1]);
  }
  const double marked = times.total();
  const double scale = marked > 0 ? millisecondsBetween(start_, stop_) / marked : 0;
  for (double& ms : times.ms) ms *= scale;
  return times;
}

void SpanTimer::collectFinished(std::vector<TimeReport>& reports) {
  for (; !spans_.empty() && hasHappened(spans_.front().end); spans_.pop_front()) {
    const Span& span = spans_.front();
    reports.push_back({span.frame, 0, {}});
    reports.back().stages[span.stage] = millisecondsBetween(span.start, span.end);
  }
}

}  // namespace lockstep::gpu
