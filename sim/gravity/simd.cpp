// `simd`: from `openmp`, two changes. Sources fill the lanes of a vector, in the widest instruction
// set that Highway finds at run time. And each pair is computed once, for both of its bodies.
//
// Pairs-once needs care with threads. Bodies are cut into B blocks, and in round d block I meets
// block (I + d) mod B. Within a round every block is a target once and a source once, and the two
// roles add to separate arrays, so no two threads share a sum and the order of additions is fixed.

// Vectors of ARM's SVE and of RISC-V have no fixed size, and so cannot be members of a struct.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/gravity/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <array>
#include <type_traits>

#include "sim/gravity/body_columns.hpp"
#include "sim/gravity/cpu_kernels.hpp"

#ifndef LOCKSTEP_SIMD_SHARED_PART
#define LOCKSTEP_SIMD_SHARED_PART
namespace lockstep {

template <class Real>
struct BlockMeeting {
  const BodyColumns<Real>* bodies;
  Real softening2;
  int blockSize;
  int firstTarget;
  int firstSource;
  Vec3<Real>* pulls;      // for each target
  Vec3<Real>* reactions;  // for each source, or null where the blocks also meet the other way round
};

inline constexpr int largestBlock = 512;

}  // namespace lockstep
#endif

HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Only x86 has an estimate y of the inverse root that one correction makes good enough.
template <class Real>
constexpr bool usesEstimate = HWY_ARCH_X86&& HWY_TARGET <= HWY_SSSE3&& std::is_same_v<Real, float>;

// The corrected cube is (3/2) y³ (5/3 − r2 y²). Its constant factor waits until the sums are done.
template <class Real>
constexpr Real deferredFactor = usesEstimate<Real> ? 1.5 : 1;

template <class Real, int mostLanes = 16>
struct Lanes {
  using Tag = hn::CappedTag<Real, mostLanes>;
  using Vector = hn::Vec<Tag>;

  struct Triple {
    Vector x, y, z;
  };

  static HWY_INLINE Triple addScaled(const Triple& base, Vector scale, const Triple& v) {
    return {hn::MulAdd(scale, v.x, base.x), hn::MulAdd(scale, v.y, base.y),
            hn::MulAdd(scale, v.z, base.z)};
  }

  static HWY_INLINE Vector inverseCubes(const Triple& d, Vector softening2) {
    const Vector r2 = hn::MulAdd(d.z, d.z, hn::MulAdd(d.y, d.y, hn::MulAdd(d.x, d.x, softening2)));
    if constexpr (usesEstimate<Real>) {
      const Vector y = hn::ApproximateReciprocalSqrt(r2);
      const Vector y2 = y * y;
      return y2 * y * hn::NegMulAdd(r2, y2, hn::Set(Tag(), 5.0F / 3));
    } else {
      return hn::Set(Tag(), 1) / (r2 * hn::Sqrt(r2));
    }
  }

  static HWY_INLINE Real total(Vector v) { return hn::GetLane(hn::SumOfLanes(Tag(), v)); }

  // Two targets at a time: one alone is a single long chain of dependent instructions.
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
      std::array<Triple, 2> pull{zero, zero};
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
          cube[k] = inverseCubes(d[k], softening2);
        }
        Triple reaction = reactions[v];
        for (int k = 0; k < 2; ++k) {
          pull[k] = addScaled(pull[k], hn::LoadU(tag, masses + j) * cube[k], d[k]);
          reaction = addScaled(reaction, targetMass[k] * cube[k], d[k]);
        }
        reactions[v] = reaction;
      }
      for (int k = 0; k < 2; ++k) {
        meeting.pulls[i + k] +=
            deferredFactor<Real> * Vec3<Real>{total(pull[k].x), total(pull[k].y), total(pull[k].z)};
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

void meetSingle(const BlockMeeting<float>& meeting) { Lanes<float>::meetBlocks(meeting); }
void meetDouble(const BlockMeeting<double>& meeting) { Lanes<double>::meetBlocks(meeting); }
void meetInOneLane(const BlockMeeting<float>& meeting) { Lanes<float, 1>::meetBlocks(meeting); }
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

// Large blocks waste least, but there must be enough of them to share out.
int blockSizeFor(int bodies) { return std::clamp(roundUp(bodies / 32, 16), 16, largestBlock); }

template <class Real, class Meet>
void meetAllBlocks(const ForceProblem<Real>& problem, int threads, Meet meet) {
  const int blockSize = blockSizeFor(problem.count);
  const int blocks = divideRoundingUp(problem.count, blockSize);
  const int paddedCount = blocks * blockSize;
  const BodyColumns<Real> bodies(problem, paddedCount);
  std::vector<Vec3<Real>> pulls(paddedCount);
  std::vector<Vec3<Real>> reactions(paddedCount);

#pragma omp parallel num_threads(threads) if (problem.count >= 512)
  for (int round = 0; round <= blocks / 2; ++round) {
    const bool meetsBothWays = round == 0 || 2 * round == blocks;
#pragma omp for schedule(dynamic)
    for (int block = 0; block < blocks; ++block) {
      meet(BlockMeeting<Real>{&bodies, problem.softening2, blockSize, block * blockSize,
                              (block + round) % blocks * blockSize, pulls.data(),
                              meetsBothWays ? nullptr : reactions.data()});
    }
  }
  for (int i = 0; i < problem.count; ++i) problem.store(i, pulls[i] + reactions[i]);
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

// In a meeting, each body of both blocks is read, and its sum is read and written.
double simdRealsMoved(int bodies) {
  const int blocks = divideRoundingUp(bodies, blockSizeFor(bodies));
  const int rounds = blocks / 2 + 1;
  return 2.0 * (4 + 3 + 3) * blockSizeFor(bodies) * blocks * rounds;
}

const char* simdInstructionSet() { return HWY_DYNAMIC_DISPATCH(targetName)(); }

}  // namespace lockstep
#endif
