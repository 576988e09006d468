// Builds the list of closed contacts: count for each body, scan, then fill.
#pragma once

#include "sim/contact/broad_phase.hpp"
#include "sim/contact/narrow_phase.hpp"
#include "sim/contact/system.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_HD Ball<Real> ballOf(const StateView<Real>& state, int body) {
  return {body, state.now.position[body].xyz(), state.radius[body]};
}

// Calls visit(partner) for all that `body` touches. Planes are numbered after the bodies.
template <class Real, class Visit>
LOCKSTEP_TASK void forEachPartner(const ContactSystem<Real>& system, const CellGrid<Real>& grid,
                                  int body, Visit visit) {
  const Ball<Real> ball = ballOf(system.state, body);
  grid.forEachBodyNear(ball.center, [&](int other) {
    if (other != body && touches(ball, ballOf(system.state, other))) visit(other);
  });
  for (int plane = 0; plane < system.planeCount; ++plane) {
    if (touches(ball, system.planes[plane])) visit(system.state.count + plane);
  }
}

// Writes the body's own contacts. Its incidences are left holding all of its partners, in order.
template <class Real>
LOCKSTEP_TASK void listContactsOf(const ContactSystem<Real>& system, const CellGrid<Real>& grid,
                                  int body) {
  Incidence* const mine = system.incidences + system.incidenceStart[body];
  int found = 0;
  forEachPartner(system, grid, body, [&](int partner) {
    int place = found++;
    for (; place > 0 && mine[place - 1].contact > partner; --place) mine[place] = mine[place - 1];
    mine[place] = {partner, partner > body ? 0 : 1};
  });

  const Ball<Real> ball = ballOf(system.state, body);
  int next = static_cast<int>(system.ownedOffset[body]);
  for (int i = 0; i < found; ++i) {
    const int partner = mine[i].contact;
    if (partner < body) continue;
    const int plane = partner - system.state.count;
    system.list.partner[next] = partner;
    system.contacts[next++] = plane < 0 ? contactBetween(ball, ballOf(system.state, partner))
                                        : contactBetween(ball, system.planes[plane]);
  }
  system.list.start[body + 1] = next;
}

template <class Real, class Executor>
void findContacts(Executor& executor, ContactSystem<Real> system, CellGrid<Real> grid) {
  const int bodies = system.state.count;
  sortIntoCells(executor, system.state, grid);

  executor.forEach(bodies + 1, [=] LOCKSTEP_TASK(int body) {
    int owned = 0;
    int all = 0;
    if (body < bodies && !system.halted()) {
      forEachPartner(system, grid, body, [&](int partner) {
        owned += partner > body ? 1 : 0;
        ++all;
      });
    }
    system.ownedOffset[body] = owned;
    system.incidenceStart[body] = all;
  });
  executor.exclusiveScan(system.ownedOffset, bodies + 1);
  executor.exclusiveScan(system.incidenceStart, bodies + 1);

  // No contact is ever dropped: the host grows the buffers and takes the step again.
  executor.forEach(1, [=] LOCKSTEP_TASK(int) {
    if (system.halted()) return;
    StepStatus& status = *system.state.status;
    status.contactsFound = system.ownedOffset[bodies];
    if (status.contactsFound > system.capacity) {
      status.raise(Fault::contactsOverflow);
      status.halted = 1;
    } else {
      status.contact.contacts = static_cast<int>(status.contactsFound);
    }
  });

  executor.forEach(bodies, [=] LOCKSTEP_TASK(int body) {
    if (!system.halted()) listContactsOf(system, grid, body);
  });

  // Now that every contact has an index, the incidences can trade their partners for it.
  executor.forEach(bodies, [=] LOCKSTEP_TASK(int body) {
    if (system.halted()) return;
    for (auto i = system.incidenceStart[body]; i < system.incidenceStart[body + 1]; ++i) {
      Incidence& at = system.incidences[i];
      at.contact =
          at.side == 0 ? system.list.find(body, at.contact) : system.list.find(at.contact, body);
    }
  });
}

}  // namespace lockstep
