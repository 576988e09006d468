// The three kernels do the same multiply-adds. They differ in where the operands are reused: in the
// caches, in shared memory or in registers.
#include <cstddef>

#include "gpu/linalg/matrix_product.cuh"
#include "gpu/runtime/check.cuh"

namespace lockstep::gpu {
namespace {

constexpr int smallTile = 32;

// `naive`: a thread for each entry, and two loads from global memory for each multiply-add.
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

// One 16-byte vector load. Four doubles would cause shared-memory bank conflicts between
// neighbours.
template <class Real>
struct alignas(16) Piece {
  static constexpr int width = 16 / sizeof(Real);
  Real values[width];
};

// `register-tiled`: a thread keeps 8 × 8 entries in registers, so 16 values from shared memory feed
// 64 multiply-adds. Shared memory is double-buffered: the next slab of A and B loads while this one
// is used, which also saves one of the two barriers.
template <class Real>
__global__ void __launch_bounds__(256, sizeof(Real) == 4 ? 2 : 1)
    registerTiledProduct(const Real* __restrict__ a, const Real* __restrict__ b,
                         Real* __restrict__ c, int side) {
  constexpr int width = Piece<Real>::width;
  constexpr int pieces = productTile / width;
  constexpr int ownPieces = 8 / width;
  constexpr int depth = 4 * width;
  // A's slab is transposed, so that a thread's rows are contiguous. Four values of padding reduce
  // the bank conflicts of the transposing stores.
  __shared__ Piece<Real> ofA[2][depth][pieces + 4 / width];
  __shared__ Piece<Real> ofB[2][depth][pieces];

  const int t = threadIdx.x;
  const Real* const fromA =
      a + std::size_t{blockIdx.y * productTile + t / 2} * side + t % 2 * width;
  const Real* const fromB = b + t / pieces * side + blockIdx.x * productTile + t % pieces * width;
  Piece<Real> nextA[2];
  Piece<Real> nextB[2];
  const auto fetch = [&](int first) {
    for (int half = 0; half < 2; ++half) {
      const std::size_t k = first + half * depth / 2;
      nextA[half] = *reinterpret_cast<const Piece<Real>*>(fromA + k);
      nextB[half] = *reinterpret_cast<const Piece<Real>*>(fromB + k * side);
    }
  };
  const auto stash = [&](int buffer) {
    for (int half = 0; half < 2; ++half) {
      const int k = half * depth / 2;
      for (int i = 0; i < width; ++i) {
        ofA[buffer][k + t % 2 * width + i][t / 2 / width].values[t / 2 % width] =
            nextA[half].values[i];
      }
      ofB[buffer][k + t / pieces][t % pieces] = nextB[half];
    }
    __syncthreads();
  };

  // A thread's pieces lie 16 apart, so that neighbouring threads read adjacent addresses. A warp
  // covers 8 × 4 of the block's 16 × 16 threads.
  const int across = t / 2 % 8 + t / 32 % 2 * 8;
  const int down = t % 2 + t / 16 % 2 * 2 + t / 64 * 4;
  Piece<Real> sum[8][ownPieces]{};
  fetch(0);
  stash(0);
  for (int first = 0, buffer = 0; first < side; first += depth, buffer ^= 1) {
    // Fetching the last slab twice is faster than a branch, which would delay the loads.
    fetch(min(first + depth, side - depth));
#pragma unroll
    for (int k = 0; k < depth; ++k) {
      Piece<Real> x[ownPieces];
      Piece<Real> y[ownPieces];
      for (int p = 0; p < ownPieces; ++p) x[p] = ofA[buffer][k][down + 16 * p];
      for (int p = 0; p < ownPieces; ++p) y[p] = ofB[buffer][k][across + 16 * p];
#pragma unroll
      for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int turn = 0; turn < 8; ++turn) {
          // Serpentine order, so that each multiply-add reuses a register operand of the one
          // before.
          const int j = i % 2 == 0 ? turn : 7 - turn;
          Real& entry = sum[i][j / width].values[j % width];
          entry = fma(x[i / width].values[i % width], y[j / width].values[j % width], entry);
        }
      }
    }
    stash(buffer ^ 1);
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const std::size_t row = blockIdx.y * productTile + (i / width * 16 + down) * width + i % width;
    auto* const target = reinterpret_cast<Piece<Real>*>(c + row * side + blockIdx.x * productTile);
    for (int p = 0; p < ownPieces; ++p) target[across + 16 * p] = sum[i][p];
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
