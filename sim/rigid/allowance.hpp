// How far things may move in one step. Past these limits it is taken again, in shorter steps.
//
// Contacts are found along straight paths, before the solver bends them. So each body also has an
// allowance: contacts within it are listed too, and the body must stay within it. It follows the
// widest swerve of the last steps, so a pile at rest lists only what touches.
#pragma once

#include "sim/rigid/system.hpp"

namespace lockstep {

// As shares of an inner radius, in a step.
inline constexpr double mostTravel = 1;      // of one thing past another that is near
inline constexpr double mostSwerve = 0.3;    // from its straight path
inline constexpr double freeSwerve = 0.005;  // which needs no allowance
inline constexpr double mostSag = 0.01;      // a dt², against what carries it
inline constexpr double mostBend = 0.002;    // of a path by a concave wall
inline constexpr double mostTwist = 0.08;    // likewise by a body that turns
// In radians.
inline constexpr double mostTurn = 0.25;
inline constexpr double mostNewTurn = 0.1;  // that percussions add, which no curving has foreseen
inline constexpr double mostSwing = 0.1;    // on a rope, or of a motion's phase

template <class Real>
LOCKSTEP_HD Real allowanceOf(const RigidSystem<Real>& system, Real innerRadius) {
  return std::fmin(static_cast<Real>(system.handover->memory.margin),
                   Real(mostSwerve) * innerRadius);
}

// How far from its straight path a body's contacts are listed. `fall` is what smooth forces add.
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

// `swerve` is what the contacts' percussions have added to the path, and `move` what has removed
// overlap. Shorter steps would not make that smaller.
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

// As for point masses, the kicks of two steps in a row may differ by the tolerance.
template <class Real>
LOCKSTEP_HD void checkPull(const RigidSystem<Real>& system, int body) {
  if (!system.gravitates) return;
  const Vec3d last = (system.isEven() ? system.pulls[1] : system.pulls[0])[body];
  Vec3d& now = (system.isEven() ? system.pulls[0] : system.pulls[1])[body];
  now = system.stepTolerance > 0 ? system.state.now.acceleration[body].xyz().template as<double>()
                                 : Vec3d{};
  if (system.stepTolerance > 0 && !(last == Vec3d{}))
    system.status().limitStep(std::sqrt(length(now - last) * system.dt / system.stepTolerance));
}

// For the next step, or for the next try at this one.
template <class Real>
LOCKSTEP_HD double nextMargin(const RigidSystem<Real>& system) {
  constexpr double fading = 0.9;
  const double faded = (system.status().faulted() ? 1 : fading) * system.handover->memory.margin;
  const double margin = std::fmax(faded, 2 * system.notes->widestSwerve.value());
  return margin > freeSwerve * system.thinnest / 16 ? margin : 0;
}

}  // namespace lockstep
