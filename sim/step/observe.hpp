// What is read off the state to be drawn.
#pragma once

#include "sim/core/backend.hpp"
#include "sim/rigid/system.hpp"

namespace lockstep {

// Minus infinity for 0.
template <class Real>
LOCKSTEP_HD float logarithmOf(const DisplayMapping& mapping, const BodyArrays<Real>& bodies,
                              int body) {
  const Quantity quantity = mapping.quantity;
  const Real value = quantity == Quantity::speed
                         ? length(bodies.velocity[body].xyz() + mapping.drift.as<Real>())
                     : quantity == Quantity::mass ? bodies.position[body].w
                                                  : length(bodies.acceleration[body].xyz());
  return std::log10(static_cast<float>(value));
}

// Fills a display buffer, which may be OpenGL's own memory. `mapping` is in the state's units.
template <class Real, class Executor>
void writeDisplay(Executor& executor, StateView<Real> state, DisplayMapping mapping,
                  Vec4f* display) {
  const auto unitLogarithm = static_cast<float>(std::log10(mapping.quantityUnit));
  executor.forEach(state.count, [=] LOCKSTEP_TASK(int body) {
    const Vec3d position = state.now.position[body].xyz().template as<double>();
    const Vec3<float> place = (mapping.scale * (position - mapping.origin)).as<float>();
    const float value = mapping.quantity == Quantity::none
                            ? 0
                            : unitLogarithm + logarithmOf(mapping, state.now, body);
    if (state.shape == nullptr) {
      display[body] = extend(place, value);
      return;
    }
    display[body] = extend(place, static_cast<float>(mapping.scale * state.shape[body].radius));
    display[state.count + body] = state.now.orientation[body].template as<float>();
    reinterpret_cast<float*>(display + 2 * state.count)[body] = value;
  });
}

template <class Real, class Executor>
void writeContactMarks(Executor& executor, RigidSystem<Real> system, DisplayMapping mapping,
                       ContactMark* marks) {
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int body) {
    const TouchList<Real> list = system.list();
    const Vec3d center = system.state.now.position[body].xyz().template as<double>();
    for (int k = list.ofBody[body].first; k < list.ofBody[body].end; ++k) {
      const Touch<Real> touch = list.touches[k];
      const Vec3d point = center + touch.lever.template as<double>();
      marks[k] = {(mapping.scale * (point - mapping.origin)).as<float>(),
                  static_cast<float>(dot(touch.force, touch.normal)),
                  body,
                  touch.partner < system.state.count ? touch.partner : -1,
                  static_cast<std::int32_t>(touch.state),
                  static_cast<float>(mapping.scale * system.sizeOf(body, touch.partner))};
    }
  });
}

}  // namespace lockstep
