// Measures energy, momentum and the force error beside the simulation. The main stream only copies
// what that takes; the pass over all pairs, and the sums, run on a stream of their own while later
// steps move the originals. With the tree's many bodies there is no room for a copy, and no pass
// over all pairs, so the main stream waits instead.
#pragma once

#include <optional>

#include "gpu/gravity/potential.cuh"
#include "gpu/reduce/summer.cuh"
#include "gpu/runtime/device_executor.cuh"
#include "gpu/sync/nvtx_range.cuh"
#include "gpu/sync/timers.cuh"
#include "sim/gravity/force_probe.hpp"
#include "sim/step/density_center.hpp"
#include "sim/step/diagnostics.hpp"

namespace lockstep::gpu {

inline constexpr int probeThreads = 512;

// A block for each probe.
template <class Real>
__global__ void __launch_bounds__(probeThreads)
    probeForces(ForceProblem<Real> problem, Probe* probes) {
  __shared__ Vec3d ofWarp[probeThreads / lanesPerWarp];
  const Vec3d part =
      exactAcceleration(problem, probedBody(blockIdx.x, problem.count), threadIdx.x, probeThreads);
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
                   const ForceProblem<Real>& forces, Vec3d field, Precision precision,
                   MassSample sample)
      : state_(state),
        forces_(forces),
        field_(field),
        multiprocessors_(device.multiprocessors),
        pairsPerLaunch_(device.interactionsPerLaunch(precision)),
        probes_(forces.gravitationalConstant != 0 ? probeCount(state.count) : 0),
        rows_(std::min(state.count, int{mostRows})),
        stride_(Summer<double>::strideFor(rows_)),
        terms_(DiagnosticSums::count * stride_),
        sample_(std::move(sample)) {
    // Few bodies do not fill the probes, which are copied all the same.
    check(cudaMemsetAsync(reading_.data(), 0, sizeof(Reading), stream_.get()));
    copyAsync(sampledBodies_.data(), sample_.bodies.data(), sample_.bodies.size(), stream_.get());
    wait();
  }

  void useReduction(std::string_view variant) {
    discard();
    summer_ = Summer<double>(variant, rows_, multiprocessors_, stream_.get());
  }

  void makeRoomForCopies() {
    if (positions_.size() == 0) positions_ = DeviceBuffer<Vec4<Real>>(state_.count);
    if (pairEnergies_.size() == 0 && probes_ > 0)
      pairEnergies_ = DeviceBuffer<double>(forces_.sourceCount());
  }

  [[nodiscard]] bool busy() const { return busy_; }

  void start(cudaStream_t main, bool treePotentials, SpanTimer& timer, std::int64_t frame) {
    const NvtxRange range("diagnostics");
    sumRows(main, treePotentials);
    ForceProblem<Real> frozen = forces_;
    if (!treePotentials) {
      copyAsync(positions_.data(), forces_.bodies, state_.count, main);
      frozen.bodies = positions_.data();
    }
    const cudaStream_t own = stream_.get();
    orderAfter(own, main, link_);
    const auto timed = [&](std::string_view name, auto work) {
      timer.time({Lane::diagnosticsStream}, Stage::diagnostics, name, frame, own, work);
    };

    if (probes_ > 0 && !treePotentials) timed("potential energy", [&] { addPairEnergies(frozen); });
    if (probes_ > 0) {
      timed("force error", [&] {
        probeForces<<<probes_, probeThreads, 0, own>>>(frozen, reading_.data()->probes);
        check(cudaGetLastError());
      });
    }
    timed("reductions", [&] {
      for (int k = 0; k < DiagnosticSums::count; ++k)
        summer_->enqueue(terms_.data() + k * stride_, reading_.data()->sums.terms + k);
      findCenter(frozen.bodies);
      fillShells(frozen.bodies);
    });
    copyAsync(hostReading_.get(), reading_.data(), 1, own);
    check(cudaEventRecord(done_.get(), own));
    if (treePotentials) check(cudaStreamWaitEvent(main, done_.get()));
    busy_ = true;
  }

  // These four are public, since nvcc wants that of a function that holds a device lambda.
  void sumRows(cudaStream_t main, bool treePotentials) const {
    const StateView<Real> state = state_;
    const Vec3d field = field_;
    const std::int64_t stride = stride_;
    const int rows = rows_;
    const int probes = probes_;
    double* const terms = terms_.data();
    Reading* const reading = reading_.data();
    launchForEach(main, rows, [=] __device__(int row) {
      const DiagnosticSums sums =
          sumOverBodies(state, field, treePotentials, row, state.count, rows);
      for (int k = 0; k < DiagnosticSums::count; ++k) terms[k * stride + row] = sums.terms[k];
      if (row == 0) reading->ledger = state.status->ledger;
      if (row >= probes) return;
      reading->probes[row].computed =
          state.now.acceleration[probedBody(row, state.count)].xyz().template as<double>();
    });
  }

  void addPairEnergies(const ForceProblem<Real>& frozen) const {
    double* const energies = pairEnergies_.data();
    double* const terms = terms_.data() + DiagnosticSums::potential * stride_;
    const int sources = frozen.sourceCount();
    const int rows = rows_;
    findPairEnergies(frozen, energies, pairsPerLaunch_, stream_.get());
    launchForEach(stream_.get(), rows, [=] __device__(int row) {
      for (int source = row; source < sources; source += rows) terms[row] += energies[source];
    });
  }

  // The search is long and serial, so the stream hands a sample to the host, and waits for it.
  void findCenter(const Vec4<Real>* bodies) {
    const cudaStream_t own = stream_.get();
    const int* const sampled = sampledBodies_.data();
    Vec3d* const places = places_.data();
    launchForEach(own, static_cast<int>(places_.size()), [=] __device__(int pick) {
      places[pick] = bodies[sampled[pick]].xyz().template as<double>();
    });
    copyAsync(hostPlaces_.get(), places, places_.size(), own);
    check(cudaLaunchHostFunc(own, searchOnHost, this));
    copyAsync(&reading_.data()->center, hostCenter_.get(), 1, own);
  }

  void fillShells(const Vec4<Real>* bodies) const {
    Reading* const reading = reading_.data();
    check(cudaMemsetAsync(reading->shells, 0, sizeof reading->shells, stream_.get()));
    launchForEach(stream_.get(), state_.count, [=] __device__(int body) {
      addToShell(reading->shells, reading->sums, reading->center, bodies[body]);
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
    Diagnostics diagnostics =
        diagnosticsFrom(hostReading_->sums, hostReading_->shells, hostReading_->ledger);
    if (probes_ > 0)
      diagnostics.forceError = relativeError(std::span(hostReading_->probes, probes_));
    return diagnostics;
  }

  struct Reading {
    DiagnosticSums sums;
    Ledger ledger;
    Vec3d center;
    std::uint64_t shells[shellCount];
    Probe probes[mostProbes];
  };

 private:
  static void searchOnHost(void* self) {
    const auto& meter = *static_cast<const DiagnosticsMeter*>(self);
    const std::vector<double>& shares = meter.sample_.shares;
    *meter.hostCenter_ = densityCenter({meter.hostPlaces_.get(), shares.size()}, shares);
  }

  // A thread first sums a row of the bodies, so that the terms take little memory.
  static constexpr int mostRows = 1 << 15;

  StateView<Real> state_;
  ForceProblem<Real> forces_;
  Vec3d field_;
  int multiprocessors_;
  double pairsPerLaunch_;
  int probes_;
  int rows_;
  std::int64_t stride_;

  DeviceBuffer<Vec4<Real>> positions_;
  DeviceBuffer<double> pairEnergies_;
  DeviceBuffer<double> terms_;  // [sum][row]
  MassSample sample_;
  DeviceBuffer<int> sampledBodies_{sample_.bodies.size()};
  DeviceBuffer<Vec3d> places_{sample_.bodies.size()};
  Pinned<Vec3d> hostPlaces_ = makePinned<Vec3d>(sample_.bodies.size());
  Pinned<Vec3d> hostCenter_ = makePinned<Vec3d>(1);
  DeviceBuffer<Reading> reading_{1};
  Pinned<Reading> hostReading_ = makePinned<Reading>(1);
  Stream stream_ = makeStream();
  std::optional<Summer<double>> summer_;
  Event link_ = makeEvent(cudaEventDisableTiming);
  Event done_ = makeEvent(cudaEventDisableTiming);
  bool busy_ = false;
};

}  // namespace lockstep::gpu
