#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "gpu/runtime/device_executor.cuh"

namespace lockstep::gpu {

DeviceExecutor::DeviceExecutor(const Device& device) : device_(device) {
  makeCurrent();
  stream_ = makeStream();
}

void DeviceExecutor::reserve(int count) {
  std::uint32_t* const keys = nullptr;
  int* const order = nullptr;
  std::int64_t* const sums = nullptr;
  std::size_t toSort = 0;
  std::size_t toScan = 0;
  check(cub::DeviceRadixSort::SortPairs(nullptr, toSort, keys, keys, order, order, count));
  check(cub::DeviceScan::ExclusiveSum(nullptr, toScan, sums, sums, count));

  growScratch(std::max(toSort, toScan));
  partials_ = DeviceBuffer<double>(2 * divideRoundingUp(count, lanesPerWarp));
  ascending_ = DeviceBuffer<int>(count);
  int* const ascending = ascending_.data();
  forEach(count, [=] __device__(int i) { ascending[i] = i; });
}

void DeviceExecutor::reserveForTree(int count) {
  cub::DoubleBuffer<std::uint64_t> keys;
  cub::DoubleBuffer<int> values;
  std::int64_t* const sums = nullptr;
  std::size_t toSort = 0;
  std::size_t toScan = 0;
  check(cub::DeviceRadixSort::SortPairs(nullptr, toSort, keys, values, count));
  check(cub::DeviceScan::ExclusiveSum(nullptr, toScan, sums, sums, count + 1));
  growScratch(std::max(toSort, toScan));
}

void DeviceExecutor::growScratch(std::size_t bytes) {
  if (bytes > scratch_.size()) scratch_ = DeviceBuffer<std::byte>(bytes);
}

void DeviceExecutor::sortInPlace(std::uint64_t* keys, int* values, std::uint64_t* spareKeys,
                                 int* spareValues, int count, int keyBits) const {
  cub::DoubleBuffer<std::uint64_t> bothKeys(keys, spareKeys);
  cub::DoubleBuffer<int> bothValues(values, spareValues);
  std::size_t bytes = scratch_.size();
  check(cub::DeviceRadixSort::SortPairs(scratch_.data(), bytes, bothKeys, bothValues, count, 0,
                                        keyBits, stream()));
  // CUB chooses the number of passes, so the result may be in either buffer.
  if (bothKeys.Current() != keys) copyAsync(keys, spareKeys, count, stream());
  if (bothValues.Current() != values) copyAsync(values, spareValues, count, stream());
}

void DeviceExecutor::sort(const std::uint32_t* keys, std::uint32_t* sortedKeys, int* order,
                          int count, int keyBits) const {
  std::size_t bytes = scratch_.size();
  check(cub::DeviceRadixSort::SortPairs(scratch_.data(), bytes, keys, sortedKeys, ascending_.data(),
                                        order, count, 0, keyBits, stream()));
}

void DeviceExecutor::exclusiveScan(std::int64_t* values, int count) const {
  std::size_t bytes = scratch_.size();
  check(cub::DeviceScan::ExclusiveSum(scratch_.data(), bytes, values, values, count, stream()));
}

}  // namespace lockstep::gpu
