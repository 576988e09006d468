// Measures the energy beside the simulation. The main stream only copies the positions; the pass
// over all pairs runs on a stream of its own while later steps move the originals.
#pragma once

#include <optional>

#include "gpu/gravity/potential.cuh"
#include "gpu/runtime/device_executor.cuh"
#include "gpu/sync/timers.cuh"
#include "sim/step/observe.hpp"

namespace lockstep::gpu {

// One block adds in a fixed order. It is slow for a reduction, but far quicker than the pairs.
template <int threads>
__global__ void sumEnergies(const Energy* energies, int count, Energy* total) {
  __shared__ double sums[2][threads / lanesPerWarp];
  Energy sum;
  for (int i = threadIdx.x; i < count; i += threads) {
    sum.kinetic += energies[i].kinetic;
    sum.potential += energies[i].potential;
  }
  sum = {reduceWarp(sum.kinetic, Plus{}), reduceWarp(sum.potential, Plus{})};
  if (threadIdx.x % lanesPerWarp == 0) {
    sums[0][threadIdx.x / lanesPerWarp] = sum.kinetic;
    sums[1][threadIdx.x / lanesPerWarp] = sum.potential;
  }
  __syncthreads();
  if (threadIdx.x >= lanesPerWarp) return;
  sum = {reduceWarp(sums[0][threadIdx.x], Plus{}), reduceWarp(sums[1][threadIdx.x], Plus{})};
  if (threadIdx.x == 0) *total = sum;
}

template <class Real>
class EnergyMeter {
 public:
  EnergyMeter(const StateView<Real>& state, const ForceProblem<Real>& forces, Vec3d field,
              double pairsPerLaunch)
      : state_(state),
        frozen_(forces),
        field_(field),
        pairsPerLaunch_(pairsPerLaunch),
        positions_(state.count),
        energies_(state.count) {
    frozen_.bodies = positions_.data();
  }

  [[nodiscard]] bool busy() const { return busy_; }

  void start(cudaStream_t main, SpanTimer& timer, std::int64_t frame) {
    const StateView<Real> state = state_;
    const Vec3d field = field_;
    Vec4<Real>* const positions = positions_.data();
    Energy* const energies = energies_.data();
    launchForEach(main, state.count, [=] __device__(int body) {
      positions[body] = state.now.position[body];
      energies[body] = ownEnergy(state, field, body);
    });

    const cudaStream_t own = stream_.get();
    orderAfter(own, main, link_);
    timer.time(Stage::diagnostics, frame, own, [&] {
      if (frozen_.gravitationalConstant != 0)
        addPairEnergies(frozen_, energies, pairsPerLaunch_, own);
      constexpr int threads = lanesPerWarp * lanesPerWarp;
      sumEnergies<threads><<<1, threads, 0, own>>>(energies, state.count, total_.get());
      check(cudaGetLastError());
    });
    check(cudaEventRecord(done_.get(), own));
    busy_ = true;
  }

  void wait() const { check(cudaStreamSynchronize(stream_.get())); }

  std::optional<Energy> takeIfDone() {
    if (!busy_ || !hasHappened(done_)) return std::nullopt;
    busy_ = false;
    return *total_;
  }

 private:
  StateView<Real> state_;
  ForceProblem<Real> frozen_;
  Vec3d field_;
  double pairsPerLaunch_;
  DeviceBuffer<Vec4<Real>> positions_;
  DeviceBuffer<Energy> energies_;
  Pinned<Energy> total_ = makePinned<Energy>(1);  // which the kernel writes directly
  Stream stream_ = makeStream();
  Event link_ = makeEvent(cudaEventDisableTiming);
  Event done_ = makeEvent(cudaEventDisableTiming);
  bool busy_ = false;
};

}  // namespace lockstep::gpu
