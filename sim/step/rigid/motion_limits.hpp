// Limits on how far things may move in one step. Past them, the step is retaken in shorter steps.
//
// Contacts are detected along straight paths, before the solver deflects the bodies. So each body
// also has a collision margin, its allowance: contacts within it are listed as speculative
// contacts, and the body's deviation from its straight path, its swerve, must stay within it. The
// allowance tracks the largest swerve of recent steps, so a pile at rest lists only what touches.
#pragma once

#include "sim/step/rigid/system.hpp"

namespace lockstep {

// Distances in one step, as fractions of an inner radius.
inline constexpr double mostTravel = 1;      // relative motion of two nearby things
inline constexpr double mostSwerve = 0.3;    // deviation from the straight path
inline constexpr double freeSwerve = 0.005;  // a swerve this small needs no allowance
inline constexpr double mostSag = 0.01;      // a dt², towards the supporting contact
inline constexpr double mostBend = 0.002;    // deflection of a path by a concave wall
inline constexpr double mostTwist = 0.08;    // deflection by a rotating body
// Angles in one step, in radians.
inline constexpr double mostTurn = 0.25;
// rotation added by percussions, which detection did not predict
inline constexpr double mostNewTurn = 0.1;
inline constexpr double mostSwing = 0.1;  // of a joint, or of a motion's phase

template <class Real>
LOCKSTEP_HD Real allowanceOf(const RigidSystem<Real>& system, Real innerRadius) {
  return std::fmin(static_cast<Real>(system.handover->memory.margin),
                   Real(mostSwerve) * innerRadius);
}

// The margin within which a body's contacts are listed. `fall` is the distance that smooth forces
// move it in a step.
template <class Real>
LOCKSTEP_HD Real marginOf(const RigidSystem<Real>& system, Real innerRadius, Real fall) {
  return std::fmax(allowanceOf(system, innerRadius) + fall - Real(freeSwerve) * system.thinnest,
                   Real(0));
}

template <class Real>
LOCKSTEP_HD Real fallOf(const RigidSystem<Real>& system, int body) {
  return length(system.accelerationOf(body).template as<Real>()) * system.timeStep() *
         system.timeStep() / 2;
}

// `swerve` is the displacement due to contact percussions, and `move` that due to position
// correction. Only `swerve` limits the step, because a shorter step would not reduce `move`.
template <class Real>
LOCKSTEP_HD void checkSwerve(const RigidSystem<Real>& system, Real innerRadius, Real swerve,
                             Real move) {
  const Real most = Real(mostSwerve) * innerRadius;
  system.status().limitStep(swerve / most);
  const Real whole = std::fmin(swerve + move, most);
  if (whole <= Real(freeSwerve) * system.thinnest / 2) return;
  system.notes->widestSwerve.offer(whole);
  if (whole > std::fmax(allowanceOf(system, innerRadius), Real(freeSwerve) * system.thinnest))
    system.status().raise(Fault::marginTooNarrow);
}

// The same step criterion as for point masses: |a − a_last| dt must not exceed the tolerance.
template <class Real>
LOCKSTEP_HD void checkAcceleration(const RigidSystem<Real>& system, int body) {
  if (!system.gravitates) return;
  const Vec3d last = (system.isEven() ? system.accelerations[1] : system.accelerations[0])[body];
  Vec3d& now = (system.isEven() ? system.accelerations[0] : system.accelerations[1])[body];
  now = system.stepTolerance > 0 ? system.state.now.acceleration[body].xyz().template as<double>()
                                 : Vec3d{};
  if (system.stepTolerance > 0 && !(last == Vec3d{}))
    system.status().limitStep(std::sqrt(length(now - last) * system.dt / system.stepTolerance));
}

// The allowance for the next step, or for the next try at this one.
template <class Real>
LOCKSTEP_HD double nextMargin(const RigidSystem<Real>& system) {
  constexpr double fading = 0.9;
  const double faded = (system.status().faulted() ? 1 : fading) * system.handover->memory.margin;
  const double margin = std::fmax(faded, 2 * system.notes->widestSwerve.value());
  return margin > freeSwerve * system.thinnest / 16 ? margin : 0;
}

}  // namespace lockstep
