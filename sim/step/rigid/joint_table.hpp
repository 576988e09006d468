// The joints of a running world. Each takes the place of a few contact points at the end of the
// step's list, so that it is coloured and solved with them: one for its equations and its motor,
// unless it is only a tether, and one for each limit.
#pragma once

#include "sim/core/ledger.hpp"
#include "sim/step/rigid/joint_equations.hpp"

namespace lockstep {

LOCKSTEP_HD int pointsOf(const JointDefinition& joint) {
  return (joint.isTether() ? 0 : 1) + (joint.hasLowerLimit() ? 1 : 0) +
         (joint.hasUpperLimit() ? 1 : 0);
}

// A JointBlock's part in position correction.
template <class Real>
struct JointCorrection {
  Vec3<Real> wanted;
  Vec3<Real> push;
  Real step;
  Real size;
};

template <class Real>
struct JointTable {
  int count;
  int points;
  const JointDefinition* definitions;
  const int* firstPoint;
  JointState* states[2];  // for even and odd steps
  JointEquations* atMidpoint;
  Ledger* entries;

  int* contactOfPoint;  // its place among the solver's contacts
  // Two for each point, if the solver has couples.
  JointBlock<Real>* blocks;
  JointCorrection<Real>* corrections;

  // The pairs of joined bodies that do not collide.
  int apartCount;
  const std::int64_t* apartKeys;  // ascending
  const double* apartUntil;

  static LOCKSTEP_HD std::int64_t keyOf(int a, int b) {
    return std::int64_t{lesser(a, b)} << 32 | greater(a, b);
  }

  [[nodiscard]] LOCKSTEP_HD bool keepApart(int a, int b, const double& time) const {
    if (apartCount == 0) return false;
    const int pair = lowerBound(apartKeys, 0, apartCount, keyOf(a, b));
    return pair < apartCount && apartKeys[pair] == keyOf(a, b) && time < apartUntil[pair];
  }
};

}  // namespace lockstep
