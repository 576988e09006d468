// The two strategies in which the host enforces the dependencies, by waiting. Every wait drains a
// queue, and the GPU then idles until the host has woken and launched again.
#include "gpu/sync/strategy.cuh"

namespace lockstep::gpu {
namespace {

// `device`: cudaDeviceSynchronize after every stage. Always correct, and it also waits for work
// that nothing needs yet, such as the diagnostics.
class DeviceSync final : public Strategy {
 public:
  bool fork() override { return waitForDevice(); }
  bool join() override { return waitForDevice(); }
  bool afterStage() override { return waitForDevice(); }
  [[nodiscard]] bool runsAhead() const override { return false; }

 private:
  static bool waitForDevice() {
    check(cudaDeviceSynchronize());
    return true;
  }
};

// `stream`: a stream already runs its own work in order, so the host waits only where work moves
// between streams. cudaStreamSynchronize blocks this thread, but no other stream.
class StreamSync final : public Strategy {
 public:
  explicit StreamSync(const StreamSet& lanes) : lanes_(lanes) {}

  bool fork() override {
    check(cudaStreamSynchronize(lanes_.main));
    return true;
  }

  bool join() override {
    for (const Stream& side : lanes_.sides) check(cudaStreamSynchronize(side.get()));
    return true;
  }

  [[nodiscard]] bool runsAhead() const override { return false; }

 private:
  const StreamSet& lanes_;
};

}  // namespace

std::unique_ptr<Strategy> makeDeviceSync(const StreamSet&) {
  return std::make_unique<DeviceSync>();
}
std::unique_ptr<Strategy> makeStreamSync(const StreamSet& lanes) {
  return std::make_unique<StreamSync>(lanes);
}

}  // namespace lockstep::gpu
