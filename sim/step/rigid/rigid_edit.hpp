// Edits the solids' states in place, and keeps their cached contacts for the next warm start.
#pragma once

#include "sim/step/edit_in_place.hpp"
#include "sim/step/rigid/system.hpp"

namespace lockstep {

// `parity` picks the buffers that the last good step wrote.
template <class Real, class Executor>
void editRigidState(Executor& executor, const RigidSystem<Real>& system, int parity,
                    EditView edit) {
  RigidBodyState* const states = system.rigidBodies[parity];
  Vec3d* const accelerations = system.accelerations[parity];
  Vec3d* const spinUps = system.spinUps[parity];
  const ContactList<Real> list = system.lists[parity];
  const Renumbering renumbering = edit.renumbering;

  const bool renumbers =
      renumbering.removedCount > 0 || renumbering.countAfter != renumbering.countBefore;
  executor.forEach(renumbers ? renumbering.countBefore : 0, [=] LOCKSTEP_TASK(int owner) {
    for (int k = list.ofBody[owner].first; k < list.ofBody[owner].end; ++k) {
      ContactPoint<Real>& contactPoint = list.contactPoints[k];
      const int partner = renumbering.placeOf(contactPoint.partner);
      contactPoint.partner = greater(partner, 0);
      if (partner < 0) contactPoint.touches = false;
    }
  });

  void* const spare = system.rigidBodies[1 - parity];
  closeGaps(executor, edit, states, spare);
  closeGaps(executor, edit, list.ofBody, spare);
  closeGaps(executor, edit, spinUps, spare);
  if (accelerations != nullptr) closeGaps(executor, edit, accelerations, spare);

  executor.forEach(edit.patchCount, [=] LOCKSTEP_TASK(int i) {
    const BodyChange& change = edit.patches[i].change;
    RigidBodyState& state = states[change.body];
    if (edit.patches[i].isNew) state = {};
    if (change.position) state.position = *change.position;
    if (change.velocity) state.velocity = *change.velocity;
    if (change.angularVelocity) state.angularVelocity = *change.angularVelocity;
    if (change.orientation) state.orientation = *change.orientation;
    if (!edit.patches[i].isNew) return;
    list.ofBody[change.body] = {};
    spinUps[change.body] = {};
    if (accelerations != nullptr) accelerations[change.body] = {};
  });
}

}  // namespace lockstep
