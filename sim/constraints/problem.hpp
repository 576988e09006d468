// A contact problem as a solver sees it: find the percussions (impulses) P for which the relative
// velocities ξ = G P + c obey the law in prox.hpp. A DelassusOperator represents G, c and μ. It
// offers, for contact k:
//
//   friction(k), constant(k)   μ and c
//   findCrowding(team, out), stiffness(k, rule, crowding)   what the step sizes come from
//   follow(team, count, P)     takes note of new percussions, after which slip(k) is ξ
//   followByColor(team, colors, P)   the same, for a solver that has colours
//   sweep(team, colors, P, R[, lead])   Gauss-Seidel in place, from P or from P + lead
//   nodes(count), nodeOf(k), forEachLink(k, visit)   a graph whose components are the islands
//   forEachBlock(k, visit)     G's 3 × 3 blocks in that row, where those of one column add up
#pragma once

#include <variant>

#include "sim/constraints/colors.hpp"
#include "sim/constraints/islands.hpp"
#include "sim/constraints/matrix_free_delassus.hpp"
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
  Vec3<Real>* slip;
  Vec3<Real>* scratch;
};

template <class Real>
struct Problem {
  int capacity;            // sizes the launches, since only the device knows the count
  const int* counted;      // the number of contacts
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
using DelassusOperator = std::variant<MatrixFreeDelassus<Real>, SparseDelassus<Real>>;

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
