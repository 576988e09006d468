// Compiles the loops of lane_loops.hpp and near_field-inl.hpp once for each instruction set.
#include "sim/tree/lane_work.hpp"

#include "sim/gravity/highway_targets.hpp"
#include "sim/tree/lane_loops.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/tree/lane_work.cpp"
#include <hwy/foreach_target.h>

#include "sim/tree/near_field-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

std::span<const int> selectCells(std::span<const int> cells, const tree::OpeningDecision* verdicts,
                                 tree::OpeningDecision wanted, int* list) {
  const hn::CappedTag<int, tree::lanes> tag;
  std::size_t count = 0;
  for (std::size_t first = 0; first < cells.size(); first += hn::Lanes(tag)) {
    const auto judged = hn::LoadU(tag, reinterpret_cast<const int*>(verdicts + first));
    const auto chosen = hn::And(judged == hn::Set(tag, static_cast<int>(wanted)),
                                hn::FirstN(tag, cells.size() - first));
    // CompressStore would be one call, but is very slow on some processors.
    hn::StoreU(hn::Compress(hn::LoadU(tag, cells.data() + first), chosen), tag, list + count);
    count += hn::CountTrue(tag, chosen);
  }
  return {list, count};
}

// Inlining a plain loop here compiles it for this function's instruction set.
template <auto loop, class... Arguments>
HWY_FLATTEN auto vectorised(Arguments... arguments) {
  return loop(arguments...);
}

template <class Real>
tree::LaneWork<Real> laneWork() {
  return {.judge = vectorised<tree::judgeInLanes<Real>>,
          .select = selectCells,
          .expand = vectorised<tree::localTermsOf<Real>>,
          .addFarField = vectorised<tree::addToTargets<Real>>,
          .nearest2 = nearestDistance2<Real>,
          .addNearAccelerations = addNearAccelerations<Real>};
}

// Highway's dynamic dispatch takes plain functions, not templates.
tree::LaneWork<float> singleLaneWork() { return laneWork<float>(); }
tree::LaneWork<double> doubleLaneWork() { return laneWork<double>(); }

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep {
namespace {

HWY_EXPORT(singleLaneWork);
HWY_EXPORT(doubleLaneWork);

}  // namespace

template <class Real>
tree::LaneWork<Real> tree::LaneWork<Real>::widest() {
  if constexpr (std::is_same_v<Real, float>) {
    return HWY_DYNAMIC_DISPATCH(singleLaneWork)();
  } else {
    return HWY_DYNAMIC_DISPATCH(doubleLaneWork)();
  }
}

template struct tree::LaneWork<float>;
template struct tree::LaneWork<double>;

}  // namespace lockstep
#endif
