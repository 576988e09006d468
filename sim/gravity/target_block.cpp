#include "sim/gravity/target_block.hpp"

#include "sim/gravity/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/gravity/target_block.cpp"
#include <hwy/foreach_target.h>

#include "sim/gravity/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

// Adds the sources' accelerations or potentials to `width` vectors of targets, from `firstLane` on.
template <class Real, SofteningLaw law, bool potential, bool ownSoftenings, int width>
HWY_INLINE void addToLanes(TargetBlock<Real>& targets, int firstLane, SourceSpan<Real> sources) {
  using L = Lanes<Real, law>;
  using Triple = typename L::Triple;
  const typename L::Tag tag;
  const auto at = [&](auto& column, int k) { return &column[firstLane + k * L::width]; };
  std::array<Triple, width> target;
  std::array<Triple, width> sum;
  std::array<typename L::Vector, width> own;
  for (int k = 0; k < width; ++k) {
    target[k] = {hn::Load(tag, at(targets.x, k)), hn::Load(tag, at(targets.y, k)),
                 hn::Load(tag, at(targets.z, k))};
    own[k] = hn::Load(tag, at(targets.softening2, k));
    sum[k] = {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
  }

  for (int j = 0; j < sources.count; ++j) {
    const Vec4<Real>& source = sources.bodies[j];
    for (int k = 0; k < width; ++k) {
      const Triple d{hn::Set(tag, source.x) - target[k].x, hn::Set(tag, source.y) - target[k].y,
                     hn::Set(tag, source.z) - target[k].z};
      const auto softening2 = ownSoftenings && sources.softenings2 != nullptr
                                  ? hn::Max(own[k], hn::Set(tag, sources.softenings2[j]))
                                  : own[k];
      if constexpr (potential) {
        sum[k].x = hn::MulAdd(hn::Set(tag, source.w), L::potentials(d, softening2), sum[k].x);
      } else {
        sum[k] = L::addScaled(sum[k], hn::Set(tag, source.w) * L::strengths(d, softening2), d);
      }
    }
  }

  const auto factor = hn::Set(tag, potential ? 1 : deferredFactor<Real>);
  for (int k = 0; k < width; ++k) {
    Real* const columns[3]{at(potential ? targets.potential : targets.accelerationX, k),
                           at(targets.accelerationY, k), at(targets.accelerationZ, k)};
    const typename L::Vector parts[3]{sum[k].x, sum[k].y, sum[k].z};
    for (int axis = 0; axis < (potential ? 1 : 3); ++axis)
      hn::Store(hn::MulAdd(factor, parts[axis], hn::Load(tag, columns[axis])), tag, columns[axis]);
  }
}

template <class Real, bool potential>
void addToBlock(TargetBlock<Real>& targets, SourceSpan<Real> sources, SofteningLaw law) {
  using enum SofteningLaw;
  constexpr int lanes = Lanes<Real, plummer>::width;
  for (int first = 0; first < sources.count; first += sourcesPerSum) {
    const SourceSpan<Real> part =
        sources.part(first, std::min(first + sourcesPerSum, sources.count));
    int lane = 0;
    // The usual case takes two vectors at a time, for instruction-level parallelism.
    if constexpr (!potential) {
      for (; law == plummer && part.softenings2 == nullptr && lane + lanes < targets.count;
           lane += 2 * lanes)
        addToLanes<Real, plummer, false, false, 2>(targets, lane, part);
    }
    for (; lane < targets.count; lane += lanes) {
      if (law == plummer) {
        addToLanes<Real, plummer, potential, true, 1>(targets, lane, part);
      } else {
        addToLanes<Real, spline, potential, true, 1>(targets, lane, part);
      }
    }
  }
}

// Highway's dynamic dispatch takes plain functions, not templates.
void addSingle(TargetBlock<float>& targets, SourceSpan<float> sources, SofteningLaw law,
               bool potential) {
  (potential ? addToBlock<float, true> : addToBlock<float, false>)(targets, sources, law);
}
void addDouble(TargetBlock<double>& targets, SourceSpan<double> sources, SofteningLaw law,
               bool potential) {
  (potential ? addToBlock<double, true> : addToBlock<double, false>)(targets, sources, law);
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep {
namespace {

HWY_EXPORT(addSingle);
HWY_EXPORT(addDouble);

auto adderFor(const TargetBlock<float>& /*targets*/) { return HWY_DYNAMIC_DISPATCH(addSingle); }
auto adderFor(const TargetBlock<double>& /*targets*/) { return HWY_DYNAMIC_DISPATCH(addDouble); }

}  // namespace

template <class Real>
void addAccelerations(TargetBlock<Real>& targets, SourceSpan<Real> sources, SofteningLaw law) {
  adderFor(targets)(targets, sources, law, false);
}

template <class Real>
void addPotentials(TargetBlock<Real>& targets, SourceSpan<Real> sources, SofteningLaw law) {
  adderFor(targets)(targets, sources, law, true);
}

template void addAccelerations(TargetBlock<float>&, SourceSpan<float>, SofteningLaw);
template void addAccelerations(TargetBlock<double>&, SourceSpan<double>, SofteningLaw);
template void addPotentials(TargetBlock<float>&, SourceSpan<float>, SofteningLaw);
template void addPotentials(TargetBlock<double>&, SourceSpan<double>, SofteningLaw);

}  // namespace lockstep
#endif
