// `sor` on the GPU. Gauss-Seidel is serial by definition: each contact needs the new percussions of
// all before it. But only the short dependency has to be serial. With ξ = G P + c kept up to date,
// take the contacts in groups:
//
//   A. One warp sweeps the group in order, using only the group's diagonal tile of G.
//   B. The whole grid adds the group's columns of G, times the changes in P, to every ξ.
//
// The result is the serial sweep's, up to rounding, and nearly all of G is read in parallel.
#include "gpu/contact/solver_table.hpp"
#include "gpu/contact/warp_product.cuh"

namespace lockstep::gpu {
namespace {

template <class Real>
struct TiledGaussSeidel : DenseMethod<Real, WarpProduct, StepRule::gaussSeidel> {
  // The most whose tile fits in 48 KB of shared memory.
  static constexpr int groupSize = sizeof(Real) == 4 ? 32 : 24;

  // Clears the rounding that the running ξ has gathered.
  __device__ void refresh(Team& team) const { WarpProduct::updateSlips(team, this->system); }

  __device__ void sweep(Team& team) const {
    const int count = this->system.count();
    for (int first = 0; first < count; first += groupSize) {
      const int size = min(groupSize, count - first);
      if (blockIdx.x == 0) sweepTile(first, size);
      team.sync();
      spreadChanges(team, first, size);
    }
  }

  // Step A. A lane holds one contact, and hears each other contact's change through a shuffle.
  __device__ void sweepTile(int first, int size) const {
    const ContactSystem<Real>& s = this->system;
    const DenseMatrix<Real> matrix(s);
    // The extra column puts the lanes' rows in different banks.
    __shared__ Real tile[3 * groupSize][3 * groupSize + 1];
#pragma unroll 12
    for (int entry = threadIdx.x; entry < 9 * groupSize * groupSize;
         entry += Team::threadsPerBlock) {
      const int row = entry / (3 * groupSize);
      const int column = entry % (3 * groupSize);
      if (row < 3 * size && column < 3 * size)
        tile[row][column] = matrix.row(3 * first + row)[3 * first + column];
    }
    __syncthreads();
    if (threadIdx.x >= lanesPerWarp) return;

    // Spare lanes shadow the last contact, since all must take part in the shuffles.
    const int mine = min(static_cast<int>(threadIdx.x), size - 1);
    const auto column = [&](int index) {
      return Vec3<Real>{tile[3 * mine][index], tile[3 * mine + 1][index],
                        tile[3 * mine + 2][index]};
    };
    const Vec3<Real> old = s.percussion[first + mine];
    const StepSizes<Real> stepSizes = s.stepSizes[first + mine];
    const Vec3<Real> normalColumn = column(3 * mine);
    Vec3<Real> slip = s.slip[first + mine];
    Vec3<Real> updated = old;
    for (int turn = 0; turn < size; ++turn) {
      if (turn == mine) updated = gaussSeidelUpdate(old, slip, normalColumn, stepSizes, s.friction);
      const Vec3<Real> change = updated - old;
      slip = addScaled(slip, __shfl_sync(allLanes, change.x, turn), column(3 * turn));
      slip = addScaled(slip, __shfl_sync(allLanes, change.y, turn), column(3 * turn + 1));
      slip = addScaled(slip, __shfl_sync(allLanes, change.z, turn), column(3 * turn + 2));
    }
    if (threadIdx.x < size) {
      s.percussion[first + mine] = updated;
      s.change[first + mine] = updated - old;
    }
  }

  // Step B.
  __device__ void spreadChanges(Team& team, int first, int size) const {
    const ContactSystem<Real>& s = this->system;
    const DenseMatrix<Real> matrix(s);
    const auto* changes = reinterpret_cast<const Real*>(s.change);
    team.forEachByWarp(s.count(), [&](int contact, int lane) {
      Vec3<Real> sum{};
#pragma unroll
      for (int part = 0; part < 3; ++part) {
        const int column = 3 * first + part * lanesPerWarp + lane;
        if (column < 3 * (first + size))
          sum = addScaled(sum, changes[column], matrix.at(contact, column));
      }
      sum = sumOverWarp(sum);
      if (lane == 0) s.slip[contact] += sum;
    });
  }
};

}  // namespace

template <class Real>
void runSor(DeviceExecutor& executor, const ContactSystem<Real>& system) {
  executor.runAsTeam(warpPerContact(system), Solve<TiledGaussSeidel<Real>>{{{system}}});
}

template void runSor(DeviceExecutor&, const ContactSystem<float>&);
template void runSor(DeviceExecutor&, const ContactSystem<double>&);

}  // namespace lockstep::gpu
