// RAII owners for CUDA's memory, streams, events and graphs.
#pragma once

#include <memory>
#include <type_traits>

#include "gpu/runtime/check.cuh"
#include "gpu/runtime/device_memory.cuh"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep::gpu {

template <auto release>
struct Releaser {
  template <class Handle>
  void operator()(Handle handle) const {
    release(handle);
  }
};

template <class Handle, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<release>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;
using RunnableGraph = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

// Non-blocking, so that it does not synchronise implicitly with the legacy default stream.
inline Stream makeStream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

inline Event makeEvent(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return Event(event);
}

inline bool hasHappened(const Event& event) {
  const cudaError_t state = cudaEventQuery(event.get());
  if (state != cudaErrorNotReady) check(state);
  return state == cudaSuccess;
}

inline double millisecondsBetween(const Event& start, const Event& end) {
  float ms = 0;
  check(cudaEventElapsedTime(&ms, start.get(), end.get()));
  return ms;
}

// The milliseconds that the stream spends on what `enqueue` gives it. The host waits.
template <class Enqueue>
double timeOn(cudaStream_t stream, Enqueue enqueue) {
  const Event start = makeEvent();
  const Event end = makeEvent();
  check(cudaEventRecord(start.get(), stream));
  enqueue();
  check(cudaEventRecord(end.get(), stream));
  check(cudaEventSynchronize(end.get()));
  return millisecondsBetween(start, end);
}

// Makes `waiting` wait until the work now queued on `source` is done. The host does not wait.
inline void orderAfter(cudaStream_t waiting, cudaStream_t source, const Event& link) {
  check(cudaEventRecord(link.get(), source));
  check(cudaStreamWaitEvent(waiting, link.get()));
}

template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::size_t size)
      : block_(size > 0 ? allocateOnDevice(size * sizeof(T)) : nullptr), size_(size) {}
  [[nodiscard]] T* data() const { return static_cast<T*>(block_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  DeviceBlock block_;
  std::size_t size_ = 0;
};

// Page-locked host memory: the only kind that a copy can use without blocking the host.
template <class T>
using Pinned = Owned<T*, cudaFreeHost>;

template <class T>
Pinned<T> makePinned(std::size_t size) {
  T* data = nullptr;
  if (size > 0) check(cudaMallocHost(&data, size * sizeof(T)));
  return Pinned<T>(data);
}

template <class T>
void copyAsync(T* target, const T* source, std::size_t count, cudaStream_t stream) {
  if (count > 0)
    check(cudaMemcpyAsync(target, source, count * sizeof(T), cudaMemcpyDefault, stream));
}

}  // namespace lockstep::gpu
