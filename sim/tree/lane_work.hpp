// The SIMD parts of the CPU's tree traversal, as function pointers chosen at run time.
#pragma once

#include <span>

#include "sim/gravity/target_block.hpp"
#include "sim/tree/opening.hpp"

namespace lockstep::tree {

inline constexpr int lanes = 16;

template <class Real>
struct LaneWork {
  using Cells = std::span<const int>;

  // In the widest instruction set that the processor has.
  static LaneWork widest();

  // Gives each cell its OpeningCriterion::firstVerdict. The output is written in whole vectors.
  void (*judge)(const Tree<Real>&, const Group<Real>&, const OpeningCriterion<Real>&, Cells,
                OpeningDecision*);
  // Stream compaction: writes the cells with the wanted verdict to `list`. All three arrays need
  // one vector of padding.
  Cells (*select)(Cells, const OpeningDecision*, OpeningDecision wanted, int* list);

  // M2L: the cells' field, as a local expansion about the group's centre.
  LocalExpansion<Real> (*expand)(const Tree<Real>&, const Group<Real>&, Cells);
  // L2P: adds that expansion's acceleration, or else its potential, to targets of the group.
  void (*addFarField)(TargetBlock<Real>&, const Group<Real>&, const LocalExpansion<Real>&,
                      bool potential);

  // The squared distance from a point to the nearest target.
  Real (*nearest2)(const TargetBlock<Real>&, Vec3<Real> point);
  void (*addNearAccelerations)(TargetBlock<Real>&, SourceSpan<Real>, SofteningLaw);
};

}  // namespace lockstep::tree
