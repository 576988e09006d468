// Measures energy, momentum and the force error beside the simulation. The main stream only copies
// what that takes; the pass over all pairs, and the sums, run on a stream of their own while later
// steps move the originals.
#pragma once

#include <optional>

#include "gpu/gravity/potential.cuh"
#include "gpu/reduce/summer.cuh"
#include "gpu/runtime/device_executor.cuh"
#include "gpu/sync/nvtx_range.cuh"
#include "gpu/sync/timers.cuh"
#include "sim/gravity/force_probe.hpp"
#include "sim/step/observe.hpp"

namespace lockstep::gpu {

inline constexpr int probeThreads = 512;

// A block for each probe.
template <class Real>
__global__ void __launch_bounds__(probeThreads)
    probeForces(ForceProblem<Real> problem, Probe* probes) {
  __shared__ Vec3d ofWarp[probeThreads / lanesPerWarp];
  const Vec3d part =
      exactPull(problem, probedBody(blockIdx.x, problem.count), threadIdx.x, probeThreads);
  const Vec3d sum{sumOverWarp(part.x), sumOverWarp(part.y), sumOverWarp(part.z)};
  if (threadIdx.x % lanesPerWarp == 0) ofWarp[threadIdx.x / lanesPerWarp] = sum;
  __syncthreads();
  if (threadIdx.x > 0) return;
  Vec3d total{};
  for (const Vec3d& each : ofWarp) total += each;
  probes[blockIdx.x].exact = total;
}

template <class Real>
class DiagnosticsMeter {
 public:
  DiagnosticsMeter(const Device& device, const StateView<Real>& state,
                   const ForceProblem<Real>& forces, Vec3d field, Precision precision)
      : state_(state),
        frozen_(forces),
        field_(field),
        multiprocessors_(device.multiprocessors),
        pairsPerLaunch_(device.interactionsPerLaunch(precision)),
        probes_(forces.gravitationalConstant != 0 ? probeCount(state.count) : 0),
        stride_(Summer<double>::strideFor(state.count)),
        positions_(state.count),
        terms_(diagnosticSums * stride_) {
    frozen_.bodies = positions_.data();
  }

  void useReduction(std::string_view variant) {
    discard();
    summer_ = Summer<double>(variant, state_.count, multiprocessors_, stream_.get());
  }

  [[nodiscard]] bool busy() const { return busy_; }

  void start(cudaStream_t main, SpanTimer& timer, std::int64_t frame) {
    const NvtxRange range("diagnostics");
    copyTerms(main);
    const cudaStream_t own = stream_.get();
    orderAfter(own, main, link_);
    const auto timed = [&](std::string_view name, auto work) {
      timer.time({Lane::diagnosticsStream}, Stage::diagnostics, name, frame, own, work);
    };

    if (probes_ > 0) {
      timed("potential energy", [&] {
        addPairEnergies(frozen_, terms_.data() + potentialSum * stride_, pairsPerLaunch_, own);
      });
      timed("force error", [&] {
        probeForces<<<probes_, probeThreads, 0, own>>>(frozen_, reading_.data()->probes);
        check(cudaGetLastError());
      });
    }
    timed("reductions", [&] {
      for (int k = 0; k < diagnosticSums; ++k)
        summer_->enqueue(terms_.data() + k * stride_, reading_.data()->sums + k);
    });
    copyAsync(hostReading_.get(), reading_.data(), 1, own);
    check(cudaEventRecord(done_.get(), own));
    busy_ = true;
  }

  // Public, since nvcc wants that of a function that holds a device lambda.
  void copyTerms(cudaStream_t main) const {
    const StateView<Real> state = state_;
    const Vec3d field = field_;
    const std::int64_t stride = stride_;
    const int probes = probes_;
    Vec4<Real>* const positions = positions_.data();
    double* const terms = terms_.data();
    Reading* const reading = reading_.data();
    launchForEach(main, state.count, [=] __device__(int body) {
      positions[body] = state.now.position[body];
      const DiagnosticTerms own = ownTerms(state, field, body);
      for (int k = 0; k < diagnosticSums; ++k) terms[k * stride + body] = own[k];
      if (body >= probes) return;
      reading->probes[body].computed =
          state.now.acceleration[probedBody(body, state.count)].xyz().template as<double>();
    });
  }

  void wait() const { check(cudaStreamSynchronize(stream_.get())); }

  void discard() {
    wait();
    busy_ = false;
  }

  std::optional<Diagnostics> takeIfDone() {
    if (!busy_ || !hasHappened(done_)) return std::nullopt;
    busy_ = false;
    Diagnostics diagnostics = diagnosticsFrom(std::to_array(hostReading_->sums));
    if (probes_ > 0)
      diagnostics.forceError = relativeError(std::span(hostReading_->probes, probes_));
    return diagnostics;
  }

  struct Reading {
    double sums[diagnosticSums];
    Probe probes[mostProbes];
  };

 private:
  StateView<Real> state_;
  ForceProblem<Real> frozen_;
  Vec3d field_;
  int multiprocessors_;
  double pairsPerLaunch_;
  int probes_;
  std::int64_t stride_;

  DeviceBuffer<Vec4<Real>> positions_;
  DeviceBuffer<double> terms_;  // [sum][body]
  DeviceBuffer<Reading> reading_{1};
  Pinned<Reading> hostReading_ = makePinned<Reading>(1);
  Stream stream_ = makeStream();
  std::optional<Summer<double>> summer_;
  Event link_ = makeEvent(cudaEventDisableTiming);
  Event done_ = makeEvent(cudaEventDisableTiming);
  bool busy_ = false;
};

}  // namespace lockstep::gpu
