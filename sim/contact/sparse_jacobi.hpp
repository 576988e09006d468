// `jor-sparse`: the iterates of `jor` without its matrix. G P is Wᵀ (M⁻¹ W P), so a pass over the
// bodies and a pass over the contacts replace a product that grows with the square of the contacts.
#pragma once

#include "sim/contact/iteration.hpp"

namespace lockstep {

template <class Real>
struct SparseJacobi {
  ContactSystem<Real> system;

  template <class Team>
  LOCKSTEP_TASK void prepare(Team& team) const {
    chooseStepSizes(team, system, StepRule::jacobi);
    updateVelocities(team);
  }

  template <class Team>
  LOCKSTEP_TASK void refresh(Team& /*team*/) const {}

  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> slip(int k) const {
    return system.contacts[k].relativeVelocity(system.velocity) + system.bias[k];
  }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) const {
    team.forEach(system.count(), [&](int k) {
      system.percussion[k] =
          jacobiUpdate(system.percussion[k], slip(k), system.stepSizes[k], system.friction);
    });
    updateVelocities(team);
  }

  template <class Team>
  LOCKSTEP_TASK void updateVelocities(Team& team) const {
    team.forEach(system.state.count, [&](int body) { system.updateVelocity(body); });
  }
};

template <class Real, class Executor>
void solveBySparseJacobi(Executor& executor, const ContactSystem<Real>& system) {
  executor.runAsTeam(system.capacity, Solve<SparseJacobi<Real>>{{system}});
}

}  // namespace lockstep
