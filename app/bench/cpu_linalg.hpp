// The CPU implementations for the linalg suite. A trial's input must outlive it.
#pragma once

#include "app/bench/host_trial.hpp"
#include "sim/core/dense_matrix.hpp"
#include "sim/core/host_executor.hpp"

namespace lockstep::bench {

// The matrix-vector product that the `jor` solver uses on the CPU.
template <class Real>
Trial<Real> vectorProductOnCpu(const AffineMap<Real>& map, const HostExecutor& executor) {
  return trialOf<Real>([=] {
    std::vector<Real> y(3 * map.matrix.triples);
    auto* const triples = reinterpret_cast<Vec3<Real>*>(y.data());
    executor.forEach(map.matrix.triples, [&](int k) { triples[k] = map.evaluate(k); });
    return y;
  });
}

template <class Real>
Trial<Real> gaussSeidelOnCpu(const AffineMap<Real>& map) {
  return trialOf<Real>([=] {
    const int side = 3 * map.matrix.triples;
    std::vector<Real> values(&map.x->x, &map.x->x + side);
    Real* const x = values.data();
    for (int i = 0; i < side; ++i) {
      const Real* const row = map.matrix.row(i);
      Real y = (&map.c->x)[i];
#pragma omp simd reduction(+ : y) simdlen(8)
      for (int j = 0; j < side; ++j) y += row[j] * x[j];
      x[i] -= y / row[i];
    }
    return values;
  });
}

// Works on bands of rows. Each band reads B once, row by row, for cache locality.
template <class Real>
Trial<Real> matrixProductOnCpu(const Real* a, const Real* b, std::int64_t side, int threads) {
  return trialOf<Real>([=] {
    constexpr std::int64_t band = 8;
    std::vector<Real> product(side * side);
#pragma omp parallel for num_threads(threads)
    for (std::int64_t first = 0; first < side; first += band) {
      for (std::int64_t k = 0; k < side; ++k) {
        for (std::int64_t i = first; i < std::min(first + band, side); ++i) {
          Real* const row = product.data() + i * side;
          const Real factor = a[i * side + k];
#pragma omp simd
          for (std::int64_t j = 0; j < side; ++j) row[j] += factor * b[k * side + j];
        }
      }
    }
    return product;
  });
}

}  // namespace lockstep::bench
