// The central body, and the first post-Newtonian terms of motion around it. For a unit of mass,
// with p its momentum and μ the sun's attraction, they add to the Hamiltonian
//
//   (μ² / 2r² − p⁴ / 8 − 3 μ p² / 2r) / c².
#pragma once

#include "sim/device/kepler_drift.hpp"

namespace lockstep::planets {

struct Sun {
  double attraction;
  double radius;         // 0 unless bodies merge
  double inverseLight2;  // 1 / c², or 0 without relativity

  // The `velocity` of a state is p here.
  [[nodiscard]] LOCKSTEP_HD RelativeState relativisticChange(const RelativeState& state,
                                                             double h) const {
    const double inverse = 1 / length(state.position);
    const double depth = attraction * inverse;
    const double p2 = dot(state.velocity, state.velocity);
    return {(-h * inverseLight2 * (p2 / 2 + 3 * depth)) * state.velocity,
            (h * inverseLight2 * depth * (depth - 1.5 * p2) * inverse * inverse) * state.position};
  }

  // The same terms as an acceleration, for a state with its true velocity.
  [[nodiscard]] LOCKSTEP_HD Vec3d relativisticPull(const RelativeState& state) const {
    const auto& [r, v] = state;
    const double inverse = 1 / length(r);
    return (inverseLight2 * attraction * inverse * inverse * inverse) *
           ((4 * attraction * inverse - dot(v, v)) * r + (4 * dot(r, v)) * v);
  }

  LOCKSTEP_HD void addRelativity(RelativeState& state, double h) const {
    if (inverseLight2 == 0) return;
    const RelativeState change = relativisticChange(state, h);
    state = {state.position + change.position, state.velocity + change.velocity};
  }

  [[nodiscard]] LOCKSTEP_HD Vec3d velocityFrom(const RelativeState& state) const {
    if (inverseLight2 == 0) return state.velocity;
    return state.velocity + relativisticChange(state, 1).position;
  }

  [[nodiscard]] LOCKSTEP_HD Vec3d momentumFrom(const RelativeState& state) const {
    Vec3d momentum = state.velocity;
    for (int i = 0; i < 3 && inverseLight2 != 0; ++i)
      momentum = state.velocity - relativisticChange({state.position, momentum}, 1).position;
    return momentum;
  }
};

}  // namespace lockstep::planets
