#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "sim/device/vector.hpp"

namespace lockstep {

// Owns a set of arrays that live and die together, so that a view needs no buffer for each pointer.
template <class Executor>
class Arena {
 public:
  // Points each array at `count` uninitialised elements, or at null for none.
  template <class... T>
  void allocate(std::size_t count, T*&... arrays) {
    ((arrays = reinterpret_cast<T*>(blocks_.emplace_back(wordsFor<T>(count)).data())), ...);
  }

  // The same, but `earlier` shares its memory with the others, which may be used only once it is no
  // longer needed.
  template <class Earlier, class... T>
  void allocateInTurn(std::size_t count, Earlier*& earlier, T*&... arrays) {
    // Each array then starts a cache line of a GPU.
    count = roundUp<std::size_t>(count, 32);
    Word* next = nullptr;
    allocate(std::max(wordsFor<Earlier>(count), (wordsFor<T>(count) + ...)), next);
    earlier = reinterpret_cast<Earlier*>(next);
    ((arrays = reinterpret_cast<T*>(std::exchange(next, next + wordsFor<T>(count)))), ...);
  }

  // A new array with these values.
  template <class T>
  T* keep(const Executor& executor, const std::vector<T>& values) {
    T* array = nullptr;
    allocate(values.size(), array);
    executor.upload(array, values);
    return array;
  }

 private:
  struct alignas(16) Word {
    std::byte bytes[16];
  };

  template <class T>
  static std::size_t wordsFor(std::size_t count) {
    return divideRoundingUp(count * sizeof(T), sizeof(Word));
  }

  std::vector<typename Executor::template Buffer<Word>> blocks_;
};

}  // namespace lockstep
