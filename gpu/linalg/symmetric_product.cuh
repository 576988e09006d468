// y = A x + c for a symmetric A, from its upper triangle alone, which halves the memory traffic.
//
// A block reads one square tile, and uses each entry twice: for its row's sum and for its column's.
// Those partial sums are stored and then added in a fixed order, so the result is deterministic.
#pragma once

#include "gpu/linalg/warp_product.cuh"

namespace lockstep::gpu {

struct SymmetricProduct {
  // A smaller matrix stays in the cache, and the second pass would cost more than it saves.
  static constexpr int fewestTriples = 900;

  template <class Real>
  __device__ static void apply(Team& team, const AffineMap<Real>& map) {
    const DenseMatrix<Real>& matrix = map.matrix;
    if (matrix.triples < fewestTriples) return WarpProduct::apply(team, map);
    const int size = 3 * matrix.triples;
    const int tiles = divideRoundingUp(size, int{tileSide});

    // Row i of the triangle and row tiles − 1 − i together have tiles + 1 tiles.
    team.forEachByBlock(tiles * (tiles + 1) / 2, [&](int index) {
      const int row = index / (tiles + 1);
      const int column = row + index % (tiles + 1);
      const bool stays = index < bytesKeptInCache / (tileSide * tileSide * sizeof(Real));
      const int2 tile =
          column < tiles ? int2{row, column} : int2{tiles - 1 - row, column - 1 - row};
      stays ? multiplyTile<true>(map, tile.x, tile.y) : multiplyTile<false>(map, tile.x, tile.y);
    });

    // Four lanes share an entry, so that more loads are in flight.
    team.forEachByWarp(divideRoundingUp(size, 8), [&](int index, int lane) {
      const int entry = min(8 * index + lane % 8, size - 1);
      Real sum = 0;
#pragma unroll 8
      for (int tile = lane / 8; tile < tiles; tile += 4) sum += matrix.partialSums(tile)[entry];
      sum += __shfl_xor_sync(allLanes, sum, 8);
      sum += __shfl_xor_sync(allLanes, sum, 16);
      if (lane == entry - 8 * index)
        reinterpret_cast<Real*>(map.y)[entry] = reinterpret_cast<const Real*>(map.c)[entry] + sum;
    });
  }

 private:
  static constexpr int tileSide = DenseMatrix<float>::columnsPerSum;
  static constexpr int warps = Team::threadsPerBlock / lanesPerWarp;
  static constexpr int rowsPerWarp = tileSide / warps;
  static constexpr int rowsAtOnce = 4;  // more would spill registers
  // The other tiles are loaded as streams, which the cache drops first. So these stay there from
  // one product to the next.
  static constexpr int bytesKeptInCache = 24 << 20;

  template <class Real>
  using Two = std::conditional_t<sizeof(Real) == 4, float2, double2>;
  static constexpr int halfSide = tileSide / 2;

  // A warp takes some rows, and a lane two columns in each half of them.
  template <bool stays, class Real>
  __device__ static void multiplyTile(const AffineMap<Real>& map, int tileRow, int tileColumn) {
    __shared__ Two<Real> columnSums[warps][2][lanesPerWarp];
    const DenseMatrix<Real>& matrix = map.matrix;
    const int size = 3 * matrix.triples;
    const int warp = threadIdx.x / lanesPerWarp;
    const int lane = threadIdx.x % lanesPerWarp;
    const int column = tileColumn * tileSide + 2 * lane;
    const auto x = [&](int i) { return i < size ? reinterpret_cast<const Real*>(map.x)[i] : 0; };
    const Vec4<Real> along{x(column), x(column + 1), x(column + halfSide),
                           x(column + halfSide + 1)};

    Vec4<Real> down{};
    for (int batch = 0; batch < rowsPerWarp; batch += rowsAtOnce) {
      const int first = tileRow * tileSide + warp * rowsPerWarp + batch;
      Vec4<Real> entries[rowsAtOnce];
#pragma unroll
      for (int k = 0; k < rowsAtOnce; ++k) {
        const auto twoAt = [&](int from) {
          const auto* const two = reinterpret_cast<const Two<Real>*>(matrix.row(first + k) + from);
          if (first + k >= size || from >= size) return Two<Real>{};
          return stays ? *two : __ldcs(two);
        };
        const Two<Real> left = twoAt(column);
        const Two<Real> right = twoAt(column + halfSide);
        entries[k] = {left.x, left.y, right.x, right.y};
      }
      const Real factors = x(first + lane % rowsAtOnce);
      Real across[rowsAtOnce];
#pragma unroll
      for (int k = 0; k < rowsAtOnce; ++k) {
        const Vec4<Real> a = entries[k];
        const Real factor = __shfl_sync(allLanes, factors, k);
        across[k] = multiplyAdd(a.w, along.w, dot(a.xyz(), along.xyz()));
        down = extend(addScaled(down.xyz(), factor, a.xyz()), multiplyAdd(factor, a.w, down.w));
      }
      const Real sum = scatterSumsOverWarp(across, lane);
      if (lane < rowsAtOnce && first + lane < size)
        matrix.partialSums(tileColumn)[first + lane] = sum;
    }

    // A tile on the diagonal has been read whole.
    if (tileRow == tileColumn) return;
    __syncthreads();
    columnSums[warp][0][lane] = {down.x, down.y};
    columnSums[warp][1][lane] = {down.z, down.w};
    __syncthreads();
    const int own = tileColumn * tileSide + threadIdx.x;
    if (threadIdx.x >= tileSide || own >= size) return;
    Real sum = 0;
    for (const auto& ofWarp : columnSums) sum += reinterpret_cast<const Real*>(ofWarp)[threadIdx.x];
    matrix.partialSums(tileRow)[own] = sum;
  }
};

}  // namespace lockstep::gpu
