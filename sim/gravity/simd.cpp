// `simd`: from `openmp`, two changes. Sources fill the lanes of a vector, in the widest instruction
// set that Highway finds at run time. And each pair is computed once, for both of its bodies.
//
// Pairs-once needs care with threads. Bodies are cut into B blocks, and in round d block I meets
// block (I + d) mod B. Within a round every block is a target once and a source once, and the two
// roles add to separate arrays, so no two threads share a sum and the order of additions is fixed.

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/gravity/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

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

template <class Tag, class Vector>
HWY_INLINE Vector inverseCubes(Tag tag, Vector r2) {
  // Only x86 has an estimate y good enough for one correction: y³ (5/2 − 3/2 r2 y²).
  if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3 && std::is_same_v<hn::TFromD<Tag>, float>) {
    const Vector y = hn::ApproximateReciprocalSqrt(r2);
    const Vector y2 = hn::Mul(y, y);
    return hn::Mul(hn::Mul(y2, y),
                   hn::MulAdd(hn::Mul(r2, y2), hn::Set(tag, -1.5F), hn::Set(tag, 2.5F)));
  } else {
    return hn::Div(hn::Set(tag, 1), hn::Mul(r2, hn::Sqrt(r2)));
  }
}

template <class Real>
HWY_INLINE void meetBlocks(const BlockMeeting<Real>& meeting) {
  const hn::CappedTag<Real, 16> tag;
  const int lanes = static_cast<int>(hn::Lanes(tag));
  const int size = meeting.blockSize;
  const BodyColumns<Real>& bodies = *meeting.bodies;
  const Real* HWY_RESTRICT sourceX = &bodies.x[meeting.firstSource];
  const Real* HWY_RESTRICT sourceY = &bodies.y[meeting.firstSource];
  const Real* HWY_RESTRICT sourceZ = &bodies.z[meeting.firstSource];
  const Real* HWY_RESTRICT sourceMass = &bodies.mass[meeting.firstSource];
  const auto softening2 = hn::Set(tag, meeting.softening2);

  HWY_ALIGN Real reaction[3][largestBlock];
  for (Real* axis : reaction) std::fill_n(axis, size, Real{0});

  for (int i = meeting.firstTarget; i < meeting.firstTarget + size; ++i) {
    const auto x = hn::Set(tag, bodies.x[i]);
    const auto y = hn::Set(tag, bodies.y[i]);
    const auto z = hn::Set(tag, bodies.z[i]);
    const auto mass = hn::Set(tag, bodies.mass[i]);
    auto sumX = hn::Zero(tag);
    auto sumY = hn::Zero(tag);
    auto sumZ = hn::Zero(tag);
    for (int j = 0; j < size; j += lanes) {
      const auto dx = hn::Sub(hn::LoadU(tag, sourceX + j), x);
      const auto dy = hn::Sub(hn::LoadU(tag, sourceY + j), y);
      const auto dz = hn::Sub(hn::LoadU(tag, sourceZ + j), z);
      const auto cube =
          inverseCubes(tag, hn::MulAdd(dz, dz, hn::MulAdd(dy, dy, hn::MulAdd(dx, dx, softening2))));
      const auto pull = hn::Mul(hn::LoadU(tag, sourceMass + j), cube);
      sumX = hn::MulAdd(pull, dx, sumX);
      sumY = hn::MulAdd(pull, dy, sumY);
      sumZ = hn::MulAdd(pull, dz, sumZ);
      const auto push = hn::Mul(mass, cube);
      hn::Store(hn::NegMulAdd(push, dx, hn::Load(tag, reaction[0] + j)), tag, reaction[0] + j);
      hn::Store(hn::NegMulAdd(push, dy, hn::Load(tag, reaction[1] + j)), tag, reaction[1] + j);
      hn::Store(hn::NegMulAdd(push, dz, hn::Load(tag, reaction[2] + j)), tag, reaction[2] + j);
    }
    meeting.pulls[i] +=
        {hn::GetLane(hn::SumOfLanes(tag, sumX)), hn::GetLane(hn::SumOfLanes(tag, sumY)),
         hn::GetLane(hn::SumOfLanes(tag, sumZ))};
  }

  if (meeting.reactions == nullptr) return;
  for (int j = 0; j < size; ++j) {
    meeting.reactions[meeting.firstSource + j] += {reaction[0][j], reaction[1][j], reaction[2][j]};
  }
}

void meetSingle(const BlockMeeting<float>& meeting) { meetBlocks(meeting); }
void meetDouble(const BlockMeeting<double>& meeting) { meetBlocks(meeting); }
const char* targetName() { return hwy::TargetName(HWY_TARGET); }

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep {
namespace {

HWY_EXPORT(meetSingle);
HWY_EXPORT(meetDouble);
HWY_EXPORT(targetName);

template <class Real, class Meet>
void meetAllBlocks(const ForceProblem<Real>& problem, int threads, Meet meet) {
  // Large blocks waste least, but there must be enough of them to share out.
  const int blockSize = std::clamp(roundUp(problem.count / 32, 16), 16, largestBlock);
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

const char* simdInstructionSet() { return HWY_DYNAMIC_DISPATCH(targetName)(); }

}  // namespace lockstep
#endif
