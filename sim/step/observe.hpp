// What is read off the state to be drawn, or to be handed to other code.
#pragma once

#include <algorithm>

#include "sim/core/arena.hpp"
#include "sim/core/backend.hpp"
#include "sim/step/rigid/system.hpp"

namespace lockstep {

// Minus infinity for 0.
template <class Real>
LOCKSTEP_HD float logarithmOf(const DisplayMapping& mapping, const BodyArrays<Real>& bodies,
                              int body) {
  const Quantity quantity = mapping.quantity;
  const Real value = quantity == Quantity::speed
                         ? length(bodies.velocity[body].xyz() + mapping.drift.template as<Real>())
                     : quantity == Quantity::mass ? bodies.position[body].w
                     : quantity == Quantity::step ? bodies.velocity[body].w
                                                  : length(bodies.acceleration[body].xyz());
  return std::log10(static_cast<float>(value));
}

// Fills a display buffer, which may be OpenGL's own memory. `mapping` is in the state's units.
template <class Real, class Executor>
void writeDisplay(Executor& executor, StateView<Real> state, DisplayMapping mapping,
                  Vec4f* display) {
  const auto unitLogarithm = static_cast<float>(std::log10(mapping.quantityUnit));
  executor.forEach(state.count, [=] LOCKSTEP_TASK(int body) {
    Vec3d position = state.now.position[body].xyz().template as<double>();
    if (mapping.lag != 0)
      position -=
          mapping.lag * (state.now.velocity[body].xyz().template as<double>() + mapping.drift);
    const Vec3<float> place = (mapping.scale * (position - mapping.origin)).template as<float>();
    const float value = mapping.quantity == Quantity::none
                            ? 0
                            : unitLogarithm + logarithmOf(mapping, state.now, body);
    if (state.shape == nullptr) {
      display[body] = extend(place, value);
      return;
    }
    const Shape<Real> shape = state.shape[body];
    const Vec4f ball =
        extend(place, shape.isPoint() ? mapping.pointRadius
                                      : static_cast<float>(mapping.scale * shape.radius));
    Quaternion<float> orientation = state.now.orientation[body].template as<float>();
    if (mapping.lag != 0) {
      orientation = turned(orientation, state.now.angularVelocity[body].xyz().template as<float>(),
                           static_cast<float>(-mapping.lag));
    }
    putSolid(display, state.count, body, ball, orientation, value);
  });
}

// Writes unit × vector + offset, as three doubles for each body.
template <class Real, class Executor>
void writeVectors(Executor& executor, const Vec4<Real>* vectors, int count, double unit,
                  Vec3d offset, double* target) {
  executor.forEach(count, [=] LOCKSTEP_TASK(int body) {
    reinterpret_cast<Vec3d*>(target)[body] =
        unit * vectors[body].xyz().template as<double>() + offset;
  });
}

// Solids hold their positions and velocities in double, whatever the precision.
template <class Real, class Executor>
void writeRigidVectors(Executor& executor, RigidSystem<Real> system, BodyVector vector,
                       double* target) {
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int body) {
    const RigidBodyState& state = system.atEnd()[body];
    reinterpret_cast<Vec3d*>(target)[body] =
        vector == BodyVector::position ? state.position : state.velocity;
  });
}

// The solids whose bounding spheres may reach into a zone, or without one those that an outlet has
// marked. They are in their order.
template <class Real, class Executor>
std::vector<PlacedSolid> solidsNear(Executor& executor, RigidSystem<Real> system,
                                    const std::optional<Zone>& near) {
  const bool marked = !near;
  const Zone zone = near.value_or(Zone{});
  for (std::uint64_t room = 1024;;) {
    Arena<Executor> arena;
    std::uint64_t* const found = arena.keep(executor, std::vector<std::uint64_t>(1));
    PlacedSolid* solids = nullptr;
    arena.allocate(room, solids);
    executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int body) {
      const RigidBodyState& state = system.atEnd()[body];
      const Shape<double> shape = system.state.shape[body].template as<double>();
      const Vec3d nearest = zone.center + system.periodic.shortest(state.position - zone.center);
      if (marked ? state.outlet == noOutlet
                 : shape.isPoint() || zone.depthOf(nearest) < -shape.outerRadius())
        return;
      if (const std::uint64_t place = takeTicket(*found); place < room)
        solids[place] = {body, static_cast<int>(state.outlet), nearest, state.orientation, shape};
    });
    const std::uint64_t count = executor.download(found, 1).front();
    if (count > std::exchange(room, count)) continue;
    std::vector<PlacedSolid> result = executor.download(solids, count);
    std::ranges::sort(result, {}, &PlacedSolid::body);
    return result;
  }
}

// A contact point that stayed apart, or whose body has been removed, gets a mark with no body.
template <class Real, class Executor>
void writeContactMarks(Executor& executor, RigidSystem<Real> system, DisplayMapping mapping,
                       double massUnit, ContactMark* marks, int count) {
  executor.forEach(count, [=] LOCKSTEP_TASK(int k) { marks[k].body = noBody; });
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int owner) {
    const ContactList<Real> list = system.list();
    for (int k = list.ofBody[owner].first; k < list.ofBody[owner].end; ++k) {
      const ContactPoint<Real> contactPoint = list.contactPoints[k];
      const int body = lesser(owner, contactPoint.partner);
      const int partner =
          contactPoint.partner < system.state.count ? greater(owner, contactPoint.partner) : -1;
      const Vec3d point =
          system.atEnd()[body].position + contactPoint.leverArm.template as<double>();
      const Real size = std::fmin(system.state.shape[body].innerRadius(),
                                  system.state.shape[greater(body, partner)].innerRadius());
      marks[k] = {(mapping.scale * (point - mapping.origin)).template as<float>(),
                  static_cast<float>(massUnit * dot(contactPoint.force, contactPoint.normal)),
                  contactPoint.touches ? body : noBody,
                  partner,
                  static_cast<std::int32_t>(contactPoint.state),
                  static_cast<float>(mapping.scale * size)};
    }
  });
}

}  // namespace lockstep
