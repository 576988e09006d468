// Single or double precision, as a value that is chosen at run time.
#pragma once

#include <type_traits>
#include <vector>

namespace lockstep {

enum class Precision { float32, float64 };

template <class Real>
inline constexpr Precision precisionOf = sizeof(Real) == sizeof(float) ? Precision::float32
                                                                       : Precision::float64;

// One function, instantiated for both precisions.
template <template <class> class Function>
struct PerPrecision {
  Function<float> forSingle;
  Function<double> forDouble;

  template <class Real>
  [[nodiscard]] Function<Real> get() const {
    if constexpr (std::is_same_v<Real, float>) {
      return forSingle;
    } else {
      return forDouble;
    }
  }
};

// In another precision.
template <class To, template <class> class Value, class From>
std::vector<Value<To>> converted(const std::vector<Value<From>>& values) {
  std::vector<Value<To>> result;
  result.reserve(values.size());
  for (const Value<From>& value : values) result.push_back(value.template as<To>());
  return result;
}

}  // namespace lockstep
