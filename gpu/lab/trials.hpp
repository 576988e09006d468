// The GPU's side of the benchmarks that need no scene. Each call uploads its input, and throws
// InputError if the trial cannot run here. Call these only under `if constexpr (builtWithCuda)`.
#pragma once

#include <span>
#include <string_view>

#include "gpu/runtime/device.hpp"
#include "sim/core/dense_matrix.hpp"
#include "sim/core/trial.hpp"

namespace lockstep::gpu {

// For int, float and double. Calls rotate through copies of the input, so that it is not in cache.
template <class T>
Trial<T> reductionTrial(const Device& device, std::string_view variant, std::span<const T> values);

// Where the pages of managed memory are when the sum starts.
enum class Pages { onHost, prefetched, onDevice };
Trial<int> managedReductionTrial(const Device& device, Pages pages, std::span<const int> values);

// Launches a small kernel on each stream, and then synchronises the device once or each stream in
// turn. The result says for each stream whether its kernel's write had arrived.
Trial<int> waitTrial(const Device& device, int streams, bool waitsForEachStream);

inline constexpr std::string_view cublasVariant = "cublas";

// These two take a map in host memory, whose y they do not change. The first computes y, with
// `warp` or cuBLAS. The second takes one Gauss-Seidel sweep from x towards y = 0, with `blocked` or
// cuBLAS.
template <class Real>
Trial<Real> vectorProductTrial(const Device& device, std::string_view variant,
                               const AffineMap<Real>& map);
template <class Real>
Trial<Real> gaussSeidelTrial(const Device& device, std::string_view variant,
                             const AffineMap<Real>& map);

// `variant` is `naive`, `tiled`, `register-tiled` or cuBLAS. The matrices are row-major, of any
// size.
template <class Real>
Trial<Real> matrixProductTrial(const Device& device, std::string_view variant, const Real* a,
                               const Real* b, int side);

}  // namespace lockstep::gpu
