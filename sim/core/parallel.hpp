// Passes over all bodies on the host. An edit has to fit into a frame, so long ones use all cores.
// Include this only where the compiler has OpenMP, which nvcc does not.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace lockstep {

inline constexpr int leastForAllCores = 1 << 17;

template <class Task>
void forEachIndex(int count, Task task) {
#pragma omp parallel for if (count >= leastForAllCores)
  for (int i = 0; i < count; ++i) task(i);
}

// Calls task(first, end) for stretches that together cover the indices.
template <class Task>
void forEachStretch(int count, Task task) {
  constexpr int length = 1 << 13;
#pragma omp parallel for if (count >= leastForAllCores)
  for (int first = 0; first < count; first += length) task(first, std::min(first + length, count));
}

template <class Make>
auto tabulate(int count, Make make) {
  std::vector<decltype(make(0))> values(count);
  forEachIndex(count, [&](int i) { values[i] = make(i); });
  return values;
}

template <class Test>
int countWhere(int count, Test test) {
  int found = 0;
#pragma omp parallel for reduction(+ : found) if (count >= leastForAllCores)
  for (int i = 0; i < count; ++i) found += test(i) ? 1 : 0;
  return found;
}

// Of the measures above 0. With none, `least` is infinite and `most` is 0.
struct PositiveRange {
  double least;
  double most;
};

template <class Measure>
PositiveRange positiveRangeOf(int count, Measure measure) {
  double least = HUGE_VAL;
  double most = 0;
#pragma omp parallel for reduction(min : least) reduction(max : most) if (count >= leastForAllCores)
  for (int i = 0; i < count; ++i) {
    const double value = measure(i);
    least = value > 0 ? std::min(least, value) : least;
    most = std::max(most, value);
  }
  return {least, most};
}

}  // namespace lockstep
