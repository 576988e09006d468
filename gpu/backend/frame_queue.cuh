// Keeps up to two frames in flight on the GPU, and looks at each one's status as it ends.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <utility>

#include "gpu/backend/step_launcher.cuh"

namespace lockstep::gpu {

// Drawing waits on the GPU for the frame that it shows. Past this, the wait would stall the window,
// so the host waits here instead, on the thread that advances.
inline constexpr double longestFrameToRunAheadMs = 50;

template <class Real>
class FrameQueue {
 public:
  // `onFault` is called when a step has failed, since work that was queued behind it is void.
  FrameQueue(DeviceExecutor& executor, Stepper<Real, DeviceExecutor>& stepper,
             StepLauncher<Real>& launcher, DeviceClock& clock, std::function<void()> onFault)
      : executor_(executor),
        stepper_(stepper),
        launcher_(launcher),
        clock_(clock),
        onFault_(std::move(onFault)) {}

  // Returns when the frame before has ended, or this one if frames are long.
  void add(int steps, std::int64_t frame) {
    const std::int64_t earlier =
        frames_.empty() ? stepper_.innerSteps().stepsWithin(queued_) : frames_.back().endStep;
    frames_.push_back({earlier + steps, {.frame = frame, .steps = steps}});
    workUntil(launcher_.runsAhead() && lastFrameMs_ < longestFrameToRunAheadMs ? 1 : 0);
  }

  void finish() { workUntil(0); }

  // After a change of variants, whose frames may be long.
  void forgetFrameTime() { lastFrameMs_ = HUGE_VAL; }

  // Both are of the frames that have ended.
  std::vector<TimeReport> takeReports() { return std::exchange(reports_, {}); }
  [[nodiscard]] ContactReport contactReport() const { return contact_; }

 private:
  struct Frame {
    std::int64_t endStep;
    TimeReport report;
    bool queued = false;  // to its end
  };

  // Inner steps that are queued together: a frame's, or those up to the next review.
  struct Batch {
    int steps;
    int slot;
    bool endsFrame;
  };

  struct Slot {
    FrameTimer timer;
    Pinned<StepStatus> status = makePinned<StepStatus>(1);
  };

  // Returns once every frame is queued, and no more than this many batches are in flight.
  void workUntil(std::size_t mostInFlight) {
    for (;;) {
      const auto next = std::ranges::find(frames_, false, &Frame::queued);
      // A review may change the length of the steps behind it.
      const std::size_t room = stepper_.innerSteps().halvings() > 0 ? 1 : frameSlots;
      if (next != frames_.end() && inFlight_.size() < room) {
        enqueueBatchOf(*next);
      } else if (next != frames_.end() || inFlight_.size() > mostInFlight) {
        retireOldest();
      } else {
        return;
      }
    }
  }

  void enqueueBatchOf(Frame& frame) {
    const InnerSteps& inner = stepper_.innerSteps();
    const std::int64_t stop = inner.nextStop(frame.endStep);
    frame.queued = stop == inner.takenAfter(frame.endStep);
    const Batch batch{static_cast<int>(stop - std::exchange(queued_, stop)),
                      inFlight_.empty() ? 0 : (inFlight_.back().slot + 1) % frameSlots,
                      frame.queued};
    Slot& slot = slots_.at(batch.slot);
    slot.timer.start(executor_.stream());
    launcher_.enqueueFrame(batch.steps, batch.slot, slot.timer);
    copyAsync(slot.status.get(), stepper_.state().status, 1, executor_.stream());
    slot.timer.stop(executor_.stream());
    inFlight_.push_back(batch);
  }

  void retireOldest() {
    const Batch batch = inFlight_.front();
    Slot& slot = slots_.at(batch.slot);
    slot.timer.waitUntilStopped();
    TimeReport& report = frames_.front().report;
    report += slot.timer.read(clock_, report.frame, batch.steps);
    const StepStatus status = *slot.status;
    if (status.faulted()) return recover(status);

    inFlight_.pop_front();
    contact_ = status.contact;
    if (batch.endsFrame) {
      lastFrameMs_ = report.stages.total();
      reports_.push_back(std::move(report));
      frames_.pop_front();
    }
    const int halvings = stepper_.innerSteps().halvings();
    mending([&] { stepper_.review(status); });
    if (stepper_.innerSteps().halvings() != halvings) launcher_.followStepper();
  }

  // The steps behind the fault did nothing. If the stepper can mend it, they are queued again.
  void recover(const StepStatus& status) {
    executor_.wait();
    onFault_();
    inFlight_.clear();
    queued_ = status.stepsBegun - 1;
    for (Frame& frame : frames_) frame.queued = false;
    mending([&] { stepper_.recover(status); });
    launcher_.followStepper();
  }

  // A failure drops the frames, and may have moved buffers or changed the inner steps.
  template <class Work>
  void mending(Work work) {
    try {
      work();
    } catch (...) {
      frames_.clear();
      launcher_.followStepper();
      throw;
    }
  }

  DeviceExecutor& executor_;
  Stepper<Real, DeviceExecutor>& stepper_;
  StepLauncher<Real>& launcher_;
  DeviceClock& clock_;
  std::function<void()> onFault_;

  std::array<Slot, frameSlots> slots_;
  std::deque<Frame> frames_;  // that have not ended
  std::deque<Batch> inFlight_;
  std::int64_t queued_ = 0;  // inner steps, since the start
  double lastFrameMs_ = HUGE_VAL;
  std::vector<TimeReport> reports_;
  ContactReport contact_;
};

}  // namespace lockstep::gpu
