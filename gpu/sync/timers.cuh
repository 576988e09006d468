// Times work on the device with events, and reads them only once they have completed.
#pragma once

#include <deque>
#include <vector>

#include "gpu/sync/device_clock.cuh"

namespace lockstep::gpu {

// Times a frame as a whole, and the stages of its first few (traced) steps by marks, which are
// events. A mark ends the span that began at the previous mark on its stream. A mark with no name
// ends an idle gap.
class FrameTimer {
 public:
  void start(cudaStream_t stream);
  // Not called when a graph is replayed, which records the same marks again.
  void forgetMarks() { marks_.clear(); }
  void mark(cudaStream_t stream, int streamIndex, Stage stage, std::string_view name = {});
  void addHostSpan(const Span& span) { hostSpans_.push_back(span); }
  void stop(cudaStream_t stream);

  void waitUntilStopped();
  // The frame's time is divided among the stages in the proportions of its traced steps.
  [[nodiscard]] TimeReport read(DeviceClock& clock, std::int64_t frame, int steps) const;

 private:
  struct Mark {
    int streamIndex;
    Stage stage;
    std::string_view name;
  };

  Event start_ = makeEvent();
  Event stop_ = makeEvent();
  std::vector<Mark> marks_;
  std::vector<Event> events_;  // one for each mark, and kept for reuse
  std::vector<Span> hostSpans_;
};

// Times work outside the steps, on any stream.
class SpanTimer {
 public:
  template <class Work>
  void time(Lane lane, Stage stage, std::string_view name, std::int64_t frame, cudaStream_t stream,
            Work work) {
    Pending pending{{lane, stage, name, 0, 0}, frame, makeEvent(), makeEvent()};
    check(cudaEventRecord(pending.start.get(), stream));
    work();
    check(cudaEventRecord(pending.end.get(), stream));
    pending_.push_back(std::move(pending));
  }

  void collectFinished(DeviceClock& clock, std::vector<TimeReport>& reports);

 private:
  struct Pending {
    Span span;
    std::int64_t frame;
    Event start;
    Event end;
  };

  std::deque<Pending> pending_;
};

}  // namespace lockstep::gpu
