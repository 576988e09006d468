// A Gauss-Seidel sweep on a GPU. Each unknown needs the new values of all before it, but only the
// work near the diagonal has to be serial. With y = A x + c kept up to date, split the triples of
// unknowns into bands of 32, assign the bands to the blocks round-robin, and pipeline two steps:
//
//   A. One warp sweeps a band in order, using only its diagonal tile, and posts the changes in x.
//   B. Every block adds that band's columns of A, times the changes, to the y of its own bands.
//
// The owner of the next band starts A as soon as its own B is done, while the other blocks are
// still doing theirs. No grid barrier separates the bands, and loading the matrix is off the
// critical path: a diagonal tile is in shared memory long before its turn, and a block loads a tile
// for B before it waits for the changes. Each y has one owner, which adds to it band by band, so
// the result is the serial sweep's up to rounding, and has the same bits for any grid size.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "gpu/linalg/band_tile.cuh"
#include "gpu/linalg/warp_product.cuh"

namespace lockstep::gpu {

// A triple's own 3 × 3 block of A.
template <class Real>
struct DiagonalBlock {
  Vec3<Real> columns[3];
};

// What a block keeps in shared memory: 39 KB in double.
template <class Real>
struct SweepStage {
  alignas(16) Real changes[rowsPerBand];
  Vec3<Real> y[triplesPerBand];
  // Step A reads only the lower block triangle of the diagonal tile. Packed storage halves its
  // size, and its row offsets, being triangular numbers, also avoid bank conflicts between the
  // lanes.
  Vec3<Real> triangle[3 * triplesPerBand * (triplesPerBand + 1) / 2];

  __device__ Vec3<Real>* columnsOf(int triple) {
    return triangle + 3 * (triple * (triple + 1) / 2);
  }

  __device__ static SweepStage& ofThisBlock() {
    __shared__ SweepStage stage;
    return stage;
  }
};

// y = A x + c must hold on entry, and holds again, up to rounding, after the closing barrier.
//
// ruleFor(triple, block) returns the function that maps that triple's x and y to its new x. Both
// are also called speculatively, so neither may have side effects.
template <class Real, class RuleFor>
struct TiledSweep {
  AffineMap<Real> map;
  std::byte* scratch;  // sweepScratchBytes, which need not be initialised
  RuleFor ruleFor;
  int together;  // this many triples are updated at once, from the same y: 1, 2, 4, 8 or 16

  __device__ void operator()(Team& team) const {
    const int bands = divideRoundingUp(map.matrix.triples, triplesPerBand);
    int ownNext = blockIdx.x;
    if (ownNext < bands) stageDiagonal(ownNext);
    team.forEach(rows(), [&](int row) { mailbox(row) = notPosted; });

    for (int next = 0; next <= bands; ++next) {
      // The next band is on the critical path, so it goes first.
      if (next == ownNext && next < bands) {
        sweepBand(next);
        ownNext += gridDim.x;
        if (ownNext < bands) stageDiagonal(ownNext);
      }
      if (next == 0) continue;
      for (int band = blockIdx.x; band < bands; band += gridDim.x) {
        if (band != next) addChanges(band, next - 1);
      }
    }
    team.sync();
  }

 private:
  using Tile = BandTile<Real>;

  __device__ static SweepStage<Real>& stage() { return SweepStage<Real>::ofThisBlock(); }
  __device__ int rows() const { return 3 * map.matrix.triples; }

  // Readers spin on the value itself, with NaN meaning "not yet". That takes one trip through the
  // L2 cache, where a separate flag would add a fence for the writer and a second load for the
  // reader.
  static constexpr Real notPosted = std::numeric_limits<Real>::quiet_NaN();
  static constexpr Real infinity = std::numeric_limits<Real>::infinity();

  __device__ volatile Real& mailbox(int row) const { return reinterpret_cast<Real*>(scratch)[row]; }

  // A change that is NaN is posted as infinity, or the readers of a diverged sweep would spin
  // forever.
  __device__ void post(int row, Real change) const { mailbox(row) = fmin(change, infinity); }

  __device__ Real waitForChange(int row) const {
    Real change = mailbox(row);
    while (isnan(change)) change = mailbox(row);
    return change;
  }

  __device__ void stageDiagonal(int band) const {
    const Tile tile(map.matrix, band, band);
    __syncthreads();  // the first warp may still be sweeping
    tile.forEachColumn([](int column, Vec3<Real> entries) {
      if (column < 3 * (Tile::triple() + 1)) stage().columnsOf(Tile::triple())[column] = entries;
    });
    __syncthreads();
  }

  // Step B, for one tile.
  __device__ void addChanges(int band, int sweptBand) const {
    const Tile tile(map.matrix, band, sweptBand);
    const int triple = band * triplesPerBand + Tile::triple();
    const bool keepsY = Tile::part() == 0 && triple < map.matrix.triples;
    Vec3<Real> y = keepsY ? map.y[triple] : Vec3<Real>{};

    __syncthreads();  // other warps may still be reading the last changes
    if (threadIdx.x < rowsPerBand) {
      const int row = sweptBand * rowsPerBand + threadIdx.x;
      stage().changes[threadIdx.x] = row < rows() ? waitForChange(row) : 0;
    }
    __syncthreads();

    y += tile.times(stage().changes);
    if (keepsY) map.y[triple] = stage().y[Tile::triple()] = y;
  }

  // Step A, after the last B that it depends on.
  __device__ void sweepBand(int band) const {
    const int size = min(triplesPerBand, map.matrix.triples - band * triplesPerBand);
    // Spare lanes duplicate the last triple, since all must take part in the shuffles.
    const int mine = min(static_cast<int>(threadIdx.x), size - 1);
    const int triple = band * triplesPerBand + mine;
    const Vec3<Real>* const own = stage().columnsOf(mine) + 3 * mine;
    // Loaded before the wait, to keep the latency off the critical path.
    const auto rule = ruleFor(triple, DiagonalBlock<Real>{{own[0], own[1], own[2]}});
    const Vec3<Real> old = map.x[triple];

    if (band > 0) addChanges(band, band - 1);
    __syncthreads();
    if (threadIdx.x >= lanesPerWarp) return;

    const Vec3<Real> y = band > 0 ? stage().y[mine] : map.y[triple];
    const Vec3<Real> x = together == 1   ? takeTurns<1>(rule, old, y, mine, size)
                         : together == 2 ? takeTurns<2>(rule, old, y, mine, size)
                         : together == 4 ? takeTurns<4>(rule, old, y, mine, size)
                         : together == 8 ? takeTurns<8>(rule, old, y, mine, size)
                                         : takeTurns<16>(rule, old, y, mine, size);
    if (threadIdx.x < size) {
      post(3 * triple, x.x - old.x);
      post(3 * triple + 1, x.y - old.y);
      post(3 * triple + 2, x.z - old.z);
      map.x[triple] = x;
    }
  }

  // The serial part. A lane holds one triple, and receives the others' changes through shuffles.
  // All lanes apply their rule in every turn, which is faster than a divergent branch. After its
  // turn a lane reads past its row of the triangle, but by then its y no longer matters.
  template <int groupSize, class Rule>
  __device__ static Vec3<Real> takeTurns(const Rule& rule, Vec3<Real> old, Vec3<Real> y, int mine,
                                         int size) {
    const Vec3<Real>* const columns = stage().columnsOf(mine);
    Vec3<Real> x = old;
#pragma unroll(groupSize == 1 ? 4 : 1)
    for (int first = 0; first < size; first += groupSize) {
      const Vec3<Real> proposed = rule(old, y);
      if (first == mine - mine % groupSize) x = proposed;
      const Vec3<Real> change = proposed - old;
#pragma unroll
      for (int i = 0; i < groupSize; ++i) {
        const int lane = first + i;
        y = addScaled(y, __shfl_sync(allLanes, change.x, lane), columns[3 * lane]);
        y = addScaled(y, __shfl_sync(allLanes, change.y, lane), columns[3 * lane + 1]);
        y = addScaled(y, __shfl_sync(allLanes, change.z, lane), columns[3 * lane + 2]);
      }
    }
    return x;
  }
};

template <class Real>
std::size_t sweepScratchBytes(int capacity) {
  return sizeof(Vec3<Real>) * capacity;
}

// One block for each multiprocessor: it then has enough registers for a tile, and its sweeping warp
// competes with no other block.
template <class Program>
struct SweepingProgram {
  static constexpr int blocksPerMultiprocessor = 1;
  Program program;
  __device__ void operator()(Team& team) const { program(team); }
};

// Launches a team whose program may call TiledSweep and WarpProduct on up to `capacity` triples.
template <class Real, class Program>
void runSweepingTeam(DeviceExecutor& executor, int capacity, Program program) {
  const std::int64_t blockEach = executor.device().multiprocessors * Team::threadsPerBlock;
  executor.runAsTeam(std::min(warpPerTriple(capacity), blockEach),
                     SweepingProgram<Program>{program});
}

}  // namespace lockstep::gpu
