// Times work on the device with events, and reads them only once they have happened.
#pragma once

#include <deque>
#include <vector>

#include "gpu/runtime/handles.cuh"
#include "sim/core/reports.hpp"

namespace lockstep::gpu {

// A frame is timed as a whole, and its first step stage by stage. Events around every stage of
// every substep would cost more than a small step does.
class FrameTimer {
 public:
  void start(cudaStream_t stream);
  void beginStages(cudaStream_t stream);
  // Credits the time since the previous mark to `stage`.
  void mark(Stage stage, cudaStream_t stream);
  void stop(cudaStream_t stream);

  void waitUntilStopped() const;
  // The frame's time, divided in the proportions of its first step.
  [[nodiscard]] StageTimes read() const;

 private:
  void record(std::size_t index, cudaStream_t stream);

  Event start_ = makeEvent();
  Event stop_ = makeEvent();
  std::vector<Event> marks_;  // one more in use than there are stages
  std::vector<Stage> stages_;
};

// Times work outside the steps, on any stream.
class SpanTimer {
 public:
  template <class Work>
  void time(Stage stage, std::int64_t frame, cudaStream_t stream, Work work) {
    Span span{stage, frame, makeEvent(), makeEvent()};
    check(cudaEventRecord(span.start.get(), stream));
    work();
    check(cudaEventRecord(span.end.get(), stream));
    spans_.push_back(std::move(span));
  }

  void collectFinished(std::vector<TimeReport>& reports);

 private:
  struct Span {
    Stage stage;
    std::int64_t frame;
    Event start;
    Event end;
  };

  std::deque<Span> spans_;
};

}  // namespace lockstep::gpu
