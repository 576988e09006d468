// What this processor can do at most: multiply-adds that wait for nothing, and a large copy.

// Vectors of ARM's SVE and of RISC-V have no fixed size, and so cannot be elements of an array.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#include "sim/cpu/cpu_roofline.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/cpu/cpu_roofline.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "sim/core/timing.hpp"
#include "sim/cpu/large_copy.hpp"

HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Returns how many operations it did. Twelve chains hide the latency, and fit in 16 registers.
template <class Real>
double multiplyAdds(int rounds) {
  constexpr int chains = 12;
  const hn::ScalableTag<Real> tag;
  // Volatile, so that the compiler can neither know the start nor drop the result.
  volatile Real opaque = 0.5;
  const auto half = hn::Set(tag, static_cast<Real>(opaque));
  hn::Vec<decltype(tag)> value[chains];
  for (auto& each : value) each = hn::Set(tag, static_cast<Real>(opaque));
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (auto& each : value) each = hn::MulAdd(each, half, half);
  }
  for (const auto& each : value) opaque = hn::GetLane(each);
  return 2.0 * chains * static_cast<double>(hn::Lanes(tag)) * rounds;
}

double singleMultiplyAdds(int rounds) { return multiplyAdds<float>(rounds); }
double doubleMultiplyAdds(int rounds) { return multiplyAdds<double>(rounds); }

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep {
namespace {

HWY_EXPORT(singleMultiplyAdds);
HWY_EXPORT(doubleMultiplyAdds);

// `work` returns how much it did.
template <class Work>
double bestRate(Work work) {
  double best = 0;
  for (int trial = 0; trial < 5; ++trial) {
    Stopwatch stopwatch;
    const double amount = work();
    best = std::max(best, 1e3 * amount / stopwatch.lap());
  }
  return best;
}

double flopsPerSecond(int threads, double (*multiplyAdds)(int)) {
  return bestRate([&] {
    double flops = 0;
#pragma omp parallel num_threads(threads) reduction(+ : flops)
    flops += multiplyAdds(1 << 22);
    return flops;
  });
}

}  // namespace

RooflineLimits measureCpuRoofline(int threads) {
  LargeCopy copy(threads);
  return {
      flopsPerSecond(threads, [](int n) { return HWY_DYNAMIC_DISPATCH(singleMultiplyAdds)(n); }),
      flopsPerSecond(threads, [](int n) { return HWY_DYNAMIC_DISPATCH(doubleMultiplyAdds)(n); }),
      bestRate([&] { return copy.run(); })};
}

}  // namespace lockstep
#endif
