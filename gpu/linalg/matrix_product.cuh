// Three kernels for C = A B, for square row-major matrices whose side is a multiple of productTile.
#pragma once

#include <cuda_runtime.h>

#include <string_view>

namespace lockstep::gpu {

inline constexpr int productTile = 128;

// `variant` is naive, tiled or register-tiled.
template <class Real>
void enqueueMatrixProduct(std::string_view variant, const Real* a, const Real* b, Real* c, int side,
                          cudaStream_t stream);

}  // namespace lockstep::gpu
