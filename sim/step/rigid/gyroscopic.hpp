// The gyroscopic torque of Euler's equations, I ω′ = (I ω) × ω + τ, in a body's principal axes. It
// is integrated by the implicit midpoint rule, because explicit Euler would add energy to a
// tumbling body.
//
// That midpoint depends on τ, which only the solver finds. So the solver is given the torque that
// goes with the last step's τ, and the difference is made up after it. Without that forecast, the
// difference would break the constraints in each step, and they would do work to mend that.
#pragma once

#include "sim/step/rigid/impacts.hpp"

namespace lockstep {

// What the torque adds to ω in a step, in which τ adds `forced`.
LOCKSTEP_HD Vec3d gyroscopicChange(Vec3d angularVelocity, Vec3d inertia, double dt, Vec3d forced) {
  const Vec3d inverse{1 / inertia.x, 1 / inertia.y, 1 / inertia.z};
  const auto energy = [&](Vec3d w) { return dot(w, componentProduct(inertia, w)); };
  const double before = energy(angularVelocity);
  if (before == 0) return {};
  Vec3d end = angularVelocity;
  for (int i = 0; i < 4; ++i) {
    const Vec3d middle = 0.5 * (angularVelocity + end + forced);
    const Vec3d torque = cross(componentProduct(inertia, middle), middle);
    end = addScaled(angularVelocity, dt, componentProduct(inverse, torque));
  }
  // The midpoint rule conserves energy only once converged, so rescale after these few iterations.
  return (forced == Vec3d{} ? std::sqrt(before / energy(end)) * end : end) - angularVelocity;
}

// A body that is not a sphere, at the time in the step when its velocity changes.
template <class Real>
class TumblingBody {
 public:
  LOCKSTEP_HD TumblingBody(const RigidSystem<Real>& system, int slot, int body)
      : inertia_(system.state.shape[body].template as<double>().inertia()), dt_(system.dt) {
    const RigidBodyState& start = system.atStart()[body];
    const Quaternion<double> axes = system.state.principalAxesOf(body, start.orientation);
    const double share = system.halted() ? 0.5 : impactOf(system, slot).turnsAt / system.timeStep();
    if (!impactOf(system, slot).isStruck())
      forecast_ = dt_ * system.ofLastStep(system.spinUps)[body];
    axes_ = turned(axes, start.angularVelocity, share * dt_);
    angularVelocity_ = rotated(start.angularVelocity, inverse(axes));
  }

  [[nodiscard]] LOCKSTEP_HD Quaternion<double> principalAxes() const { return axes_; }

  [[nodiscard]] LOCKSTEP_HD Vec3d inPrincipalAxes(Vec3d v) const {
    return rotated(v, inverse(axes_));
  }

  // As gyroscopicChange, but the result is in world axes.
  [[nodiscard]] LOCKSTEP_HD Vec3d changeUnder(Vec3d forced) const {
    return rotated(gyroscopicChange(angularVelocity_, inertia_, dt_, forced), axes_);
  }
  [[nodiscard]] LOCKSTEP_HD Vec3d expectedChange() const { return changeUnder(forecast_); }

 private:
  Vec3d inertia_;
  double dt_;
  Quaternion<double> axes_;
  Vec3d angularVelocity_;
  Vec3d forecast_{};
};

}  // namespace lockstep
