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

  ParticleStep(StateView<Real> view, Integrator integrator, Real timeStep)
      : state(view),
        dt(timeStep),
        firstKick(integrator == Integrator::leapfrog ? dt / 2 : dt),
        secondKick(dt - firstKick) {}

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

  // False, and a fault, if the body is no longer finite.
  LOCKSTEP_HD bool lastKick(Particle<Real>& p, int body) const {
    p.velocity = extend(addScaled(p.velocity.xyz(), secondKick, p.acceleration.xyz()));
    return state.status->requireFinite(body, p.position.xyz(), p.velocity.xyz());
  }

  LOCKSTEP_HD void afterForces(int body) const {
    if (state.status->halted != 0) return;
    Particle<Real> particle = Particle<Real>::load(state.now, body);
    lastKick(particle, body);
    state.now.velocity[body] = particle.velocity;
  }
};

}  // namespace lockstep
