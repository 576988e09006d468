#pragma once

#include "app/session/timing/timing_history.hpp"
#include "render/gl/gpu_timer.hpp"

namespace lockstep {

// Times the drawing thread's work, on the host and in OpenGL, and credits it to a frame of the
// history.
class DrawTimer {
 public:
  explicit DrawTimer(TimingHistory& history) : history_(history) {}

  // With noFrame, work runs untimed. Redraws during a frame that is still being computed appear on
  // the timeline, but not in the stage times.
  void creditTo(std::int64_t frame) { frame_ = frame; }

  // Adds the span to the timeline and to the frame's stage time.
  void count(const Span& span) { history_.credit({reportOf(frame_, span)}); }
  void onHost(Stage stage, const std::function<void()>& work) {
    count(timeOnHost(Lane::hostDrawing, stage, rowOf(stage).name, work));
  }

  // Adds the span to the timeline only, for a stage that is timed elsewhere.
  void show(const Span& span) { history_.credit({{.frame = frame_, .spans = {span}}}); }

  void inOpenGl(Stage stage, const std::function<void()>& work) {
    if (frame_ == noFrame) return work();
    const char* const name = rowOf(stage).name;
    show(timeOnHost(Lane::hostDrawing, stage, name, [&] {
      const bool counts = frame_ < history_.nextFrame();
      gl_.time(work, [this, frame = frame_, counts, stage, name](double from, double to) {
        TimeReport report = reportOf(frame, {{Lane::openGl}, stage, name, from, to});
        if (!counts) report.stages = {};
        history_.credit({report});
      });
    }));
  }

  void creditFinished() { gl_.reportFinished(); }

 private:
  TimingHistory& history_;
  render::GpuTimer gl_{hostClockMs};
  std::int64_t frame_ = noFrame;
};

}  // namespace lockstep
