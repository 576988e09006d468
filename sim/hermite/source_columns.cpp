#include "sim/hermite/source_columns.hpp"

#include "sim/gravity/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/hermite/source_columns.cpp"
#include <hwy/foreach_target.h>

#include "sim/gravity/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

// PullSum::add, for a vector of sources.
void sumPulls(const hermite::SourceColumns& sources, const hermite::Source& target,
              hermite::Surroundings& found) {
  using Columns = hermite::SourceColumns;
  using L = Lanes<float, SofteningLaw::plummer, Columns::widestVector>;
  using Vector = L::Vector;
  using Triple = L::Triple;
  constexpr int sourcesPerPart = 64 * L::width;
  const L::Tag tag;
  const hn::RebindToSigned<L::Tag> whole;
  const auto all = [&](float value) { return hn::Set(tag, value); };
  const Vector zero = hn::Zero(tag);
  const Vector far = all(1e35F);

  Vector nearest2 = far;
  auto nearest = hn::Set(whole, hermite::noStar);
  for (int first = 0; first < sources.count(); first += sourcesPerPart) {
    Triple acceleration{zero, zero, zero};
    Triple jerk{zero, zero, zero};
    for (int j = first; j < std::min(first + sourcesPerPart, sources.count()); j += L::width) {
      const auto load = [&](int column) { return hn::LoadU(tag, sources.column(column) + j); };
      const auto from = [&](int column, float own) { return load(column) - all(own); };
      const Triple d{from(Columns::x, target.high.x) + from(Columns::lowX, target.low.x),
                     from(Columns::y, target.high.y) + from(Columns::lowY, target.low.y),
                     from(Columns::z, target.high.z) + from(Columns::lowZ, target.low.z)};
      const Triple v{from(Columns::vx, target.velocity.x), from(Columns::vy, target.velocity.y),
                     from(Columns::vz, target.velocity.z)};
      const auto isOwn = hn::RebindMask(
          tag, hn::BitCast(whole, load(Columns::group)) == hn::Set(whole, target.group));
      const Vector r2 = hn::IfThenElse(
          isOwn, far, L::distances2(d, hn::Max(load(Columns::softening2), all(target.softening2))));
      const auto isNearer = r2 < nearest2;
      nearest2 = hn::Min(nearest2, r2);
      nearest = hn::IfThenElse(hn::RebindMask(whole, isNearer), hn::Set(whole, j), nearest);

      const Vector inverse = hn::IfThenElseZero(r2 < far, L::inverseRoots(r2));
      const Vector inverse2 = inverse * inverse;
      const Vector strength = load(Columns::attraction) * inverse * inverse2;
      const Vector receding = hn::MulAdd(d.x, v.x, hn::MulAdd(d.y, v.y, d.z * v.z));
      acceleration = L::addScaled(acceleration, strength, d);
      jerk = L::addScaled(jerk, strength, L::addScaled(v, all(-3) * inverse2 * receding, d));
    }
    const auto total = [](const Triple& sum) {
      return Vec3d{L::total(sum.x), L::total(sum.y), L::total(sum.z)};
    };
    found.pull = found.pull.plus(1, {total(acceleration), total(jerk)});
  }

  // Of two that are as near, the first is a pair's leader.
  const Vector least2 = hn::MinOfLanes(tag, nearest2);
  if (!hn::AllTrue(tag, least2 < far)) return;
  found.nearest = hn::GetLane(hn::MinOfLanes(
      whole, hn::IfThenElse(hn::RebindMask(whole, nearest2 == least2), nearest + hn::Iota(whole, 0),
                            hn::Set(whole, INT32_MAX))));
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep {
namespace {

HWY_EXPORT(sumPulls);

}  // namespace

hermite::Surroundings hermite::SourceColumns::surroundingsOf(const Source& target) const {
  Surroundings found;
  HWY_DYNAMIC_DISPATCH(sumPulls)(*this, target, found);
  if (found.nearest != noStar) found.neighbour = get(found.nearest);
  return found;
}

}  // namespace lockstep
#endif
