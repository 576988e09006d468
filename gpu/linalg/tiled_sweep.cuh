// A Gauss-Seidel sweep on a GPU. It is serial by definition: each unknown needs the new values of
// all before it. But only the short dependency has to be serial. With y = A x + c kept up to date,
// take the triples of unknowns in groups:
//
//   A. One warp sweeps the group in order, using only the group's diagonal tile of A.
//   B. The whole grid adds the group's columns of A, times the changes in x, to every y.
//
// The result is the serial sweep's, up to rounding, and nearly all of A is read in parallel.
#pragma once

#include "gpu/linalg/warp_product.cuh"

namespace lockstep::gpu {

// A triple's own 3 × 3 block of A.
template <class Real>
struct DiagonalBlock {
  Vec3<Real> columns[3];
};

// ruleFor(triple, block) returns the function that takes that triple's x and y to its new x.
template <class Real, class RuleFor>
struct TiledSweep {
  // The most whose tile fits in 48 KB of shared memory.
  static constexpr int groupSize = sizeof(Real) == 4 ? 32 : 24;

  AffineMap<Real> map;
  Vec3<Real>* change;  // scratch, one for each triple
  RuleFor ruleFor;

  __device__ void operator()(Team& team) const {
    const int count = map.matrix.triples;
    for (int first = 0; first < count; first += groupSize) {
      const int size = min(groupSize, count - first);
      if (blockIdx.x == 0) sweepTile(first, size);
      team.sync();
      spreadChanges(team, first, size);
    }
  }

  // Step A. A lane holds one triple, and hears each other triple's change through a shuffle.
  __device__ void sweepTile(int first, int size) const {
    // The extra column puts the lanes' rows in different banks.
    __shared__ Real tile[3 * groupSize][3 * groupSize + 1];
#pragma unroll 12
    for (int entry = threadIdx.x; entry < 9 * groupSize * groupSize;
         entry += Team::threadsPerBlock) {
      const int row = entry / (3 * groupSize);
      const int column = entry % (3 * groupSize);
      if (row < 3 * size && column < 3 * size)
        tile[row][column] = map.matrix.row(3 * first + row)[3 * first + column];
    }
    __syncthreads();
    if (threadIdx.x >= lanesPerWarp) return;

    // Spare lanes shadow the last triple, since all must take part in the shuffles.
    const int mine = min(static_cast<int>(threadIdx.x), size - 1);
    const auto column = [&](int index) {
      return Vec3<Real>{tile[3 * mine][index], tile[3 * mine + 1][index],
                        tile[3 * mine + 2][index]};
    };
    const auto rule = ruleFor(
        first + mine,
        DiagonalBlock<Real>{{column(3 * mine), column(3 * mine + 1), column(3 * mine + 2)}});
    const Vec3<Real> old = map.x[first + mine];
    Vec3<Real> y = map.y[first + mine];
    Vec3<Real> updated = old;
    for (int turn = 0; turn < size; ++turn) {
      if (turn == mine) updated = rule(old, y);
      const Vec3<Real> moved = updated - old;
      y = addScaled(y, __shfl_sync(allLanes, moved.x, turn), column(3 * turn));
      y = addScaled(y, __shfl_sync(allLanes, moved.y, turn), column(3 * turn + 1));
      y = addScaled(y, __shfl_sync(allLanes, moved.z, turn), column(3 * turn + 2));
    }
    if (threadIdx.x < size) {
      map.x[first + mine] = updated;
      change[first + mine] = updated - old;
    }
  }

  // Step B.
  __device__ void spreadChanges(Team& team, int first, int size) const {
    const auto* changes = reinterpret_cast<const Real*>(change);
    team.forEachByWarp(map.matrix.triples, [&](int triple, int lane) {
      Vec3<Real> sum{};
#pragma unroll
      for (int part = 0; part < 3; ++part) {
        const int column = 3 * first + part * lanesPerWarp + lane;
        if (column < 3 * (first + size))
          sum = addScaled(sum, changes[column], map.matrix.at(triple, column));
      }
      sum = sumOverWarp(sum);
      if (lane == 0) map.y[triple] += sum;
    });
  }
};

}  // namespace lockstep::gpu
