// Each rung does the same multiply-adds. They differ in how far the operands travel.
#include <cstddef>

#include "gpu/linalg/matrix_product.cuh"
#include "gpu/runtime/check.cuh"

namespace lockstep::gpu {
namespace {

constexpr int smallTile = 32;

// `naive`: a thread an entry, and two loads from global memory for each multiply-add.
template <class Real>
__global__ void naiveProduct(const Real* a, const Real* b, Real* c, std::size_t side) {
  const int row = blockIdx.y * smallTile + threadIdx.y;
  const int column = blockIdx.x * smallTile + threadIdx.x;
  Real sum = 0;
  for (int k = 0; k < side; ++k) sum = fma(a[row * side + k], b[k * side + column], sum);
  c[row * side + column] = sum;
}

// `tiled`: a block loads a tile of A and one of B into shared memory, where each value serves 32
// threads. That is still two loads for each multiply-add, so now shared memory is the limit.
template <class Real>
__global__ void __launch_bounds__(smallTile* smallTile)
    tiledProduct(const Real* a, const Real* b, Real* c, std::size_t side) {
  __shared__ Real ofA[smallTile][smallTile];
  __shared__ Real ofB[smallTile][smallTile];
  const int row = blockIdx.y * smallTile + threadIdx.y;
  const int column = blockIdx.x * smallTile + threadIdx.x;
  Real sum = 0;
  for (int first = 0; first < side; first += smallTile) {
    ofA[threadIdx.y][threadIdx.x] = a[row * side + first + threadIdx.x];
    ofB[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * side + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < smallTile; ++k) sum = fma(ofA[threadIdx.y][k], ofB[k][threadIdx.x], sum);
    __syncthreads();
  }
  c[row * side + column] = sum;
}

template <class Real>
struct alignas(16) Quad {
  Real values[4];
};

// `register-tiled`: a thread keeps 8 × 8 entries in registers, so four wide loads from shared
// memory feed 64 multiply-adds. The next slab travels from global memory while this one is used,
// into a second buffer, which also saves one of the two barriers.
template <class Real>
__global__ void __launch_bounds__(256, sizeof(Real) == 4 ? 2 : 1)
    registerTiledProduct(const Real* __restrict__ a, const Real* __restrict__ b,
                         Real* __restrict__ c, int side) {
  constexpr int quads = productTile / 4;
  constexpr int loads = sizeof(Real) == 4 ? 2 : 1;
  constexpr int depth = 8 * loads;
  // A's slab is transposed, so that a thread's rows lie side by side. The spare quad spreads the
  // transposing stores over the banks.
  __shared__ Quad<Real> ofA[2][depth][quads + 1];
  __shared__ Quad<Real> ofB[2][depth][quads];

  const int t = threadIdx.x;
  const Real* const fromA = a + std::size_t{blockIdx.y * productTile + t / 2} * side + t % 2 * 4;
  const Real* const fromB = b + t / quads * side + blockIdx.x * productTile + t % quads * 4;
  Quad<Real> nextA[loads];
  Quad<Real> nextB[loads];
  const auto fetch = [&](int first) {
    for (int l = 0; l < loads; ++l) {
      const std::size_t k = first + 8 * l;
      nextA[l] = *reinterpret_cast<const Quad<Real>*>(fromA + k);
      nextB[l] = *reinterpret_cast<const Quad<Real>*>(fromB + k * side);
    }
  };
  const auto stash = [&](int buffer) {
    for (int l = 0; l < loads; ++l) {
      for (int i = 0; i < 4; ++i)
        ofA[buffer][8 * l + t % 2 * 4 + i][t / 8].values[t / 2 % 4] = nextA[l].values[i];
      ofB[buffer][8 * l + t / quads][t % quads] = nextB[l];
    }
    __syncthreads();
  };

  // A thread's entries are four 4 × 4 squares, half a tile apart, so that neighbours' loads touch.
  const int across = t % 16;
  const int down = t / 16;
  Quad<Real> sum[8][2]{};
  fetch(0);
  stash(0);
  for (int first = 0, buffer = 0; first < side; first += depth, buffer ^= 1) {
    if (first + depth < side) fetch(first + depth);
#pragma unroll
    for (int k = 0; k < depth; ++k) {
      const Quad<Real> x[2]{ofA[buffer][k][down], ofA[buffer][k][down + 16]};
      const Quad<Real> y[2]{ofB[buffer][k][across], ofB[buffer][k][across + 16]};
#pragma unroll
      for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j) {
          Real& entry = sum[i][j / 4].values[j % 4];
          entry = fma(x[i / 4].values[i % 4], y[j / 4].values[j % 4], entry);
        }
      }
    }
    stash(buffer ^ 1);
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const std::size_t row = blockIdx.y * productTile + i / 4 * 64 + down * 4 + i % 4;
    auto* const target = reinterpret_cast<Quad<Real>*>(c + row * side + blockIdx.x * productTile);
    target[across] = sum[i][0];
    target[across + 16] = sum[i][1];
  }
}

}  // namespace

template <class Real>
void enqueueMatrixProduct(std::string_view variant, const Real* a, const Real* b, Real* c, int side,
                          cudaStream_t stream) {
  if (variant == "register-tiled") {
    const dim3 blocks(side / productTile, side / productTile);
    registerTiledProduct<<<blocks, 256, 0, stream>>>(a, b, c, side);
  } else {
    const auto kernel = variant == "tiled" ? tiledProduct<Real> : naiveProduct<Real>;
    const dim3 blocks(side / smallTile, side / smallTile);
    kernel<<<blocks, dim3(smallTile, smallTile), 0, stream>>>(a, b, c, side);
  }
  check(cudaGetLastError());
}

template void enqueueMatrixProduct(std::string_view, const float*, const float*, float*, int,
                                   cudaStream_t);
template void enqueueMatrixProduct(std::string_view, const double*, const double*, double*, int,
                                   cudaStream_t);

}  // namespace lockstep::gpu
