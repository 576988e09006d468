#pragma once

#include <cstdint>
#include <deque>
#include <functional>

#include "render/gl.hpp"

namespace lockstep::render {

// Times OpenGL work with timer queries, and reads each only once it is ready, a few frames later.
class GpuTimer {
 public:
  void time(std::int64_t frame, const std::function<void()>& work);
  void collectFinished(const std::function<void(std::int64_t frame, double ms)>& report);

 private:
  struct Pending {
    std::int64_t frame;
    Query query;
  };

  std::deque<Pending> pending_;
};

}  // namespace lockstep::render
