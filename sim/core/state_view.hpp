// The state of a running world, as tasks see it: plain pointers into the executor's memory.
#pragma once

#include <cstdint>

#include "sim/core/reports.hpp"
#include "sim/core/shape.hpp"
#include "sim/device/atomics.hpp"

namespace lockstep {

// When a step raises several faults, the earliest kind and then the lowest body is reported.
enum class Fault : std::uint32_t {
  contactsOverflow,
  solverDiverged,
  stepTooLong,
  marginTooNarrow,
  badPosition,
  badVelocity,
  collision,
  stopped
};

// Steps are queued without the host looking at their results, so a failure is noted here, and
// turns the steps behind it into no-ops. `fault` is read only by a step's first stage and written
// only by later ones; `halted` is written by a task that none of its readers runs beside.
struct StepStatus {
  static constexpr std::uint64_t noFault = ~std::uint64_t{0};

  std::uint64_t fault = noFault;
  std::int64_t stepsBegun = 0;  // inner steps, as everywhere on the device
  int halted = 0;
  AtomicMaximum excess;

  // With contact.
  std::int64_t contactsFound = 0;  // when they exceed what the buffers hold
  ContactReport contact;
  Ledger ledger;

  [[nodiscard]] LOCKSTEP_HD bool faulted() const { return fault != noFault; }
  [[nodiscard]] LOCKSTEP_HD Fault faultKind() const { return static_cast<Fault>(fault >> 32U); }
  [[nodiscard]] int faultBody() const { return static_cast<int>(fault & 0xffffffffU); }

  // One thread starts each step with this. False means that an earlier step failed.
  LOCKSTEP_HD bool begin() {
    halted = faulted() ? 1 : 0;
    stepsBegun += 1 - halted;
    return halted == 0;
  }

  LOCKSTEP_HD void raise(Fault kind, int body = 0) {
    atomicMinimum(fault, static_cast<std::uint64_t>(kind) << 32U | static_cast<unsigned>(body));
  }

  // Says how many times longer this step is than it may be. Above 1 it is taken again in shorter
  // ones, and the result is false. Far below 1, longer ones follow.
  LOCKSTEP_HD bool limitStep(double timesTooLong) {
    constexpr double negligible = 1.0 / 32;
    if (!(timesTooLong > negligible)) return true;
    excess.offer(timesTooLong);
    if (timesTooLong > 1) raise(Fault::stepTooLong);
    return timesTooLong <= 1;
  }

  // Every step ends with this, for each body.
  template <class Real>
  LOCKSTEP_HD bool requireFinite(int body, Vec3<Real> position, Vec3<Real> velocity,
                                 Vec3<Real> angularVelocity = {}) {
    if (isFinite(position) && isFinite(velocity) && isFinite(angularVelocity)) return true;
    raise(isFinite(position) ? Fault::badVelocity : Fault::badPosition, body);
    return false;
  }
};

template <class Real>
struct BodyArrays {
  Vec4<Real>* position;  // mass in w
  Vec4<Real>* velocity;
  Vec4<Real>* acceleration;
  Vec4<Real>* angularVelocity;  // this and the orientation are null for point masses
  Quaternion<Real>* orientation;

  LOCKSTEP_HD void copyBody(int body, const BodyArrays& from) const {
    position[body] = from.position[body];
    velocity[body] = from.velocity[body];
    acceleration[body] = from.acceleration[body];
  }
};

template <class Real>
struct StateView {
  int count;
  BodyArrays<Real> now;
  BodyArrays<Real> lastGood;  // of point masses, as the current step found them
  const Shape<Real>* shape;   // null for point masses
  StepStatus* status;

  // Every step of point masses starts with this, for each body. False means that an earlier step
  // failed.
  [[nodiscard]] LOCKSTEP_HD bool beginStep(int body) const {
    const bool failed = status->faulted();
    if (body == 0) status->begin();
    if (!failed) lastGood.copyBody(body, now);
    return !failed;
  }
};

}  // namespace lockstep
