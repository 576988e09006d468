// `roundtrip`: the usual first port. Only the forces are computed on the GPU, as in `naive`. The
// host still integrates, so every step copies the bodies across the bus and back. The host's part
// is queued on the stream with cudaLaunchHostFunc, so every strategy but `grid` can run it.
#pragma once

#include "gpu/runtime/device_executor.cuh"
#include "sim/integrate/host_drift.hpp"

namespace lockstep::gpu {

template <class Real>
class Roundtrip {
 public:
  Roundtrip(const ParticleStep<Real>& step, int threads)
      : step_(step),
        threads_(threads),
        memory_(makePinned<Vec4<Real>>(3 * static_cast<std::size_t>(step.state.count))),
        host_{memory_.get(), memory_.get() + step.state.count, memory_.get() + 2 * step.state.count,
              nullptr, nullptr} {}

  void setStep(const ParticleStep<Real>& step) { step_ = step; }

  // After a fault this moves bodies that the host is about to restore anyway.
  template <class Parts>
  void enqueue(cudaStream_t stream, Parts& parts) {
    const StateView<Real>& state = step_.state;
    parts.inStage(Stage::copy, [&] {
      launchForEach(stream, state.count, BeginStep{state});
      copyAsync(host_.position, state.now.position, state.count, stream);
      copyAsync(host_.velocity, state.now.velocity, state.count, stream);
      copyAsync(host_.acceleration, state.now.acceleration, state.count, stream);
    });
    parts.inStage(Stage::integrate, [&] { check(cudaLaunchHostFunc(stream, drift, this)); });
    parts.inStage(Stage::copy, [&] {
      copyAsync(state.now.position, host_.position, state.count, stream);
      copyAsync(state.now.velocity, host_.velocity, state.count, stream);
    });
  }

  struct BeginStep {
    StateView<Real> state;
    __device__ void operator()(int body) const { static_cast<void>(state.beginStep(body)); }
  };

 private:
  static void drift(void* address) {
    const auto& self = *static_cast<const Roundtrip*>(address);
    driftOnHost(self.step_, self.host_, self.threads_);
  }

  ParticleStep<Real> step_;
  int threads_;
  Pinned<Vec4<Real>> memory_;
  BodyArrays<Real> host_;
};

}  // namespace lockstep::gpu
