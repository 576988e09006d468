// A binary tree over the bodies in Morton order, as a struct of pointers that kernels take by
// value.
//
// A *cell* is a range of the sorted bodies. Its size comes from its bodies and not from the Morton
// grid, so a poor order costs time but never accuracy. A *group* is a range of whole leaves whose
// bodies traverse the tree together. A *place* is an index in the sorted order.
#pragma once

#include "sim/device/force_problem.hpp"
#include "sim/tree/expansion.hpp"

namespace lockstep::tree {

inline constexpr int largestLeaf = 16;
// Each level consumes a bit of the key, or of the index that breaks ties between equal keys.
inline constexpr int deepestLevel = 64 + 32;

// Siblings are stored in pairs. Cell 0 is the root, and cell 1 is an empty sibling for it.
template <class Real>
struct alignas(16) Cell {
  Vec4<Real> center;  // of mass, and the mass in w
  Real radius;
  int children;  // the first of the two, or 0 in a leaf
  int first;
  int count;
};

// The minimum and maximum of x, y, z and, in w, ε².
template <class Real>
struct Bounds {
  Vec4<Real> low;
  Vec4<Real> high;

  LOCKSTEP_HD void include(const Bounds& other) {
    low = {lesser(low.x, other.low.x), lesser(low.y, other.low.y), lesser(low.z, other.low.z),
           lesser(low.w, other.low.w)};
    high = {greater(high.x, other.high.x), greater(high.y, other.high.y),
            greater(high.z, other.high.z), greater(high.w, other.high.w)};
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> middle() const {
    return Real(0.5) * (low.xyz() + high.xyz());
  }
};

template <class Real>
struct alignas(16) Group {
  Vec3<Real> center;
  Real radius;
  Real leastSoftening2;
  Real mostSoftening2;
  Real acceleration;  // an estimate of its magnitude, without G, for the opening criterion
  int first;
  int count;
};

struct Counts {
  int leaves;
  int groups;
};

template <class Real>
struct Tree {
  ForceProblem<Real> problem;

  // In sorted order.
  int* bodyAt;
  Vec4<Real>* bodies;
  Real* softenings2;  // null unless they differ

  Counts* counts;
  Cell<Real>* cells;
  Moments<Real>* moments;
  Bounds<Real>* bounds;
  Group<Real>* groups;

  [[nodiscard]] LOCKSTEP_HD Real softening2At(int place) const {
    return softenings2 != nullptr ? softenings2[place] : problem.softening2;
  }

  // Whether none of these places needs a force now. The threads that ask may each take a stride.
  [[nodiscard]] LOCKSTEP_HD bool areIdle(int first, int end, int stride = 1) const {
    if (problem.idle == nullptr) return false;
    bool idle = true;
    for (int place = first; place < end && idle; place += stride)
      idle = problem.idle[bodyAt[place]] != 0;
    return idle;
  }

  // Potentials are kept beside the accelerations, whose fourth component nothing else reads.
  LOCKSTEP_HD void storePotential(int place, Real sum) const {
    problem.acceleration[bodyAt[place]].w = -problem.gravitationalConstant * sum;
  }
};

}  // namespace lockstep::tree
