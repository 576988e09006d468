#pragma once

#include <algorithm>
#include <vector>

namespace lockstep {

// The upper median, so always one of the values. `values` must not be empty.
inline double medianOf(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace lockstep
