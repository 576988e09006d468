// The loop that every prox solver shares. It runs as one team, so on a GPU the convergence check
// stays on the device and the host never waits for it.
//
// A Method supplies, each for the whole team:
//   prepare(team)   step sizes, and whatever it keeps between sweeps
//   refresh(team)   makes slip() current
//   slip(contact)   ξ for the current P
//   sweep(team)     one iteration
#pragma once

#include "sim/contact/system.hpp"

namespace lockstep {

inline constexpr int sweepsPerCheck = 5;

// Jacobi moves all contacts at once, so a body with n contacts is pushed n times too hard. Giving
// each contact 1/n of the body's mass bounds G from above, and steps under twice that bound's
// inverse are stable. Gauss-Seidel needs only the diagonal.
enum class StepRule { jacobi, gaussSeidel };

template <class Real>
LOCKSTEP_TASK StepSizes<Real> safeStepSizes(const ContactSystem<Real>& system, int index,
                                            StepRule rule) {
  constexpr Real stableStep = 1.7;
  const Contact<Real>& contact = system.contacts[index];
  Real stiffness[3];
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3<Real> unit = unitVector<Real>(axis);
    Real diagonal = 0;
    Real shared = 0;
    for (int side = 0; side < contact.sides(); ++side) {
      const int body = contact.body[side];
      const Real own =
          dot(unit, contact.velocityShare(side, system.mobility[body](contact.load(side, unit))));
      diagonal += own;
      shared += own * static_cast<Real>(system.contactsOf(body));
    }
    stiffness[axis] =
        rule == StepRule::jacobi ? std::fmax(diagonal, shared / stableStep) : diagonal;
  }
  const auto relaxation = static_cast<Real>(system.limits.relaxation);
  return {relaxation / stiffness[0], relaxation / std::fmax(stiffness[1], stiffness[2])};
}

template <class Real, class Team>
LOCKSTEP_TASK void chooseStepSizes(Team& team, const ContactSystem<Real>& system, StepRule rule) {
  team.forEach(system.count(),
               [&](int k) { system.stepSizes[k] = safeStepSizes(system, k, rule); });
}

template <class Team, class Vector>
LOCKSTEP_TASK double normOver(Team& team, int count, Vector vector) {
  const auto square = [&](int k) {
    const Vec3d v = vector(k).template as<double>();
    return dot(v, v);
  };
  return std::sqrt(team.reduce(count, square, Plus{}));
}

// Iterates from the warm start until the residual ‖P − Π(P − û)‖ / ‖c‖ meets the tolerance.
template <class Method>
struct Solve {
  Method method;

  template <class Team>
  LOCKSTEP_TASK void operator()(Team& team) const {
    const auto& system = method.system;
    if (system.halted()) return;
    const int count = system.count();
    const double scale = normOver(team, count, [&](int k) { return system.constant[k]; });

    int iterations = 0;
    double residual = 0;
    bool diverged = false;
    if (scale == 0) {
      team.forEach(count, [&](int k) { system.percussion[k] = {}; });
    } else {
      method.prepare(team);
      const auto measure = [&] {
        method.refresh(team);
        return normOver(team, count,
                        [&](int k) {
                          return lawViolation(system.percussion[k], method.slip(k),
                                              system.friction);
                        }) /
               scale;
      };
      residual = measure();
      // The safe step sizes may pass through a worse residual; larger ones get no such credit.
      const double ceiling = system.limits.relaxation > 1 ? 2 * std::fmax(residual, 1.0) : HUGE_VAL;
      while (residual > system.limits.tolerance && iterations < system.limits.iterations &&
             !diverged) {
        do {
          method.sweep(team);
        } while (++iterations % sweepsPerCheck != 0 && iterations < system.limits.iterations);
        residual = measure();
        diverged = !(residual < ceiling);
      }
    }

    team.once([&] {
      StepStatus& status = *system.state.status;
      status.contact.iterations = iterations;
      status.contact.residual = residual;
      if (diverged) status.raise(Fault::solverDiverged);
    });
  }
};

}  // namespace lockstep
