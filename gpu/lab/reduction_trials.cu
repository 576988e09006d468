#include <algorithm>

#include "gpu/lab/trials.hpp"
#include "gpu/reduce/summer.cuh"

namespace lockstep::gpu {
namespace {

template <class T>
struct SumRig {
  Stream stream = makeStream();
  Summer<T> summer;
  DeviceBuffer<T> total{1};

  SumRig(const Device& device, std::string_view variant, std::int64_t count)
      : summer(variant, count, device.multiprocessors, stream.get()) {}

  std::vector<T> sumOnce(const T* values) const {
    check(cudaMemsetAsync(total.data(), 0xff, sizeof(T), stream.get()));
    summer.enqueue(values, total.data());
    std::vector<T> result(1);
    copyAsync(result.data(), total.data(), 1, stream.get());
    check(cudaStreamSynchronize(stream.get()));
    return result;
  }
};

void prefetch(const void* data, std::size_t bytes, int device, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  check(cudaMemPrefetchAsync(data, bytes, {cudaMemLocationTypeDevice, device}, 0, stream));
#else
  check(cudaMemPrefetchAsync(data, bytes, device, stream));
#endif
}

}  // namespace

template <class T>
Trial<T> reductionTrial(const Device& device, std::string_view variant, std::span<const T> values) {
  check(cudaSetDevice(device.index));
  const std::int64_t count = std::ssize(values);
  const std::int64_t stride = Summer<T>::strideFor(count);
  constexpr double beyondCacheBytes = 0x1p29;
  const int copies = static_cast<int>(
      std::clamp(std::min(beyondCacheBytes, freeDeviceMemory() / 4) / (sizeof(T) * (stride + 1.0)),
                 1.0, 512.0));
  const int calls = static_cast<int>(std::clamp(0x1p29 / (count + 1.0), 4.0, 64.0));

  const auto rig = std::make_shared<SumRig<T>>(device, variant, count);
  const auto inputs = std::make_shared<DeviceBuffer<T>>(copies * stride);
  copyAsync(inputs->data(), values.data(), count, rig->stream.get());
  for (int copy = 1; copy < copies; ++copy)
    copyAsync(inputs->data() + copy * stride, inputs->data(), count, rig->stream.get());
  check(cudaStreamSynchronize(rig->stream.get()));

  return {[=, next = 0]() mutable {
            return timeOn(rig->stream.get(),
                          [&] {
                            for (int call = 0; call < calls; ++call, next = (next + 1) % copies)
                              rig->summer.enqueue(inputs->data() + next * stride,
                                                  rig->total.data());
                          }) /
                   calls;
          },
          // The first copy has been summed before, so a variant that modifies its input fails here.
          [=] { return rig->sumOnce(inputs->data()); }};
}

template Trial<int> reductionTrial(const Device&, std::string_view, std::span<const int>);
template Trial<float> reductionTrial(const Device&, std::string_view, std::span<const float>);
template Trial<double> reductionTrial(const Device&, std::string_view, std::span<const double>);

Trial<int> managedReductionTrial(const Device& device, Pages pages, std::span<const int> values) {
  check(cudaSetDevice(device.index));
  int migrates = 0;
  check(cudaDeviceGetAttribute(&migrates, cudaDevAttrConcurrentManagedAccess, device.index));
  if (migrates == 0) throw InputError("this system does not migrate managed pages on demand");
  // The driver allows managed memory to be oversubscribed, and would then thrash.
  requireMemory("the managed array", values.size_bytes(), "the GPU", freeDeviceMemory() / 2);

  const auto rig = std::make_shared<SumRig<int>>(device, defaultReduction, std::ssize(values));
  int* address = nullptr;
  check(cudaMallocManaged(&address, values.size_bytes()));
  const std::shared_ptr<int> managed(address, cudaFree);
  const auto writeOnHost = [=] { std::copy(values.begin(), values.end(), managed.get()); };
  writeOnHost();

  return {[=, index = device.index] {
            if (pages != Pages::onDevice) writeOnHost();
            return timeOn(rig->stream.get(), [&] {
              if (pages == Pages::prefetched)
                prefetch(managed.get(), values.size_bytes(), index, rig->stream.get());
              rig->summer.enqueue(managed.get(), rig->total.data());
            });
          },
          [=] { return rig->sumOnce(managed.get()); }};
}

}  // namespace lockstep::gpu
