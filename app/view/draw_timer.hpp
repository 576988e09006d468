#pragma once

#include "app/session/timing/timing_history.hpp"
#include "render/gl/gpu_timer.hpp"

namespace lockstep {

// Times what the drawing thread does, on the host and in OpenGL, for a frame of the history.
class DrawTimer {
 public:
  explicit DrawTimer(TimingHistory& history) : history_(history) {}

  // With noFrame, work is done and not timed.
  // Redraws while a frame is still being computed show on the timeline, and count for nothing.
  void creditTo(std::int64_t frame) { frame_ = frame; }

  // Shows on the timeline, and counts towards the frame's stage.
  void count(const Span& span) { history_.credit({reportOf(frame_, span)}); }
  void onHost(Stage stage, const std::function<void()>& work) {
    count(timeOnHost(Lane::hostDrawing, stage, rowOf(stage).name, work));
  }

  // Only shows on the timeline, since the stage's time is taken elsewhere.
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
