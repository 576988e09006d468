// An executor is the little that shared physics asks of a machine: buffers, for-each, sort, scan,
// and a team that loops with barriers. This one is OpenMP; gpu/runtime holds the CUDA one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include "sim/core/cancellation.hpp"
#include "sim/core/download.hpp"
#include "sim/device/portable.hpp"

namespace lockstep {

class HostExecutor {
 public:
  // Uninitialised, so that pages which are never touched cost nothing.
  template <class T>
  class Buffer {
   public:
    Buffer() = default;
    explicit Buffer(std::size_t size) : data_(size > 0 ? new T[size] : nullptr), size_(size) {}
    [[nodiscard]] T* data() const { return data_.get(); }
    [[nodiscard]] std::size_t size() const { return size_; }

   private:
    std::unique_ptr<T[]> data_;
    std::size_t size_ = 0;
  };

  // 0 takes OpenMP's default.
  explicit HostExecutor(int threads = 0);
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] static double availableMemory();

  // Whether a coloured sweep is faster with this many tiles than with none. A few fit in the cache
  // anyway, and without them the sweep has the same order as on a GPU.
  static bool gainsFromTiles(int tiles) { return tiles == 1 || tiles > 16; }

  // For the work that has been enqueued, of which here there is none.
  static void wait() {}

  // Makes room to sort, scan and reduce `count` elements, since a GPU must not allocate in a step.
  static void reserve(int /*count*/) {}
  // Likewise to sort in place, and to scan one more.
  static void reserveForTree(int /*count*/) {}

  template <class T>
  void upload(T* target, const std::vector<T>& source) const {
    std::copy(source.begin(), source.end(), target);
  }

  template <class T>
  std::vector<T> download(const T* source, std::size_t count) const {
    return {source, source + count};
  }
  // A copy that can be downloaded later, by any thread.
  template <class T>
  Fetch<T> freeze(const T* source, std::size_t count) const {
    return [copy = download(source, count)] { return copy; };
  }

  // Calls task(i) for each i below count, in any order.
  template <class Index, class Task>
  void forEach(Index count, Task task) const {
    loop(count, count >= smallestSharedLoop, task);
  }

  // The same for tasks of which some take far longer than others.
  template <class Task>
  void forEachUneven(int count, Task task) const {
    if (count < smallestSharedLoop || threads_ == 1) {
      OneThread().forEach(count, task);
      return;
    }
#pragma omp parallel for num_threads(threads_) schedule(dynamic, 64)
    for (int i = 0; i < count; ++i) task(i);
  }

  // The same for tasks so large that a GPU would run few at once, unless their registers are
  // capped.
  template <class Task>
  void forEachLarge(int count, Task task) const {
    forEachUneven(count, task);
  }

  // Stable, by keys below 2^keyBits. `order` receives the original place of each sorted key.
  static void sort(const std::uint32_t* keys, std::uint32_t* sortedKeys, int* order, int count,
                   int keyBits);

  // Stable too, for wide keys with a value each. The spare arrays are as long, and are overwritten.
  void sortInPlace(std::uint64_t* keys, int* values, std::uint64_t* spareKeys, int* spareValues,
                   int count, int keyBits) const;

  static void exclusiveScan(std::int64_t* values, int count) {
    std::exclusive_scan(values, values + count, values, std::int64_t{0});
  }

  // Runs program(team), where the team has forEach, once and reduce, each ending in a barrier.
  // The program may branch on what reduce returns, so a loop can stop without asking the host.
  // `width` says how many threads it could keep busy.
  template <class Program>
  void runAsTeam(std::int64_t /*width*/, Program program) {
    program(*this);
  }

  // For a team's program to call between its loops. A GPU's team has no such way out.
  static void throwIfCancelled() { Cancellation().throwIfWanted(); }

  // Calls task(tile, crew, at) for each tile of the items. The crew has a forEach of its own, and
  // `at` stands for `items` within that tile; on a GPU they are a block and its shared memory.
  template <class Item, class Task>
  void forEachTile(Item* items, int count, Task task) const {
    const int tiles = divideRoundingUp(count, itemsPerTile<Item>);
    const OneThread crew;
    loop(tiles, tiles > 1, [&](int tile) { task(tile, crew, items); });
  }

  template <class Task>
  void once(Task task) const {
    task();
  }

  // Folds term(i) from 0 with `combine`, in an order that the thread count does not change.
  template <class Term, class Combine>
  double reduce(int count, Term term, Combine combine) const {
    constexpr int chunk = 64;
    std::vector<double> partial(divideRoundingUp(count, chunk));
    const auto fold = [&](int c) {
      double value = 0;
      for (int i = c * chunk; i < std::min(count, (c + 1) * chunk); ++i)
        value = combine(value, term(i));
      partial[c] = value;
    };
    loop(static_cast<int>(partial.size()), count >= smallestSharedLoop, fold);
    return std::accumulate(partial.begin(), partial.end(), 0.0, combine);
  }

  // Calls commit(key, values) until it has had all of each key's values, some of them combined
  // first, and from several threads. valueOf(i) is an array, whose elements are folded from 0. The
  // grouping varies, so `combine` must be exact.
  template <class KeyOf, class ValueOf, class Combine, class Commit>
  void reduceByKey(int count, KeyOf keyOf, ValueOf valueOf, Combine combine, Commit commit) const {
    constexpr int chunk = 256;
    loop(divideRoundingUp(count, chunk), count >= smallestSharedLoop, [&](int c) {
      for (int i = c * chunk, end = std::min(count, i + chunk); i < end;) {
        const int key = keyOf(i);
        auto run = valueOf(i);
        while (++i < end && keyOf(i) == key)
          std::ranges::transform(run, valueOf(i), run.begin(), combine);
        commit(key, run);
      }
    });
  }

 private:
  struct OneThread {
    template <class Task>
    void forEach(int count, Task task) const {
      for (int i = 0; i < count; ++i) task(i);
    }
  };

  // Even a parallel region of one thread costs more than a short loop does.
  template <class Index, class Task>
  void loop(Index count, bool shared, Task task) const {
    if (!shared || threads_ == 1) {
      for (Index i = 0; i < count; ++i) task(i);
      return;
    }
#pragma omp parallel for num_threads(threads_)
    for (Index i = 0; i < count; ++i) task(i);
  }

  // Waking the threads costs more than a shorter loop does.
  static constexpr int smallestSharedLoop = 320;

  int threads_;
};

}  // namespace lockstep
