// The CUDA counterpart of HostExecutor, which documents the operations. All but upload, download
// and reserve only enqueue, so a step can run ahead of the host and be captured in a graph.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/runtime/device.hpp"
#include "gpu/runtime/handles.cuh"
#include "gpu/runtime/launch.cuh"
#include "gpu/runtime/team.cuh"
#include "sim/core/download.hpp"

namespace lockstep::gpu {

template <class Task>
__global__ void forEachKernel(int count, Task task) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) task(i);
}

inline constexpr int forEachThreads = 128;

// Left to itself, the compiler takes so many registers that only two blocks fit on a
// multiprocessor.
template <class Task>
__global__ void __launch_bounds__(forEachThreads, 3) forEachLargeKernel(int count, Task task) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) task(i);
}

template <class Task>
void launchForEach(cudaStream_t stream, int count, Task task, void (*kernel)(int, Task)) {
  if (count == 0) return;
  kernel<<<divideRoundingUp(count, forEachThreads), forEachThreads, 0, stream>>>(count, task);
  check(cudaGetLastError());
}

template <class Task>
void launchForEach(cudaStream_t stream, int count, Task task) {
  launchForEach(stream, count, task, forEachKernel<Task>);
}

// A Program may say how many blocks must fit on a multiprocessor, which caps its registers. Zero
// leaves that to the compiler.
template <class Program>
inline constexpr int blocksPerMultiprocessorOf = 0;
template <class Program>
requires requires { Program::blocksPerMultiprocessor; }
inline constexpr int blocksPerMultiprocessorOf<Program> = Program::blocksPerMultiprocessor;

template <class Program>
__global__ void __launch_bounds__(Team::threadsPerBlock, blocksPerMultiprocessorOf<Program>)
    teamKernel(Program program, double* partials, int capacity) {
  Team team(partials, capacity);
  program(team);
}

class DeviceExecutor {
 public:
  template <class T>
  using Buffer = DeviceBuffer<T>;

  explicit DeviceExecutor(const Device& device);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] static double availableMemory() { return freeDeviceMemory(); }

  // Fewer tiles leave most of a large GPU idle, and their bodies fit in its L2 cache anyway. The
  // bound is the same for every GPU, because tiles change the order of a sweep.
  static bool gainsFromTiles(int tiles) { return tiles == 1 || tiles >= 256; }

  // CUDA's current device is per host thread, and more than one thread uses this executor in turn.
  void makeCurrent() const { check(cudaSetDevice(device_.index)); }
  void wait() const { check(cudaStreamSynchronize(stream())); }
  void reserve(int count);
  void reserveForTree(int count);

  template <class T>
  void upload(T* target, const std::vector<T>& source) const {
    copyAsync(target, source.data(), source.size(), stream());
    wait();
  }

  template <class T>
  std::vector<T> download(const T* source, std::size_t count) const {
    std::vector<T> values(count);
    copyAsync(values.data(), source, count, stream());
    wait();
    return values;
  }

  template <class T>
  Fetch<T> freeze(const T* source, std::size_t count) const {
    if (!keepsOnDevice(count * sizeof(T))) return [copy = download(source, count)] { return copy; };
    const auto copy = std::make_shared<const DeviceBuffer<T>>(count);
    copyAsync(copy->data(), source, count, stream());
    wait();
    return [copy, device = device_.index] {
      std::vector<T> values(copy->size());
      downloadInPieces(values.data(), copy->data(), values.size() * sizeof(T), device);
      return values;
    };
  }

  template <class Task>
  void forEach(int count, Task task) const {
    launchForEach(stream(), count, task);
  }

  template <class Task>
  void forEachUneven(int count, Task task) const {
    forEach(count, task);
  }

  template <class Task>
  void forEachLarge(int count, Task task) const {
    launchForEach(stream(), count, task, forEachLargeKernel<Task>);
  }

  void sortInPlace(std::uint64_t* keys, int* values, std::uint64_t* spareKeys, int* spareValues,
                   int count, int keyBits) const;
  void sort(const std::uint32_t* keys, std::uint32_t* sortedKeys, int* order, int count,
            int keyBits) const;
  void exclusiveScan(std::int64_t* values, int count) const;

  template <class Program>
  void runAsTeam(std::int64_t width, Program program) const {
    launchOf(teamKernel<Program>, divideRoundingUp<std::int64_t>(width, Team::threadsPerBlock),
             Team::threadsPerBlock, 0, device_.multiprocessors)
        .limitedToResident()
        .runCooperatively(stream(), program, partials_.data(),
                          static_cast<int>(partials_.size() / 2));
  }

 private:
  void growScratch(std::size_t bytes);

  Device device_;
  Stream stream_;
  DeviceBuffer<std::byte> scratch_;
  DeviceBuffer<int> ascending_;  // 0, 1, 2, ...
  DeviceBuffer<double> partials_;
};

}  // namespace lockstep::gpu
