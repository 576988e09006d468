// `simd`: two changes from `openmp`. Sources fill the lanes of a vector, in the widest instruction
// set that Highway finds at run time. And each pair is computed once for both of its bodies, by
// Newton's third law.
//
// That updates the sources too, which could be a data race. So bodies are split into B blocks, and
// in round d block I meets block (I + d) mod B. Within a round every block is a target once and a
// source once, and the two roles add to separate arrays, so no two threads share a sum and the
// order of additions is fixed.
//
// Where bodies differ in softening, or many have no mass, each target sums the sources on its own.

#include "sim/gravity/highway_targets.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/gravity/simd.cpp"
#include <hwy/foreach_target.h>

#include "sim/core/cancellation.hpp"
#include "sim/gravity/body_columns.hpp"
#include "sim/gravity/cpu_kernels.hpp"
#include "sim/gravity/lanes-inl.hpp"
#include "sim/gravity/target_block.hpp"

#ifndef LOCKSTEP_SIMD_SHARED_PART
#define LOCKSTEP_SIMD_SHARED_PART
namespace lockstep {

template <class Real>
struct BlockMeeting {
  const BodyColumns<Real>* bodies;
  Real softening2;
  SofteningLaw law;
  int blockSize;
  int firstTarget;
  int firstSource;
  Vec3<Real>* accelerations;  // for each target
  Vec3<Real>* reactions;  // for each source, or null where the blocks also meet the other way round
};

inline constexpr int largestBlock = 512;

}  // namespace lockstep
#endif

HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

template <class Real, SofteningLaw law, int mostLanes = 16>
struct PairsOnce : Lanes<Real, law, mostLanes> {
  using Base = Lanes<Real, law, mostLanes>;
  using Base::addScaled, Base::strengths, Base::total;
  using typename Base::Tag, typename Base::Triple, typename Base::Vector;

  // Two targets at a time, for instruction-level parallelism: one is a single dependency chain.
  static HWY_INLINE void meetBlocks(const BlockMeeting<Real>& meeting) {
    const Tag tag;
    const int lanes = static_cast<int>(hn::Lanes(tag));
    const int size = meeting.blockSize;
    const Real* const xs = meeting.bodies->x.data();
    const Real* const ys = meeting.bodies->y.data();
    const Real* const zs = meeting.bodies->z.data();
    const Real* const masses = meeting.bodies->mass.data();
    const int firstSource = meeting.firstSource;
    const Vector softening2 = hn::Set(tag, meeting.softening2);
    const Triple zero{hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};

    std::array<Triple, largestBlock / hn::MaxLanes(Tag())> reactions;
    std::fill_n(reactions.begin(), size / lanes, zero);

    for (int i = meeting.firstTarget; i < meeting.firstTarget + size; i += 2) {
      std::array<Triple, 2> target;
      std::array<Triple, 2> acceleration{zero, zero};
      const std::array<Vector, 2> targetMass{hn::Set(tag, masses[i]), hn::Set(tag, masses[i + 1])};
      for (int k = 0; k < 2; ++k)
        target[k] = {hn::Set(tag, xs[i + k]), hn::Set(tag, ys[i + k]), hn::Set(tag, zs[i + k])};

      for (int v = 0; v < size / lanes; ++v) {
        const int j = firstSource + v * lanes;
        std::array<Triple, 2> d;
        std::array<Vector, 2> cube;
        for (int k = 0; k < 2; ++k) {
          d[k] = {hn::LoadU(tag, xs + j) - target[k].x, hn::LoadU(tag, ys + j) - target[k].y,
                  hn::LoadU(tag, zs + j) - target[k].z};
          cube[k] = strengths(d[k], softening2);
        }
        Triple reaction = reactions[v];
        for (int k = 0; k < 2; ++k) {
          acceleration[k] = addScaled(acceleration[k], hn::LoadU(tag, masses + j) * cube[k], d[k]);
          reaction = addScaled(reaction, targetMass[k] * cube[k], d[k]);
        }
        reactions[v] = reaction;
      }
      for (int k = 0; k < 2; ++k) {
        meeting.accelerations[i + k] +=
            deferredFactor<Real> * Vec3<Real>{total(acceleration[k].x), total(acceleration[k].y),
                                              total(acceleration[k].z)};
      }
    }

    for (int v = 0; v < size / lanes && meeting.reactions != nullptr; ++v) {
      std::array<Real, hn::MaxLanes(Tag())> x{};
      auto y = x;
      auto z = x;
      hn::StoreU(reactions[v].x, tag, x.data());
      hn::StoreU(reactions[v].y, tag, y.data());
      hn::StoreU(reactions[v].z, tag, z.data());
      for (int lane = 0; lane < lanes; ++lane) {
        meeting.reactions[firstSource + v * lanes + lane] -=
            deferredFactor<Real> * Vec3<Real>{x[lane], y[lane], z[lane]};
      }
    }
  }
};

template <class Real>
void meetUnderItsLaw(const BlockMeeting<Real>& meeting) {
  using enum SofteningLaw;
  if (meeting.law == plummer) return PairsOnce<Real, plummer>::meetBlocks(meeting);
  PairsOnce<Real, spline>::meetBlocks(meeting);
}

void meetSingle(const BlockMeeting<float>& meeting) { meetUnderItsLaw(meeting); }
void meetDouble(const BlockMeeting<double>& meeting) { meetUnderItsLaw(meeting); }
void meetInOneLane(const BlockMeeting<float>& meeting) {
  PairsOnce<float, SofteningLaw::plummer, 1>::meetBlocks(meeting);
}
const char* targetName() { return hwy::TargetName(HWY_TARGET); }

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep {
namespace {

HWY_EXPORT(meetSingle);
HWY_EXPORT(meetDouble);
HWY_EXPORT(meetInOneLane);
HWY_EXPORT(targetName);

// Large blocks have the least overhead, but there must be enough of them to keep all threads busy.
int blockSizeFor(int bodies) { return std::clamp(roundUp(bodies / 32, 16), 16, largestBlock); }

template <class Real>
void sumForEachTarget(const ForceProblem<Real>& problem, int threads) {
  constexpr int blockSize = TargetBlock<Real>::capacity;
  const PackedSources<Real> sources(problem);
  const SourceSpan<Real> all{problem.bodies, problem.softenings2, problem.count};
  const Cancellation cancellation;
#pragma omp parallel for num_threads(threads) if (problem.count >= 512)
  for (int first = 0; first < problem.count; first += blockSize) {
    if (cancellation.wanted()) continue;
    TargetBlock<Real> targets(all.part(first, std::min(first + blockSize, problem.count)),
                              problem.softening2);
    addAccelerations(targets, sources.span(), problem.law);
    for (int i = 0; i < targets.count; ++i) problem.store(first + i, targets.acceleration(i));
  }
  cancellation.throwIfWanted();
}

template <class Real, class Meet>
void meetAllBlocks(const ForceProblem<Real>& problem, int threads, Meet meet) {
  if (problem.softenings2 != nullptr || 4 * problem.masslessCount > problem.count)
    return sumForEachTarget(problem, threads);
  const int blockSize = blockSizeFor(problem.count);
  const int blocks = divideRoundingUp(problem.count, blockSize);
  const int paddedCount = blocks * blockSize;
  const BodyColumns<Real> bodies(problem, paddedCount);
  std::vector<Vec3<Real>> accelerations(paddedCount);
  std::vector<Vec3<Real>> reactions(paddedCount);
  const Cancellation cancellation;

#pragma omp parallel num_threads(threads) if (problem.count >= 512)
  for (int round = 0; round <= blocks / 2; ++round) {
    const bool meetsBothWays = round == 0 || 2 * round == blocks;
#pragma omp for schedule(dynamic)
    for (int block = 0; block < blocks; ++block) {
      // Smaller blocks mean a pass too short to need cancelling.
      if (blockSize == largestBlock && cancellation.wanted()) continue;
      meet(BlockMeeting<Real>{&bodies, problem.softening2, problem.law, blockSize,
                              block * blockSize, (block + round) % blocks * blockSize,
                              accelerations.data(), meetsBothWays ? nullptr : reactions.data()});
    }
  }
  cancellation.throwIfWanted();
  for (int i = 0; i < problem.count; ++i) problem.store(i, accelerations[i] + reactions[i]);
}

}  // namespace

void simdForces(const ForceProblem<float>& problem, int threads) {
  meetAllBlocks(problem, threads, [](const auto& meeting) {
    HWY_DYNAMIC_DISPATCH(meetSingle)(meeting);
  });
}

void simdForces(const ForceProblem<double>& problem, int threads) {
  meetAllBlocks(problem, threads, [](const auto& meeting) {
    HWY_DYNAMIC_DISPATCH(meetDouble)(meeting);
  });
}

void oneLaneForces(const ForceProblem<float>& problem, int threads) {
  meetAllBlocks(problem, threads, [](const auto& meeting) {
    HWY_DYNAMIC_DISPATCH(meetInOneLane)(meeting);
  });
}

// For each pair of blocks, every body of both is read, and its sum is read and written.
double simdRealsMoved(int bodies) {
  const int blocks = divideRoundingUp(bodies, blockSizeFor(bodies));
  const int rounds = blocks / 2 + 1;
  return 2.0 * (4 + 3 + 3) * blockSizeFor(bodies) * blocks * rounds;
}

const char* simdInstructionSet() { return HWY_DYNAMIC_DISPATCH(targetName)(); }

}  // namespace lockstep
#endif
