// What the dense solvers share: the matrix G, and Jacobi iteration over a matrix-vector product.
#pragma once

#include "sim/contact/iteration.hpp"

namespace lockstep {

// G by rows, three a contact. Rows are padded with zeros to whole groups of four contacts, so that
// each starts on a 16-byte boundary.
template <class Real>
struct DenseMatrix {
  Real* entries;
  int stride;

  static LOCKSTEP_HD int strideFor(int contacts) { return 3 * roundUp(contacts, 4); }
  static double bytesFor(int contacts) {
    return 3.0 * contacts * strideFor(contacts) * sizeof(Real);
  }

  LOCKSTEP_HD explicit DenseMatrix(const ContactSystem<Real>& system)
      : entries(system.matrix), stride(strideFor(system.count())) {}

  [[nodiscard]] LOCKSTEP_HD Real* row(int index) const {
    return entries + static_cast<std::int64_t>(index) * stride;
  }

  // The three entries of `column` in a contact's rows.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> at(int contact, int column) const {
    return {row(3 * contact)[column], row(3 * contact + 1)[column], row(3 * contact + 2)[column]};
  }
};

// G = Wᵀ M⁻¹ W. Two contacts are coupled through each body that they share.
template <class Real, class Team>
LOCKSTEP_TASK void assembleMatrix(Team& team, const ContactSystem<Real>& system) {
  const DenseMatrix<Real> matrix(system);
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

// Product::updateSlips(team, system) sets system.slip to G P + c, and is each back end's own.
template <class Real, class Product, StepRule rule>
struct DenseMethod {
  ContactSystem<Real> system;

  template <class Team>
  LOCKSTEP_TASK void prepare(Team& team) const {
    chooseStepSizes(team, system, rule);
    assembleMatrix(team, system);
    Product::updateSlips(team, system);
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
    Product::updateSlips(team, s);
  }
};

}  // namespace lockstep
