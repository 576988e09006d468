// The same scalar code that the GPU runs, in loops that the CPU's compiler auto-vectorises.
#pragma once

#include "sim/tree/lane_work.hpp"
#include "sim/tree/opening.hpp"

namespace lockstep::tree {

// The first cells of a list, gathered into contiguous arrays for vector loads. A batch is several
// vectors long, so that the stores have reached the cache before the loads begin.
template <class Real>
struct CellBatch {
  static constexpr int capacity = 4 * lanes;

  alignas(64) Vec4<Real> centers[capacity];
  alignas(64) Real radii[capacity];
  alignas(64) int indices[capacity], children[capacity], firsts[capacity], counts[capacity];
  int size;  // padded to whole vectors with massless copies of the first cell

  LOCKSTEP_INLINED CellBatch(const Tree<Real>& tree, std::span<const int> list) {
    const auto listed = static_cast<int>(std::min<std::size_t>(list.size(), capacity));
    size = roundUp(listed, lanes);
    for (int i = 0; i < size; ++i) indices[i] = list[i < listed ? i : 0];
    for (int i = 0; i < size; ++i) {
      const Cell<Real>& cell = tree.cells[indices[i]];
      centers[i] = cell.center;
      radii[i] = cell.radius;
      children[i] = cell.children;
      firsts[i] = cell.first;
      counts[i] = cell.count;
    }
    for (int i = listed; i < size; ++i) centers[i].w = 0;
  }

  LOCKSTEP_INLINED Cell<Real> operator[](int i) const {
    return {extend(centers[i].xyz(), centers[i].w), radii[i], children[i], firsts[i], counts[i]};
  }
};

// Small arguments are passed by value, so that the compiler knows that no store aliases them.
template <SofteningLaw law, class Real>
LOCKSTEP_INLINED inline void judgeUnder(const Tree<Real>& tree, Group<Real> group,
                                        OpeningCriterion<Real> opening, std::span<const int> cells,
                                        OpeningDecision* verdicts) {
  constexpr int capacity = CellBatch<Real>::capacity;
  for (std::size_t first = 0; first < cells.size(); first += capacity) {
    const CellBatch<Real> batch(tree, cells.subspan(first));
    alignas(64) Softenings2<Real> softenings[capacity];
    for (int i = 0; i < batch.size; ++i)
      softenings[i] = softenings2Between(tree, group, batch.indices[i]);
    for (int i = 0; i < batch.size; ++i)
      verdicts[first + i] = opening.firstVerdict(law, group, batch[i], softenings[i]);
  }
}

template <class Real>
LOCKSTEP_INLINED inline void judgeInLanes(const Tree<Real>& tree, const Group<Real>& group,
                                          const OpeningCriterion<Real>& opening,
                                          std::span<const int> cells, OpeningDecision* verdicts) {
  if (tree.problem.law == SofteningLaw::plummer)
    return judgeUnder<SofteningLaw::plummer>(tree, group, opening, cells, verdicts);
  judgeUnder<SofteningLaw::spline>(tree, group, opening, cells, verdicts);
}

template <class Real>
LOCKSTEP_INLINED inline LocalExpansion<Real> localTermsOf(const Tree<Real>& tree, Group<Real> group,
                                                          std::span<const int> cells) {
  constexpr int capacity = CellBatch<Real>::capacity;
  alignas(64) Real sums[localTerms][lanes]{};
  for (std::size_t first = 0; first < cells.size(); first += capacity) {
    const CellBatch<Real> batch(tree, cells.subspan(first));
    // Copied as whole structs, since the compiler transposes them with a few shuffles.
    alignas(64) Moments<Real> moments[capacity];
    alignas(64) Real softenings2[capacity];
    for (int i = 0; i < batch.size; ++i) moments[i] = tree.moments[batch.indices[i]];
    for (int i = 0; i < batch.size; ++i)
      softenings2[i] = farSoftening2(tree, group, batch.indices[i]);
    for (int start = 0; start < batch.size; start += lanes) {
      for (int lane = 0; lane < lanes; ++lane) {
        const int i = start + lane;
        Moments<Real> own;
        unrolled<0, endOfMoments - firstMoment>(
            [&]<int k>() LOCKSTEP_INLINED { own.terms[k] = moments[i].terms[k]; });
        LocalExpansion<Real> local;
        unrolled<0, localTerms>([&]<int k>() LOCKSTEP_INLINED { local.terms[k] = sums[k][lane]; });
        const Cell<Real> cell = batch[i];
        addField(local, group.radius,
                 {group.center - cell.center.xyz(), cell.center.w, cell.radius, softenings2[i]},
                 own);
        unrolled<0, localTerms>([&]<int k>() LOCKSTEP_INLINED { sums[k][lane] = local.terms[k]; });
      }
    }
  }
  LocalExpansion<Real> total{};
  for (int k = 0; k < localTerms; ++k) {
    for (int lane = 0; lane < lanes; ++lane) total.terms[k] += sums[k][lane];
  }
  return total;
}

template <class Real>
LOCKSTEP_INLINED inline void addToTargets(TargetBlock<Real>& targets, Group<Real> group,
                                          LocalExpansion<Real> local, bool potential) {
  const int count = roundUp(targets.count, lanes);
  const Real inverseRadius = inverseOrZero(group.radius);
  const auto offsetOf = [&](int i) {
    return inverseRadius * (Vec3<Real>{targets.x[i], targets.y[i], targets.z[i]} - group.center);
  };
  if (potential) {
    for (int i = 0; i < count; ++i)
      targets.potential[i] += potentialAt(local, group.radius, offsetOf(i));
    return;
  }
  for (int i = 0; i < count; ++i) {
    const Vec3<Real> acceleration = accelerationAt(local, offsetOf(i));
    targets.accelerationX[i] += acceleration.x;
    targets.accelerationY[i] += acceleration.y;
    targets.accelerationZ[i] += acceleration.z;
  }
}

}  // namespace lockstep::tree
