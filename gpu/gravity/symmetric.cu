// `symmetric`: `blocked` with Newton's third law. A pair's distance and inverse cube are computed
// once and used for both bodies: 17 instructions a pair, where the other kernels spend 26.
//
// The difficulty is the reaction force, since many threads add to the same source.
//   - Warps are independent. Each holds a group of 256 targets in registers, eight in each lane,
//     and passes the reactions of 32 sources round its lanes (pairs_once.cuh).
//   - Warps add their sums with integer atomics (exact_sum.cuh), so their order does not matter.
//
// Where all masses are equal, the mass is applied once to each sum, and a pair takes 15
// instructions. Targets then need fewer registers too, so a lane holds 16, which halves the
// shuffles for each pair.
#include "gpu/gravity/direct_kernel.cuh"
#include "gpu/gravity/exact_sum.cuh"
#include "gpu/gravity/pairs_once.cuh"

namespace lockstep::gpu {

// Compile-time specialisations, each a special case of the one before. Knowing that a block is one
// warp, the compiler makes code that is 5% faster.
enum class Case { anyBlock, oneWarp, equalMasses };

template <class Real, SofteningLaw law, Case given>
struct PairsOnce {
  static constexpr bool oneWarp = given != Case::anyBlock;
  static constexpr bool weighs = given != Case::equalMasses;
  static constexpr bool single = sizeof(Real) == 4;
  static constexpr bool spline = law == SofteningLaw::spline;

  using Faster = PairsOnce<Real, law, oneWarp ? Case::equalMasses : Case::oneWarp>;
  static constexpr BlockSizes sizes = oneWarp ? oneWarpOnly : wholeWarps;
  static constexpr int sharedPerThread = oneWarp ? 0 : 2 * sizeof(Vec4<Real>);
  static constexpr int lanes = lanesPerWarp;

  // These were tuned together: measure after changing one. tilesPerGroup is also the number of
  // targets in a lane. Two targets at once hide the square root's latency with few registers, but
  // the spline's test and branch are better amortised over more.
  static constexpr int tilesPerGroup = single && !weighs && !spline ? 16 : 8;
  static constexpr int atOnce = single && !weighs ? 4 : single && spline ? 8 : 2;
  static constexpr int residentThreads = !single ? 256 : tilesPerGroup + atOnce < 16 ? 640 : 512;

  // With few bodies, larger groups would leave part of the chip idle.
  static bool suits(const ForceSetup<Real>& setup) {
    if (weighs) return setup.blockSize == lanes;
    return setup.problem.commonMass > 0 && setup.problem.count >= 192 * setup.multiprocessors;
  }

  ForceProblem<Real> problem;
  Meetings<tilesPerGroup> meetings;
  int blocks;
  ExactSums sums;

  PairsOnce(const ForceSetup<Real>& setup, DeviceArena& arena)
      : problem(setup.problem),
        meetings(problem.count, setup.multiprocessors),
        blocks(divideRoundingUp(meetings.runs, setup.blockSize / lanes)),
        sums(roundUp(problem.count, lanes), arena, setup.stream) {}

  // Each body that a warp loads also gets three atomics of 8 bytes, or nine in double.
  Work work(const ForceSetup<Real>&) const {
    return {meetings.bodiesLoaded() * (single ? 2.5 : 3.25),
            weighs ? flopsPerSharedInteraction : flopsPerEqualMassInteraction};
  }

  // The equal-mass case cannot pad with massless bodies, so it pads with bodies so distant that
  // their force underflows to 0.
  __device__ Vec4<Real> load(int body) const {
    constexpr Real far = single ? 1e18 : 1e150;
    return weighs || body < problem.count ? problem.load(body) : Vec4<Real>{far, far, far, 0};
  }

  __device__ void run(int block) const {
    if constexpr (oneWarp) {
      __shared__ RingSource<Real> ring[2 * lanes];
      runWarp(block, threadIdx.x, ring);
    } else {
      // The shuffle tells the compiler that the value is warp-uniform, so branches on it do not
      // diverge.
      const int warp = __shfl_sync(allLanes, threadIdx.x / lanes, 0);
      const int ownRun = block * (blockDim.x / lanes) + warp;
      if (ownRun < meetings.runs)
        runWarp(ownRun, threadIdx.x % lanes, sharedArray<RingSource<Real>>() + 2 * lanes * warp);
    }
  }

  __device__ __forceinline__ void runWarp(int ownRun, int lane, RingSource<Real>* ring) const {
    const auto run = meetings.run(ownRun);
    Vec4<Real> target[tilesPerGroup];
    Vec3<Real> acceleration[tilesPerGroup]{};
#pragma unroll
    for (int k = 0; k < tilesPerGroup; ++k) target[k] = load((run.ownTile + k) * lanes + lane);

    for (int step = run.firstStep; step < run.endStep; ++step) {
      const int mine = meetings.tileAt(run, step) * lanes + lane;
      const Vec3<Real> reaction = PairRing<Real, law, tilesPerGroup, atOnce, weighs>::meetTile(
          target, acceleration, load(mine), problem.softening2, lane, ring);
      // Meetings::isMutual, written out. With the call, CUDA 13.0 assigns the loop's registers in a
      // way that is 6% slower.
      const int groupsAhead = step / tilesPerGroup;
      const bool meetsBothWays = groupsAhead == 0 || 2 * groupsAhead == meetings.groups;
      if (!meetsBothWays && mine < problem.count) sums.add(mine, -reaction);
    }

#pragma unroll
    for (int k = 0; k < tilesPerGroup; ++k) {
      const int body = (run.ownTile + k) * lanes + lane;
      if (body < problem.count) sums.add(body, acceleration[k]);
    }
  }

  __device__ Vec4<Real> collect(int body) const {
    const double mass = weighs ? 1 : problem.commonMass;
    return problem.accelerationFrom((mass * sums.take(body)).template as<Real>());
  }
};

template <class Real, SofteningLaw law>
struct Symmetric : PairsOnce<Real, law, Case::anyBlock> {
  using PairsOnce<Real, law, Case::anyBlock>::PairsOnce;
};

LOCKSTEP_INSTANTIATE_DIRECT_KERNEL(Symmetric);

}  // namespace lockstep::gpu
