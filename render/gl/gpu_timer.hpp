#pragma once

#include <cmath>
#include <deque>
#include <functional>

#include "render/gl/gl.hpp"

namespace lockstep::render {

// Times OpenGL work with timestamp queries, and reads each only once it is ready, a few frames
// later. Times are in milliseconds, by the clock that the timer was given.
class GpuTimer {
 public:
  using Report = std::function<void(double beginMs, double endMs)>;

  explicit GpuTimer(double (*clockMs)()) : clockMs_(clockMs) {}

  void time(const std::function<void()>& work, Report report);
  void reportFinished();

 private:
  struct Pending {
    Query begin;
    Query end;
    Report report;
  };

  double (*clockMs_)();
  double offsetMs_ = 0;
  double alignedAtMs_ = -HUGE_VAL;
  std::deque<Pending> pending_;
};

}  // namespace lockstep::render
