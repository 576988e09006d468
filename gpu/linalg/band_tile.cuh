// A 96 × 96 tile of a dense matrix, held in the registers of one block. A thread issues the loads
// of all its 36 entries before it uses any, so a block has a whole tile in flight and can wait for
// something else meanwhile. Only eight threads share a row, so a row's sum takes three shuffles.
#pragma once

#include "gpu/runtime/team.cuh"
#include "sim/core/dense_matrix.hpp"

namespace lockstep::gpu {

// A triple is three consecutive rows, those of one contact. A band is 32 consecutive triples, one
// for each lane of a warp.
inline constexpr int triplesPerBand = lanesPerWarp;
inline constexpr int rowsPerBand = 3 * triplesPerBand;

template <class Real>
class BandTile {
 public:
  static constexpr int threadsPerTriple = Team::threadsPerBlock / triplesPerBand;

  // The triple, counted within the band, whose three rows this thread holds a part of.
  __device__ static int triple() { return threadIdx.x / threadsPerTriple; }
  __device__ static int part() { return threadIdx.x % threadsPerTriple; }

  // What lies outside the matrix is zero.
  __device__ BandTile(const DenseMatrix<Real>& matrix, int rowBand, int columnBand) {
    const int row = rowBand * rowsPerBand + 3 * triple();
#pragma unroll
    for (int i = 0; i < columnsPerThread; i += columnsPerLoad) {
      const int column = columnBand * rowsPerBand + columnOf(i);
      if (row >= 3 * matrix.triples || column >= matrix.stride) continue;
      const auto load = [&](int axis) {
        return *reinterpret_cast<const WideLoad*>(matrix.row(row + axis) + column);
      };
      const WideLoad x = load(0), y = load(1), z = load(2);
      for (int k = 0; k < columnsPerLoad; ++k)
        columns_[i + k] = {x.values[k], y.values[k], z.values[k]};
    }
  }

  // Calls visit(column, entries) for this thread's columns, counted within the tile.
  template <class Visit>
  __device__ void forEachColumn(Visit visit) const {
#pragma unroll
    for (int i = 0; i < columnsPerThread; ++i) visit(columnOf(i), columns_[i]);
  }

  // The three rows of tile × vector that belong to this thread's triple.
  __device__ Vec3<Real> times(const Real* vector) const {
    Vec3<Real> sum{};
    forEachColumn(
        [&](int column, Vec3<Real> entries) { sum = addScaled(sum, vector[column], entries); });
#pragma unroll
    for (int distance = threadsPerTriple / 2; distance > 0; distance /= 2) {
      const auto other = [&](Real value) { return __shfl_xor_sync(allLanes, value, distance); };
      sum += {other(sum.x), other(sum.y), other(sum.z)};
    }
    return sum;
  }

 private:
  static constexpr int columnsPerThread = rowsPerBand / threadsPerTriple;
  static constexpr int columnsPerLoad = 16 / sizeof(Real);

  struct alignas(16) WideLoad {
    Real values[columnsPerLoad];
  };

  // A triple's threads load 128 contiguous bytes of a row at a time, so the loads coalesce.
  __device__ static int columnOf(int i) {
    return (i / columnsPerLoad * threadsPerTriple + part()) * columnsPerLoad + i % columnsPerLoad;
  }

  Vec3<Real> columns_[columnsPerThread] = {};
};

}  // namespace lockstep::gpu
