#pragma once

#include "sim/constraints/problem.hpp"
#include "sim/constraints/sizing.hpp"
#include "sim/core/arena.hpp"
#include "sim/core/dense_matrix.hpp"

namespace lockstep {

// Owns the arrays behind a Workspace.
template <class Real, class Executor>
class WorkspaceStore {
 public:
  [[nodiscard]] const Workspace<Real>& arrays() const { return arrays_; }

  // `nodes` is the operator's. Throws InputError, and keeps what it had, if the arrays would not
  // fit.
  void fit(int capacity, int nodes, SolverNeeds needs, const SolverLimits& limits) {
    const auto sizeIf = [&](bool needed) { return needed ? capacity : 0; };
    Workspace<Real> arrays = arrays_;
    Arena<Executor> vectors;
    vectors.allocate(sizeIf(limits.classic()), arrays.previous);
    const bool sweeps = needs.momentum == Momentum::betweenSweeps;
    const bool apgd = needs.momentum == Momentum::apgd;
    Islands& islands = arrays.islands;
    vectors.allocate(sizeIf(sweeps), arrays.lead, arrays.before, islands.ofContact);
    vectors.allocate(Island::mostSums * sizeIf(sweeps), islands.terms);
    vectors.allocate(sweeps ? nodes : 0, arrays.velocityBefore, islands.parent, islands.records);
    vectors.allocate(sizeIf(apgd), arrays.ahead, arrays.restartTerms, arrays.deSaxce);
    vectors.allocate(apgd ? nodes : 0, arrays.crowding);

    // The matrix may take most of the memory, so it is reallocated only when its size changes.
    if (const int size = sizeIf(needs.matrix); size != denseSize_) {
      requireMatrixMemory(size, precisionOf<Real>, Executor::availableMemory());
      Arena<Executor> dense;
      dense.allocate(DenseMatrix<Real>::entriesFor(size), arrays.matrix);
      dense.allocate(size, arrays.constant, arrays.friction, arrays.bounds, arrays.laws,
                     arrays.slip, arrays.scratch);
      dense_ = std::move(dense);
      denseSize_ = size;
    }
    vectors_ = std::move(vectors);
    arrays_ = arrays;
  }

 private:
  Workspace<Real> arrays_{};
  Arena<Executor> vectors_;
  Arena<Executor> dense_;
  int denseSize_ = 0;
};

}  // namespace lockstep
