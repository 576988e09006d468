// The pair law on Highway's SIMD vectors. By Highway's convention, an -inl file is included once
// for each instruction set, so its include guard toggles.
#if defined(LOCKSTEP_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_LANES_INL
#undef LOCKSTEP_LANES_INL
#else
#define LOCKSTEP_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <type_traits>

#include "sim/device/pair_law.hpp"

HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Only x86 has an approximate inverse root y that is accurate enough after one correction.
template <class Real>
constexpr bool usesEstimate = HWY_ARCH_X86&& HWY_TARGET <= HWY_SSSE3&& std::is_same_v<Real, float>;

// The corrected r2^(-3/2) is (3/2) y³ (5/3 − r2 y²). The factor 3/2 is applied once, to the sums.
template <class Real>
constexpr Real deferredFactor = usesEstimate<Real> ? 1.5 : 1;

template <class Real, SofteningLaw law, int mostLanes = 16>
struct Lanes {
  using Tag = hn::CappedTag<Real, mostLanes>;
  using Vector = hn::Vec<Tag>;
  static constexpr int width = static_cast<int>(hn::MaxLanes(Tag()));

  struct Triple {
    Vector x, y, z;
  };

  static HWY_INLINE Triple addScaled(const Triple& base, Vector scale, const Triple& v) {
    return {hn::MulAdd(scale, v.x, base.x), hn::MulAdd(scale, v.y, base.y),
            hn::MulAdd(scale, v.z, base.z)};
  }

  // pairStrengths, divided by deferredFactor.
  static HWY_INLINE Vector strengths(const Triple& d, Vector softening2) {
    const Vector r2 = distances2(d, softening2);
    return mendNear<false>(inverseCubes(r2), r2, softening2);
  }

  static HWY_INLINE Vector potentials(const Triple& d, Vector softening2) {
    const Vector r2 = distances2(d, softening2);
    return mendNear<true>(hn::Set(Tag(), 1) / hn::Sqrt(r2), r2, softening2);
  }

  static HWY_INLINE Real total(Vector v) { return hn::GetLane(hn::SumOfLanes(Tag(), v)); }

  static HWY_INLINE Vector distances2(const Triple& d, Vector softening2) {
    const Vector first =
        law == SofteningLaw::plummer ? hn::MulAdd(d.x, d.x, softening2) : d.x * d.x;
    return hn::MulAdd(d.z, d.z, hn::MulAdd(d.y, d.y, first));
  }

  static HWY_INLINE Vector inverseRoots(Vector r2) {
    if constexpr (usesEstimate<Real>) {
      // A correction of third order, since one of second order always errs on the same side.
      const Vector y = hn::ApproximateReciprocalSqrt(r2);
      const Vector error = hn::NegMulAdd(r2 * y, y, hn::Set(Tag(), 1));
      return hn::MulAdd(y * error, hn::MulAdd(error, hn::Set(Tag(), 0.375F), hn::Set(Tag(), 0.5F)),
                        y);
    } else {
      return hn::Set(Tag(), 1) / hn::Sqrt(r2);
    }
  }

 private:
  static HWY_INLINE Vector inverseCubes(Vector r2) {
    if constexpr (usesEstimate<Real>) {
      const Vector y = hn::ApproximateReciprocalSqrt(r2);
      const Vector y2 = y * y;
      return y2 * y * hn::NegMulAdd(r2, y2, hn::Set(Tag(), 5.0F / 3));
    } else {
      return hn::Set(Tag(), 1) / (r2 * hn::Sqrt(r2));
    }
  }

  // Replaces the Newtonian values in lanes that are inside the spline's support, which is rare.
  template <bool potential>
  static HWY_INLINE Vector mendNear(Vector values, Vector r2, Vector softening2) {
    if constexpr (law == SofteningLaw::spline) {
      const Vector reach2 = hn::Set(Tag(), splineSupport2(Real{1})) * softening2;
      const auto near = r2 < reach2;
      if (HWY_UNLIKELY(!hn::AllFalse(Tag(), near)))
        return hn::IfThenElse(near, insideSpline<potential>(r2, reach2), values);
    }
    return values;
  }

  template <bool potential>
  static HWY_INLINE Vector insideSpline(Vector r2, Vector reach2) {
    std::array<Real, width> values;
    std::array<Real, width> reaches2;
    hn::StoreU(r2, Tag(), values.data());
    hn::StoreU(reach2, Tag(), reaches2.data());
    for (int lane = 0; lane < width; ++lane) {
      if (values[lane] >= reaches2[lane]) continue;
      const InsideSpline inside(values[lane], reaches2[lane]);
      values[lane] = potential ? inside.potential() : inside.strength() / deferredFactor<Real>;
    }
    return hn::LoadU(Tag(), values.data());
  }
};

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
