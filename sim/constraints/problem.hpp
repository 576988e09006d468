// A contact problem as a solver sees it: find the percussions (impulses) P for which the relative
// velocities ξ = G P + c obey the law in prox.hpp. A DelassusOperator represents G, c and μ. It
// offers, for block k, which is a contact unless the operator has bounds:
//
//   friction(k), constant(k)   μ and c
//   bounds(k), hasBearers()    only with `hasBounds`: see law.hpp
//   findCrowding(team, out), stiffness(k, rule, crowding)   what the step sizes come from
//   follow(team, count, P)     takes note of new percussions, after which slip(k) is ξ
//   followByColor(team, colors, P)   the same, for a solver that has colours
//   sweep(team, colors, P, R[, lead])   Gauss-Seidel in place, from P or from P + lead
//   nodes(count), nodeOf(k), forEachLink(k, visit)   a graph whose components are the islands
//   forEachBlock(k, visit)     G's 3 × 3 blocks in that row, where those of one column add up
#pragma once

#include <variant>

#include "sim/constraints/colors.hpp"
#include "sim/constraints/coupled_delassus.hpp"
#include "sim/constraints/islands.hpp"
#include "sim/constraints/sparse_delassus.hpp"
#include "sim/core/reports.hpp"
#include "sim/core/settings.hpp"

namespace lockstep {

// Arrays that only some solvers need; the others are null.
template <class Real>
struct Workspace {
  Vec3<Real>* previous;  // P before the last sweep, for the classic tolerances

  Vec3<Real>* lead;  // for `accelerated`
  Vec3<Real>* before;
  BodyVelocity<Real>* velocityBefore;
  Islands islands;

  Vec3<Real>* ahead;  // for `apgd`
  Vec3<Real>* restartTerms;
  Real* deSaxce;
  Real* crowding;

  Real* matrix;  // for the dense solvers: G by rows, with c, μ and ξ
  Vec3<Real>* constant;
  Real* friction;
  Bounds<Real>* bounds;
  Law<Real>* laws;  // as a sweep on a GPU starts
  Vec3<Real>* slip;
  Vec3<Real>* scratch;
};

template <class Real>
struct Problem {
  int capacity;            // sizes the launches, since only the device knows the count
  const int* counted;      // the number of blocks
  Vec3<Real>* percussion;  // the warm start, and then the result
  StepSizes<Real>* stepSizes;
  Colors colors;
  Workspace<Real> work;
  SolverLimits limits;
  double roughResidual;  // above this residual, the reserve iterations are used too
  bool movesBodies;      // is from a scene, so its residual is in velocities: see residual.hpp
  bool isRepeat;         // of a solved problem, and so with no contacts has nothing to do

  SolverOutcome* outcome;
  int* samples;  // how much of the history is filled
  ResidualSample* history;
  int historyCapacity;

  [[nodiscard]] LOCKSTEP_HD int count() const { return *counted; }
};

template <class Real>
using DelassusOperator =
    std::variant<MatrixFreeDelassus<Real>, CoupledDelassus<Real>, SparseDelassus<Real>>;

// Whether any block may be other than a contact.
template <class Real>
bool hasBounds(const DelassusOperator<Real>& delassus) {
  const auto* sparse = std::get_if<SparseDelassus<Real>>(&delassus);
  return sparse != nullptr ? sparse->hasBearers()
                           : std::holds_alternative<CoupledDelassus<Real>>(delassus);
}

// The law of block k under the present percussions, from an operator or a method.
template <class Real, class Source>
LOCKSTEP_HD auto lawOf(const Source& source, int k, const Vec3<Real>* percussions) {
  if constexpr (Source::hasBounds) {
    return Law<Real>{source.friction(k), source.bounds(k).under(percussions)};
  } else {
    return source.friction(k);
  }
}

template <class Real, class Executor>
using Solver = void (*)(Executor& executor, const Problem<Real>& problem,
                        const DelassusOperator<Real>& delassus);

enum class Momentum { none, betweenSweeps, apgd };

// What a solver needs its caller to provide.
struct SolverNeeds {
  bool matrix = false;
  bool colorOrder = false;  // sweeps by colour, and so has the contacts stored that way
  Momentum momentum = Momentum::none;
};

}  // namespace lockstep
