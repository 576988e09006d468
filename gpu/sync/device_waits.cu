// The three strategies in which the device keeps order, and the host only queues.
#include <array>

#include "gpu/sync/strategy.cuh"

namespace lockstep::gpu {
namespace {

// `event`: a stream waits for another's event, with no word from the host. The queue never drains,
// so the cost of launching hides behind the kernels that are running.
class EventSync : public Strategy {
 public:
  explicit EventSync(const Lanes& lanes) : lanes_(lanes) {}

  // A wait holds on to the event's latest recording, so one event can serve every link.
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
  const Lanes& lanes_;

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

// `grid`: one launch a frame, with barriers for kernel boundaries (fusedSteps in gravity/rung.cuh).
class GridSync final : public EventSync {
 public:
  using EventSync::EventSync;

  void enqueueFrame(FrameWork& work, int steps, int /*slot*/) override {
    work.enqueueFusedSteps(steps);
  }
};

}  // namespace

std::unique_ptr<Strategy> makeEventSync(const Lanes& lanes) {
  return std::make_unique<EventSync>(lanes);
}
std::unique_ptr<Strategy> makeGraphSync(const Lanes& lanes) {
  return std::make_unique<GraphSync>(lanes);
}
std::unique_ptr<Strategy> makeGridSync(const Lanes& lanes) {
  return std::make_unique<GridSync>(lanes);
}

}  // namespace lockstep::gpu
