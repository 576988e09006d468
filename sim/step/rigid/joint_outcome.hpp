// A joint's part in a step after the solve.
#pragma once

#include "sim/step/rigid/joint_step.hpp"

namespace lockstep {

// Position correction runs once a joint's error exceeds this fraction of its smaller inner radius.
inline constexpr double jointSlop = 1e-5;
// A step that adds more error than this is retaken in shorter steps.
inline constexpr double mostJointDrift = 0.004;
// In radians a step, of the vibration that a joint's force drives across its line, as in a taut
// chain. The step treats that explicitly, and is unstable from 2.
inline constexpr double mostVibration = 0.5;
// Enough for a solver to build up the force that sets a heavy load in motion.
inline constexpr int mostStalledSteps = 100;

template <class Real>
class JointOutcome : JointStep<Real> {
  using Base = JointStep<Real>;
  using Base::forEachPoint, Base::roomTo, Base::size, Base::poseAt, Base::misfitOf, Base::linearize,
      Base::motorSpeed, Base::sagOf, Base::writeRows;
  using Base::system_, Base::index_, Base::joint_, Base::last_, Base::holds_;

 public:
  using Base::Base;

  // After the solve: what it did, and the error that position correction is to remove.
  LOCKSTEP_HD void settle() const {
    const JointEquations& now = system_.joints.atMidpoint[index_];
    JointState state = enterLoads(now);
    JointEquations end = poseAt(1);
    linearize(end);
    state.coordinate = end.misfit.coordinate;
    state.offset = end.sides[0].frame.anchor - end.sides[1].frame.anchor;
    state.stalledSteps = stalls(now, state.coordinate) ? last_.stalledSteps + 1 : 0;
    if (state.stalledSteps > mostStalledSteps) system_.status().raise(Fault::motorBlocked, index_);
    const bool overlaps = system_.notes->deepestToRemove.value() > 0;
    const bool driven = state.stop == 0 && !overlaps && keepsSpeed(now);
    state.lead = driven ? leadAfterCorrection() : 0;
    system_.ofThisStep(system_.joints.states)[index_] = state;

    const double sag = sagOf(end);
    JointMisfit misfit = end.misfit;
    misfit.coordinate -= std::fmin(std::fmax(joint_.excessOf(misfit.coordinate), -sag), sag);
    const double error = holds_ ? joint_.errorOf(misfit, size()) / size() : 0;
    if (error > jointSlop) {
      system_.notes->worstJoint.offer(error);
      const double before = joint_.errorOf(misfitOf(poseAt(0)), size()) / size();
      system_.status().limitStep(std::sqrt((error - before) / mostJointDrift));
    }
    forEachPoint([&](int point, int limit) {
      const int k = system_.joints.contactOfPoint[point];
      const double room = limit != 0 ? roomTo(limit, state.coordinate) : 0;
      const double wanted = holds_ ? limit * end.equations[JointEquations::axial].error -
                                         end.axialScale * (room + sag)
                                   : -HUGE_VAL;
      system_.aftermaths[k] = {0, 0, Real(INFINITY), 0};
      system_.corrections[k] = {static_cast<Real>(wanted), 0};
      // A taut rope counts among the contacts.
      if (joint_.wall < 0 || !holds_ || (state.stop == 0 && room > closedGap * size()))
        takeTicket(system_.tickets->apart);
      writeRows(end, point, limit, driven ? Bounds<double>::none() : Base::unmotored());
      for (int half = 0; half < 2 * system_.coupled; ++half) {
        const JointEquation* const rows = end.equations + 3 * half;
        Vec3d errors{rows[0].error, rows[1].error, rows[2].error};
        if (half == 1) errors.x += end.axialScale * state.lead;
        if (limit != 0) errors = {half == 0 ? -wanted : 0, 0, 0};
        const double diagonal = limit != 0 && joint_.isTether()
                                    ? end.coupling(end.coordinateRow, end.coordinateRow)
                                    : end.inverseMass();
        system_.joints.corrections[2 * point + half] = {
            holds_ ? (-errors).template as<Real>() : Vec3<Real>{},
            {},
            static_cast<Real>(diagonal > 0 ? 1 / diagonal : 0),
            static_cast<Real>(size())};
      }
    });
  }

 private:
  // Position correction moves a motor that keeps its speed only to remove an overlap. Otherwise its
  // phase would drift.
  [[nodiscard]] LOCKSTEP_HD bool keepsSpeed(const JointEquations& now) const {
    if (!holds_ || joint_.motor.least == joint_.motor.most || motorSpeed(now) != joint_.motor.speed)
      return false;
    const int k = system_.joints.contactOfPoint[system_.joints.firstPoint[index_]];
    const Real drive = system_.problem.percussion[system_.blockOf(k) + 1].x;
    const Bounds<Real> bounds = Base::motorBounds(now).template as<Real>();
    return bounds.lower < drive && drive < bounds.upper;
  }

  // A correction stops short, and so still moves it a little. The next one takes that back. A
  // larger move is an edit.
  [[nodiscard]] LOCKSTEP_HD double leadAfterCorrection() const {
    const double lead = last_.lead + (misfitOf(poseAt(0)).coordinate - last_.coordinate);
    return std::abs(lead) < mostJointDrift * (joint_.kind == JointKind::hinge ? 1 : size()) ? lead
                                                                                            : 0;
  }

  // A motor of unlimited force that something blocks leaves the step with no solution.
  [[nodiscard]] LOCKSTEP_HD bool stalls(const JointEquations& now, double coordinate) const {
    if (!holds_ || joint_.motor.most < HUGE_VAL || system_.status().contact.solver.converged)
      return false;
    const double wanted = motorSpeed(now) * system_.dt;
    return (coordinate - last_.coordinate) * wanted < wanted * wanted / 2;
  }

  LOCKSTEP_HD void checkVibration(const JointEquations& now, Vec3d impulse) const {
    double softest = joint_.kind == JointKind::distance
                         ? now.inverseMass() / std::fmax(now.misfit.coordinate, size())
                         : 0;
    const bool hangsFromWorld = now.sides[0].end < 0 || now.sides[1].end < 0;
    for (const JointSide& side : now.sides) {
      const double arm = length(side.arm());
      if (side.end < 0 || arm == 0 || joint_.kind == JointKind::slider) continue;
      const Vec3d first = narrow::perpendicularTo((1 / arm) * side.arm());
      const Vec3d second = cross(first, (1 / arm) * side.arm());
      const double inertia = 1 / std::fmax(dot(first, side.inverseInertia * first),
                                           dot(second, side.inverseInertia * second));
      const bool swingsWhole = hangsFromWorld && joint_.kind != JointKind::distance;
      softest =
          std::fmax(softest, arm / (inertia + (swingsWhole ? arm * arm / side.inverseMass : 0)));
    }
    system_.status().limitStep(std::sqrt(softest * length(impulse) * system_.dt) / mostVibration);
  }

  // Sums the percussions into the joint's state and its entry in the ledger.
  [[nodiscard]] LOCKSTEP_HD JointState enterLoads(const JointEquations& now) const {
    const JacobianRow<double>& axial = now.equations[JointEquations::axial].row;
    JacobianRow<double> load{};
    double drive = 0;
    double stop = 0;
    forEachPoint([&](int point, int limit) {
      const Vec3<Real>* const p =
          system_.problem.percussion + system_.blockOf(system_.joints.contactOfPoint[point]);
      if (limit != 0) {
        load = load.plus(-limit * p[0].x, axial);
        stop -= limit * now.axialScale * p[0].x;
        return;
      }
      for (int i = 0; i < 6; ++i)
        load = load.plus(dot(p[i / 3], unitVector<Real>(i % 3)), now.equations[i].row);
      if (joint_.kind != JointKind::fixed) drive = now.axialScale * p[1].x;
    });
    checkVibration(now, load.linear);

    Ledger entry;
    const bool isExternal = now.sides[0].end < 0 || now.sides[1].end < 0;
    for (int which = 0; which < 2; ++which) {
      const JointSide& side = now.sides[which];
      Twist<double> mean = side.velocity;
      if (side.end >= 0) {
        const Twist<Real> change = system_.delassus.velocity[side.end].twist();
        mean +=
            {0.5 * change.linear.template as<double>(), 0.5 * change.angular.template as<double>()};
        const Twist<double> taken = load.load(which);
        const Vec3d center = turningPointOf(system_, side.end);
        if (isExternal)
          entry.addImpulse(taken.linear, addCross(taken.angular, center, taken.linear));
        // Across a periodic side, the two forces are not in line.
        const Vec3d periods = system_.periodic.periodsIn(center - side.position);
        if (!isExternal) entry.addImpulse({}, cross(periods, taken.linear));
      } else {
        entry.work -= load.share(which, mean);
      }
      const double byMotor = drive * now.coordinateRow.share(which, mean);
      entry.work += byMotor;
      entry.dissipation -= load.share(which, mean) - byMotor;
    }
    system_.joints.entries[index_] = entry;

    // As for a contact's force: see RigidSystem::forceSpan.
    const double weight = holds_ ? std::pow(system_.dt / system_.forceSpan(), 2) : 1;
    const auto blend = [&](auto impulse, auto earlier) {
      return (weight / system_.dt) * impulse + (1 - weight) * earlier;
    };
    return {blend(load.linear, last_.force),
            blend(load.first - cross(now.sides[0].arm(), load.linear), last_.torque),
            blend(drive, last_.drive), blend(stop, last_.stop)};
  }
};

}  // namespace lockstep
