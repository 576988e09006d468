// What the dense solvers share: the matrix G, and Jacobi iteration over a matrix-vector product.
#pragma once

#include "sim/contact/iteration.hpp"
#include "sim/core/dense_matrix.hpp"

namespace lockstep {

// ξ = G P + c
template <class Real>
LOCKSTEP_HD AffineMap<Real> slipMap(const ContactSystem<Real>& system) {
  return {{system.matrix, system.count()}, system.percussion, system.constant, system.slip};
}

// G = Wᵀ M⁻¹ W. Two contacts are coupled through each body that they share.
template <class Real, class Team>
LOCKSTEP_TASK void assembleMatrix(Team& team, const ContactSystem<Real>& system) {
  const DenseMatrix<Real> matrix = slipMap(system).matrix;
  const int rows = 3 * system.count();
  team.forEach(static_cast<std::int64_t>(rows) * matrix.stride,
               [&](std::int64_t entry) { matrix.entries[entry] = 0; });
  team.forEach(rows, [&](int row) {
    const Contact<Real>& contact = system.contacts[row / 3];
    for (int side = 0; side < contact.sides(); ++side) {
      const int body = contact.body[side];
      const Twist<Real> response =
          system.mobility[body](contact.load(side, unitVector<Real>(row % 3)));
      system.forEachIncidence(body, [&](Incidence other) {
        const Vec3<Real> felt = system.contacts[other.contact].velocityShare(other.side, response);
        Real* const block = matrix.row(row) + 3 * other.contact;
        block[0] += felt.x;
        block[1] += felt.y;
        block[2] += felt.z;
      });
    }
  });
}

// Product::apply(team, map) computes an AffineMap's y, and is each back end's own.
template <class Real, class Product, StepRule rule>
struct DenseMethod {
  ContactSystem<Real> system;

  template <class Team>
  LOCKSTEP_TASK void prepare(Team& team) const {
    chooseStepSizes(team, system, rule);
    assembleMatrix(team, system);
    Product::apply(team, slipMap(system));
  }

  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> slip(int k) const { return system.slip[k]; }
};

// `jor`: P′ = prox(P − R (G P + c)) for all contacts at once.
template <class Real, class Product>
struct DenseJacobi : DenseMethod<Real, Product, StepRule::jacobi> {
  template <class Team>
  LOCKSTEP_TASK void refresh(Team& /*team*/) const {}

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) const {
    const ContactSystem<Real>& s = this->system;
    team.forEach(s.count(), [&](int k) {
      s.percussion[k] = jacobiUpdate(s.percussion[k], s.slip[k], s.stepSizes[k], s.friction);
    });
    Product::apply(team, slipMap(s));
  }
};

}  // namespace lockstep
