// The stages of Moreau's midpoint step, around collision detection and the solver:
//
//   q_M = q_S + (dt/2) u_S      contacts at q_M      solve for u_E      q_E = q_M + (dt/2) u_E
#pragma once

#include "sim/contact/overlap.hpp"
#include "sim/contact/system.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_HD void driftHalfStep(const BodyArrays<Real>& now, int body, Real dt, Vec3<Real> shift) {
  const Vec4<Real> position = now.position[body];
  now.position[body] =
      extend(addScaled(position.xyz() + shift, dt / 2, now.velocity[body].xyz()), position.w);
  now.orientation[body] = turned(now.orientation[body], now.spin[body].xyz(), dt / 2);
}

template <class Real>
LOCKSTEP_HD void copyContactsOf(int body, const ContactList<Real>& to,
                                const ContactList<Real>& from) {
  to.start[body + 1] = from.start[body + 1];
  for (int k = from.start[body]; k < from.start[body + 1]; ++k) {
    to.partner[k] = from.partner[k];
    to.force[k] = from.force[k];
  }
}

template <class Real, class Executor>
void driftToMidpoint(Executor& executor, ContactSystem<Real> system) {
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int body) {
    if (!system.state.beginStep(body)) return;
    copyContactsOf(body, system.lastGoodList, system.list);
    driftHalfStep(system.state.now, body, system.dt, {});
  });
}

// Everything that a solver reads, with P started from the forces of the last step.
template <class Real, class Executor>
void poseProblem(Executor& executor, ContactSystem<Real> system) {
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int body) {
    const BodyArrays<Real>& now = system.state.now;
    const Real mass = now.position[body].w;
    const Twist<Real> start{now.velocity[body].xyz(), now.spin[body].xyz()};
    system.mobility[body] = {1 / mass, 1 / sphereInertia(mass, system.state.radius[body])};
    system.velocity[body] = start;
    system.freeVelocity[body] = {
        addScaled(start.linear, system.dt, system.field + now.acceleration[body].xyz()),
        start.angular};
    system.shift[body] = {};
  });

  executor.forEach(system.capacity, [=] LOCKSTEP_TASK(int k) {
    if (system.halted() || k >= system.count()) return;
    const Contact<Real>& contact = system.contacts[k];
    system.bias[k] = {system.restitution * contact.relativeVelocity(system.velocity).x, 0, 0};
    system.constant[k] = contact.relativeVelocity(system.freeVelocity) + system.bias[k];
    system.separation[k] = 0;

    const int before = system.lastGoodList.find(contact.body[0], system.list.partner[k]);
    const Vec3<Real> force = before < 0 ? Vec3<Real>{} : system.lastGoodList.force[before];
    system.percussion[k] = prox(contact.toFrame(system.dt * force), system.friction);
  });
}

template <class Real, class Executor>
void applyPercussions(Executor& executor, ContactSystem<Real> system) {
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int body) {
    if (system.halted()) return;
    system.updateVelocity(body);
    // Forces, not percussions, so that the warm start survives a change of dt.
    for (int k = system.list.start[body]; k < system.list.start[body + 1]; ++k) {
      system.list.force[k] = (1 / system.dt) * system.contacts[k].toWorld(system.percussion[k]);
    }
  });
  executor.runAsTeam(system.capacity, RemoveOverlap<Real>{system});
}

template <class Real, class Executor>
void driftToEnd(Executor& executor, ContactSystem<Real> system) {
  executor.forEach(system.state.count, [=] LOCKSTEP_TASK(int body) {
    if (system.halted()) return;
    const BodyArrays<Real>& now = system.state.now;
    now.velocity[body] = extend(system.velocity[body].linear);
    now.spin[body] = extend(system.velocity[body].angular);
    driftHalfStep(now, body, system.dt, system.shift[body]);
    system.state.status->requireFinite(body, now.position[body].xyz(), now.velocity[body].xyz(),
                                       now.spin[body].xyz());
  });
}

}  // namespace lockstep
