// The state of a running world, as tasks see it: plain pointers into the executor's memory.
#pragma once

#include <cstdint>

#include "sim/core/external_potential.hpp"
#include "sim/core/geometry/shape.hpp"
#include "sim/core/reports.hpp"
#include "sim/device/atomics.hpp"

namespace lockstep {

// When a step raises several faults, the one listed first here is reported, for the lowest body
// index.
enum class Fault : std::uint32_t {
  contactsOverflow,
  solverDiverged,
  stepTooLong,
  marginTooNarrow,
  badPosition,
  badVelocity,
  collision,
  motorBlocked,  // its "body" is a joint
  stopped
};

// The host queues steps without checking their results, so a failure is recorded here and turns the
// following steps into no-ops. To avoid data races, `fault` is read only by a step's first stage
// and written only by later ones, and `halted` is written by a task that never overlaps its
// readers.
struct StepStatus {
  static constexpr std::uint64_t noFault = ~std::uint64_t{0};

  std::uint64_t fault = noFault;
  std::int64_t stepsBegun = 0;  // counts inner steps, as all device code does
  int halted = 0;
  AtomicMaximum excess;
  double fieldTimes[2]{};  // the potentials' clock after even and odd steps, so that it rolls back

  // Used only with rigid bodies.
  std::int64_t contactsFound = 0;  // set when the contacts overflow their buffers
  ContactReport contact;
  Ledger ledger;

  [[nodiscard]] LOCKSTEP_HD bool faulted() const { return fault != noFault; }
  [[nodiscard]] LOCKSTEP_HD Fault faultKind() const { return static_cast<Fault>(fault >> 32U); }
  [[nodiscard]] int faultBody() const { return static_cast<int>(fault & 0xffffffffU); }

  [[nodiscard]] LOCKSTEP_HD double fieldTime() const { return fieldTimes[stepsBegun % 2]; }
  [[nodiscard]] LOCKSTEP_HD double fieldTimeAtStart() const {
    return fieldTimes[1 - stepsBegun % 2];
  }
  LOCKSTEP_HD void passFieldTime(double step) {
    fieldTimes[stepsBegun % 2] = fieldTimeAtStart() + step;
  }

  // One thread calls this at the start of each step. Returns false if an earlier step failed.
  LOCKSTEP_HD bool begin() {
    halted = faulted() ? 1 : 0;
    stepsBegun += 1 - halted;
    return halted == 0;
  }

  LOCKSTEP_HD void raise(Fault kind, int body = 0) {
    atomicMinimum(fault, static_cast<std::uint64_t>(kind) << 32U | static_cast<unsigned>(body));
  }

  // Reports the ratio of this step's length to the longest allowed. Above 1 it returns false, and
  // the step is retaken as shorter ones. Far below 1, later steps are lengthened.
  LOCKSTEP_HD bool limitStep(double timesTooLong) {
    constexpr double negligible = 1.0 / 32;
    if (!(timesTooLong > negligible)) return true;
    excess.offer(timesTooLong);
    if (timesTooLong > 1) raise(Fault::stepTooLong);
    return timesTooLong <= 1;
  }

  // Every step calls this at its end, for each body.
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
  Vec4<Real>* velocity;  // Body::step in w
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
  BodyArrays<Real> lastGood;  // for point masses, the state at the start of the current step
  const Shape<Real>* shape;   // null for point masses
  const Quaternion<double>* principalAxes;  // of each compound
  StepStatus* status;
  ExternalField external;

  [[nodiscard]] LOCKSTEP_HD Quaternion<double> principalAxesOf(
      int body, Quaternion<double> orientation) const {
    return shape[body].isCompound() ? composed(principalAxes[shape[body].compound], orientation)
                                    : orientation;
  }

  // Every step of point masses calls this first, for each body. Returns false if an earlier step
  // failed.
  [[nodiscard]] LOCKSTEP_HD bool beginStep(int body) const {
    const bool failed = status->faulted();
    if (body == 0) status->begin();
    if (!failed) lastGood.copyBody(body, now);
    return !failed;
  }
};

}  // namespace lockstep
