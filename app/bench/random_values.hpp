#pragma once

#include <cstdint>
#include <random>
#include <type_traits>
#include <vector>

#include "sim/core/host_executor.hpp"
#include "sim/core/memory.hpp"

namespace lockstep::bench {

// Uniform values from low to high, independent of the number of threads. Integers are rounded down.
template <class T>
std::vector<T> randomValues(std::int64_t count, double low, double high, std::uint64_t seed) {
  requireMemory("the input", static_cast<double>(count) * sizeof(T), "the host",
                usableHostMemory());
  constexpr std::int64_t chunk = 1 << 14;
  std::vector<T> values(count);
  HostExecutor().forEach(divideRoundingUp(count, chunk), [&](std::int64_t index) {
    std::mt19937_64 engine(seed * 1000003 + index);
    for (std::int64_t i = index * chunk; i < std::min(count, (index + 1) * chunk); ++i) {
      const double value =
          low +
          (high - low) * 0x1p-53 * static_cast<double>(static_cast<std::int64_t>(engine() >> 11U));
      values[i] = static_cast<T>(std::is_integral_v<T> ? std::floor(value) : value);
    }
  });
  return values;
}

}  // namespace lockstep::bench
