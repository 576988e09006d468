// All threads of a cooperative launch. Each operation is a grid-stride loop followed by a barrier.
#pragma once

#include <cooperative_groups.h>

#include "gpu/runtime/warp.cuh"
#include "sim/device/portable.hpp"

namespace lockstep::gpu {

class Team {
 public:
  static constexpr int threadsPerBlock = 256;

  // `partials` has room for 2 × `capacity` values: one for each 32 terms of the longest reduce.
  __device__ Team(double* partials, int capacity)
      : partials_(partials), spare_(partials + capacity) {}

  __device__ void sync() const {
    if (gridDim.x == 1) {
      __syncthreads();
    } else {
      cooperative_groups::this_grid().sync();
    }
  }

  template <class Index, class Task>
  __device__ void forEach(Index count, Task task) const {
    for (Index i = count < size() ? spreadRank(count) : rank(); i < count; i += size()) task(i);
    sync();
  }

  // Calls task(i, lane) with a whole warp for each i.
  template <class Task>
  __device__ void forEachByWarp(int count, Task task) const {
    const int lane = rank() % lanesPerWarp;
    for (int i = rank() / lanesPerWarp; i < count; i += size() / lanesPerWarp) task(i, lane);
    sync();
  }

  // Calls task(i) with a whole block for each i.
  template <class Task>
  __device__ void forEachByBlock(int count, Task task) const {
    for (int i = blockIdx.x; i < count; i += gridDim.x) task(i);
    sync();
  }

  // Each block copies a tile of `items` to shared memory, runs the task on it, and copies it back.
  template <class Item, class Task>
  __device__ void forEachTile(Item* items, int count, Task task) const {
    constexpr int tileSize = itemsPerTile<Item>;
    Item* const held = sharedTile<Item>();
    if (count == 0) return;
    const OneBlock crew;
    for (int tile = blockIdx.x; tile * tileSize < count; tile += gridDim.x) {
      const int first = tile * tileSize;
      const int words = min(tileSize, count - first) * (sizeof(Item) / sizeof(int4));
      auto* const far = reinterpret_cast<int4*>(items + first);
      auto* const near = reinterpret_cast<int4*>(held);
      crew.forEach(words, [&](int i) { near[i] = far[i]; });
      task(tile, crew, held - first);
      crew.forEach(words, [&](int i) { far[i] = near[i]; });
    }
    sync();
  }

  template <class Task>
  __device__ void once(Task task) const {
    forEach(1, [&](int) { task(); });
  }

  // Every thread gets the result. The order of operations depends on `count` alone and not on the
  // grid size, so the result is the same on any GPU.
  template <class Term, class Combine>
  __device__ double reduce(int count, Term term, Combine combine) {
    // Double buffering saves a barrier: a slow warp may still be reading the last reduce's
    // partials.
    double* const partials = spare_;
    spare_ = partials_;
    partials_ = partials;

    // Every block then reads all the chunks' partial results, so their number is capped.
    constexpr int mostChunks = 8192;
    const int chunkSize = lanesPerWarp * max(1, divideRoundingUp(count, lanesPerWarp * mostChunks));
    const int chunks = divideRoundingUp(count, chunkSize);
    forEachByWarp(chunks, [&](int chunk, int lane) {
      double value = 0;
      for (int i = chunk * chunkSize + lane; i < min(count, (chunk + 1) * chunkSize);
           i += lanesPerWarp)
        value = combine(value, static_cast<double>(term(i)));
      value = reduceWarp(value, combine);
      if (lane == 0) partials[chunk] = value;
    });

    auto& ofWarp = sharedByWarp();
    double value = 0;
    for (int i = threadIdx.x; i < chunks; i += threadsPerBlock) value = combine(value, partials[i]);
    value = reduceWarp(value, combine);
    if (threadIdx.x % lanesPerWarp == 0) ofWarp[threadIdx.x / lanesPerWarp] = value;
    __syncthreads();
    value = 0;
    for (const double each : ofWarp) value = combine(value, each);
    return value;
  }

  // Each warp takes a stretch of the items, and combines those whose key is that of its current
  // run. So a large key gets one commit from a warp, and not one from each item.
  template <class KeyOf, class ValueOf, class Combine, class Commit>
  __device__ void reduceByKey(int count, KeyOf keyOf, ValueOf valueOf, Combine combine,
                              Commit commit) const {
    constexpr int noKey = -1;
    const int lane = rank() % lanesPerWarp;
    const int stretch = roundUp(divideRoundingUp(count, size() / lanesPerWarp), lanesPerWarp);
    const int end = min(count, (rank() / lanesPerWarp + 1) * stretch);
    int runKey = noKey;
    decltype(valueOf(0)) run{};
    const auto endRun = [&] {
      for (auto& part : run) part = reduceWarp(part, combine);
      if (lane == 0 && runKey != noKey) commit(runKey, run);
      run = {};
    };
    for (int first = rank() / lanesPerWarp * stretch; first < end; first += lanesPerWarp) {
      const bool exists = first + lane < end;
      const int key = exists ? keyOf(first + lane) : noKey;
      const auto value = exists ? valueOf(first + lane) : decltype(run){};
      if (__popc(__ballot_sync(allLanes, exists && key == runKey)) < lanesPerWarp / 8) {
        if (runKey != noKey) endRun();
        runKey = __shfl_sync(allLanes, key, 0);
      }
      if (key == runKey) {
        for (std::size_t i = 0; i < run.size(); ++i) run[i] = combine(run[i], value[i]);
      } else if (exists) {
        commit(key, value);
      }
    }
    if (runKey != noKey) endRun();
    sync();
  }

 private:
  struct OneBlock {
    template <class Task>
    __device__ void forEach(int count, Task task) const {
      for (int i = threadIdx.x; i < count; i += threadsPerBlock) task(i);
      __syncthreads();
    }
  };

  // A function-local array, so that a kernel has one tile however many forEachTile calls it makes.
  template <class Item>
  __device__ static Item* sharedTile() {
    __shared__ Item tile[itemsPerTile<Item>];
    return tile;
  }

  // Also one for a kernel. Reuse is safe, since each reduce passes a barrier before it writes here.
  __device__ static auto sharedByWarp() -> double (&)[threadsPerBlock / lanesPerWarp] {
    __shared__ double values[threadsPerBlock / lanesPerWarp];
    return values;
  }

  __device__ static int rank() { return blockIdx.x * threadsPerBlock + threadIdx.x; }
  __device__ static int size() { return gridDim.x * threadsPerBlock; }

  // For fewer items than threads. By rank, a few multiprocessors would queue for memory while the
  // rest idled. So the items are dealt to all the blocks in turn, a warp or part of one at a time.
  __device__ static int spreadRank(int count) {
    const int lane = threadIdx.x % lanesPerWarp;
    const int warp = threadIdx.x / lanesPerWarp * gridDim.x + blockIdx.x;
    const int lanes = 2 * count <= size() ? lanesPerWarp / 2 : lanesPerWarp;
    return lane < lanes ? warp * lanes + lane : count;
  }

  double* partials_;
  double* spare_;
};

}  // namespace lockstep::gpu
