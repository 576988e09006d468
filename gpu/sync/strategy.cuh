// A strategy decides who waits for whom. It never changes what is computed, so all give the same
// bits. A step runs on the main stream, except that its force blocks are shared with side streams:
//
//   main   ── drift ──┬── force slice 0 ──┬── collect, kick ──
//   side              └── force slice 1 ──┘
//                    fork                join
//
// The diagnostics run beside all this on a stream of their own, which only `device` waits for.
#pragma once

#include <vector>

#include "gpu/runtime/handles.cuh"
#include "gpu/sync/strategy_table.hpp"

namespace lockstep::gpu {

struct StreamSet {
  cudaStream_t main;
  std::vector<Stream> sides;
};

// One frame's steps, ready to be queued.
class FrameWork {
 public:
  virtual ~FrameWork() = default;
  // Stage by stage, calling the strategy's fork, join and afterStage.
  virtual void enqueueSteps(int steps) = 0;
  virtual void enqueueFusedSteps(int steps) = 0;
};

// A frame may be queued while the one before it runs, so per-frame resources are double-buffered.
inline constexpr int frameSlots = 2;

class Strategy {
 public:
  virtual ~Strategy() = default;

  virtual void enqueueFrame(FrameWork& work, int steps, int /*slot*/) { work.enqueueSteps(steps); }

  // Each returns whether the host waited.
  virtual bool fork() = 0;  // the side streams must wait for the main one
  virtual bool join() = 0;  // the main stream must wait for the side ones
  virtual bool afterStage() { return false; }

  // Whether the host may go on, to draw and to queue the next frame, before this one is done.
  [[nodiscard]] virtual bool runsAhead() const = 0;
};

}  // namespace lockstep::gpu
