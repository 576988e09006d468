// The three strategies in which the device enforces the dependencies, and the host only enqueues.
#include <array>

#include "gpu/sync/strategy.cuh"

namespace lockstep::gpu {
namespace {

// `event`: a stream waits for another's event without involving the host. The queue never drains,
// so the launch overhead is hidden behind the kernels that are running.
class EventSync : public Strategy {
 public:
  explicit EventSync(const StreamSet& lanes) : lanes_(lanes) {}

  // cudaStreamWaitEvent binds to the event's latest record at the time of the call, so one event
  // can be reused for every dependency.
  bool fork() final {
    for (const Stream& side : lanes_.sides) orderAfter(side.get(), lanes_.main, link_);
    return false;
  }

  bool join() final {
    for (const Stream& side : lanes_.sides) orderAfter(lanes_.main, side.get(), link_);
    return false;
  }

  [[nodiscard]] bool runsAhead() const final { return true; }

 protected:
  const StreamSet& lanes_;

 private:
  Event link_ = makeEvent(cudaEventDisableTiming);
};

// `graph`: what `event` would queue is captured, its events becoming edges, and then replayed. This
// helps when kernels are so short that the host cannot launch them as fast as they finish.
// A graph holds its kernels' arguments, so the back end makes a new strategy when any changes.
class GraphSync final : public EventSync {
 public:
  using EventSync::EventSync;

  void enqueueFrame(FrameWork& work, int steps, int slot) override {
    Recording& recording = recordings_.at(slot);
    if (recording.steps != steps) recording = {steps, capture(work, steps)};
    check(cudaGraphLaunch(recording.graph.get(), lanes_.main));
  }

 private:
  struct Recording {
    int steps = 0;
    RunnableGraph graph;
  };

  RunnableGraph capture(FrameWork& work, int steps) const {
    const auto endCapture = [&] {
      cudaGraph_t graph = nullptr;
      cudaStreamEndCapture(lanes_.main, &graph);
      return Graph(graph);
    };
    check(cudaStreamBeginCapture(lanes_.main, cudaStreamCaptureModeThreadLocal));
    try {
      work.enqueueSteps(steps);
    } catch (...) {
      endCapture();
      throw;
    }
    const Graph graph = endCapture();
    check(cudaGetLastError());
    cudaGraphExec_t runnable = nullptr;
    check(cudaGraphInstantiate(&runnable, graph.get()));
    return RunnableGraph(runnable);
  }

  // One for each slot, because each records that slot's timing events.
  std::array<Recording, frameSlots> recordings_;
};

// `grid`: one launch for each frame, with grid barriers in place of kernel boundaries. See
// fusedSteps in gravity/direct_kernel.cuh.
class GridSync final : public EventSync {
 public:
  using EventSync::EventSync;

  void enqueueFrame(FrameWork& work, int steps, int /*slot*/) override {
    work.enqueueFusedSteps(steps);
  }
};

}  // namespace

std::unique_ptr<Strategy> makeEventSync(const StreamSet& lanes) {
  return std::make_unique<EventSync>(lanes);
}
std::unique_ptr<Strategy> makeGraphSync(const StreamSet& lanes) {
  return std::make_unique<GraphSync>(lanes);
}
std::unique_ptr<Strategy> makeGridSync(const StreamSet& lanes) {
  return std::make_unique<GridSync>(lanes);
}

}  // namespace lockstep::gpu
