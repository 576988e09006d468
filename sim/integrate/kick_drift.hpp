// Both integrators for point masses are kick, drift, forces, kick:
//
//   v += a k₁      x += v dt      a = a(x)      v += a k₂
//
// Leapfrog has k₁ = k₂ = dt/2. Semi-implicit Euler has k₁ = dt and k₂ = 0. Either way a step ends
// with x, v and a at one time, so the integrator or the kernel can change between any two steps.
#pragma once

#include "sim/core/settings.hpp"
#include "sim/core/state_view.hpp"

namespace lockstep {

// One point mass, in registers.
template <class Real>
struct Particle {
  Vec4<Real> position;
  Vec4<Real> velocity;
  Vec4<Real> acceleration;

  static LOCKSTEP_HD Particle load(const BodyArrays<Real>& from, int body) {
    return {from.position[body], from.velocity[body], from.acceleration[body]};
  }

  LOCKSTEP_HD void store(const BodyArrays<Real>& to, int body) const {
    to.position[body] = position;
    to.velocity[body] = velocity;
    to.acceleration[body] = acceleration;
  }
};

template <class Real>
struct ParticleStep {
  StateView<Real> state;
  Real dt;
  Real firstKick;
  Real secondKick;
  Real stepOverTolerance;  // 0 if the step is never subdivided

  // With constant steps, an encounter's energy error cancels once it is over, but each change of
  // step length makes some of it permanent. So subdivision starts late, and then uses a stricter
  // tolerance.
  static constexpr double stricterIfDivided = 8;

  ParticleStep(StateView<Real> view, Integrator integrator, Real timeStep, double tolerance,
               bool divided)
      : state(view),
        dt(timeStep),
        firstKick(integrator == Integrator::leapfrog ? dt / 2 : dt),
        secondKick(dt - firstKick),
        stepOverTolerance(
            tolerance > 0 ? static_cast<Real>((divided ? stricterIfDivided : 1) * dt / tolerance)
                          : 0) {}

  LOCKSTEP_HD void kickAndDrift(Vec4<Real>& position, Vec4<Real>& velocity,
                                Vec4<Real> acceleration) const {
    velocity = extend(addScaled(velocity.xyz(), firstKick, acceleration.xyz()));
    position = extend(addScaled(position.xyz(), dt, velocity.xyz()), position.w);
  }

  LOCKSTEP_HD void beforeForces(int body) const {
    if (!state.beginStep(body)) return;
    const BodyArrays<Real>& now = state.now;
    kickAndDrift(now.position[body], now.velocity[body], now.acceleration[body]);
  }

  // Returns false and raises a fault if the body is no longer finite, or the step was too long for
  // it. `before` holds the accelerations at the start of the step.
  LOCKSTEP_HD bool lastKick(Particle<Real>& p, int body, const BodyArrays<Real>& before) const {
    p.velocity = extend(addScaled(p.velocity.xyz(), secondKick, p.acceleration.xyz()));
    if (!state.status->requireFinite(body, p.position.xyz(), p.velocity.xyz())) return false;
    if (stepOverTolerance == 0) return true;
    // The error estimate is dt times the change in acceleration. It scales as dt², and is Galilean
    // invariant and time-symmetric.
    const Vec3<Real> mismatch =
        stepOverTolerance * (p.acceleration.xyz() - before.acceleration[body].xyz());
    return state.status->limitStep(std::sqrt(length(mismatch)));
  }

  LOCKSTEP_HD void afterForces(int body) const {
    if (state.status->halted != 0) return;
    Particle<Real> particle = Particle<Real>::load(state.now, body);
    lastKick(particle, body, state.lastGood);
    state.now.velocity[body] = particle.velocity;
  }
};

}  // namespace lockstep
