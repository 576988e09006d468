// Measures the GPU's roofline: peak flops by independent chains of multiply-adds, and memory
// bandwidth by a large copy.
#include <algorithm>

#include "gpu/runtime/device.hpp"
#include "gpu/runtime/handles.cuh"

namespace lockstep::gpu {
namespace {

constexpr int threads = 256;
constexpr int chains = 8;
constexpr int unrolling = 64;

template <class Real>
__global__ void multiplyAdds(Real half, int rounds, Real* sink) {
  Real value[chains];
  for (int k = 0; k < chains; ++k) value[k] = threadIdx.x + k;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < unrolling * chains; ++i)
      value[i % chains] = fma(value[i % chains], half, Real(0.5));
  }
  // The store never happens, but it keeps the compiler from eliminating the loop as dead code.
  Real sum = 0;
  for (const Real each : value) sum += each;
  if (sum < 0) *sink = sum;
}

template <class Work>
double bestRate(double amount, cudaStream_t stream, Work work) {
  double fastestMs = HUGE_VAL;
  for (int trial = 0; trial < 5; ++trial) fastestMs = std::min(fastestMs, timeOn(stream, work));
  return 1e3 * amount / fastestMs;
}

template <class Real>
double flopsPerSecond(const Device& device, int rounds, cudaStream_t stream) {
  const DeviceBuffer<Real> sink(1);
  const int blocks = 32 * device.multiprocessors;
  return bestRate(2.0 * blocks * threads * rounds * unrolling * chains, stream, [&] {
    multiplyAdds<Real><<<blocks, threads, 0, stream>>>(0.5, rounds, sink.data());
    check(cudaGetLastError());
  });
}

double bytesPerSecond(cudaStream_t stream) {
  const auto size = static_cast<std::size_t>(std::min(0x1p30, freeDeviceMemory() / 4));
  const DeviceBuffer<std::byte> source(size);
  const DeviceBuffer<std::byte> target(size);
  check(cudaMemsetAsync(source.data(), 0x5a, size, stream));
  return bestRate(2.0 * size, stream,
                  [&] { copyAsync(target.data(), source.data(), size, stream); });
}

}  // namespace

RooflineLimits measureDeviceRoofline(const Device& device) {
  check(cudaSetDevice(device.index));
  const Stream stream = makeStream();
  constexpr int rounds = 256;
  return {flopsPerSecond<float>(device, rounds, stream.get()),
          flopsPerSecond<double>(device, rounds / device.singleToDoubleRate + 1, stream.get()),
          bytesPerSecond(stream.get())};
}

}  // namespace lockstep::gpu
