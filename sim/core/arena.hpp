#pragma once

#include <cstddef>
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
    ((arrays = reinterpret_cast<T*>(
          blocks_.emplace_back(divideRoundingUp(count * sizeof(T), sizeof(Word))).data())),
     ...);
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

  std::vector<typename Executor::template Buffer<Word>> blocks_;
};

}  // namespace lockstep
