// What is read off the state without changing it: energy, and positions to draw.
#pragma once

#include "sim/core/backend.hpp"
#include "sim/core/state_view.hpp"

namespace lockstep {

// One body's kinetic energy, and its potential energy in the uniform field.
template <class Real>
LOCKSTEP_HD Energy ownEnergy(const StateView<Real>& state, Vec3d field, int body) {
  const Vec4<double> position = state.now.position[body].template as<double>();
  const Vec3d velocity = state.now.velocity[body].xyz().template as<double>();
  double twiceKinetic = position.w * dot(velocity, velocity);
  if (state.radius != nullptr) {
    const Vec3d spin = state.now.spin[body].xyz().template as<double>();
    twiceKinetic += sphereInertia<double>(position.w, state.radius[body]) * dot(spin, spin);
  }
  return {twiceKinetic / 2, -position.w * dot(field, position.xyz())};
}

// Fills a display buffer, which may be OpenGL's own memory. `mapping` is in the state's units.
template <class Real, class Executor>
void writeDisplay(Executor& executor, StateView<Real> state, DisplayMapping mapping,
                  Vec4f* display) {
  executor.forEach(state.count, [=] LOCKSTEP_TASK(int body) {
    const Vec3d position = state.now.position[body].xyz().template as<double>();
    const double radius = state.radius != nullptr ? state.radius[body] : 0;
    display[body] =
        extend(mapping.scale * (position - mapping.origin), mapping.scale * radius).as<float>();
    if (state.radius != nullptr) {
      display[state.count + body] = state.now.orientation[body].template as<float>();
    }
  });
}

}  // namespace lockstep
