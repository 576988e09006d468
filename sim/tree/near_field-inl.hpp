// The near field's direct sum on Highway's vectors. A group has few bodies and seldom a whole
// number of vectors, so here the sources fill the lanes, and each target is broadcast to them.
#if defined(LOCKSTEP_NEAR_FIELD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_NEAR_FIELD_INL
#undef LOCKSTEP_NEAR_FIELD_INL
#else
#define LOCKSTEP_NEAR_FIELD_INL
#endif

#include "sim/gravity/lanes-inl.hpp"
#include "sim/tree/lane_work.hpp"

HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

// As many sources as stay in the L1 cache while all targets pass over them.
template <class Real>
struct SourceColumns {
  static constexpr int capacity = 4096 / sizeof(Real);

  alignas(64) Real x[capacity], y[capacity], z[capacity], mass[capacity], softening2[capacity];
  int count;  // padded to whole vectors with massless copies of the first source

  explicit SourceColumns(SourceSpan<Real> sources) : count(roundUp(sources.count, tree::lanes)) {
    const auto put = [&](int j, const Vec4<Real>& source) {
      x[j] = source.x;
      y[j] = source.y;
      z[j] = source.z;
      mass[j] = source.w;
    };
    for (int j = 0; j < sources.count; ++j) put(j, sources.bodies[j]);
    for (int j = sources.count; j < count; ++j) put(j, extend(sources.bodies[0].xyz()));
    if (sources.softenings2 == nullptr) return;
    std::fill(std::copy_n(sources.softenings2, sources.count, softening2), softening2 + count,
              Real{0});
  }
};

// Two targets at a time, for instruction-level parallelism.
template <SofteningLaw law, bool ownSoftenings, class Real>
void addAccelerationsOfColumns(TargetBlock<Real>& targets, const SourceColumns<Real>& sources) {
  using L = Lanes<Real, law>;
  using Triple = typename L::Triple;
  const typename L::Tag tag;
  for (int first = 0; first < targets.count; first += 2) {
    const Triple zero{hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
    std::array<Triple, 2> sum{zero, zero};
    for (int j = 0; j < sources.count; j += L::width) {
      for (int k = 0; k < 2; ++k) {
        const int i = first + k;
        const Triple d{hn::Load(tag, sources.x + j) - hn::Set(tag, targets.x[i]),
                       hn::Load(tag, sources.y + j) - hn::Set(tag, targets.y[i]),
                       hn::Load(tag, sources.z + j) - hn::Set(tag, targets.z[i])};
        auto softening2 = hn::Set(tag, targets.softening2[i]);
        if (ownSoftenings) softening2 = hn::Max(softening2, hn::Load(tag, sources.softening2 + j));
        sum[k] =
            L::addScaled(sum[k], hn::Load(tag, sources.mass + j) * L::strengths(d, softening2), d);
      }
    }
    for (int k = 0; k < 2; ++k) {
      targets.accelerationX[first + k] += deferredFactor<Real> * L::total(sum[k].x);
      targets.accelerationY[first + k] += deferredFactor<Real> * L::total(sum[k].y);
      targets.accelerationZ[first + k] += deferredFactor<Real> * L::total(sum[k].z);
    }
  }
}

template <class Real>
void addNearAccelerations(TargetBlock<Real>& targets, SourceSpan<Real> sources, SofteningLaw law) {
  using enum SofteningLaw;
  const bool own = sources.softenings2 != nullptr;
  const auto add = law == plummer ? (own ? addAccelerationsOfColumns<plummer, true, Real>
                                         : addAccelerationsOfColumns<plummer, false, Real>)
                                  : (own ? addAccelerationsOfColumns<spline, true, Real>
                                         : addAccelerationsOfColumns<spline, false, Real>);
  constexpr int capacity = SourceColumns<Real>::capacity;
  for (int first = 0; first < sources.count; first += capacity)
    add(targets,
        SourceColumns<Real>(sources.part(first, std::min(first + capacity, sources.count))));
}

template <class Real>
Real nearestDistance2(const TargetBlock<Real>& targets, Vec3<Real> point) {
  const hn::CappedTag<Real, tree::lanes> tag;
  auto nearest2 = hn::Set(tag, std::numeric_limits<Real>::max());
  for (int i = 0; i < targets.count; i += static_cast<int>(hn::Lanes(tag))) {
    const auto x = hn::Load(tag, &targets.x[i]) - hn::Set(tag, point.x);
    const auto y = hn::Load(tag, &targets.y[i]) - hn::Set(tag, point.y);
    const auto z = hn::Load(tag, &targets.z[i]) - hn::Set(tag, point.z);
    nearest2 = hn::Min(nearest2, x * x + y * y + z * z);
  }
  return hn::GetLane(hn::MinOfLanes(tag, nearest2));
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
