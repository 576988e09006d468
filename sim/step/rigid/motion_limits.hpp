// Limits on how far things may move in one step. Past them, the step is retaken in shorter steps.
//
// Contacts are detected along straight paths, before the solver deflects the bodies. So each body
// also has a collision margin, its allowance: contacts within it are listed as speculative
// contacts, and the body's deviation from its straight path, its swerve, must stay within it. The
// allowance tracks the largest swerve of recent steps, so a pile at rest lists only what touches.
//
// One hard impact should not widen the margins of a whole heap. A body seldom swerves further than
// it and its neighbours travel past each other in the step, which is its agitation. So its
// allowance is also limited to that, plus a quiet margin. This tracks what agitation did not
// foresee, such as an impulse that passes along a row.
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
LOCKSTEP_HD Real agitationOf(const RigidSystem<Real>& system, int slot) {
  return static_cast<Real>(system.agitation[slot].value());
}

template <class Real>
LOCKSTEP_HD Real allowanceOf(const RigidSystem<Real>& system, Real innerRadius, Real agitation) {
  const ContactMemory& memory = system.handover->memory;
  return std::fmin(std::fmin(static_cast<Real>(memory.margin), Real(mostSwerve) * innerRadius),
                   agitation + static_cast<Real>(memory.quietMargin));
}

// The margin within which a body's contacts are listed. `fall` is the distance that smooth forces
// move it in a step.
template <class Real>
LOCKSTEP_HD Real marginOf(const RigidSystem<Real>& system, Real innerRadius, Real fall,
                          Real agitation = Real(INFINITY)) {
  return std::fmax(
      allowanceOf(system, innerRadius, agitation) + fall - Real(freeSwerve) * system.thinnest,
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
LOCKSTEP_HD void checkSwerve(const RigidSystem<Real>& system, int slot, Real innerRadius,
                             Real swerve, Real move) {
  const Real most = Real(mostSwerve) * innerRadius;
  system.status().limitStep(swerve / most);
  const Real whole = std::fmin(swerve + move, most);
  if (whole <= Real(freeSwerve) * system.thinnest / 2) return;
  system.notes->widestSwerve.offer(whole);
  const Real agitation = agitationOf(system, slot);
  system.notes->widestSurprise.offer(whole - agitation);
  if (whole >
      std::fmax(allowanceOf(system, innerRadius, agitation), Real(freeSwerve) * system.thinnest))
    system.status().raise(Fault::marginTooNarrow);
}

// The same step criterion as for point masses: |a − a_last| dt must not exceed the tolerance.
template <class Real>
LOCKSTEP_HD void checkAcceleration(const RigidSystem<Real>& system, int body) {
  if (!system.gravitates) return;
  const Vec3d last = system.ofLastStep(system.accelerations)[body];
  Vec3d& now = system.ofThisStep(system.accelerations)[body];
  now = system.stepTolerance > 0 ? system.state.now.acceleration[body].xyz().template as<double>()
                                 : Vec3d{};
  if (system.stepTolerance > 0 && !(last == Vec3d{}))
    system.status().limitStep(std::sqrt(length(now - last) * system.dt / system.stepTolerance));
}

// Sets the margins for the next step, or for the next try at this one.
template <class Real>
LOCKSTEP_HD void renewMargins(const RigidSystem<Real>& system) {
  const auto renew = [&](double& margin, double fading, const AtomicMaximum& widest) {
    // A retry must keep even the least growth, or it would fail in the same way for ever.
    const bool retries = system.status().faulted();
    margin = std::fmax((retries ? 1 : fading) * margin, 2 * widest.value());
    if (!retries && margin <= freeSwerve * system.thinnest / 16) margin = 0;
  };
  ContactMemory& memory = system.handover->memory;
  renew(memory.margin, 0.9, system.notes->widestSwerve);
  // Surprises are rarer, and so must be remembered for longer.
  renew(memory.quietMargin, 0.97, system.notes->widestSurprise);
}

}  // namespace lockstep
