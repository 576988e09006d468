// `symmetric`: `blocked` with Newton's third law. A pair's distance and inverse cube are computed
// once and used for both bodies: 17 instructions a pair, where the other kernels spend 26.
//
// The difficulty is the reaction force, since many threads add to the same source.
//   - Warps are independent. Each holds a group of 256 targets in registers, eight in each lane,
//     and processes a tile of 32 sources at a time. Each lane starts at its own source and moves
//     on by one each turn, so no two lanes are ever at the same one. A source's running reaction
//     is passed from lane to lane by warp shuffles.
//   - Of M groups, group I meets groups I to I + M/2, cyclically, so all have equal work. That
//     range is split into runs of tiles, one run for each warp.
//   - Warps add their sums with integer atomics (exact_sum.cuh), so their order does not matter.
//
// Where all masses are equal, the mass is applied once to each sum, and a pair takes 15
// instructions. Targets then need fewer registers too, so a lane holds 16, which halves the
// shuffles for each pair.
#include <bit>

#include "gpu/gravity/direct_kernel.cuh"
#include "gpu/gravity/exact_sum.cuh"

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
  static constexpr BlockSizes sizes = oneWarp ? BlockSizes{32, 32, 32, 32} : wholeWarps;
  static constexpr int sharedPerThread = oneWarp ? 0 : 2 * sizeof(Vec4<Real>);
  static constexpr int lanes = lanesPerWarp;

  // These were tuned together: measure after changing one. tilesPerGroup is also the number of
  // targets in a lane. Two targets at once hide the square root's latency with few registers, but
  // the spline's test and branch are better amortised over more.
  static constexpr int tilesPerGroup = single && !weighs && !spline ? 16 : 8;
  static constexpr int atOnce = single && !weighs ? 4 : single && spline ? 8 : 2;
  static constexpr int turnsUnrolled = atOnce == 8 ? 1 : 2;
  static constexpr int residentThreads = !single ? 256 : tilesPerGroup + atOnce < 16 ? 640 : 512;

  // With few bodies, larger groups would leave part of the chip idle.
  static bool suits(const ForceSetup<Real>& setup) {
    if (weighs) return setup.blockSize == lanes;
    return setup.problem.commonMass > 0 && setup.problem.count >= 192 * setup.multiprocessors;
  }

  // Avoids register bank conflicts. A vector load fills consecutive registers, which alternate
  // between two banks. With the mass first, a source's x lies in the other bank from a target's x,
  // and likewise y and z, so the three subtractions read both operands in one cycle.
  struct alignas(16) Source {
    Real mass;
    Vec3<Real> position;
  };

  ForceProblem<Real> problem;
  int groups;
  int tilesToMeet;  // by each group
  int tilesPerRun;
  int runs;
  int blocks;
  ExactSums sums;

  PairsOnce(const ForceSetup<Real>& setup, DeviceArena& arena)
      : problem(setup.problem),
        groups(divideRoundingUp(problem.count, tilesPerGroup * lanes)),
        tilesToMeet((groups / 2 + 1) * tilesPerGroup) {
    // Long runs load and store their targets less often, and short ones leave a shorter idle tail
    // at the end of the launch. The two costs balance near the square root of the tiles for each
    // resident warp.
    const double meetings = 1.0 * groups * tilesToMeet;
    const double balanced = std::sqrt(meetings / (8.0 * setup.multiprocessors));
    tilesPerRun =
        static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(balanced, 1.0, 64.0))));
    while (meetings / tilesPerRun > 0x1p30) tilesPerRun *= 2;
    runs = groups * divideRoundingUp(tilesToMeet, tilesPerRun);
    blocks = divideRoundingUp(runs, setup.blockSize / lanes);

    sums.stride = roundUp(problem.count, lanes);
    const std::size_t words = ExactSums::wordsFor(sums.stride);
    arena.allocate(words, sums.words);
    check(cudaMemsetAsync(sums.words, 0, words * sizeof(*sums.words), setup.stream));
  }

  // Each body that a warp loads also gets three atomics of 8 bytes, or nine in double.
  Work work(const ForceSetup<Real>&) const {
    const double loaded = lanes * (1.0 * groups * tilesToMeet + 1.0 * runs * tilesPerGroup);
    return {loaded * (single ? 2.5 : 3.25),
            weighs ? flopsPerSharedInteraction : flopsPerEqualMassInteraction};
  }

  // The equal-mass case cannot pad with massless bodies, so it pads with bodies so distant that
  // their force underflows to 0.
  __device__ Vec4<Real> load(int body) const {
    constexpr Real far = single ? 1e18 : 1e150;
    return weighs || body < problem.count ? problem.load(body) : Vec4<Real>{far, far, far, 0};
  }

  // The order of these lines affects the compiler's assignment of register banks, and so the speed,
  // by a few percent.
  __device__ __forceinline__ void meet(const Source& source, const Vec4<Real>* target,
                                       Vec3<Real>* acceleration, Vec3<Real>& reaction) const {
    Vec3<Real> d[atOnce];
    Real cube[atOnce];
#pragma unroll
    for (int k = 0; k < atOnce; ++k) d[k] = source.position - target[k].xyz();
    pairStrengths<law>(d, problem.softening2, cube);
#pragma unroll
    for (int k = 0; k < atOnce; ++k)
      reaction = addScaled(reaction, weighs ? target[k].w * cube[k] : cube[k], d[k]);
#pragma unroll
    for (int k = 0; k < atOnce; ++k)
      acceleration[k] = addScaled(acceleration[k], weighs ? source.mass * cube[k] : cube[k], d[k]);
  }

  __device__ void run(int block) const {
    if constexpr (oneWarp) {
      __shared__ Source ring[2 * lanes];
      runWarp(block, threadIdx.x, ring);
    } else {
      // The shuffle tells the compiler that the value is warp-uniform, so branches on it do not
      // diverge.
      const int warp = __shfl_sync(allLanes, threadIdx.x / lanes, 0);
      const int ownRun = block * (blockDim.x / lanes) + warp;
      if (ownRun < runs)
        runWarp(ownRun, threadIdx.x % lanes, sharedArray<Source>() + 2 * lanes * warp);
    }
  }

  // The ring holds the tile twice in a row, so that lane + turn needs no wrapping.
  __device__ __forceinline__ void runWarp(int ownRun, int lane, Source* ring) const {
    const int ownTile = ownRun % groups * tilesPerGroup;
    const int firstStep = ownRun / groups * tilesPerRun;
    const int endStep = min(firstStep + tilesPerRun, tilesToMeet);

    Vec4<Real> target[tilesPerGroup];
    Vec3<Real> acceleration[tilesPerGroup]{};
#pragma unroll
    for (int k = 0; k < tilesPerGroup; ++k) target[k] = load((ownTile + k) * lanes + lane);

    for (int step = firstStep; step < endStep; ++step) {
      int tile = ownTile + step;
      if (tile >= groups * tilesPerGroup) tile -= groups * tilesPerGroup;
      const int mine = tile * lanes + lane;
      const Vec4<Real> loaded = load(mine);
      __syncwarp();
      ring[lane] = ring[lane + lanes] = {loaded.w, loaded.xyz()};
      __syncwarp();

      Vec3<Real> reaction{};
#pragma unroll turnsUnrolled
      for (int turn = 0; turn < lanes; ++turn) {
        const Source source = ring[lane + turn];
#pragma unroll
        for (int k = 0; k < tilesPerGroup; k += atOnce)
          meet(source, &target[k], &acceleration[k], reaction);
        reaction = {__shfl_sync(allLanes, reaction.x, lane + 1),
                    __shfl_sync(allLanes, reaction.y, lane + 1),
                    __shfl_sync(allLanes, reaction.z, lane + 1)};
      }

      // After 32 turns each reaction is back in the lane that loaded its source. A group's pairs
      // with itself, and with the opposite group, are computed from both sides, so their reactions
      // are dropped.
      const int groupsAhead = step / tilesPerGroup;
      const bool meetsBothWays = groupsAhead == 0 || 2 * groupsAhead == groups;
      if (!meetsBothWays && mine < problem.count) sums.add(mine, -reaction);
    }

#pragma unroll
    for (int k = 0; k < tilesPerGroup; ++k) {
      const int body = (ownTile + k) * lanes + lane;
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
