// The impact law: each contact's lower bound on its normal velocity at the step's end, ξ_N ≥
// target.
//
// A resting or speculative contact may close its gap by the next midpoint, and no more. Along a
// concave wall the velocity must also turn with the wall, so that a swinging body keeps its speed.
//
// An impact obeys Newton's law of restitution instead, target = −e ξ_before, and its bodies change
// their velocities at the time of impact. A body's velocity can change only once in a step, so that
// time is its first impact's. A later bounce is deferred to the next step, and the step is
// shortened if that would leave much overlap.
#pragma once

#include "sim/collision/sweep.hpp"
#include "sim/step/rigid/motion_limits.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_HD Impact<Real> impactOf(const RigidSystem<Real>& system, int slot) {
  if (system.notes->hasImpacts != 0) return system.impacts[slot];
  return {Real(INFINITY), system.timeStep() / 2, false, false};
}

template <class Real>
LOCKSTEP_HD Surface<Real> surfaceOf(const RigidSystem<Real>& system, Ends ends) {
  const int wall = Ends::slotOf(ends.later) - system.state.count;
  Surface<Real> surface = system.surfaces.ofMaterial[0];
  if (system.surfaces.materials > 1 || system.surfaces.pairs > 0) {
    const int own = system.traits[system.bodyAt(ends.earlier)].material;
    const int other =
        wall < 0 ? system.traits[system.bodyAt(ends.later)].material : system.walls[wall].material;
    surface = system.surfaces.between(own, other);
  }
  return surface;
}

template <class Real>
LOCKSTEP_HD Vec3<Real> angularVelocityAt(const RigidSystem<Real>& system, int end) {
  const int slot = Ends::slotOf(end);
  if (slot < system.state.count) return system.movers[slot].angularVelocity;
  return system.walls[slot - system.state.count].displacement.angularVelocity.template as<Real>();
}

// A Contact's first side must be movable, so the sides are swapped if the earlier body is
// kinematic.
template <class Real>
LOCKSTEP_HD Contact<Real> contactAt(const RigidSystem<Real>& system, int index, Real friction) {
  using Side = typename Contact<Real>::Side;
  const Ends ends = system.ends[index];
  const ContactPoint<Real> point = system.list().contactPoints[index];
  const Side earlier{point.leverArm, ends.earlier < 0 ? noBody : ends.earlier};
  const Side later{system.encounters[index].laterLeverArm, ends.later < 0 ? noBody : ends.later};
  if (ends.earlier < 0) return {-point.normal, friction, {later, earlier}};
  return {point.normal, friction, {earlier, later}};
}

// The motion of one of the solver's contacts in the absence of percussions. Velocities are of its
// first side relative to its second, in world axes.
template <class Real>
struct ContactMotion {
  const RigidSystem<Real>& system;
  Contact<Real> contact;
  Ends ends;
  ContactKinematics<Real> encounter;
  Real gap;   // at the midpoint
  Real rate;  // the normal velocity, positive when opening

  LOCKSTEP_HD ContactMotion(const RigidSystem<Real>& whole, const Contact<Real>& assembled,
                            int contactPoint)
      : system(whole),
        contact(assembled),
        ends(whole.ends[contactPoint]),
        encounter(whole.encounters[contactPoint]),
        gap(whole.list().contactPoints[contactPoint].gap) {
    if (ends.earlier < 0) encounter.velocity = -encounter.velocity;
    rate = dot(contact.normal, encounter.velocity);
  }
  LOCKSTEP_HD ContactMotion(const RigidSystem<Real>& whole, int k)
      : ContactMotion(whole, whole.delassus.contacts[k], whole.contactPointOf(k)) {}

  [[nodiscard]] LOCKSTEP_HD Real closed() const { return Real(closedGap) * encounter.size; }
  [[nodiscard]] LOCKSTEP_HD Real gapAt(Real sinceStart) const {
    return multiplyAdd(sinceStart - system.timeStep() / 2, rate, gap);
  }
  // Smaller gaps count as zero, or rounding would decide which corners of a box support it.
  [[nodiscard]] LOCKSTEP_HD Real touching() const { return closed() / 10; }
  [[nodiscard]] LOCKSTEP_HD bool touches() const { return std::fmin(gap, gapAt(0)) <= touching(); }
  [[nodiscard]] LOCKSTEP_HD Real restitution() const {
    return system.bounces ? surfaceOf(system, ends).restitution : 0;
  }

  [[nodiscard]] LOCKSTEP_HD bool follows() const {
    return followsSurface(rate * system.timeStep(), encounter.curving, system.timeStep(),
                          encounter.size);
  }

  // What smooth forces add to the first side's speed in a step.
  [[nodiscard]] LOCKSTEP_HD Real fall() const {
    const int body = system.gravitates ? system.bodyAt(contact.sides[0].body) : 0;
    return length((system.dt * system.accelerationOf(body)).template as<Real>());
  }

  // Whether it closes faster than two steps of free fall, or following a curve, would explain.
  [[nodiscard]] LOCKSTEP_HD bool approaches() const {
    return rate < 0 &&
           -rate > 2 * fall() + chordMargin<Real> * encounter.curving * system.timeStep();
  }

  // Whether the gap closes by the next midpoint.
  [[nodiscard]] LOCKSTEP_HD bool reaches() const { return gap + rate * system.timeStep() < 0; }

  // Measured from the step's start. It is infinite if there is no impact, as at a persistent
  // contact.
  [[nodiscard]] LOCKSTEP_HD Real timeOfImpact() const {
    const bool strikes = reaches() && approaches() && !(gapAt(0) <= touching() && follows());
    return strikes ? clampToPositive(gapAt(0)) / -rate : Real(INFINITY);
  }

  // The pre-impact velocity that a bounce must reverse to conserve energy. It includes the
  // gyroscopic change of a struck body's angular velocity. A falling body's velocity is taken as
  // long before the impact as the step's end is after it.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> velocityBefore(bool timed) const {
    Vec3<Real> velocity = encounter.velocity;
    if (!timed) return velocity;
    contact.forEachSide([&](int side) {
      const int slot = contact.sides[side].body;
      const Impact<Real> impact = system.impacts[slot];
      if (!impact.isStruck()) return;
      const Twist<Real> free = system.delassus.freeVelocity[slot].twist();
      const Real share = impact.inFlight ? 2 * impact.turnsAt / system.timeStep() - 1 : 0;
      velocity += contact.share(side, {share * free.linear, free.angular});
    });
    return velocity;
  }

  // The speed at which it would close by the step's end, under gyroscopic torques alone.
  [[nodiscard]] LOCKSTEP_HD Real closingFreely() const {
    Vec3<Real> velocity = encounter.velocity;
    contact.forEachSide([&](int side) {
      const Vec3<Real> change = system.delassus.freeVelocity[contact.sides[side].body].angular;
      velocity += contact.share(side, {{}, change});
    });
    return clampToPositive(-dot(contact.normal, velocity));
  }

  // The lower bound on ξ_N. `timed` says whether system.impacts has been filled in.
  [[nodiscard]] LOCKSTEP_HD Real target(bool timed) const {
    const Real dt = system.timeStep();
    const Real e = restitution();
    const Real horizon = (dt + static_cast<Real>(system.forceSpan())) / 2;
    // The outward velocity that following a curve needs. It is capped near the incoming speed, so
    // that the body gains no more than smooth forces give in a step.
    const Real turn =
        encounter.curving > 0 && follows()
            ? std::fmin(encounter.curving * horizon / 2, closingFreely() + Real(mostSwing) * fall())
            : 0;
    const Real room = clampToPositive(gap - touching());
    const Real unbounded = std::fmin(rate, Real(0)) - (room + 4 * encounter.size) / dt;
    const auto bounce = [&] {
      return std::fmax(turn, -e * dot(contact.normal, velocityBefore(timed)));
    };

    if (const Real time = timed ? timeOfImpact() : Real(INFINITY); time < Real(INFINITY)) {
      bool isFirst = true;
      bool crowded = true;
      contact.forEachSide([&](int side) {
        const Impact<Real> impact = system.impacts[contact.sides[side].body];
        isFirst = isFirst && gapAt(impact.first) <= closed();
        crowded = crowded && impact.crowded;
      });
      if (isFirst && time <= dt && (e > 0 || !crowded)) return bounce();
      if (e > 0) return unbounded;
      // Deferred to the next step.
      if (isFirst && !crowded) return -2 * gap / dt;
    } else if (e > 0) {
      if (!touches() || (approaches() && !reaches())) return unbounded;
      if (rate < 0) return bounce();
    }
    // With restitution, the bound is lowered by the rate at which the contact already opens,
    // because an impulse on an opening contact would add energy.
    return turn - std::fmax(room / horizon, system.bounces ? rate : 0);
  }

  // What ξ gains by the step's end, as the lever arms turn with the rotation that both sides share.
  // Without it a box on a turntable would creep outwards. Two spheres meet on their line of
  // centres, where it has no effect.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> carriedRound() const {
    const int own = contact.sides[0].body;
    const int end = ends.earlier < 0 ? ends.earlier : ends.later;
    const int other = Ends::slotOf(end);
    const int wall = other - system.state.count;
    if ((system.onlySpheres && wall < 0) || !touches() || !follows()) return {};
    const Vec3<Real> theirs = angularVelocityAt(system, end);
    if (theirs == Vec3<Real>{}) return {};
    // Of the angular velocities between the two, the least.
    const Vec3<Real> spin = system.movers[own].angularVelocity - theirs;
    const Real against = -dot(theirs, spin);
    const Real share = against > 0 ? against / std::fmax(against, dot(spin, spin)) : 0;
    const Vec3d velocity =
        system.movers[own].velocity -
        (wall < 0 ? system.movers[other].velocity : system.walls[wall].displacement.velocity);
    return (system.timeStep() / 2) *
           cross(velocity.template as<Real>(), addScaled(theirs, share, spin));
  }

  // The solver's b, with which ξ = Wᵀ (u_E − u_S) + b must not be negative along the normal.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> bias(bool timed) const {
    const Mat3<Real> axes = contact.frame();
    const Vec3<Real> atEnd = encounter.velocity + carriedRound();
    return {rate - target(timed), dot(axes.y, atEnd), dot(axes.z, atEnd)};
  }
};

// Every contact point calls this, and once all have, noteSupport.
template <class Real>
LOCKSTEP_HD void noteImpact(const RigidSystem<Real>& system, int index) {
  const ContactMotion<Real> approach(system, contactAt(system, index, Real(0)), index);
  const double time = approach.timeOfImpact();
  if (!(time < HUGE_VAL)) return;
  setFlags(system.notes->hasImpacts, 1);
  // The bits of positive numbers sort as their values do, and the sign makes room for one more.
  const std::uint64_t key =
      __builtin_bit_cast(std::uint64_t, time) << 1U | (approach.restitution() > 0 ? 0U : 1U);
  approach.ends.forEachFree(
      [&](int slot) { atomicMinimum(system.impactReports[slot].earliest, key); });
}

template <class Real>
LOCKSTEP_HD void noteSupport(const RigidSystem<Real>& system, int index) {
  if (system.notes->hasImpacts == 0) return;
  const Ends ends = system.ends[index];
  ends.forEachFree([&](int slot) {
    ImpactReports& reports = system.impactReports[slot];
    if (reports.earliest == ImpactReports::never) return;
    const ContactMotion<Real> approach(system, contactAt(system, index, Real(0)), index);
    if (approach.timeOfImpact() < Real(INFINITY) || approach.gap > approach.closed()) return;
    const bool bothFree = ends.earlier >= 0 && ends.later >= 0;
    setBitsAtomically(reports.support,
                      ImpactReports::rests | (bothFree ? ImpactReports::crowded : 0));
  });
}

template <class Real>
LOCKSTEP_HD Impact<Real> firstImpactOf(const RigidSystem<Real>& system, int slot) {
  const Real dt = system.timeStep();
  const auto [earliest, support] = system.impactReports[slot];
  Impact<Real> impact{Real(INFINITY), dt / 2, (support & ImpactReports::crowded) != 0, false};
  if (earliest == ImpactReports::never) return impact;
  impact.first = static_cast<Real>(__builtin_bit_cast(double, earliest >> 1U));
  if (impact.first <= dt && !impact.crowded) {
    impact.turnsAt = impact.first;
    impact.inFlight = earliest % 2 == 0 && support == 0;
  }
  return impact;
}

// The extra gap at the step's end that results from the bodies changing velocity at their times of
// impact, and not at the midpoint.
template <class Real>
LOCKSTEP_HD Real openingByTiming(const RigidSystem<Real>& system, const Contact<Real>& contact) {
  Vec3<Real> shift{};
  contact.forEachSide([&](int side) {
    const int slot = contact.sides[side].body;
    const Impact<Real> impact = system.impacts[slot];
    Twist<Real> change = system.delassus.velocity[slot].twist();
    if (impact.inFlight) change.linear -= system.delassus.freeVelocity[slot].linear;
    shift = addScaled(shift, system.timeStep() / 2 - impact.turnsAt, contact.share(side, change));
  });
  return dot(contact.normal, shift);
}

}  // namespace lockstep
